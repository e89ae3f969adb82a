package pick

import (
	"cmp"
	"fmt"
	"slices"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/selection"
)

func (p *pass) reportHoldings() {
	p.result.WIP = p.view.Items(p.view.Mine())
	p.result.Awaiting = p.view.Items(p.view.Awaiting())
	p.result.Reclaimable = p.view.Items(p.view.Reclaimable())
}

// units are work in progress: the ids in each group, or of each single item.
type units map[string][]string

func (u units) add(record *selection.Record) {
	unit := cmp.Or(record.Lease.Group, record.Path)
	if !slices.Contains(u[unit], record.ID) {
		u[unit] = append(u[unit], record.ID)
	}
}

// wipUnits is what the caller holds, less the items that it is resuming.
func (p *pass) wipUnits(named []int) units {
	held := units{}
	for _, i := range p.view.Mine() {
		if !p.req.Resume || !slices.Contains(named, i) {
			held.add(p.view.Records[i])
		}
	}
	// A page that only another worktree has is still work in progress.
	for _, record := range p.view.Ledger.Records() {
		if _, listed := p.view.ItemOf[record]; !listed && record.Item != "" && record.HeldBy(p.view.Caller) && record.Lease.Live(p.view.Now) {
			held.add(record)
		}
	}
	return held
}

func (p *pass) wipLimit() int { return cmp.Or(p.req.WIP, p.ws.Config.WIPLimit) }

func (p *pass) checkWIP(held units) error {
	if len(held) < p.wipLimit() {
		return nil
	}
	var ids []string
	for _, unit := range held {
		ids = append(ids, unit...)
	}
	slices.Sort(ids)
	message := fmt.Sprintf("you already hold %s, and the limit is %d", plain.Some(ids, 5), p.wipLimit())
	mine := p.view.Mine()
	for _, i := range mine {
		if where := backlog.TakenElsewhere(p.view, i); where != "" {
			message += "; " + p.view.ID(i) + where
			break
		}
	}
	own := slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return p.doubtAbout(id) != nil })
	if len(own) == 0 {
		doubt := p.doubtAbout(ids[0])
		return api.Fail(api.Refused, api.ReasonWIPLimit, fmt.Sprintf("%s, and the limit is %d", doubt.Message, p.wipLimit()), "%s", doubt.Hint)
	}
	hint := api.Advise("finish it with %s, give it back with %s, or pass %s N", api.Run("done", own[0]), api.Run("release", own[0]), api.Flag("wip"))
	if at := slices.IndexFunc(mine, func(i int) bool { return p.view.Status(i).Delivered() && slices.Contains(own, p.view.ID(i)) }); at >= 0 {
		id := p.view.ID(mine[at])
		hint = api.Advise("%s is %s, so end its lease with %s; nobody will redo it", api.Text(id), api.Text(string(p.view.Status(mine[at]))), api.Run("release", id))
	}
	if p.holder.Inferred {
		hint = api.Advise("%s; if another agent shares the name %s, give each its own with %s", hint, api.Text(p.view.Caller), api.Flag("actor"))
	}
	return api.Fail(api.Refused, api.ReasonWIPLimit, message, "%s", hint)
}

// doubtAbout is [backlog.View.Doubt] for an item that is held in the caller's name.
func (p *pass) doubtAbout(id string) *api.Error {
	for _, record := range p.view.Ledger.Records() {
		if record.ID == id && record.HeldBy(p.view.Caller) {
			return p.view.Doubt(record)
		}
	}
	return nil
}
