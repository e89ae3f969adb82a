package briefing

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"pullwork/cmd/internal/gate/secrets"
	"pullwork/cmd/internal/handoff"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/secret"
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
	footing selection.Footing
	// sandboxed is set if the agent will be confined.
	sandboxed bool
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
	work := "check the task below against the code; do the work"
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

// SharedHeading is the heading on a page over what its plan says of all its tasks.
const SharedHeading = "For every task of the plan"

// quotePage quotes the plan's rules apart, so that a long text before them does not crowd them out.
func (p prompt) quotePage(body string) {
	if at := strings.LastIndex(body, "\n## "+SharedHeading); at > 0 {
		p.note.Quote(body[:at])
		body = body[at:]
	}
	p.note.Quote(body)
}

// writeTask writes all that an agent needs to do the work, in plain words.
func (p prompt) writeTask() {
	p.writeFooting()
	p.writeBranch()
	for at, chosen := range p.taken {
		item := p.result.Items[at]
		p.note.Section("The task: " + item.Title)
		p.note.Say("This is the text of " + item.Path + ":")
		p.quotePage(cmp.Or(strings.TrimSpace(item.Body), item.Title))
		p.writeCompanions(item.Path, item.Claim.Worktree)
		if parts := p.view.IDs(p.view.Graph.Children(chosen.Index)); len(parts) > 0 {
			p.note.Say("Its parts are finished: " + plain.Some(parts, 10) + ". Check that together they do what it asks, and add only what is missing.")
		}
		if chosen.Drift.CriteriaChanged {
			p.note.Say("Its acceptance criteria changed after it was planned, so the plan may not cover them.")
		}
		page := &p.view.Page(chosen.Index).Item
		if scope := slices.Concat(page.Expected, page.Scope); len(scope) > 0 {
			slices.Sort(scope)
			p.note.Say("Its scope is " + plain.Some(slices.Compact(scope), 30) + ". Changes to other code are reported.")
		}
		p.writeChanges(chosen)
	}
	p.writeInstructions()
	p.writeRules()
	p.writeHowToFinish()
}

// writeFooting says which work the branch has that the target does not have yet.
func (p prompt) writeFooting() {
	v := p.view
	blockers := v.IDs(v.StackedOn(p.taken[0].Index))
	if len(blockers) == 0 {
		return
	}
	p.note.Section("What the branch is built on")
	p.note.Say("It has the finished work on " + plain.Some(blockers, 10) + ", which is not in " + v.Target.Ref + " yet. Build on that. " +
		"Your own changes are those that `git diff " + p.footing.Commit[:12] + "` shows. Do not rebase the branch, or reset it to before that commit.")
	p.note.Say("That work has not been checked yet. If the check fails without your changes too, leave that to its own agent, and say so in your summary.")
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
	commits, _ := landing.Worktree(claim.Worktree).Log(p.view.Ctx, cmp.Or(p.footing.Commit, tip.SHA), "HEAD", time.Time{}, shown)
	dirty, _ := p.view.WS.Repo.Dirty(p.view.Ctx, claim.Worktree)
	if len(commits)+len(dirty) == 0 {
		return
	}
	p.note.Section("Work already on the branch")
	merged := tip.Ref
	if len(p.footing.Supports) > 0 {
		merged = p.footing.Commit[:12]
		p.note.Say(merged + " is " + tip.Ref + " with the blockers' work as it is now. What it takes out of their earlier work has to stay out, so do not rebase the branch.")
	}
	switch {
	case p.catchUp.Merging:
		p.note.Say("A merge of " + merged + " into " + claim.Branch + " is in progress. Resolve each conflict so that both sides' changes stay, `git add` the file, and commit. Do not abort the merge.")
		p.note.List("conflicts", p.catchUp.Conflicts)
	case p.catchUp.Detached:
		p.note.Say("The worktree was left on a detached HEAD. First " + worktree.ReattachAdvice(claim.Branch) + ".")
	case p.catchUp.Failed:
		p.note.Say(merged + " could not be merged into " + claim.Branch + ". Commit what is there, then run `git merge " + plain.Arg(merged) + "`.")
	default:
		p.note.Say("Build on what " + claim.Branch + " has. Do not start again.")
	}
	var lines []string
	secrets.Learn(p.view.Ctx, p.view.WS.Repo, p.result.Worktree)
	for _, commit := range commits {
		lines = append(lines, commit.SHA[:7]+" "+secret.Hide(commit.Subject))
	}
	p.note.List("commits", lines)
	if !p.catchUp.Merging {
		p.note.List("uncommitted", dirty)
	}
}
