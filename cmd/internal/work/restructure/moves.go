package restructure

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/board"
	"pullwork/gitstore"
	"pullwork/gitstore/moves"
	"pullwork/gitstore/pages"
	"pullwork/markdown"
)

// A planner works out a restructuring, and changes nothing.
type planner struct {
	view    *backlog.View
	dialect *markdown.Dialect
	plan    *moves.Plan
	// folder is the move of the whole folder, if there is one.
	folder   Moved
	links    []Relinked
	warnings api.Warnings
}

func (p *planner) inBoard(name string) bool {
	return p.dialect.Dir() == "." && name != "." || strings.HasPrefix(name, p.dialect.Dir()+"/")
}

func (p *planner) full(name string) string {
	return filepath.Join(p.view.Listing.Root, filepath.FromSlash(name))
}

func (p *planner) isFolder(name string) bool {
	info, err := os.Stat(p.full(name))
	return err == nil && info.IsDir()
}

func (p *planner) chooseMoves(fromText, toText string) error {
	from, err := p.moveSource(fromText)
	if err != nil {
		return err
	}
	if p.dialect.StandsForFolder(from) && !board.IsMarkdown(toText) {
		from = path.Dir(from) // the task's notes go with it
	}
	to, err := p.moveDestination(from, toText)
	switch {
	case err != nil:
		return err
	case to == from, strings.HasPrefix(to, from+"/"):
		return api.Usage("cannot move "+from+" to itself", "name another place")
	case !p.isFolder(from):
		err = p.addMove(from, to)
	default:
		p.folder = Moved{From: from, To: to}
		err = p.addFolder(from, to)
	}
	if err != nil {
		return err
	}
	return p.checkDestinations()
}

// moveSource takes a path before an item, except that an id beats a folder of its name.
func (p *planner) moveSource(text string) (string, error) {
	paths, _ := p.view.WS.Spellings(text) // find reports a path that is refused
	if strings.TrimSpace(text) != "" && len(p.view.Graph.WithID(text)) == 0 {
		for _, name := range paths {
			if p.inBoard(name) && board.Exists(p.view.Listing.Root, name) {
				return name, nil
			}
		}
	}
	i, err := p.view.Find(text)
	if err == nil {
		return p.view.Page(i).Path, nil
	}
	if api.AsError(err).Kind == api.NotFound && len(paths) > 0 && board.Exists(p.view.Listing.Root, paths[0]) {
		return "", api.Fail(api.Invalid, api.ReasonBadPath, text+" is not inside the board "+p.dialect.Dir(), "move it with `git mv`")
	}
	return "", err
}

// moveDestination reads text as mv does, except that a bare name is beside the
// source, and a page's extension may be left out.
func (p *planner) moveDestination(from, text string) (string, error) {
	if strings.TrimSpace(text) == "" {
		return "", api.Usage("the destination is empty", "give a new name, a path or a folder")
	}
	paths, err := p.view.WS.Spellings(text)
	if err != nil {
		return "", err
	}
	slashed := filepath.ToSlash(text)
	if !strings.Contains(strings.TrimSuffix(slashed, "/"), "/") && !strings.HasPrefix(text, ".") {
		beside, err := gitstore.Canonical(p.view.Listing.Root, path.Join(path.Dir(from), slashed))
		if err != nil {
			return "", err
		}
		paths = append(paths, beside)
	}
	for _, to := range paths {
		switch {
		case to == from:
		case p.isFolder(to), strings.HasSuffix(slashed, "/") && !p.isFolder(from):
			to = path.Join(to, path.Base(from))
		case board.IsMarkdown(from) && !board.IsMarkdown(to):
			to += path.Ext(from)
		}
		if p.inBoard(to) {
			return to, nil
		}
	}
	return "", api.Fail(api.Invalid, api.ReasonBadPath, text+" is not inside the board "+p.dialect.Dir(), "name a place under "+p.dialect.Dir()+"/")
}

func (p *planner) addFolder(from, to string) error {
	for i := range p.view.Listing.Pages {
		if page := p.view.Page(i); page.Missing && strings.HasPrefix(page.Path, from+"/") {
			return p.checkCurrent(page.Path)
		}
	}
	err := fs.WalkDir(os.DirFS(p.view.Listing.Root), from, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		return p.addMove(name, to+strings.TrimPrefix(name, from))
	})
	if err == nil && len(p.plan.Moves) == 0 {
		return api.Fail(api.NotFound, api.ReasonNotFound, from+" holds no files", "")
	}
	return err
}

func (p *planner) addMove(from, to string) error {
	move := Moved{From: from, To: to}
	if p.dialect.IsPage(from) != p.dialect.IsPage(to) {
		return api.Fail(api.Invalid, api.ReasonBadPath, "of "+from+" and "+to+", only one would be a page of the board",
			"choose another name; to drop an item, set its status to cancelled")
	}
	if p.dialect.IsPage(from) && !p.isLeftOut(from) {
		if err := p.checkCurrent(from); err != nil {
			return err
		}
		if kept := p.dialect.NameAfterMove(from, to); kept != to {
			hint := api.Advise("keep the id in front: %s", api.Run("mv", from, kept))
			if path.Base(kept) == path.Base(from) {
				hint = api.Advise("keep the name, and change the title with %s", api.Run("set", from, "title=TEXT"))
			}
			return api.Fail(api.Invalid, api.ReasonBadPath, p.dialect.Name()+" knows a page by the id in its file's name, which "+to+" lacks", "%s", hint)
		}
		old, data, _ := pages.ReadPage(p.dialect, p.view.Listing.Root, from)
		item, err := p.dialect.Parse(to, data)
		if err != nil {
			return api.PageFailure(from, err)
		}
		if item.LeftOut != "" {
			p.warnings.Add(api.ReasonLeftOut, "as "+to+", "+old.Item.ID+" is left out of the board ("+item.LeftOut+")")
		}
		move.FromID = old.Item.ID
		move.ToID = item.ID
		if item.Status != old.Item.Status {
			p.warnings.Add(api.ReasonStatusChanged, "in "+path.Dir(to)+", "+item.ID+" counts as "+cmp.Or(item.Status, item.StatusText))
		}
	} else if err := p.checkPlainFile(from); err != nil {
		return err
	}
	p.plan.Moves = append(p.plan.Moves, move)
	return nil
}

func (p *planner) isLeftOut(name string) bool {
	return slices.ContainsFunc(p.view.Listing.LeftOut, func(page pages.Page) bool { return page.Path == name })
}

// checkCurrent refuses a page that the target has changed. Under a new name,
// this branch's old copy would look like new work, even if it is finished.
func (p *planner) checkCurrent(name string) error {
	i, shown := p.view.IndexOf(name)
	switch {
	case shown && backlog.OutsideSparse(p.view, i) != nil:
		return backlog.OutsideSparse(p.view, i)
	case !shown || p.view.Page(i).Missing || p.view.Page(i).Source == pages.Behind || p.view.Page(i).Source == pages.Both:
		return api.Fail(api.Refused, api.ReasonPageBehind, name+" has changed on "+p.view.Target.Ref+", and this branch lacks the change",
			"merge or rebase onto "+p.view.Target.Ref+", then try again")
	case p.view.Page(i).Problem != nil:
		return api.PageFailure(name, p.view.Page(i).Problem)
	}
	return p.checkPlainFile(name)
}

func (p *planner) checkPlainFile(name string) error {
	canonical, err := gitstore.Canonical(p.view.Listing.Root, name)
	if err == nil && canonical != name {
		return api.Fail(api.Invalid, api.ReasonBadPath, name+" is a symbolic link, which a move could break", "move it with `git mv`")
	}
	return err
}

// checkDestinations refuses a name that is taken, in any letter case, and an id that is.
func (p *planner) checkDestinations() error {
	const hint = "choose another name, or join the two with `git pull-work merge FROM INTO`"
	pages := make(map[string]string, len(p.view.Listing.Pages))
	for i := range p.view.Listing.Pages {
		pages[strings.ToLower(p.view.Page(i).Path)] = p.view.Page(i).Path
	}
	for _, move := range p.plan.Moves {
		_, err := os.Lstat(p.full(move.To))
		if other := pages[strings.ToLower(move.To)]; err == nil || other != "" && other != move.From {
			return api.Fail(api.Refused, api.ReasonAlreadyExists, cmp.Or(other, move.To)+" exists already", hint)
		} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return api.Fail(api.Invalid, api.ReasonBadPath, "cannot move to "+move.To+": "+errors.Unwrap(err).Error(), "choose another name")
		}
		if p.dialect.Key(move.ToID) == p.dialect.Key(move.FromID) {
			continue
		}
		if taken := p.view.Graph.WithID(move.ToID); len(taken) > 0 {
			return api.Fail(api.Refused, api.ReasonDuplicateID, p.view.Page(taken[0]).Path+" has the id "+move.ToID+" already", hint)
		}
	}
	return nil
}

func (p *planner) chooseMerge(fromText, intoText string) error {
	from, err := p.view.Find(fromText)
	if err != nil {
		return err
	}
	into, err := p.view.Find(intoText)
	if err != nil {
		return err
	}
	if from == into {
		return api.Usage("cannot merge "+p.view.Page(from).Path+" into itself", "name two pages")
	}
	move := Moved{From: p.view.Page(from).Path, To: p.view.Page(into).Path, FromID: p.view.ID(from), ToID: p.view.ID(into), Merged: true}
	if err := cmp.Or(p.checkCurrent(move.From), p.checkCurrent(move.To)); err != nil {
		return err
	}
	if p.view.Status(into).Finished() && !p.view.Status(from).Finished() {
		return api.Fail(api.Refused, api.ReasonFinished,
			move.ToID+" is "+string(p.view.Status(into))+", so nobody would do the work of "+move.FromID+" after the merge",
			"to keep the work, first run %s; to drop it, first run %s", api.Run("reopen", move.ToID), api.Run("set", move.FromID, "status=cancelled"))
	}
	assignees := func(i int) []string { return p.view.Page(i).Item.Assignees }
	if slices.ContainsFunc(assignees(from), func(name string) bool { return !p.view.WS.Policy.Among(name, assignees(into)) }) {
		p.warnings.Add(api.ReasonAssigned, move.FromID+" was assigned to "+strings.Join(assignees(from), ", ")+", and "+move.ToID+" keeps its own assignees")
	}
	p.plan.Moves = []Moved{move}
	return nil
}
