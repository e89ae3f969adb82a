package briefing

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"pullwork/cmd/internal/flowagents"
	"pullwork/cmd/internal/handoff"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/board"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/markdown"
	"pullwork/selection"
)

const (
	// shownSkips and shownRunnersUp bound the candidates that a record lists before and after the winner.
	shownSkips     = 7
	shownRunnersUp = 3
)

// A record writes the part of a handoff that says how the pass came to its result.
type record struct {
	note *handoff.Note
	ws   *workspace.Workspace
	pass Pass
}

func (r record) write() {
	r.writeVerdict()
	for at, chosen := range r.pass.Taken {
		r.writeItem(r.pass.Result.Items[at], chosen)
	}
	r.writeIsolation()
	r.writeSelection()
	r.writeAssignment()
	r.writeDoubleHolds()
}

func (r record) writeVerdict() {
	result := r.pass.Result
	because := result.Message
	if len(result.Items) > 0 && result.Route == api.IdeaToBacklog {
		because = "an item is claimed whose plan is stale, and has to be corrected before any change"
	} else if len(result.Items) > 0 {
		because = "an item is claimed, and its plan should be probed against the code before any change"
	}
	r.note.Field("verdict", string(result.Verdict))
	if result.Reason != "" {
		r.note.Field("reason", string(result.Reason))
	}
	r.note.Field("route", string(result.Route))
	r.note.Field("route_reason", because)
	r.note.Field("model", flowagents.MechanicalModel(r.ws.Repo.Root, r.ws.Repo.Main))
	var warnings []string
	for _, warning := range result.Warnings {
		warnings = append(warnings, string(warning.Reason)+": "+warning.Message)
	}
	r.note.List("warnings", warnings)
}

func (r record) writeItem(item api.Selected, chosen *backlog.Choice) {
	page := &r.pass.View.Page(chosen.Index).Item
	r.note.Section("Item " + item.Ref)
	r.note.Field("ref", item.Ref)
	r.note.Field("title", item.Title)
	r.note.Field("page", item.Path)
	r.note.Field("status", string(item.Status))
	r.note.Field("milestone", item.Milestone)
	r.note.List("blockers", r.blockerLines(chosen.Index))
	r.note.Field("rationale", item.Rationale)
	r.note.List("scope", page.Scope)
	var checks []handoff.Check
	for _, criterion := range backlog.CriteriaOf(r.pass.View.Content(chosen.Index)) {
		checks = append(checks, handoff.Check(criterion))
	}
	r.note.Checklist("acceptance_criteria", checks)
	r.writeFreshness(page, chosen.Drift, item.AcceptedGap)
	r.note.List("unknowns", unknowns(page, chosen.Drift, len(checks)))
	if old := item.Previous; old != nil {
		r.note.Field("resumed_from", old.Actor+", on "+cmp.Or(old.Branch, "no branch")+", in "+old.Worktree)
		r.note.Field("their_note", old.Note)
	}
}

func (r record) writeFreshness(page *markdown.Item, d backlog.DriftReport, accepted *api.Gap) {
	r.note.Field("freshness", string(d.Classification))
	r.note.Field("planned_base_ref", page.BaseRef)
	r.note.Field("planned_base_sha", d.PlannedBase)
	r.note.Field("commits_since", numberOrUnknown(d.CommitsSince))
	r.note.Field("planned_age_days", numberOrUnknown(d.PlannedAgeDays))
	r.note.List("reasons", d.Reasons)
	r.note.List("changed_files", d.ChangedFiles)
	r.note.List("intersections", d.Intersections)
	var material []string
	for _, kind := range d.MaterialDrift {
		material = append(material, string(kind))
	}
	r.note.Field("material_drift", cmp.Or(strings.Join(material, ", "), "unknown"))
	gap := ""
	if accepted != nil {
		gap = fmt.Sprintf("%s, at %s %s, page last committed in %s: %s",
			accepted.Classification, accepted.TargetRef, accepted.TargetSHA, cmp.Or(accepted.PageCommit, "no commit"), accepted.Reason)
	}
	r.note.Field("accepted_gap", gap)
}

// unknowns lists what the pass could not tell about an item.
func unknowns(page *markdown.Item, d backlog.DriftReport, criteria int) (lines []string) {
	if d.Classification == selection.NotVerified {
		lines = append(lines, "whether the plan fits the code: "+d.Summary)
	}
	if len(page.Scope) == 0 {
		lines = append(lines, "what the plan relied on: the page has no planning_scope_refs")
	}
	if criteria == 0 {
		lines = append(lines, "when the work is done: the page has no acceptance criteria")
	}
	return lines
}

func (r record) writeIsolation() {
	iso := r.pass.Result.Isolation
	if iso == nil {
		return
	}
	r.note.Section("Isolation")
	r.note.Field("isolation", iso.Mode+" ("+iso.Reason+")")
	r.note.Field("worktree", r.pass.Result.Items[0].Claim.Worktree)
	r.note.Field("branch", iso.Branch)
	r.note.List("also_working_there", iso.Others)
	r.note.List("expected_files", iso.ExpectedFiles)
	var risks []string
	for _, conflict := range iso.Conflicts {
		risks = append(risks, conflict.Path+", with "+conflict.Actor+": "+plain.Some(conflict.Files, 5))
	}
	r.note.List("conflict_risks", risks)
}

func (r record) writeSelection() {
	v := r.pass.View
	result := r.pass.Result
	r.note.Section("Selection")
	r.note.Field("actor", result.Actor)
	r.note.Field("at", r.ws.Now().Format(time.RFC3339))
	r.note.Field("filters", r.pass.Request.String())
	r.note.Field("fetch", r.pass.Fetch)
	if v == nil {
		r.note.Field("board", "not read")
		return
	}
	r.note.Field("target_ref", v.Target.Ref)
	r.note.Field("target_sha", v.Target.SHA)
	counts := r.pass.Counts
	place := board.Place(r.ws.Board.Name(), r.ws.Board.Dir())
	r.note.Field("board", fmt.Sprintf("%s (%s): %s, %d open, %d ready, %d unreadable",
		place, r.ws.Board.Name(), plain.Count(counts.Pages, "page"), counts.Open, counts.Ready, counts.Unreadable))
	r.note.Field("wip_limit", strconv.Itoa(r.pass.WIPLimit))
	r.note.List("wip", itemLines(result.WIP))
	r.note.List("in_review_or_awaiting_merge", itemLines(result.Awaiting))
	r.note.List("reclaimable", itemLines(result.Reclaimable))
	r.note.List("candidates", r.candidateLines())
	grouping := "a single item"
	if len(result.Items) == 0 {
		grouping = ""
	} else if len(result.Items) > 1 {
		grouping = plain.Count(len(result.Items), "item") + " as one unit: " + r.pass.Request.Rationale
	}
	r.note.Field("grouping", grouping)
}

// candidateLines covers the first few that lost, the winner, and the runners-up.
func (r record) candidateLines() []string {
	var lines []string
	for _, skip := range r.pass.Skips[:min(len(r.pass.Skips), shownSkips)] {
		lines = append(lines, fmt.Sprintf("%s: skipped, %s (%s)", skip.ID, skip.Message, cmp.Or(skip.Rationale, string(skip.Reason)))+r.classOf(skip.ID))
	}
	if more := len(r.pass.Skips) - len(lines); more > 0 {
		lines = append(lines, fmt.Sprintf("%d more were skipped", more))
	}
	for _, item := range r.pass.Result.Items {
		lines = append(lines, item.ID+": selected ("+item.Rationale+")"+r.classOf(item.ID))
	}
	if len(r.pass.Taken) > 0 {
		rest := r.pass.Ranked[min(len(r.pass.Ranked), len(r.pass.Skips)+len(r.pass.Taken)):]
		for _, candidate := range rest[:min(len(rest), shownRunnersUp)] {
			id := r.pass.View.ID(candidate.Index)
			lines = append(lines, id+": ranked lower ("+r.pass.View.Graph.Rationale(candidate)+")"+r.classOf(id))
		}
	}
	return lines
}

// classOf words an item's class as the pass found it.
func (r record) classOf(id string) string {
	if found := r.pass.View.Graph.WithID(id); len(found) > 0 {
		return "; class: " + string(r.pass.View.State(found[0]).Class)
	}
	return ""
}

func (r record) blockerLines(i int) (lines []string) {
	v := r.pass.View
	for _, blocker := range v.Graph.Blockers(i) {
		lines = append(lines, v.ID(blocker)+": "+string(v.Status(blocker)))
	}
	return lines
}

func (r record) writeAssignment() {
	r.note.Section("Assignment")
	if r.ws.Mirror() != nil && !r.pass.Request.Offline {
		r.note.Field("assignment_mirror", "a claim is also posted on its issue and read back; against holders with other leases, the first comment wins")
	}
	r.note.Field("assignment_preflight", guarantee(r.ws))
	var skipped, confirmed, overrides []string
	if r.pass.Request.Offline {
		skipped = append(skipped, "everything that needs the network (--offline)")
	}
	if r.pass.Request.BypassBoard != "" {
		skipped = append(skipped, "the status column (board_provider_bypassed): "+r.pass.Request.BypassBoard)
	}
	if r.pass.View == nil {
		skipped = append(skipped, "the leases and the board, since the pass stopped first")
	}
	for _, item := range r.pass.Result.Items {
		confirmed = append(confirmed, fmt.Sprintf("%s is claimed by %s until %s, confirmed still ready with one holder",
			item.Path, item.Claim.ClaimedBy, item.Claim.ExpiresAt.Format(time.RFC3339)))
		if o := item.Override; o != nil {
			overrides = append(overrides, fmt.Sprintf("%s was %s; reclaimable_override: %t; requester: %s; authorization: %s; consequence: %s; reason: %s",
				item.ID, o.Class, o.Reclaimable, o.Requester, o.Authorization, o.Consequence, o.Reason))
		}
	}
	r.note.List("checks_skipped", skipped)
	r.note.List("claim_confirmation", confirmed)
	r.note.List("conflicts", r.pass.Conflicts)
	r.note.List("overrides", overrides)
}

func (r record) writeDoubleHolds() {
	for _, hold := range r.pass.Result.Settled {
		r.note.Section("Double hold of " + hold.Path)
		r.note.Field("verdict_reason", hold.Verdict)
		r.note.Field("winner_actor", hold.Winner)
		r.note.Field("loser_actor", hold.Loser)
		r.note.Field("conceded", strconv.FormatBool(hold.Conceded))
	}
}

// guarantee says what the assignment provider promises.
func guarantee(ws *workspace.Workspace) string {
	switch {
	case ws.Advisory():
		return "provider git-remote, offline: one holder within this clone, and only advisory across clones until `git pull-work sync`"
	case ws.Remote != nil:
		return "provider git-remote, checked live: one holder across every clone that shares the claims remote, by compare-and-swap"
	}
	return "provider local-file, which guarantees one holder across this clone's processes and worktrees, and none across clones"
}

func itemLines(items []api.Item) []string {
	lines := make([]string, len(items))
	for at, item := range items {
		lines[at] = item.ID + ": " + cmp.Or(item.ClassReason, string(item.Status))
	}
	return lines
}

func numberOrUnknown(n *int) string {
	if n == nil {
		return "unknown"
	}
	return strconv.Itoa(*n)
}
