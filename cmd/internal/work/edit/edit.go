package edit

import (
	"cmp"
	"context"
	"io/fs"
	"maps"
	"slices"
	"strconv"
	"strings"

	"pullwork/cmd/internal/gate/secrets"
	"pullwork/cmd/internal/suggest"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/board"
	"pullwork/cmd/internal/work/lease"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore/pages"
	"pullwork/markdown"
	"pullwork/selection"
)

// Edited is an item after a change to its page.
type Edited struct {
	api.Item
	Warnings api.Warnings `json:"warnings"`
	// Interrupted is the agent that a rejection has stopped, if it stopped one.
	Interrupted string `json:"interrupted,omitempty"`
	// JustFinished is set if this very change finished the item.
	JustFinished bool `json:"-"`
	// PageIgnored is set if git ignores the board, so that the page is not to be committed.
	PageIgnored bool `json:"-"`
}

// A Subject is the item to change, and what it has to be for the change to be made.
type Subject struct {
	// Name is an id, a path or a ref.
	Name   string
	Expect board.Precondition
	// LeaseTag, unless it is empty, is the [backlog.View.LeaseTag] that the item has to have.
	LeaseTag string
	// losesNothing is set for a change that replaces none of anybody's words.
	losesNothing bool
}

// Named is the subject of a change that is made whatever the item now says.
func Named(name string) Subject { return Subject{Name: name} }

// An editing is one item about to be changed by one caller.
type editing struct {
	ws       *workspace.Workspace
	view     *backlog.View
	index    int
	expect   board.Precondition
	holder   selection.Holder
	warnings api.Warnings
	// said is what the caller says of the work, if it finishes the item.
	said selection.Account
}

// A Field is a front-matter key and its new value. An empty value removes it.
type Field struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

// Set changes fields of an item's page. A finished status is the same as Done.
func Set(ctx context.Context, ws *workspace.Workspace, item Subject, fields []Field) (*Edited, error) {
	if len(fields) == 0 {
		return nil, api.Usage("nothing to set", "give at least one KEY=VALUE")
	}
	return Revise(ctx, ws, item, fields, nil)
}

// Revise is Set, and in the same write replaces the page's text unless body is nil.
func Revise(ctx context.Context, ws *workspace.Workspace, item Subject, fields []Field, body *string) (*Edited, error) {
	if err := backlog.ReadLive(ctx, ws, item.Name); err != nil {
		return nil, err
	}
	e, err := begin(ctx, ws, item)
	if err != nil {
		return nil, err
	}
	if refusal := backlog.Unvouched(e.view, e.index); refusal != nil && body != nil {
		return nil, refusal
	}
	var changes []markdown.Change
	fields = slices.Clone(fields)
	for at, field := range fields {
		if sameKey("title", strings.TrimSpace(field.Key)) {
			if strings.TrimSpace(field.Value) == "" {
				return nil, api.Fail(api.Invalid, api.ReasonBadValue, "the title is empty", "give it some text")
			}
			field.Value = secrets.Hide(ctx, ws, field.Value)
			fields[at] = field
		}
		change := markdown.Change{Key: strings.TrimSpace(field.Key)}
		if field.Value != "" {
			change.Values = []string{field.Value}
		}
		if near := suggest.Nearest(change.Key, markdown.Keys()); near != "" && !sameKey(near, change.Key) {
			e.warnings.Add(api.ReasonUnknownKey, "this tool does not read the key "+change.Key+"; did you mean "+near+"?")
		}
		changes = addChange(changes, change)
	}
	edited, err := e.apply(board.Edit{Body: body, Changes: changes})
	if err != nil {
		return nil, err
	}
	last := map[string]Field{}
	for _, field := range fields {
		last[strings.ToLower(strings.TrimSpace(field.Key))] = field
	}
	for _, key := range slices.Sorted(maps.Keys(last)) {
		checkReadBack(ws, edited, last[key])
	}
	if ws.Config.GitHub.On() {
		warnOfLabels(edited, e.view.Item(e.index), fields)
	}
	return edited, nil
}

// addChange joins the commands of a verify that is given several times, since no comma can divide them.
func addChange(changes []markdown.Change, change markdown.Change) []markdown.Change {
	isVerify := func(c markdown.Change) bool { return sameKey("verify", c.Key) }
	earlier := slices.IndexFunc(changes, isVerify)
	if earlier < 0 || !isVerify(change) {
		return append(changes, change)
	}
	changes[earlier].Values = append(changes[earlier].Values, change.Values...)
	return changes
}

// checkReadBack warns of a value for which the board has only a near word.
func checkReadBack(ws *workspace.Workspace, edited *Edited, field Field) {
	var asked, got string
	switch key := strings.TrimSpace(field.Key); {
	case field.Value == "":
	case sameKey("priority", key):
		priority, _ := ws.Board.Priority(field.Value)
		asked = "priority " + strconv.Itoa(priority)
		got = "priority " + strconv.Itoa(edited.Priority)
	case isStatusKey(key) && !slices.ContainsFunc(edited.Warnings, explainsStatus):
		if status, known := ws.Board.Status(field.Value); known {
			asked = "status " + status
			got = "status " + string(edited.Status)
			if edited.AwaitingMerge != nil && string(edited.AwaitingMerge.Status) == status {
				got = asked // the board is told once it is merged
			} else if ws.Config.GitHub.On() && selection.Status(status).Startable() && edited.Status.Startable() {
				got = asked // both words are the ready mark
			}
		}
	}
	if putAside := edited.Question != nil || edited.Returned != nil; asked != got && putAside && strings.HasPrefix(asked, "status ") {
		edited.Warnings.Add(api.ReasonValueChanged, edited.ID+" counts as "+string(edited.Status)+" until its work is resumed and finished")
	} else if asked != got {
		edited.Warnings.Add(api.ReasonValueChanged, "this board has no word for "+asked+", so "+edited.ID+" has "+got)
	}
}

// explainsStatus reports whether a warning says why a page may not have the status that it was given.
func explainsStatus(w api.Warning) bool {
	return w.Reason == api.ReasonStatusByFolder || w.Reason == api.ReasonPageBehind
}

func isStatusKey(key string) bool { return sameKey("status", key) || sameKey("state", key) }

func sameKey(a, b string) bool { return strings.EqualFold(a, strings.ReplaceAll(b, "-", "_")) }

// apply makes changes to the page, and tells the lease.
func (e *editing) apply(set board.Edit) (*Edited, error) {
	for _, change := range slices.Backward(set.Changes) {
		if !isStatusKey(change.Key) || len(change.Values) == 0 {
			continue
		}
		word, _ := e.ws.Board.Status(change.Values[0]) // Set refuses a word that is no status
		status := selection.Status(word)
		if e.dropsWork(selection.Status(cmp.Or(word, change.Values[0]))) { // a board need not have a word for that
			return e.drop(set)
		}
		if pinned := e.pinnedAgainst(status); pinned != nil {
			e.warnings.Add(pinned.Reason, pinned.Message+"; "+pinned.Hint.String())
			break
		}
		if err := e.checkMove(change.Values[0]); err != nil {
			return nil, err
		}
		if e.view.State(e.index).Uncancels(status) {
			break
		}
		if status.Finished() {
			return e.finish(status, set)
		}
		set.Vouches = status.Startable() && e.byPerson()
		onlyVouches := set.Vouches && e.view.Page(e.index).Unvouched != nil
		if st := e.view.State(e.index); st.Awaiting != nil && st.Stranded == nil && !onlyVouches {
			e.warnings.Add(api.ReasonAwaitingMerge, e.view.ID(e.index)+" still awaits its merge; to offer it again, run "+api.Run("reopen", e.view.ID(e.index)).String())
		}
		break
	}
	return e.change(set)
}

// Note appends text under the page's Progress heading. The note is signed by
// author, or if that is empty by the caller.
func Note(ctx context.Context, ws *workspace.Workspace, item Subject, text, author string) (*Edited, error) {
	if strings.TrimSpace(text) == "" {
		return nil, api.Usage("the note is empty", "give its text after the item")
	}
	item.losesNothing = true
	e, err := begin(ctx, ws, item)
	if err != nil {
		return nil, err
	}
	if author == "" {
		author = e.view.Caller
	}
	if err := ws.CheckName(author); err != nil {
		return nil, err
	}
	return e.change(board.Edit{Note: &board.Note{At: e.view.Now, Author: author, Text: secrets.Hide(e.view.Ctx, e.view.WS, text)}})
}

func begin(ctx context.Context, ws *workspace.Workspace, item Subject) (*editing, error) {
	if item.Name == "" {
		return nil, backlog.NoName()
	}
	return beginOrCurrent(ctx, ws, item)
}

// beginOrCurrent is begin, or with no name for the caller's item.
func beginOrCurrent(ctx context.Context, ws *workspace.Workspace, item Subject) (*editing, error) {
	v, err := backlog.Read(ctx, ws)
	if err != nil {
		return nil, err
	}
	return beginIn(v, item)
}

// beginIn begins in v's worktree, or in another where the caller holds the item.
func beginIn(v *backlog.View, item Subject) (*editing, error) {
	there, i, err := v.FindToChange(item.Name)
	if err != nil {
		return nil, err
	}
	if seen, err := v.Find(item.Name); item.LeaseTag != "" && (err != nil || v.LeaseTag(seen) != item.LeaseTag) {
		return nil, backlog.LeaseChanged(there.ID(i))
	}
	e, err := beginAt(there, i, item.Expect)
	if err != nil || there.Listing.Root == v.Listing.Root {
		return e, err
	}
	heldThere := "you hold " + there.ID(i) + " in " + there.Listing.Root
	if item.losesNothing && e.expectsCopyIn(v) {
		e.expect = board.Precondition{}
	}
	if e.checkExpected() != nil {
		return nil, api.Fail(api.Refused, api.ReasonPageChanged, heldThere+", where its page is not as you last read it",
			"read that worktree's copy, as with GET /api/work/form, and repeat your change; nothing was written")
	}
	e.warnings.Add(api.ReasonOtherWorktree, heldThere+", so its page was changed there")
	return e, nil
}

// expectsCopyIn reports whether the caller's precondition is about the copy that it sees in another view.
func (e *editing) expectsCopyIn(v *backlog.View) bool {
	seen, err := v.WS.Board.Get(v.Ctx, e.view.Page(e.index).Path)
	return err == nil && e.expect.Check(seen.Page.Path, seen.Revision) == nil
}

// checkExpected refuses early what the write would refuse for its precondition.
func (e *editing) checkExpected() error {
	if e.expect.Match == nil && e.expect.NoneMatch == nil {
		return nil
	}
	now, err := e.ws.Board.Get(e.view.Ctx, e.view.Page(e.index).Path)
	if err != nil {
		return nil //nolint:nilerr // the write says why the item cannot be read
	}
	return e.expect.Check(now.Page.Path, now.Revision)
}

// beginAt checks that item i has a working file that can be edited.
func beginAt(v *backlog.View, i int, expect board.Precondition) (*editing, error) {
	holder, err := v.WS.Holder(v.Ctx)
	if err != nil {
		return nil, err
	}
	e := &editing{ws: v.WS, view: v, index: i, expect: expect, holder: holder, warnings: api.Warnings{}}
	page := v.Page(i)
	switch {
	case backlog.OutsideSparse(v, i) != nil:
		return nil, backlog.OutsideSparse(v, i)
	case page.Missing:
		return nil, pageBehind(v, page.Path+" is on "+v.Target.Ref+", but this branch lacks it")
	case page.Problem != nil:
		return nil, api.PageFailure(page.Path, page.Problem)
	case page.Source == pages.Behind || page.Source == pages.Both:
		e.warnings.Add(api.ReasonPageBehind, v.Target.Ref+" has a newer "+page.Path+"; merge or rebase onto it to avoid a conflict")
	}
	return e, nil
}

func pageBehind(v *backlog.View, message string) *api.Error {
	return api.Fail(api.Refused, api.ReasonPageBehind, message, "merge or rebase onto "+v.Target.Ref+", then try again")
}

// change edits the page, which is a sign of life from its holder.
func (e *editing) change(edit board.Edit) (*Edited, error) {
	if err := e.checkEdit(edit); err != nil {
		return nil, err
	}
	if _, err := e.write(edit); err != nil {
		return nil, err
	}
	if record := e.view.Records[e.index]; record != nil && e.view.State(e.index).Class == selection.Mine {
		lease.Touch(e.view.Ctx, e.ws, e.view.Key(e.index), e.holder, &e.warnings)
	} else {
		e.warnIfHeld()
	}
	return e.result()
}

func (e *editing) warnIfHeld() {
	if record := e.view.Records[e.index]; record != nil && record.Excludes(e.view.Caller, e.view.Now) {
		e.warnings.Add(api.ReasonClaimed, api.DescribeLease(record, e.view.Now)+"; the hooks will refuse a commit of it until it is released")
	}
}

// byPerson is false on a board where no stranger writes, since only there does it matter.
func (e *editing) byPerson() bool { return e.ws.Config.GitHub.On() && e.ws.ByPerson(e.view.Ctx) }

func (e *editing) write(edit board.Edit) (undo func(), err error) {
	secrets.BeforeWriting(e.view.Ctx, e.ws)
	edit.ByPerson = e.byPerson()
	return e.ws.Board.Update(e.view.Ctx, e.view.Page(e.index).Path, e.expect, edit)
}

func (e *editing) result() (*Edited, error) {
	return describe(e.view.Ctx, e.ws, e.view.Page(e.index).Path, e.warnings)
}

// describe describes the item at path after a change.
func describe(ctx context.Context, ws *workspace.Workspace, path string, warnings api.Warnings) (*Edited, error) {
	v, err := backlog.Read(ctx, ws)
	if err != nil {
		return nil, err
	}
	i, found := v.IndexOf(path)
	if !found {
		return nil, api.WriteFailure(path, fs.ErrNotExist)
	}
	nearest := func(unknown string) string {
		if near := v.NearestID(unknown); near != "" {
			return "; did you mean " + near + "?"
		}
		return ""
	}
	for _, unknown := range v.Graph.UnknownBlockers(i) {
		warnings.Add(api.Reason(selection.UnknownBlocker), "no item is named "+unknown+", so "+v.ID(i)+" is not ready"+nearest(unknown))
	}
	if _, found := v.Graph.Parent(i); !found && v.Page(i).Item.Parent != "" {
		parent := v.Page(i).Item.Parent
		warnings.Add(api.ReasonUnknownParent, "no item is named "+parent+", so "+v.ID(i)+" has no parent"+nearest(parent))
	}
	wanted := v.Status(i).Startable() || v.Records[i].Returned() != nil
	landsOnceAsked := v.State(i).Awaiting != nil && v.Page(i).Unvouched.Pending()
	if refusal := backlog.Unvouched(v, i); refusal != nil && wanted && !landsOnceAsked {
		warnings.Add(refusal.Reason, v.ID(i)+" is not ready: "+refusal.Message+"; "+refusal.Hint.String())
	}
	for _, why := range v.Graph.WhyNot(i) {
		if why == selection.Cycle || why == selection.DuplicateID {
			warnings.Add(api.Reason(why), v.ID(i)+" will never be ready: "+backlog.ExplainOne(v, i, why))
		}
	}
	return &Edited{Item: v.Item(i), PageIgnored: v.Listing.Ignored, Warnings: warnings}, nil
}
