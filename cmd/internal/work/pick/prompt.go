package pick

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
	"pullwork/gitstore/landing"
	"pullwork/gitstore/pages"
	"pullwork/selection"
)

// noteFeedback opens the handoff with whatever came back with the items.
func (p *pass) noteFeedback(note *handoff.Note) {
	for _, chosen := range p.taken {
		record := p.view.Records[chosen.Index]
		id := p.view.ID(chosen.Index)
		if back := record.Returned(); back != nil {
			note.Section("Read this first")
			sayFeedback(note, id, back.Feedback)
			for _, earlier := range slices.Backward(back.Earlier) {
				note.Say("Before that:")
				sayFeedback(note, id, earlier)
			}
		}
		if record != nil && record.Remark != nil && record.Remark.Text != "" {
			note.Section("A note on " + id)
			note.Say(record.Remark.Actor + " wrote, on putting it down or reopening it:")
			note.Quote(record.Remark.Text)
		}
		if old := chosen.State.Started; old != nil && old.Note != "" {
			note.Section("Why the work on " + id + " stopped")
			note.Quote(old.Note)
		}
	}
}

func sayFeedback(note *handoff.Note, id string, f selection.Feedback) {
	switch f.Reason {
	case selection.Answered:
		note.Say("A question about " + id + " has been answered, so do not ask it again. The question was:")
		note.Quote(f.Question)
		note.Say(f.By + " answered:")
	case selection.Rejected:
		note.Say(f.By + " rejected the work on " + id + ", with this feedback:")
	default:
		note.Say("The work on " + id + " was finished, but could not be landed (" + string(f.Reason) + "):")
	}
	note.Quote(f.Text)
	if _, err := os.Stat(f.Log); err == nil {
		note.Say("The whole of it is in " + f.Log)
	}
}

// ownWorktreeNeeded reports whether the work must not be done in the folder that the
// pass was run in, because it overlaps that of others there.
func (p *pass) ownWorktreeNeeded() bool {
	iso := p.result.Isolation
	return iso.Mode == "worktree" && p.result.Worktree == "" && (!p.holder.Linked || len(iso.Others) > 0)
}

func (p *pass) nextAction(builderStarts bool) string {
	r := p.result
	if len(r.Items) == 0 {
		return cmp.Or(r.Hint.String(), "triage the board")
	}
	item := r.Items[0]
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
	case p.catchUp.merging:
		work = "finish the merge that is in progress, and deal with what is said above"
	case item.Returned != nil:
		work = "continue the work, and deal with what is said above"
	}
	if p.ws.Config.Builder {
		work = "do a pickup probe of the item before any planning; " + work
	}
	if builderStarts {
		work = "run each builder_argv below with builder_env set; " + work
	}
	return where + ", " + work + "; then run " + api.Run("done", item.ID).String() + " and commit"
}

// notePrompt is all that an agent needs to do the work, in plain words.
func (p *pass) notePrompt(note *handoff.Note) {
	p.noteBranch(note)
	for at, chosen := range p.taken {
		item := p.result.Items[at]
		note.Section("The task: " + item.Title)
		note.Say("This is the text of " + item.Path + ":")
		note.Quote(cmp.Or(strings.TrimSpace(item.Body), item.Title))
		if chosen.Drift.CriteriaChanged {
			note.Say("Its acceptance criteria changed after it was planned, so the plan may not cover them.")
		}
		p.noteChanges(note, chosen)
	}
	p.noteHowToFinish(note)
}

// noteBranch describes the work that is being resumed.
func (p *pass) noteBranch(note *handoff.Note) {
	const shown = 30
	claim := p.result.Items[0].Claim
	tip := p.view.Target
	if p.result.Worktree == "" || p.taken[0].State.Started == nil {
		return
	}
	// What cannot be listed, the agent still finds with git.
	commits, _ := landing.Worktree(claim.Worktree).Log(p.view.Ctx, tip.SHA, "HEAD", time.Time{}, shown)
	dirty, _ := p.ws.Repo.Dirty(p.view.Ctx, claim.Worktree)
	if len(commits)+len(dirty) == 0 {
		return
	}
	note.Section("Work already on the branch")
	switch {
	case p.catchUp.merging:
		note.Say("A merge of " + tip.Ref + " into " + claim.Branch + " is in progress. Resolve each conflict so that both sides' changes stay, `git add` the file, and commit. Do not abort the merge.")
		note.List("conflicts", p.catchUp.files)
	case p.catchUp.detached:
		note.Say("The worktree was left on a detached HEAD. First " + reattach(claim.Branch) + ".")
	case p.catchUp.failed:
		note.Say(tip.Ref + " could not be merged into " + claim.Branch + ". Commit what is there, then run `git merge " + plain.Arg(tip.Ref) + "`.")
	default:
		note.Say("Build on what " + claim.Branch + " has. Do not start again.")
	}
	var lines []string
	for _, commit := range commits {
		lines = append(lines, commit.SHA[:7]+" "+commit.Subject)
	}
	note.List("commits", lines)
	if !p.catchUp.merging {
		note.List("uncommitted", dirty)
	}
}

// noteChanges says what the item's blockers and siblings did, and what made its plan stale.
func (p *pass) noteChanges(note *handoff.Note, chosen *backlog.Choice) {
	plan := chosen.Plan
	i := chosen.Index
	relied := slices.Compact(slices.Sorted(slices.Values(slices.Concat(plan.Intersections, plan.Contracts))))
	blockers := p.view.IDs(p.view.Graph.Prerequisites(i))
	files := relied
	if len(blockers) > 0 {
		files = plan.Facts.Changed
	}
	var lines []string
	var byItems []string
	if len(files) > 0 {
		var changes []pages.ItemChange
		byItems, changes = backlog.ChangedByItems(p.view, plan.Facts.Base, files)
		for _, change := range slices.Backward(changes) {
			if change.ID == p.view.ID(i) {
				lines = append(lines, change.ID+" itself, before it was reopened, in "+change.Commit[:7]+": "+plain.Some(change.Files, 8))
			} else if slices.Contains(blockers, change.ID) {
				lines = append(lines, change.ID+" (a blocker), in "+change.Commit[:7]+": "+plain.Some(change.Files, 8))
			} else if inScope := selection.Intersect(relied, slices.Sorted(slices.Values(change.Files))); len(inScope) > 0 {
				lines = append(lines, change.ID+", in "+change.Commit[:7]+": "+plain.Some(inScope, 8))
			}
		}
	}
	others := slices.DeleteFunc(relied, func(file string) bool { return slices.Contains(byItems, file) })
	if len(lines)+len(others) == 0 && !chosen.Replan {
		return
	}
	note.Section("What changed since it was planned")
	if chosen.Replan {
		note.Say("The plan is stale: " + plan.Why + ". Read `git diff " + plan.Facts.Base + " " + plain.Arg(p.view.Target.Ref) +
			"`, correct the page, and run " + api.Run("replan", p.view.ID(i)).String() + " before you change any code.")
	}
	note.List("by_other_items", lines)
	note.List("otherwise", others)
}

func (p *pass) noteHowToFinish(note *handoff.Note) {
	id := p.result.Items[0].ID
	note.Section("How to finish")
	if commands, err := p.ws.Commands(p.view.Ctx); err == nil && commands.Check != "" {
		note.Say("Your work lands only if this check passes, so run it first:")
		note.Quote(commands.Check)
	}
	everything := "everything, the page too"
	if p.view.Listing.Ignored {
		everything = "everything"
	}
	note.Say("When the acceptance criteria are met, run " + api.Run("done", id).String() +
		". Then commit " + everything + ": `git add -A && git commit`. Work that is not committed does not count.")
	note.Say("If you need a person's decision, commit what you have, run " + api.Run("ask", id, "QUESTION").String() +
		" and stop. The answer goes to whoever continues.")
	note.Say("File other work that you find with " + api.Run("new", "TITLE").String() + ", and do not do it now.")
}
