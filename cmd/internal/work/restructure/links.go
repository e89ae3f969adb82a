package restructure

import (
	"bytes"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/board"
	"pullwork/markdown"
	"pullwork/selection"
)

// A retargeter says where each link must point once a plan is applied. It
// resolves a link on the board as it is, and keeps it if it means the same page
// on the board as it will be. So it has no rules for names of its own.
type retargeter struct {
	planner *planner
	view    *backlog.View
	dialect *markdown.Dialect
	moved   map[string]string
	// oldNames are the ids and file names that go, in lower case.
	oldNames [][]byte
	// others are the names of markdown files that are no pages, in lower case.
	others map[string]bool

	// after is the board to be, items are its items, and becomes maps to them
	// from the board as it is.
	after   *selection.Graph
	items   []selection.Item
	becomes []int
}

// linkTo is an edge from some page to an item of the board to be.
type linkTo struct {
	kind markdown.LinkKind
	item int
}

func (p *planner) newRetargeter(files []string) *retargeter {
	r := &retargeter{planner: p, view: p.view, dialect: p.dialect, moved: map[string]string{}, others: map[string]bool{}, becomes: make([]int, len(p.view.Listing.Pages))}
	moves := map[string]Moved{}
	for _, move := range p.plan.Moves {
		moves[move.From] = move
		r.moved[move.From] = move.To
		r.oldNames = append(r.oldNames, []byte(strings.ToLower(path.Base(board.StemOf(move.From)))))
		if move.FromID != "" {
			r.oldNames = append(r.oldNames, []byte(p.dialect.Key(move.FromID)))
		}
	}
	for _, name := range files {
		if !p.dialect.IsPage(name) {
			r.others[strings.ToLower(path.Base(board.StemOf(name)))] = true
		}
	}
	places := map[string]int{}
	for i := range p.view.Listing.Pages {
		item := backlog.RuleItem(p.view.WS, p.view.Page(i))
		if move, ok := moves[item.Path]; move.Merged {
			continue
		} else if ok {
			item.Path = move.To
			item.ID = move.ToID
		}
		places[item.Path] = len(r.items)
		r.items = append(r.items, item)
	}
	for i := range r.becomes {
		r.becomes[i] = places[r.newPath(p.view.Page(i).Path)]
	}
	r.after = selection.NewGraph(r.items, p.dialect.Dir(), p.dialect.Key)
	return r
}

func (r *retargeter) newPath(name string) string {
	if to, ok := r.moved[name]; ok {
		return to
	}
	if rest, ok := strings.CutPrefix(name+"/", r.planner.folder.From+"/"); ok && r.planner.folder.From != "" {
		return path.Join(r.planner.folder.To, rest)
	}
	return name
}

// mentionedIn is for a file whose links cannot be read.
func (r *retargeter) mentionedIn(data []byte) bool {
	lower := bytes.ToLower(bytes.ReplaceAll(data, []byte{0}, nil)) // it may be UTF-16
	return slices.ContainsFunc(r.oldNames, func(name []byte) bool { return bytes.Contains(lower, name) })
}

// targets returns the new target of each link of a file. After a merge, a link
// in the front matter goes if it would name the page itself, or an edge in seen.
func (r *retargeter) targets(file string, links []markdown.Link, seen map[linkTo]bool) []string {
	merge := r.planner.plan.Moves[0]
	merged := merge.Merged && r.newPath(file) == merge.To
	targets := make([]string, len(links))
	for i, link := range links {
		if link.Kind == markdown.FileLink {
			targets[i] = r.fileTarget(file, link.Target)
			continue
		}
		var item int
		targets[i], item = r.itemTarget(file, link)
		if item < 0 || !merge.Merged || !link.Kind.InFrontMatter() {
			continue
		}
		edge := linkTo{link.Kind, item}
		toMerged := r.items[item].Path == merge.To
		if merged && toMerged || seen[edge] && (toMerged || file == merge.From) {
			targets[i] = ""
		}
		seen[edge] = true
	}
	return targets
}

// itemTarget also returns the item that the link will name, or -1.
func (r *retargeter) itemTarget(file string, link markdown.Link) (string, int) {
	text := link.Target
	newFile := r.newPath(file)
	found := r.view.Graph.Find(text, file)
	findAfter := r.after.Find
	if len(found) == 0 && r.planner.inBoard(file) { // a short name stays while it means the same
		found = r.view.Graph.FindLink(text, file)
		findAfter = r.after.FindLink
	}
	switch {
	case link.Kind == markdown.WikiLink && len(found) == 0:
		return r.embedTarget(file, text), -1
	case link.Kind == markdown.WikiLink && !r.planner.inBoard(file) && r.others[strings.ToLower(board.StemOf(text))]:
		return text, -1 // outside the board, a note of that name is the likelier meaning
	case len(found) == 0, slices.ContainsFunc(found, func(i int) bool { return r.becomes[i] != r.becomes[found[0]] }):
		if slices.ContainsFunc(found, func(i int) bool { return r.newPath(r.view.Page(i).Path) != r.view.Page(i).Path }) {
			r.planner.warnings.Add(api.ReasonLinksNotRewritten, api.At(file, link.Span.Line)+": "+text+" names several pages, and is left as it is")
		}
		return text, -1
	}
	item := r.becomes[found[0]]
	means := func(spelling string) bool { return slices.Equal(findAfter(spelling, newFile), []int{item}) }
	if means(text) {
		return text, item
	}
	for _, spelling := range []string{r.sameStyle(file, text, found[0]), r.items[item].ID} {
		if means(spelling) {
			return spelling, item
		}
	}
	return r.items[item].Path, item
}

// sameStyle names the page that i becomes in the way that text names i.
func (r *retargeter) sameStyle(file, text string, i int) string {
	item := r.becomes[i]
	oldPath := r.view.Page(i).Path
	newPath := r.items[item].Path
	if !board.IsMarkdown(text) {
		oldPath = board.StemOf(oldPath)
		newPath = board.StemOf(newPath)
	}
	switch {
	case len(r.view.Graph.WithID(text)) > 0, !board.IsMarkdown(text) && len(r.view.Graph.Find(text, file)) == 0:
		return r.items[item].ID
	case strings.EqualFold(text, path.Base(oldPath)):
		return path.Base(newPath)
	case strings.EqualFold(text, r.view.Graph.Ref(i)), strings.HasPrefix(strings.ToLower(text), "kiwi:"):
		return r.after.Ref(item)
	case strings.EqualFold(path.Join(path.Dir(file), text), oldPath):
		return relativeLink(r.newPath(file), newPath, text)
	case strings.EqualFold(path.Join(r.dialect.Dir(), text), oldPath):
		return strings.TrimPrefix(newPath, r.dialect.Dir()+"/")
	}
	return newPath
}

// embedTarget is for a wiki link to a file that is no page, such as a picture.
// A bare name finds it wherever it is, so only a new name matters.
func (r *retargeter) embedTarget(file, text string) string {
	if strings.Contains(text, "/") {
		return r.fileTarget(file, text)
	}
	if move := r.planner.plan.Moves[0]; move.FromID == "" && r.planner.folder.From == "" && text == path.Base(move.From) {
		return path.Base(move.To)
	}
	return text
}

// fileTarget reads a path from the file's folder, as markdown does. Where that
// finds nothing, it tries the repository's root, as people often mean.
func (r *retargeter) fileTarget(file, text string) string {
	newFile := r.newPath(file)
	fromRoot := path.Join(".", text)
	old := board.LinkedPath(file, text)
	rooted := strings.HasPrefix(text, "/")
	if r.follow(old) == old && r.follow(fromRoot) == fromRoot && path.Dir(newFile) == path.Dir(file) {
		return text
	}
	ending := ""
	if strings.HasSuffix(text, "/") {
		ending = "/"
	}
	switch {
	case rooted, !r.known(old) && r.known(fromRoot):
		if r.follow(fromRoot) == fromRoot {
			return text
		} else if rooted {
			return "/" + r.follow(fromRoot) + ending
		}
		return r.follow(fromRoot) + ending
	case !r.known(old) && !board.IsMarkdown(text) && !strings.HasPrefix(text, "."):
		return text // a word or a host name
	case path.Join(path.Dir(newFile), text) == r.follow(old):
		return text
	}
	return relativeLink(newFile, r.follow(old), text) + ending
}

// follow is newPath for a link, which may leave out a page's extension.
func (r *retargeter) follow(name string) string {
	if to, ok := r.moved[name+".md"]; ok && !board.Exists(r.view.Listing.Root, name) {
		return board.StemOf(to)
	}
	return r.newPath(name)
}

func (r *retargeter) known(name string) bool {
	_, onBoard := r.view.IndexOf(name)
	return onBoard || board.Exists(r.view.Listing.Root, name) || board.Exists(r.view.Listing.Root, name+".md")
}

// relativeLink is the path from a file to another, with "./" if like has it.
func relativeLink(file, to, like string) string {
	link, err := filepath.Rel(filepath.FromSlash(path.Dir(file)), filepath.FromSlash(to))
	if err != nil {
		return like
	}
	link = filepath.ToSlash(link)
	if strings.HasPrefix(like, "./") && !strings.HasPrefix(link, "..") {
		return "./" + link
	}
	return link
}
