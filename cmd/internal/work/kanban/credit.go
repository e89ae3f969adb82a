package kanban

import (
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/land"
	"pullwork/gitstore"
	"pullwork/gitstore/pages"
	"pullwork/gitstore/patch"
	"pullwork/selection"
)

// credits say whose work the commits were that landings brought in. Git cannot, since
// agents and landings commit under the identity of the clone's owner.
type credits struct {
	tenures tenures
	// landings has the commit of each landing, with the only actor whose work it has, or "".
	landings map[string]string
	// merged has the other commits that they brought in.
	merged map[string]bool
}

// creditsOf reads an item's landings from its events, which are oldest first, and the last one from the target too.
func creditsOf(v *backlog.View, i int, events []api.Event) credits {
	found := credits{tenures: tenuresOf(events), landings: map[string]string{}, merged: map[string]bool{}}
	if commit := lastLanding(v, i); commit != "" {
		found.add(v, commit, "")
	}
	since := 0
	for at, event := range events {
		if event.Event == "landed" {
			found.add(v, event.Reason, tenuresOf(events[since:at]).soleActor())
			since = at
		}
	}
	return found
}

// lastLanding is the commit with which a landing, in any clone, brought in finished item i, or "".
func lastLanding(v *backlog.View, i int) string {
	if !v.Graph.Finished(i) {
		return ""
	}
	root := v.WS.Repo.Root
	last, err := patch.LastWithTrailer(v.Ctx, root, v.Target.SHA, gitstore.TrailerFor(v.ID(i)))
	if err != nil || last.Tip == "" {
		return ""
	}
	described, _ := patch.Describe(v.Ctx, root, []string{last.Tip}) // the commits then keep git's authors
	commit := described[last.Tip]
	if commit == nil || !land.IsLanding(commit.Message) {
		return ""
	}
	return last.Tip
}

// add credits a worker with a landing's commit, and notes those that it merged.
func (c credits) add(v *backlog.View, landing, worker string) {
	const most = 1000
	if !patch.IsFullID(landing) {
		return
	}
	c.landings[landing] = worker
	merged, _, _ := patch.Range{Root: v.WS.Repo.Root, Base: landing + "^", Tip: landing}.Commits(v.Ctx, most) // git may have pruned it
	for _, commit := range merged {
		c.merged[commit.SHA] = true
	}
}

// happening words a commit of an item's page.
func (c credits) happening(commit pages.PageCommit) Happening {
	h := Happening{At: commit.At, Actor: commit.Author, What: "committed", Detail: commit.Subject, Commit: commit.SHA}
	worker, landed := c.landings[commit.SHA]
	if !landed && c.merged[commit.SHA] {
		worker = c.tenures.during(commit.At).soleActor()
		landed = true
	}
	switch {
	case !landed, selection.IsPerson(worker):
	case worker == "":
		h.Actor = "a landing"
		h.What = "brought in"
	default:
		h.Actor = worker
	}
	return h
}
