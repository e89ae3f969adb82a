package backlog

import (
	"cmp"
	"slices"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/gitstore/pages"
	"pullwork/selection"
)

// A Choice is a candidate that has passed every check.
type Choice struct {
	selection.Candidate
	State selection.State
	Plan  Plan
	// Gap is the reason for accepting a plan that is not fresh.
	Gap string
	// Replan is set for a stale plan that is taken to be corrected.
	Replan bool
	// Takeover is nil for a free item.
	Takeover *api.Takeover
	Warnings api.Warnings
	// Claim and Drift are set once the item has been taken.
	Claim *api.Claim
	Drift DriftReport
}

// Consider runs the checks on one candidate: readiness, class, then freshness. It
// returns either the choice or what stopped it.
func Consider(v *View, c selection.Candidate, req *api.NextRequest) (*Choice, *api.Skip) {
	i := c.Index
	id := v.ID(c.Index)
	ch := &Choice{Candidate: c, State: v.State(i)}
	override := OverrideFor(v, i, req)
	obstacle, permitted := v.WS.Policy.Permit(ch.State, override)
	permitted = permitted || req.Resume && ch.State.Class == selection.Mine
	takenByName := override.Named && (override.Reclaim || override.Force)
	hasPast := ch.State.Class != selection.Free || v.Records[i].Returned() != nil
	continues := hasPast || takenByName && v.Records[i] != nil

	if why := reasonsAgainst(v, i, ch.State, continues, req); len(why) > 0 {
		return nil, boardSkip(v, i, ch.State, why)
	}
	if !permitted {
		return nil, ClassSkip(v, i, ch.State, obstacle)
	}
	if link := linkedPage(v, i); link != nil {
		return nil, &api.Skip{ID: id, Reason: link.Reason, Message: link.Message, Hint: link.Hint}
	}
	if skip := cmp.Or(returnSkip(v, i, req), wakingSkip(v, i, req)); skip != nil {
		return nil, skip
	}
	if !v.Graph.Ready(i) {
		ch.Warnings.Add(api.ReasonStatus, id+" was claimed, although "+Explain(v, i))
	}
	if ch.State.Class != selection.Free && ch.State.Class != selection.Mine {
		ch.Takeover = takeoverOf(v, id, ch.State, req)
	}

	ch.Plan = v.Judge(i)
	accept := selection.Acceptance{Any: req.AcceptGap, Drifted: driftAccepted(v, ch.Plan), MissingBase: v.WS.Config.Accept.MissingBase}
	gap, allowed := accept.Allows(ch.Plan.Classification, ch.Plan.Facts.Base != "")
	switch {
	case allowed:
		ch.Gap = gap
	case req.Replan && ch.Plan.Classification == selection.Stale:
		ch.Replan = true
	case ch.State.Started == nil && (!continues || v.Status(i) != selection.InProgress):
		// An assignee alone has started nothing that a takeover would continue.
		return nil, PlanSkip(v, i, ch.Plan)
	default:
		ch.Warnings.Add(api.Reason(ch.Plan.Classification), "the plan of "+id+" is "+ch.Plan.words())
		if ch.Plan.Classification != selection.Stale {
			ch.Gap = "a takeover continues work that has started"
		}
	}
	if req.Worktree && !v.Listing.Ignored && ResumePlace(v, ch) == nil {
		if skip := offTarget(v, i, continues || req.BypassBoard != ""); skip != nil {
			return nil, withDetour(v, skip)
		}
	}
	if skip := overlapSkip(v, i, req); skip != nil {
		return nil, skip
	}
	return ch, nil
}

// driftAccepted is the config's reason, if it has one, for taking a plan that has
// drifted. accept.siblings covers only what the board's items changed.
func driftAccepted(v *View, plan Plan) string {
	accept := v.WS.Config.Accept
	if plan.Classification != selection.Drifted || plan.Facts.BySiblings == nil {
		return accept.Drifted
	}
	if accept.Drifted != "" {
		if len(plan.Siblings) > 0 {
			return accept.Siblings
		}
		return accept.Drifted
	}
	changed := plan.Facts.Changed
	if len(changed) == 0 {
		return ""
	}
	if byItems, _ := plan.Facts.BySiblings(changed); len(byItems) == len(changed) {
		return accept.Siblings
	}
	return ""
}

// OverrideFor is the authority with which the request asks for item i.
func OverrideFor(v *View, i int, req *api.NextRequest) selection.Override {
	named := len(req.Items) > 0
	byConfig := v.WS.Config.Accept.Reclaim != "" && !v.State(i).Overdue
	override := selection.Override{
		Named: named || req.Resume, Force: req.Force, AuthorizedBy: req.AuthorizedBy,
		Reclaim: req.Reclaim || req.Job.Retake(v.ID(i)) || byConfig,
	}
	if req.Resume {
		override.Force = true // resumable has checked that the lease is this worktree's
	}
	return override
}

// ReadyButForStatus reports whether only a status that does not count keeps item i
// from being ready.
func ReadyButForStatus(v *View, i int, st selection.State, continues bool, req *api.NextRequest) bool {
	return len(reasonsAgainst(v, i, st, continues, req)) == 0
}

// reasonsAgainst lists what keeps item i from being ready. Its status does not count
// if the board is bypassed, or is what the work being taken over had reached.
func reasonsAgainst(v *View, i int, st selection.State, continues bool, req *api.NextRequest) []selection.WhyNot {
	return v.Graph.WhyNotBut(i, func(s selection.Status) bool {
		bypassed := req.BypassBoard != "" && !s.Delivered() && s != selection.Deleted
		reached := s == selection.InProgress || st.Awaiting != nil && s == st.Awaiting.Status
		return bypassed || continues && reached
	})
}

func takeoverOf(v *View, id string, st selection.State, req *api.NextRequest) *api.Takeover {
	t := &api.Takeover{
		Requester: v.Caller, Class: string(st.Class), Reclaimable: st.Class == selection.Reclaimable,
		Reason: cmp.Or(req.Reason, st.Why), Consequence: "the item was claimed, although it is " + st.Why,
	}
	switch {
	case len(st.Owners) > 0:
		t.Authorization = req.AuthorizedBy
	case req.Resume:
		t.Authorization = "--resume"
		t.Reason = cmp.Or(req.Reason, "the agent in this worktree restarted")
	case req.Force:
		t.Authorization = "--force"
	case req.Reclaim || req.Job.Retake(id):
		t.Authorization = "--reclaim"
	default:
		t.Authorization = "config accept.reclaim"
		t.Reason = cmp.Or(req.Reason, v.WS.Config.Accept.Reclaim)
	}
	if old := st.Started; old != nil {
		t.Superseded = old.Actor
		t.Consequence = old.Actor + " no longer has the item"
		if old.Branch != "" && old.Branch != v.Target.Branch {
			t.Consequence += ", and its work is on " + old.Branch
		}
	}
	return t
}

// offTarget says what keeps item i from being ready on the target itself, which
// is all that a new worktree will have. It is nil if nothing does.
func offTarget(v *View, i int, anyColumn bool) *api.Skip {
	page := v.Page(i)
	skip := &api.Skip{ID: v.ID(i), Reason: api.ReasonNotOnTarget, Hint: api.Advise("commit and merge that into %s, or leave out %s", api.Text(v.Target.Branch), api.Flag("worktree"))}
	if !page.OnTarget {
		skip.Message = "its page is not committed on " + v.Target.Ref + ", so a new worktree would lack it"
		return skip
	}
	graph := targetGraph(v)
	graph.IgnoreBlockers(i, func(blocker int) bool { return slices.Contains(v.stacked[i], blocker) })
	if len(graph.WhyNotBut(i, func(s selection.Status) bool { return anyColumn && !s.Delivered() })) == 0 {
		return nil
	}
	skip.Message = "it is ready only by edits here that are uncommitted, or not merged into " + v.Target.Ref
	var unmerged []string
	for _, blocker := range graph.Prerequisites(i) {
		if !graph.Finished(blocker) {
			unmerged = append(unmerged, v.ID(blocker))
		}
	}
	if len(unmerged) > 0 {
		skip.Message = "its blocker " + plain.Some(unmerged, 3) + " is finished here, but not merged into " + v.Target.Ref
	}
	return skip
}

// targetGraph is the graph without this worktree's edits. Items keep their indexes.
func targetGraph(v *View) *selection.Graph {
	if v.onTarget != nil {
		return v.onTarget
	}
	items := make([]selection.Item, len(v.Listing.Pages))
	for i := range items {
		page := v.Page(i)
		theirs := page
		switch {
		case page.Source == pages.Both:
			theirs = page.Theirs
		case !page.OnTarget:
			theirs = nil
		case page.Source == pages.Here:
			theirs = nil
			if found, ok, err := v.WS.Board.Copies(v.Ctx).PageAt(v.Ctx, v.Target.SHA, page.Path, page.Item.ID); ok && err == nil {
				theirs = &found
			}
		}
		if theirs == nil {
			items[i] = selection.Item{ID: page.Item.ID, Path: page.Path, Unreadable: true, Archived: true}
		} else {
			items[i] = RuleItem(v.WS, theirs)
		}
	}
	v.onTarget = selection.NewGraph(items, v.WS.Board.Dir(), v.WS.Board.Key)
	return v.onTarget
}

// wakingSkip keeps a run from an item whose lease has lapsed while its agent lives, as after the
// machine has slept. That agent's run is about to renew it.
func wakingSkip(v *View, i int, req *api.NextRequest) *api.Skip {
	lapsed := v.State(i).Lapsed
	if !req.Job.Supervised || len(req.Items) > 0 || lapsed == nil {
		return nil
	}
	if !v.Inspector.Running(v.Records[i]) {
		return nil
	}
	return &api.Skip{ID: v.ID(i), Reason: api.ReasonRunning, Message: "the command of " + lapsed.Actor + " has not ended yet"}
}
