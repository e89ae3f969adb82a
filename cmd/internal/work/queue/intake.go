package queue

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/worktree"
	"pullwork/selection"
)

// An Intake chooses the work of one landing, round after round.
type Intake struct {
	// Names, if there are any, are the only items to take, with the rest of their stacks.
	Names []string
	// Only, unless it is empty, has the keys of the items that may be taken without a name.
	Only []string
	// Commit, unless it is empty, keeps back a branch that is at any other. It may be abbreviated.
	Commit string
	// Company, unless it is nil, has the only work that may come along with a named item, and its commits.
	Company *Company
	// AvoidConflicts keeps back work that shares a file with a conflict which is being resolved.
	AvoidConflicts bool
	// DryRun fetches no branch.
	DryRun  bool
	Results *Results
	// Stacked is the work of the last round that was built on other work, whether or not it may land.
	Stacked []*Work

	// chosen are the keys of the items that the first round found. Later rounds take
	// no others, so that a landing ends however fast work is finished.
	chosen []string
	// named are the keys of those among them that were asked for.
	named []string
}

// Take returns the work that may land now, in order. It says in Results why the rest
// waits, and has back return what was never committed.
func (in *Intake) Take(v *backlog.View, back *Returner) ([]*Work, error) {
	works, err := in.choose(v, finished(v))
	if err != nil {
		return nil, err
	}
	in.forgetWaiting(v, works)
	if len(in.Names) == 0 {
		for _, e := range unwantedPulls(v) {
			in.Results.Put(e)
		}
	}
	obstacles, err := in.examineAll(v, works)
	if err != nil {
		return nil, err
	}
	var ready []*Work
	in.Stacked = nil
	for at, w := range works {
		obstacle := obstacles[at]
		in.Results.PutWork(w, *cmp.Or(obstacle, &queued))
		if len(w.Stand().IDs()) > 0 {
			in.Stacked = append(in.Stacked, w)
		}
		returned, err := back.returnEntangled(w)
		if err == nil && !returned && obstacle == nil {
			returned, err = back.returnUnfinished(w)
		}
		if err != nil {
			return nil, err
		}
		if !returned && obstacle == nil {
			ready = append(ready, w)
		}
	}
	return ready, nil
}

// examineAll returns the obstacle of each work. It looks into the worktrees of those that have
// none only afterwards, since an agent may be at work in one until then.
func (in *Intake) examineAll(v *backlog.View, works []*Work) (obstacles []*Entry, err error) {
	var free []selection.Holder
	for _, w := range works {
		obstacle, err := in.examine(v, w)
		if err != nil {
			return nil, err
		}
		obstacles = append(obstacles, obstacle)
		if obstacle == nil {
			free = append(free, w.Holder)
		}
	}
	v.Inspector.LookInto(free)
	return obstacles, nil
}

// examine reads the work's branch, and returns why the work has to wait, or nil.
func (in *Intake) examine(v *backlog.View, w *Work) (*Entry, error) {
	if !in.DryRun {
		if err := v.Inspector.Fetch(w.Holder); err != nil {
			return nil, err
		}
		if err := in.sweep(v, w); err != nil {
			return nil, err
		}
	}
	readErr := w.readBranch(v)
	obstacle := w.obstacle(v)
	if obstacle == nil && readErr != nil {
		return nil, readErr // some obstacles are known only by its files
	}
	if in.atOtherCommit(w) {
		message := fmt.Sprintf("its branch is at %.7s and not at %.7s, so it has changed since you read it", w.Tip, in.wantedCommit(w))
		return Waits(api.ReasonConflict, message, "read its changes again, and then land it"), nil
	}
	if obstacle == nil && in.AvoidConflicts {
		return w.overlapsConflict(v), nil
	}
	return obstacle, nil
}

// sweep takes what the set-up changed out of the work's commits, unless somebody may yet change them.
func (in *Intake) sweep(v *backlog.View, w *Work) error {
	w.Tip = w.findTip()
	if w.stillAtWork(v) != nil || in.atOtherCommit(w) {
		return nil
	}
	var records []*selection.Record
	for _, it := range w.Items {
		records = append(records, it.Record)
	}
	var warnings api.Warnings
	tip, err := worktree.Sweep(v, w.Holder, records, &warnings)
	for _, warning := range warnings {
		in.Results.Warn(warning.Reason, warning.Message)
	}
	if tip != "" && tip != w.Tip {
		in.follow(w, tip)
	}
	return err
}

// follow takes in that work which was asked for by its commit is at another, and is still the work that was read.
func (in *Intake) follow(w *Work, tip string) {
	if in.Commit != "" && w.Named {
		in.Commit = tip
	}
	if in.Company == nil {
		return
	}
	for at, other := range in.Company.With {
		if slices.Contains(w.IDs(), other.ID) {
			in.Company.With[at].Commit = tip
		}
	}
}

// wantedCommit is the commit that the work has to be at, or "" if any will do.
func (in *Intake) wantedCommit(w *Work) string {
	cameAlong := len(in.Names) > 0 && !w.Named
	switch {
	case !cameAlong:
		return in.Commit
	case in.Company != nil:
		return in.Company.commitOf(w)
	}
	return ""
}

// atOtherCommit reports whether the work is not the one that was asked for by its commit.
func (in *Intake) atOtherCommit(w *Work) bool {
	wanted := strings.ToLower(in.wantedCommit(w))
	if w.Tip == "" || wanted == "" {
		return false
	}
	return !strings.HasPrefix(w.Tip, wanted) && !strings.HasPrefix(w.Original(), wanted)
}

// forgetWaiting drops what earlier rounds said of items that waited. A named one that is
// not among works gets a last entry.
func (in *Intake) forgetWaiting(v *backlog.View, works []*Work) {
	waited := in.Results.removeWaiting()
	if len(in.Names) == 0 {
		return
	}
	for _, e := range waited {
		stillQueued := slices.ContainsFunc(works, func(w *Work) bool { return slices.Contains(w.IDs(), e.ID) })
		if !stillQueued {
			in.Results.Put(leftQueue(v, e))
		}
	}
}

// leftQueue says what became of a named item that has left the queue since an earlier round.
func leftQueue(v *backlog.View, was Entry) Entry {
	e := Entry{ID: was.ID, Title: was.Title, Branch: was.Branch}
	for _, record := range v.Ledger.Records() {
		back := record.Returned()
		if record.ID == e.ID && back != nil && back.Reason != selection.Answered {
			e.Outcome = Outcome(back.Reason)
			e.Message = "it was returned meanwhile, by " + cmp.Or(back.By, "another")
			return e
		}
	}
	if i, err := v.Find(e.ID); err == nil && v.State(i).Phase == selection.PhaseClosed {
		e.Outcome = Landed
		e.Message = "it was finished in " + v.Target.Ref + " meanwhile"
		return e
	}
	e.Outcome = Waiting
	e.Reason = api.ReasonNotFinished
	e.Message = "it was reopened or taken meanwhile"
	e.Hint = api.Advise("see %s", api.Run("show", e.ID))
	return e
}

// choose narrows the work to what this landing is for, and has not dealt with.
func (in *Intake) choose(v *backlog.View, works []*Work) ([]*Work, error) {
	named := len(in.Names) > 0
	if in.chosen == nil {
		in.chosen = []string{}
		for _, name := range in.Names {
			if err := in.chooseNamed(v, works, name); err != nil {
				return nil, err
			}
		}
		for _, w := range works {
			isWanted := len(in.Only) == 0 || slices.ContainsFunc(w.Items, func(it Item) bool { return slices.Contains(in.Only, it.Record.Item) })
			if !named && isWanted {
				in.chosen = append(in.chosen, w.Items[0].Record.Item)
			}
		}
	}
	pending := func(it Item) bool {
		return slices.Contains(in.chosen, it.Record.Item) && !in.Results.decided(it.Record.ID)
	}
	var kept []*Work
	for _, w := range works {
		w.Named = slices.ContainsFunc(w.Items, func(it Item) bool { return slices.Contains(in.named, it.Record.Item) })
		if slices.ContainsFunc(w.Items, pending) {
			kept = append(kept, w)
		}
	}
	return kept, nil
}

// chooseNamed adds an item to those chosen. It fails if the item has no work to land, unless that has landed already.
func (in *Intake) chooseNamed(v *backlog.View, works []*Work, name string) error {
	key := v.WS.Board.Key(name)
	i, notFound := v.Find(name) // an item that was made on its branch has only a record
	if notFound == nil {
		key = v.Key(i).Item
	}
	for _, w := range works {
		if slices.ContainsFunc(w.Items, func(it Item) bool { return it.Record.Item == key }) {
			in.named = append(in.named, key)
			in.chosen = append(in.chosen, key)
			for _, other := range stackOf(w, works) {
				if in.Company == nil || in.Company.commitOf(other) != "" {
					in.chosen = append(in.chosen, other.Items[0].Record.Item)
				}
			}
			return nil
		}
	}
	if notFound != nil {
		return notFound
	}
	id := v.ID(i)
	record := v.Records[i]
	switch st := v.State(i); {
	case st.Phase == selection.PhaseStranded:
		e := Stranded(v, record)
		return api.Fail(api.Refused, e.Reason, e.Message, "%s", e.Hint)
	case record.Returned() != nil && st.Phase != selection.PhaseClosed:
		return api.Fail(api.Refused, api.ReasonNotFinished, id+" was returned, and has not been finished again", "resume it with %s", api.Run("next", id).With("reclaim"))
	case v.Status(i).InReview():
		return api.Fail(api.Refused, api.ReasonNotFinished, id+" is in review, with no branch that waits to land", "accept it with %s", api.Run("done", id))
	case v.Status(i) == selection.Cancelled:
		return api.Fail(api.Refused, api.ReasonNotFinished, id+" was cancelled, so it has no work to land", "have it done after all with %s", api.Run("reopen", id))
	case record != nil && record.Pull != nil && record.Pull.Unwanted:
		return api.Fail(api.Refused, api.ReasonNotFinished, id+" was finished without "+record.Pull.URL, "merge or close that on GitHub")
	case st.Phase != selection.PhaseClosed:
		return api.Fail(api.Refused, api.ReasonNotFinished, id+" has no finished work to land", "see who has it with %s", api.Run("show", id))
	case (record == nil || record.Merge == nil) && v.Inspector.OnlyTicked(backlog.RecordOf(v, i)):
		in.Results.Warn(api.ReasonItemClosed, id+" was closed in a commit with no code, and has no work that waits to land")
		return nil
	}
	in.Results.Put(Entry{ID: id, Title: v.Page(i).Item.Title, Outcome: Landed, Message: "it was in " + v.Target.Ref + " already"})
	return nil
}
