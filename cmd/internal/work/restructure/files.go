package restructure

import (
	"io/fs"
	"os"
	"slices"
	"strings"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/board"
	"pullwork/gitstore"
	"pullwork/gitstore/moves"
	"pullwork/gitstore/pages"
	"pullwork/markdown"
	"pullwork/selection"
)

// relink adds to the plan an edit for each markdown file whose links change.
func (p *planner) relink() error {
	files, err := p.markdownFiles()
	if err != nil {
		return err
	}
	r := p.newRetargeter(files)
	merge := p.plan.Moves[0]
	for _, name := range files {
		if merge.Merged && (name == merge.From || name == merge.To) {
			continue
		}
		if err := p.relinkFile(r, name); err != nil {
			return err
		}
	}
	p.warnOfTargetCopies(r)
	if merge.Merged {
		return p.relinkMerged(r, merge)
	}
	return nil
}

// markdownFiles lists the board's files, ignored or not, and the worktree's others.
func (p *planner) markdownFiles() (files []string, err error) {
	if p.view.Listing.Root == p.view.WS.Repo.Root { // another worktree's own files are not ours to edit
		files, err = p.view.WS.Repo.MarkdownFiles(p.view.Ctx)
		if err != nil {
			return nil, err
		}
	}
	err = fs.WalkDir(os.DirFS(p.view.Listing.Root), p.dialect.Dir(), func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			p.warnings.Add(api.ReasonLinksNotRewritten, "cannot look for links in "+name+": "+err.Error())
		case entry.IsDir() && name != p.dialect.Dir() && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case !entry.IsDir() && board.IsMarkdown(name):
			files = append(files, name)
		}
		return nil
	})
	slices.Sort(files)
	return slices.Compact(files), err
}

func (p *planner) relinkFile(r *retargeter, name string) error {
	page, data, found := pages.ReadPage(p.dialect, p.view.Listing.Root, name)
	if !found {
		return nil
	}
	links, err := p.dialect.Links(name, data)
	if data == nil && page.Problem != nil {
		err = page.Problem
	}
	if err != nil {
		if data == nil || r.mentionedIn(data) || r.newPath(name) != name {
			p.warnings.Add(api.ReasonLinksNotRewritten, api.PageFailure(name, err).Error()+"; it may link to what moved, and is left as it is")
		}
		return nil
	}
	targets := r.targets(name, links, map[linkTo]bool{})
	changes := changedLinks(name, links, targets)
	if changes == nil {
		return nil
	}
	if p.checkPlainFile(name) != nil { // the file behind it has its own turn
		p.warnings.Add(api.ReasonLinksNotRewritten, name+" is a symbolic link, so check its links to what moved")
		return nil
	}
	edited, err := p.dialect.Relink(markdown.Rewrite{Path: name, Data: data, Targets: targets})
	if err != nil {
		return api.PageFailure(name, err)
	}
	p.links = append(p.links, changes...)
	p.plan.Edits = append(p.plan.Edits, moves.FileEdit{Path: r.newPath(name), Before: data, After: edited})
	key := gitstore.Key{Path: name}
	if i, ok := p.view.IndexOf(name); ok {
		key = p.view.Key(i)
	}
	if record := p.view.Ledger.Find(key); record != nil && record.Excludes(p.view.Caller, p.view.Now) {
		p.warnings.Add(api.ReasonClaimed, api.DescribeLease(record, p.view.Now)+", and its links change; the hook will refuse a commit of it until it is released")
	}
	return nil
}

func changedLinks(name string, links []markdown.Link, targets []string) []Relinked {
	var changes []Relinked
	for i, link := range links {
		if targets[i] != link.Target {
			changes = append(changes, Relinked{Path: name, Line: link.Span.Line, From: link.Target, To: targets[i]})
		}
	}
	return changes
}

// warnOfTargetCopies names the links that only the target's version of a page
// has. No edit here can reach them.
func (p *planner) warnOfTargetCopies(r *retargeter) {
	for i := range p.view.Listing.Pages {
		page := p.view.Page(i)
		theirs := page.Theirs
		if page.Source == pages.Behind || page.Missing {
			theirs = page
		}
		if theirs == nil {
			continue
		}
		data, err := p.view.WS.Board.Text(p.view.Ctx, p.view.Listing, p.view.Target, theirs)
		links, problem := p.dialect.Links(theirs.Path, data)
		if err != nil || problem != nil && r.mentionedIn(data) || changedLinks("", links, r.targets(theirs.Path, links, map[linkTo]bool{})) != nil {
			p.warnings.Add(api.ReasonPageBehind, p.view.Target.Ref+" has a version of "+theirs.Path+
				" that this branch lacks, and that may link to the old name; correct it once you have merged "+p.view.Target.Ref)
		}
	}
}

func (p *planner) relinkMerged(r *retargeter, merge Moved) error {
	var rewrites []markdown.Rewrite
	seen := map[linkTo]bool{} // shared, so that the joined page names each blocker once
	for _, name := range []string{merge.To, merge.From} {
		_, data, found := pages.ReadPage(p.dialect, p.view.Listing.Root, name)
		if !found {
			return api.WriteFailure(name, fs.ErrNotExist)
		}
		links, err := p.dialect.Links(name, data)
		if err != nil {
			return api.PageFailure(name, err)
		}
		targets := r.targets(name, links, seen)
		p.links = append(p.links, changedLinks(name, links, targets)...)
		rewrites = append(rewrites, markdown.Rewrite{Path: name, Data: data, Targets: targets})
	}
	into := rewrites[0]
	from := rewrites[1]
	joined, err := p.dialect.Merge(into, from)
	if err == nil {
		joined, err = r.keepEdges(merge, joined)
	}
	if err == nil {
		joined, err = p.keepParked(merge, joined)
	}
	if err != nil {
		return api.Fail(api.Refused, api.ReasonCannotMerge, "cannot merge "+from.Path+" into "+into.Path+": "+err.Error(), "")
	}
	// The removal comes last, so that at no moment is the text in neither file.
	p.plan.Edits = append(p.plan.Edits,
		moves.FileEdit{Path: into.Path, Before: into.Data, After: joined},
		moves.FileEdit{Path: from.Path, Before: from.Data, Remove: true},
	)
	return p.checkNoNewCycle(merge)
}

// keepParked parks the joined page if it gains open work that was parked, so that no agent gets that work.
func (p *planner) keepParked(merge Moved, joined []byte) ([]byte, error) {
	from, _ := p.view.IndexOf(merge.From)
	into, _ := p.view.IndexOf(merge.To)
	reason := p.view.Page(from).Item.Parked
	if reason == "" || p.view.Status(from).Finished() || p.view.Page(into).Item.Parked != "" {
		return joined, nil
	}
	p.warnings.Add(api.ReasonParked, merge.FromID+" was parked ("+reason+"), so "+merge.ToID+" is parked now")
	return p.dialect.Set(merge.To, joined, markdown.Change{Key: "blocked", Values: []string{reason}})
}

// checkNoNewCycle refuses a merge of two items that a third stands between.
func (p *planner) checkNoNewCycle(merge Moved) error {
	from, _ := p.view.IndexOf(merge.From)
	into, _ := p.view.IndexOf(merge.To)
	if p.view.InCycle(from) || p.view.InCycle(into) {
		return nil
	}
	edited := map[string][]byte{}
	for _, edit := range p.plan.Edits {
		edited[edit.Path] = edit.After
	}
	var items []selection.Item
	for i := range p.view.Listing.Pages {
		page := *p.view.Page(i)
		if i == from {
			continue
		}
		if data, ok := edited[page.Path]; ok {
			page.Item, _ = p.dialect.Parse(page.Path, data) // an unreadable page has no links
		}
		items = append(items, backlog.RuleItem(p.view.WS, &page))
	}
	merged := slices.IndexFunc(items, func(item selection.Item) bool { return item.Path == merge.To })
	after := selection.NewGraph(items, p.dialect.Dir(), p.dialect.Key)
	if slices.Contains(after.WhyNot(merged), selection.Cycle) {
		return api.Fail(api.Refused, api.Reason(selection.Cycle), "merged with "+merge.FromID+", "+merge.ToID+" would wait on itself through another item",
			"remove the blocker or the parent that leads from one to the other, then try again")
	}
	return nil
}
