package undo

import (
	"slices"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/board"
	"pullwork/cmd/internal/work/progress"
	"pullwork/markdown"
	"pullwork/selection"
)

// A pageEditor gathers what an undo does to the pages in git.
type pageEditor struct {
	*change
	dialect *markdown.Dialect
	files   board.Files
	// edited are the new pages by path. A nil one is removed.
	edited map[string][]byte
	// executable has the pages whose mode is not simply that of the file which they replace.
	executable map[string]bool
}

// editPages returns tree with the items' pages open again, and without what the work did to other pages.
// A central board is changed later, so here it is only made sure that it can be.
func (c *change) editPages(tree string) (string, error) {
	if c.req.Drop && !c.v.WS.Board.HasStatus(selection.Cancelled) {
		return "", api.Fail(api.Invalid, api.ReasonNotSupported, "this board has no status for a cancelled item", "leave out %s, and remove the page afterwards", api.Flag("drop"))
	}
	files, ok := c.v.WS.Board.(board.Files)
	if !ok || c.v.Listing.Ignored {
		return tree, nil
	}
	e := &pageEditor{change: c, dialect: files.Dialect(), files: files, edited: map[string][]byte{}, executable: map[string]bool{}}
	for _, s := range c.steps() {
		if err := e.revertOthers(s); err != nil {
			return "", err
		}
	}
	for _, it := range c.fresh() {
		if err := e.reopen(it); err != nil {
			return "", err
		}
	}
	tree, err := c.git().Replace(c.v.Ctx, tree, e.edited)
	if err != nil {
		return "", err
	}
	return c.git().SetExecutable(c.v.Ctx, tree, e.executable)
}

// reopen gives an item's page its new status, its criteria as they were before the work, and a note. All else that it has gained stays.
func (e *pageEditor) reopen(it *item) error {
	now, err := backlog.TaskAt(e.v, it.record, e.v.Target.SHA)
	if err != nil {
		return err
	} else if now == nil {
		return api.Fail(api.Refused, api.ReasonNotOnTarget, e.v.Target.Ref+" has no page for "+it.id, "commit %s first", api.Text(it.path))
	}
	before, err := e.beforeWork(it, now)
	if err != nil {
		return err
	}
	text, err := e.editFor(it).Apply(e.dialect, now.Path, markdown.Untick(now.Text, before.Text))
	if err != nil {
		return err
	}
	readsRightAt := func(path string) bool {
		page, _ := e.dialect.Parse(path, text)
		return selection.Status(page.Status) == it.becomes
	}
	it.path = now.Path
	filedAway := now.Item.Archived || selection.Status(e.dialect.FolderStatus(now.Path)).Finished()
	if filedAway || !readsRightAt(now.Path) {
		it.path, err = e.pathToReturnTo(now.Path, before.Path)
		if err != nil {
			return err
		}
	}
	if !readsRightAt(it.path) {
		return api.Fail(api.Refused, api.ReasonStatusByFolder, now.Path+" is "+now.Item.Status+" because of its folder", "move it to the board's tasks folder, and commit that first")
	}
	if it.path != now.Path {
		e.executable[it.path], err = e.git().Executable(e.v.Ctx, e.v.Target.SHA, now.Path)
		if err != nil {
			return err
		}
	}
	e.edited[now.Path] = nil
	e.edited[it.path] = text
	return e.files.CheckWrite(it.path, now.Text, text)
}

// beforeWork returns an item's page as it was before its first commit. It is empty if there was none.
func (e *pageEditor) beforeWork(it *item, now *backlog.Task) (backlog.Task, error) {
	if len(it.work) == 0 {
		return backlog.Task{}, nil
	}
	first := it.work[len(it.work)-1]
	before, err := backlog.TaskAt(e.v, it.record, first.Parents[0])
	if before == nil {
		return backlog.Task{}, err
	}
	after, err := backlog.TaskAt(e.v, it.record, it.work[0].SHA)
	if after != nil && !asksTheSame(before, after) {
		e.result.Warnings.Add(api.ReasonCriteriaChanged, "the work changed the criteria or the commands in "+now.Path+", and those changes were not undone; compare the page with commit "+short(first.Parents[0]))
	}
	return *before, err
}

func asksTheSame(a, b *backlog.Task) bool {
	sameText := func(x, y markdown.Criterion) bool { return x.Text == y.Text }
	return slices.Equal(a.Item.Verify, b.Item.Verify) && slices.EqualFunc(markdown.Criteria(a.Text), markdown.Criteria(b.Text), sameText)
}

// pathToReturnTo is where a page goes that was filed away as finished: where it was before, if that place is free.
func (e *pageEditor) pathToReturnTo(path, earlier string) (string, error) {
	if earlier == "" {
		return path, nil
	}
	other, err := e.current(earlier)
	if other != nil {
		return path, err
	}
	return earlier, err
}

// current returns a page as the undo has it so far, or nil.
func (e *pageEditor) current(path string) ([]byte, error) {
	if text, edited := e.edited[path]; edited {
		return text, nil
	}
	return e.git().File(e.v.Ctx, e.v.Target.SHA, path)
}

// A pageChange is what one step did to a page. A side that lacks it is nil.
type pageChange struct {
	path          string
	before, after []byte
	// item is what it said before or, if it is new, after.
	item markdown.Item
}

func (e *pageEditor) changesIn(s *step) ([]pageChange, error) {
	_, paths, err := e.history.changedBy(s)
	if err != nil {
		return nil, err
	}
	changes := make([]pageChange, len(paths))
	for at, path := range paths {
		p := &changes[at]
		p.path = path
		p.before, err = e.git().File(e.v.Ctx, s.Parents[0], path)
		if err != nil {
			return nil, err
		}
		p.after, err = e.git().File(e.v.Ctx, s.SHA, path)
		if err != nil {
			return nil, err
		}
		text := p.before
		if text == nil {
			text = p.after
		}
		p.item, _ = e.dialect.Parse(path, text) // one that cannot be read still has an id and a title
	}
	return changes, nil
}

// movesAPage reports whether one of changes removes a page that another adds under a new name.
func movesAPage(changes []pageChange) bool {
	return slices.ContainsFunc(changes, func(old pageChange) bool {
		return old.after == nil && slices.ContainsFunc(changes, func(p pageChange) bool {
			return p.before == nil && p.item.Title == old.item.Title && p.item.ID != old.item.ID
		})
	})
}

// revertOthers takes back what a step did to other items' pages. Those that it filed are kept.
func (e *pageEditor) revertOthers(s *step) error {
	changes, err := e.changesIn(s)
	if err != nil {
		return err
	}
	if movesAPage(changes) { // the old links would lead nowhere
		e.result.Warnings.Add(api.ReasonPageChanged, short(s.SHA)+" renamed an item, so its changes to other pages were not undone")
		return nil
	}
	for _, p := range changes {
		i, listed := e.history.find(p.item.ID)
		isOwn := listed && e.has(i)
		wasMoved := listed && p.after == nil
		if p.before == nil || isOwn || wasMoved {
			continue
		}
		if err := e.revertOther(s, p); err != nil {
			return err
		}
		if err := e.revertMode(s, p.path); err != nil {
			return err
		}
	}
	return nil
}

// revertMode gives a page the mode that it had before a step, if that changed it or deleted an executable page.
func (e *pageEditor) revertMode(s *step, path string) error {
	before, err := e.git().Executable(e.v.Ctx, s.Parents[0], path)
	if err != nil {
		return err
	}
	after, err := e.git().Executable(e.v.Ctx, s.SHA, path)
	if before != after {
		e.executable[path] = before
	}
	return err
}

func (e *pageEditor) revertOther(s *step, p pageChange) error {
	now, err := e.current(p.path)
	if err != nil {
		return err
	}
	var text []byte
	if slices.Equal(now, p.after) {
		text = p.before
	} else if now != nil && p.after != nil {
		text = progress.PageMerger(e.v.Ctx, e.v.WS).Merge(p.path, p.after, now, p.before)
	}
	if text == nil {
		e.result.Warnings.Add(api.ReasonPageChanged, p.path+" has been edited since "+short(s.SHA)+", so that commit's changes to it were not undone")
		return nil
	}
	e.edited[p.path] = text
	return e.files.CheckWrite(p.path, now, text)
}
