package pick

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
	"pullwork/selection"
)

// writeHandoff records the pass. Whatever it claimed stands, so a failure here
// is a warning.
func (p *pass) writeHandoff() {
	subjects := []string{"actor:" + p.holder.Actor}
	if len(p.result.Items) > 0 {
		subjects = nil
		for _, item := range p.result.Items {
			subjects = append(subjects, item.Ref)
		}
	}
	starts := p.prepareBuilder()
	text := p.handoffNote(starts)
	p.giveBuilder(starts, text)
	for _, subject := range subjects {
		path := handoff.Path(p.ws.HandoffDir(), subject)
		if err := p.ws.Repo.State().Handoffs().Write(path, text); err != nil {
			p.result.Warnings.Add(api.ReasonHandoffUnwritten, "the handoff could not be written: "+err.Error())
			return
		}
		p.result.Artifact = cmp.Or(p.result.Artifact, path)
	}
}

func (p *pass) handoffNote(starts []flowagents.Start) []byte {
	var note handoff.Note
	r := p.result
	if len(r.Items) > 0 {
		note.Title(r.Items[0].Ref)
	} else {
		note.Title("nothing selected for " + r.Actor)
	}
	p.noteFeedback(&note)
	note.Section("Next action")
	note.Field("next_action", p.nextAction(len(starts) > 0))
	noteBuilder(&note, starts)
	if len(r.Items) > 0 {
		p.notePrompt(&note)
		note.Part("Record of the selection")
		note.Section("Verdict")
	}
	p.noteVerdict(&note)
	for at, chosen := range p.taken {
		p.noteItem(&note, r.Items[at], chosen)
	}
	p.noteIsolation(&note)
	p.noteBoard(&note)
	p.noteAssignment(&note)
	p.noteSettled(&note)
	return note.Bytes()
}

func (p *pass) noteVerdict(note *handoff.Note) {
	r := p.result
	ws := p.ws
	because := r.Message
	if len(r.Items) > 0 && r.Route == api.IdeaToBacklog {
		because = "an item is claimed whose plan is stale, and has to be corrected before any change"
	} else if len(r.Items) > 0 {
		because = "an item is claimed, and its plan should be probed against the code before any change"
	}
	note.Field("verdict", string(r.Verdict))
	if r.Reason != "" {
		note.Field("reason", string(r.Reason))
	}
	note.Field("route", string(r.Route))
	note.Field("route_reason", because)
	note.Field("model", handoff.Model(ws.Repo.Root, ws.Repo.Main))
	var warnings []string
	for _, warning := range r.Warnings {
		warnings = append(warnings, string(warning.Reason)+": "+warning.Message)
	}
	note.List("warnings", warnings)
}

func (p *pass) noteItem(note *handoff.Note, item api.Selected, chosen *backlog.Choice) {
	note.Section("Item " + item.Ref)
	note.Field("ref", item.Ref)
	note.Field("title", item.Title)
	note.Field("page", item.Path)
	note.Field("status", string(item.Status))
	note.Field("milestone", item.Milestone)
	note.List("blockers", p.blockerLines(chosen.Index))
	note.Field("rationale", item.Rationale)
	note.List("scope", p.view.Page(chosen.Index).Item.Scope)
	var checks []handoff.Check
	for _, criterion := range backlog.CriteriaOf(p.view.Content(chosen.Index)) {
		checks = append(checks, handoff.Check(criterion))
	}
	note.Checklist("acceptance_criteria", checks)

	d := chosen.Drift
	note.Field("freshness", string(d.Classification))
	note.Field("planned_base_ref", p.view.Page(chosen.Index).Item.BaseRef)
	note.Field("planned_base_sha", d.PlannedBase)
	note.Field("commits_since", numberOrUnknown(d.CommitsSince))
	note.Field("planned_age_days", numberOrUnknown(d.PlannedAgeDays))
	note.List("reasons", d.Reasons)
	note.List("changed_files", d.ChangedFiles)
	note.List("intersections", d.Intersections)
	var material, unknowns []string
	for _, kind := range d.MaterialDrift {
		material = append(material, string(kind))
	}
	note.Field("material_drift", cmp.Or(strings.Join(material, ", "), "unknown"))
	gap := ""
	if g := item.AcceptedGap; g != nil {
		gap = fmt.Sprintf("%s, at %s %s, page last committed in %s: %s", g.Classification, g.TargetRef, g.TargetSHA, cmp.Or(g.PageCommit, "no commit"), g.Reason)
	}
	note.Field("accepted_gap", gap)
	if d.Classification == selection.NotVerified {
		unknowns = append(unknowns, "whether the plan fits the code: "+d.Summary)
	}
	if len(p.view.Page(chosen.Index).Item.Scope) == 0 {
		unknowns = append(unknowns, "what the plan relied on: the page has no planning_scope_refs")
	}
	if len(checks) == 0 {
		unknowns = append(unknowns, "when the work is done: the page has no acceptance criteria")
	}
	note.List("unknowns", unknowns)
	if old := item.Previous; old != nil {
		note.Field("resumed_from", old.Actor+", on "+cmp.Or(old.Branch, "no branch")+", in "+old.Worktree)
		note.Field("their_note", old.Note)
	}
}

func (p *pass) noteIsolation(note *handoff.Note) {
	iso := p.result.Isolation
	if iso == nil {
		return
	}
	note.Section("Isolation")
	note.Field("isolation", iso.Mode+" ("+iso.Reason+")")
	note.Field("worktree", p.result.Items[0].Claim.Worktree)
	note.Field("branch", iso.Branch)
	note.List("also_working_there", iso.Others)
	note.List("expected_files", iso.ExpectedFiles)
	var risks []string
	for _, conflict := range iso.Conflicts {
		risks = append(risks, conflict.Path+", with "+conflict.Actor+": "+plain.Some(conflict.Files, 5))
	}
	note.List("conflict_risks", risks)
}

func (p *pass) noteBoard(note *handoff.Note) {
	r := p.result
	note.Section("Selection")
	note.Field("actor", r.Actor)
	note.Field("at", p.ws.Now().Format(time.RFC3339))
	note.Field("filters", p.req.String())
	note.Field("fetch", p.fetched)
	if p.view == nil {
		note.Field("board", "not read")
		return
	}
	note.Field("target_ref", p.view.Target.Ref)
	note.Field("target_sha", p.view.Target.SHA)
	note.Field("board", fmt.Sprintf("%s (%s): %s, %d open, %d ready, %d unreadable", board.Place(p.ws.Board.Name(), p.ws.Board.Dir()), p.ws.Board.Name(),
		plain.Count(p.counts.Pages, "page"), p.counts.Open, p.counts.Ready, p.counts.Unreadable))
	note.Field("wip_limit", strconv.Itoa(p.wipLimit()))
	note.List("wip", itemLines(r.WIP))
	note.List("in_review_or_awaiting_merge", itemLines(r.Awaiting))
	note.List("reclaimable", itemLines(r.Reclaimable))
	note.List("candidates", p.candidateLines())
	grouping := "a single item"
	if len(r.Items) == 0 {
		grouping = ""
	} else if len(r.Items) > 1 {
		grouping = plain.Count(len(r.Items), "item") + " as one unit: " + p.req.Rationale
	}
	note.Field("grouping", grouping)
}

// candidateLines covers the first few that lost, the winner, and the runners-up.
func (p *pass) candidateLines() []string {
	const runnersUp = 3
	var lines []string
	for _, skip := range p.skips[:min(len(p.skips), shownSkips-runnersUp)] {
		lines = append(lines, fmt.Sprintf("%s: skipped, %s (%s)", skip.ID, skip.Message, cmp.Or(skip.Rationale, string(skip.Reason)))+p.classOf(skip.ID))
	}
	if more := len(p.skips) - len(lines); more > 0 {
		lines = append(lines, fmt.Sprintf("%d more were skipped", more))
	}
	for _, item := range p.result.Items {
		lines = append(lines, item.ID+": selected ("+item.Rationale+")"+p.classOf(item.ID))
	}
	if len(p.taken) > 0 {
		rest := p.ranked[min(len(p.ranked), len(p.skips)+len(p.taken)):]
		for _, candidate := range rest[:min(len(rest), runnersUp)] {
			lines = append(lines, p.view.ID(candidate.Index)+": ranked lower ("+p.view.Graph.Rationale(candidate)+")"+p.classOf(p.view.ID(candidate.Index)))
		}
	}
	return lines
}

// classOf words an item's class as the pass found it.
func (p *pass) classOf(id string) string {
	if found := p.view.Graph.WithID(id); len(found) > 0 {
		return "; class: " + string(p.view.State(found[0]).Class)
	}
	return ""
}

func (p *pass) blockerLines(i int) (lines []string) {
	for _, blocker := range p.view.Graph.Blockers(i) {
		lines = append(lines, p.view.ID(blocker)+": "+string(p.view.Status(blocker)))
	}
	return lines
}

func (p *pass) noteAssignment(note *handoff.Note) {
	note.Section("Assignment")
	if p.ws.Mirror() != nil && !p.req.Offline {
		note.Field("assignment_mirror", "a claim is also posted on its issue and read back; against holders with other leases, the first comment wins")
	}
	note.Field("assignment_preflight", guarantee(p.ws))
	var skipped, confirmed, overrides []string
	if p.req.Offline {
		skipped = append(skipped, "everything that needs the network (--offline)")
	}
	if p.req.BypassBoard != "" {
		skipped = append(skipped, "the status column (board_provider_bypassed): "+p.req.BypassBoard)
	}
	if p.view == nil {
		skipped = append(skipped, "the leases and the board, since the pass stopped first")
	}
	for _, item := range p.result.Items {
		confirmed = append(confirmed, fmt.Sprintf("%s is claimed by %s until %s, confirmed still ready with one holder",
			item.Path, item.Claim.ClaimedBy, item.Claim.ExpiresAt.Format(time.RFC3339)))
		if o := item.Override; o != nil {
			overrides = append(overrides, fmt.Sprintf("%s was %s; reclaimable_override: %t; requester: %s; authorization: %s; consequence: %s; reason: %s",
				item.ID, o.Class, o.Reclaimable, o.Requester, o.Authorization, o.Consequence, o.Reason))
		}
	}
	note.List("checks_skipped", skipped)
	note.List("claim_confirmation", confirmed)
	note.List("conflicts", p.conflicts)
	note.List("overrides", overrides)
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
