package report

import (
	"fmt"
	"slices"

	"pullwork/cmd/internal/fleet/policy"
	"pullwork/cmd/internal/fleet/slots"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/process"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/land"
	"pullwork/cmd/internal/work/worktree"
	"pullwork/selection"
)

// addRunNeeds adds what runs and landings need a person for, and what they left that no
// item accounts for. Call it once the items are filed.
func (r *Report) addRunNeeds(v *backlog.View, runs []slots.Run) {
	add := func(need Need) { r.NeedsYou = append(r.NeedsYou, need) }
	abandoned := slices.ContainsFunc(r.NeedsYou, func(need Need) bool { return need.Kind == Abandoned })
	workLeft := abandoned || len(r.Waiting)+len(r.Working) > 0
	for _, run := range runs {
		facts := policy.RunFacts{Alive: run.Alive, Troubled: run.Trouble != "", WorkLeft: workLeft}
		if need := facts.Need(); need != policy.NoNeed {
			add(wordRun(run, need))
		}
	}
	for _, run := range slots.LiveRuns(v.WS.Repo) {
		if process.Suspended(run.PID) {
			message := fmt.Sprintf("the run (process %d) is suspended, probably by Ctrl-Z; resume it with `fg` in its terminal, or end it", run.PID)
			add(Need{Kind: Failed, Message: message, Hint: api.Run("stop").With("now").Line()})
		}
	}
	if stop := land.LastStop(v.WS); stop != nil {
		facts := policy.RunFacts{
			Landing: true, WorkLeft: len(r.Queue) > 0,
			TargetMoved: stop.TargetSHA != v.Target.SHA, TargetBroken: stop.Reason == api.ReasonTargetBroken,
		}
		if facts.Need() != policy.NoNeed {
			need := wordStop(v, stop)
			need.occasion = string(stop.Reason) + " " + stop.TargetSHA
			add(need)
		}
	}
	for _, stray := range worktree.Strays(v) {
		add(Need{
			ID: stray.ID, Kind: Review, Message: "its page has gone, and its work on " + stray.Branch + " has not landed; merge or delete that branch",
			Hint: showWork(v, selection.Holder{Branch: stray.Branch}),
		})
	}
	for _, left := range worktree.Leftovers(v) {
		add(Need{
			ID: left.ID, Kind: Review, Hint: "git -C " + plain.Arg(left.Worktree) + " status",
			Message: "the work in " + left.Worktree + " has landed, except for " + left.Message + "; keep what you want of that, and remove the rest",
		})
	}
	for _, problem := range backlog.RemoteProblems(v.Ledger) {
		add(Need{Kind: Unreadable, Message: problem.String(), Hint: api.Run("doctor").Line()})
	}
}

func wordRun(run slots.Run, need policy.RunNeed) Need {
	switch need {
	case policy.IsPaused:
		return Need{Kind: Failed, Message: "the run is paused, and tries again by itself: " + run.Trouble, Hint: api.Run("report").Line(), occasion: "paused"}
	case policy.GaveUp:
		return Need{Kind: Failed, Message: "the run stopped: " + run.Trouble + "; fix the cause, and start the run again", Hint: run.Line}
	}
	if run.Signal != "" {
		return Need{Kind: Failed, Message: "a signal (" + run.Signal + ") ended the run before its work was done; this happens when its terminal closes or the machine shuts down", Hint: run.Line}
	}
	return Need{Kind: Failed, Message: "the run was killed before its work was done", Hint: run.Line}
}

func wordStop(v *backlog.View, stop *land.Stop) Need {
	if stop.Reason == api.ReasonTargetBroken || stop.Reason == api.ReasonSetupFailed {
		return Need{Kind: TargetBroken, Message: stop.Message, Hint: api.Run("logs").Line()}
	}
	return Need{Kind: TargetBroken, Message: stop.Message + "; fix that, then land again", Hint: backlog.LandCommand(v.Ctx, v.WS).Line()}
}
