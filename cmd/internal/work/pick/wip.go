package pick

import (
	"cmp"
	"fmt"
	"slices"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/gitstore"
	"pullwork/selection"
)

// units are work in progress: the ids in each group, or of each single item.
type units map[string][]string

func (u units) add(record *selection.Record) {
	unit := cmp.Or(record.Lease.Group, record.Path)
	if !slices.Contains(u[unit], record.ID) {
		u[unit] = append(u[unit], record.ID)
	}
}

// ids returns those of every unit, in order.
func (u units) ids() []string {
	var ids []string
	for _, unit := range u {
		ids = append(ids, unit...)
	}
	slices.Sort(ids)
	return ids
}

// A wipLimit keeps the caller from taking work while it has too much in progress.
type wipLimit struct {
	view  *backlog.View
	limit int
	// resuming is set if the items to be taken may be the caller's already.
	resuming bool
	// inferred is set if nobody named the caller, so that another agent may have the same name.
	inferred bool
}

// check fails if, by the view, the caller has no room for the wanted items.
func (w wipLimit) check(wanted []int) error { return w.refusal(w.held(wanted)) }

// recheck is check under the lock. It also counts what other processes of the same
// actor took after the view was read.
func (w wipLimit) recheck(ledger *gitstore.Ledger, wanted []int) error {
	held := w.held(wanted)
	for _, record := range ledger.Records() {
		if !w.inProgress(record) {
			continue
		}
		if seen := w.view.Ledger.Find(gitstore.Key{Path: record.Path}); seen == nil || !seen.HeldBy(w.view.Caller) {
			held.add(record)
		}
	}
	return w.refusal(held)
}

// held is what the caller holds, less the items that it is resuming.
func (w wipLimit) held(wanted []int) units {
	v := w.view
	held := units{}
	for _, i := range v.Mine() {
		if !w.resuming || !slices.Contains(wanted, i) {
			held.add(v.Records[i])
		}
	}
	// A page that only another worktree has is still work in progress.
	for _, record := range v.Ledger.Records() {
		if _, listed := v.ItemOf[record]; !listed && w.inProgress(record) {
			held.add(record)
		}
	}
	return held
}

// inProgress reports whether a record has the caller's live lease on an item, and not on a plain file.
func (w wipLimit) inProgress(record *selection.Record) bool {
	return record.Item != "" && record.HeldBy(w.view.Caller) && record.Lease.Live(w.view.Now)
}

// refusal is nil if held leaves room for one more unit.
func (w wipLimit) refusal(held units) error {
	if len(held) < w.limit {
		return nil
	}
	v := w.view
	ids := held.ids()
	message := fmt.Sprintf("you already hold %s, and the limit is %d", plain.Some(ids, 5), w.limit)
	for _, i := range v.Mine() {
		if where := backlog.TakenElsewhere(v, i); where != "" {
			message += "; " + v.ID(i) + where
			break
		}
	}
	own := slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return w.doubtAbout(id) != nil })
	if len(own) == 0 {
		doubt := w.doubtAbout(ids[0])
		return api.Fail(api.Refused, api.ReasonWIPLimit, fmt.Sprintf("%s, and the limit is %d", doubt.Message, w.limit), "%s", doubt.Hint)
	}
	return api.Fail(api.Refused, api.ReasonWIPLimit, message, "%s", w.wayOut(own))
}

// wayOut says how to make room. own are the ids of the items that are surely the caller's.
func (w wipLimit) wayOut(own []string) api.Hint {
	v := w.view
	hint := api.Advise("finish it with %s, give it back with %s, or pass %s N", api.Run("done", own[0]), api.Run("release", own[0]), api.Flag("wip"))
	for _, i := range v.Mine() {
		id := v.ID(i)
		if v.Status(i).Delivered() && slices.Contains(own, id) {
			hint = api.Advise("%s is %s, so end its lease with %s; nobody will redo it", api.Text(id), api.Text(string(v.Status(i))), api.Run("release", id))
			break
		}
	}
	if w.inferred {
		hint = api.Advise("%s; if another agent shares the name %s, give each its own with %s", hint, api.Text(v.Caller), api.Flag("actor"))
	}
	return hint
}

// doubtAbout is [backlog.View.Doubt] for an item that is held in the caller's name.
func (w wipLimit) doubtAbout(id string) *api.Error {
	for _, record := range w.view.Ledger.Records() {
		if record.ID == id && record.HeldBy(w.view.Caller) {
			return w.view.Doubt(record)
		}
	}
	return nil
}
