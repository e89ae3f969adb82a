package briefing

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"time"

	"pullwork/cmd/internal/handoff"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/worktree"
	"pullwork/gitstore/landing"
	"pullwork/selection"
)

// A prompt writes the part of a handoff that tells an agent what to do, for a pass that took something.
type prompt struct {
	note   *handoff.Note
	view   *backlog.View
	result *api.Selection
	taken  []*backlog.Choice
	// linked is set if the pass was run in a linked worktree.
	linked  bool
	catchUp worktree.CatchUp
}

// writeFeedback opens the handoff with whatever came back with the items.
func (p prompt) writeFeedback() {
	for _, chosen := range p.taken {
		record := p.view.Records[chosen.Index]
		id := p.view.ID(chosen.Index)
		if back := record.Returned(); back != nil {
			p.note.Section("Read this first")
			p.sayFeedback(id, back.Feedback)
			for _, earlier := range slices.Backward(back.Earlier) {
				p.note.Say("Before that:")
				p.sayFeedback(id, earlier)
			}
		}
		if record != nil && record.Remark != nil && record.Remark.Text != "" {
			p.note.Section("A note on " + id)
			p.note.Say(record.Remark.Actor + " wrote, on putting it down or reopening it:")
			p.note.Quote(record.Remark.Text)
		}
		if old := chosen.State.Started; old != nil && old.Note != "" {
			p.note.Section("Why the work on " + id + " stopped")
			p.note.Quote(old.Note)
		}
	}
}

func (p prompt) sayFeedback(id string, f selection.Feedback) {
	switch f.Reason {
	case selection.Answered:
		p.note.Say("A question about " + id + " has been answered, so do not ask it again. The question was:")
		p.note.Quote(f.Question)
		p.note.Say(f.By + " answered:")
	case selection.Rejected:
		p.note.Say(f.By + " rejected the work on " + id + ", with this feedback:")
	default:
		p.note.Say("The work on " + id + " was finished, but could not be landed (" + string(f.Reason) + "):")
	}
	p.note.Quote(f.Text)
	if _, err := os.Stat(f.Log); err == nil {
		p.note.Say("The whole of it is in " + f.Log)
	}
}

// ownWorktreeNeeded reports whether the work must not be done in the folder that the
// pass was run in, because it overlaps that of others there.
func (p prompt) ownWorktreeNeeded() bool {
	iso := p.result.Isolation
	shared := !p.linked || len(iso.Others) > 0
	return iso.Mode == "worktree" && p.result.Worktree == "" && shared
}

// nextAction is the whole of the work in one line.
func (p prompt) nextAction(withBuilder bool) string {
	item := p.result.Items[0]
	chosen := p.taken[0]
	where := "in " + item.Claim.Worktree
	work := "check the plan below against the code; do the work"
	if p.ownWorktreeNeeded() {
		where = "this work overlaps another's, so first get a worktree of your own: run " + api.Run("release", item.ID).String() + " and " +
			api.Run("next", item.ID).With("worktree").String() + "; in the folder that it prints"
	}
	switch {
	case chosen.Replan:
		work = "correct the stale plan in " + item.Path + ", run " + api.Run("replan", item.ID).String() + ", and do the work"
	case p.catchUp.Merging:
		work = "finish the merge that is in progress, and deal with what is said above"
	case item.Returned != nil:
		work = "continue the work, and deal with what is said above"
	}
	if p.view.WS.Config.Builder {
		work = "do a pickup probe of the item before any planning; " + work
	}
	if withBuilder {
		work = "run each builder_argv below with builder_env set; " + work
	}
	return where + ", " + work + "; then run " + api.Run("done", item.ID).String() + " and commit"
}

// writeTask writes all that an agent needs to do the work, in plain words.
func (p prompt) writeTask() {
	p.writeBranch()
	for at, chosen := range p.taken {
		item := p.result.Items[at]
		p.note.Section("The task: " + item.Title)
		p.note.Say("This is the text of " + item.Path + ":")
		p.note.Quote(cmp.Or(strings.TrimSpace(item.Body), item.Title))
		if chosen.Drift.CriteriaChanged {
			p.note.Say("Its acceptance criteria changed after it was planned, so the plan may not cover them.")
		}
		p.writeChanges(chosen)
	}
	p.writeHowToFinish()
}

// writeBranch describes the work that is being resumed.
func (p prompt) writeBranch() {
	const shown = 30
	claim := p.result.Items[0].Claim
	tip := p.view.Target
	if p.result.Worktree == "" || p.taken[0].State.Started == nil {
		return
	}
	// What cannot be listed, the agent still finds with git.
	commits, _ := landing.Worktree(claim.Worktree).Log(p.view.Ctx, tip.SHA, "HEAD", time.Time{}, shown)
	dirty, _ := p.view.WS.Repo.Dirty(p.view.Ctx, claim.Worktree)
	if len(commits)+len(dirty) == 0 {
		return
	}
	p.note.Section("Work already on the branch")
	switch {
	case p.catchUp.Merging:
		p.note.Say("A merge of " + tip.Ref + " into " + claim.Branch + " is in progress. Resolve each conflict so that both sides' changes stay, `git add` the file, and commit. Do not abort the merge.")
		p.note.List("conflicts", p.catchUp.Conflicts)
	case p.catchUp.Detached:
		p.note.Say("The worktree was left on a detached HEAD. First " + worktree.ReattachAdvice(claim.Branch) + ".")
	case p.catchUp.Failed:
		p.note.Say(tip.Ref + " could not be merged into " + claim.Branch + ". Commit what is there, then run `git merge " + plain.Arg(tip.Ref) + "`.")
	default:
		p.note.Say("Build on what " + claim.Branch + " has. Do not start again.")
	}
	var lines []string
	for _, commit := range commits {
		lines = append(lines, commit.SHA[:7]+" "+commit.Subject)
	}
	p.note.List("commits", lines)
	if !p.catchUp.Merging {
		p.note.List("uncommitted", dirty)
	}
}

// writeChanges says what the item's blockers and siblings did, and what made its plan stale.
func (p prompt) writeChanges(chosen *backlog.Choice) {
	plan := chosen.Plan
	i := chosen.Index
	lines, others := changesSincePlan(p.view, chosen)
	if len(lines)+len(others) == 0 && !chosen.Replan {
		return
	}
	p.note.Section("What changed since it was planned")
	if chosen.Replan {
		p.note.Say("The plan is stale: " + plan.Why + ". Read `git diff " + plan.Facts.Base + " " + plain.Arg(p.view.Target.Ref) +
			"`, correct the page, and run " + api.Run("replan", p.view.ID(i)).String() + " before you change any code.")
	}
	p.note.List("by_other_items", lines)
	p.note.List("otherwise", others)
}

// changesSincePlan words what the board's items have changed that matters to an item, the
// oldest first. others are the files that its plan relied on and that something else changed.
func changesSincePlan(v *backlog.View, chosen *backlog.Choice) (lines, others []string) {
	plan := chosen.Plan
	relied := slices.Concat(plan.Intersections, plan.Contracts)
	slices.Sort(relied)
	relied = slices.Compact(relied)
	blockers := v.IDs(v.Graph.Prerequisites(chosen.Index))
	files := relied
	if len(blockers) > 0 {
		files = plan.Facts.Changed
	}
	if len(files) == 0 {
		return nil, relied
	}
	byItems, changes := backlog.ChangedByItems(v, plan.Facts.Base, files)
	for _, change := range slices.Backward(changes) {
		who := change.ID
		shown := change.Files
		switch {
		case change.ID == v.ID(chosen.Index):
			who += " itself, before it was reopened"
		case slices.Contains(blockers, change.ID):
			who += " (a blocker)"
		default:
			shown = selection.Intersect(relied, slices.Sorted(slices.Values(change.Files)))
			if len(shown) == 0 {
				continue
			}
		}
		lines = append(lines, who+", in "+change.Commit[:7]+": "+plain.Some(shown, 8))
	}
	return lines, slices.DeleteFunc(relied, func(file string) bool { return slices.Contains(byItems, file) })
}

func (p prompt) writeHowToFinish() {
	id := p.result.Items[0].ID
	p.note.Section("How to finish")
	if commands, err := p.view.WS.Commands(p.view.Ctx); err == nil && commands.Check != "" {
		p.note.Say("Your work lands only if this check passes, so run it first:")
		p.note.Quote(commands.Check)
	}
	everything := "everything, the page too"
	if p.view.Listing.Ignored {
		everything = "everything"
	}
	p.note.Say("When the acceptance criteria are met, run " + api.Run("done", id).String() +
		". Then commit " + everything + ": `git add -A && git commit`. Work that is not committed does not count.")
	p.note.Say("If you need a person's decision, commit what you have, run " + api.Run("ask", id, "QUESTION").String() +
		" and stop. The answer goes to whoever continues.")
	p.note.Say("File other work that you find with " + api.Run("new", "TITLE").String() + ", and do not do it now.")
}
