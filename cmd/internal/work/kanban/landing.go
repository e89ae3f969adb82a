package kanban

import (
	"cmp"
	"fmt"
	"slices"

	"pullwork/cmd/internal/config"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/land"
	"pullwork/cmd/internal/work/queue"
	"pullwork/cmd/internal/work/report"
	"pullwork/selection"
)

// Landing is the queue of finished work, and what is being done about it in this clone.
type Landing struct {
	// Check is the configured one. Terms have the one that the board runs.
	Check string `json:"check"`
	Terms Terms  `json:"terms"`
	// ByPull is set if the config has a landing open pull requests, and so run no check and merge nothing.
	ByPull bool `json:"by_pull_request"`
	// Command lands with the flags of the last landing here, if that had any.
	Command string         `json:"command,omitempty"`
	Running *land.Activity `json:"running,omitempty"`
	// Queue is the first of Total items, in the order in which they would land. Nothing holds Ready of them.
	Queue []Queued `json:"queue"`
	Total int      `json:"total"`
	Ready int      `json:"ready"`
	// Tag changes with the ready items, and with their commits. A landing can be made conditional on it.
	Tag string `json:"tag"`
	// Landed counts the items that have landed in the span of a report.
	Landed int `json:"landed"`
	// CameBack is the first of CameBackTotal items that landings have returned, the latest first.
	CameBack      []CameBack `json:"came_back"`
	CameBackTotal int        `json:"came_back_total"`
}

// Queued is one item of the queue.
type Queued struct {
	ID string `json:"id"`
	// Path is empty for an item whose page only its branch has.
	Path  string `json:"path,omitempty"`
	Title string `json:"title"`
	// State is "queued", or in a word or two what holds it. Message says that in full.
	State   string `json:"state"`
	Message string `json:"message"`
}

// queueStates word the reasons for which work waits.
var queueStates = map[api.Reason]string{
	api.ReasonQueued: "queued", api.ReasonRunning: "finishing", api.ReasonNotPushed: "not pushed", api.ReasonBranchGone: "branch gone",
	api.ReasonReview: "review", api.ReasonPerson: "review", api.ReasonChangesCheck: "review", api.ReasonOtherBranch: "review", api.ReasonPullClosed: "closed",
	api.ReasonFindings: "review", api.ReasonReviewFailed: "review", api.ReasonUndoneWork: "review",
}

func (l *layout) landing() Landing {
	v := l.view
	commands, _ := v.WS.Commands(v.Ctx) // a landing says what is wrong with the config
	landing := Landing{
		Check: commands.Check, Terms: termsOf(v.Ctx, v.WS, commands), ByPull: commands.Style == config.StylePR, Running: l.report.Landing,
		Queue: []Queued{}, Tag: queueTag(v, l.report.Queue), Landed: len(l.report.Landed),
	}
	landing.CameBack, landing.CameBackTotal = cameBack(v)
	if command := backlog.LandCommand(v.Ctx, v.WS); len(command.Options) > 0 {
		landing.Command = command.Line()
	}
	needed := map[string]bool{}
	for _, need := range l.report.NeedsYou {
		needed[need.ID] = true
	}
	for _, e := range l.report.Queue {
		queued := Queued{ID: e.ID, Title: e.Title, State: cmp.Or(queueStates[e.Reason], "waiting"), Message: e.Message}
		if e.Outcome == queue.InReview {
			queued.State = "pull request"
		}
		if needed[e.ID] && e.Standing.Why != "" {
			queued.State = "needs you"
			queued.Message = e.PullNeed()
		}
		if items := v.Graph.WithID(e.ID); len(items) > 0 {
			queued.Path = v.Page(items[0]).Path
		}
		if e.Reason == api.ReasonNoBranch {
			continue // it needs a commit, and no landing
		} else if e.Reason == api.ReasonQueued {
			landing.Ready++
		}
		landing.Total++
		if landing.Total <= glanceCards {
			landing.Queue = append(landing.Queue, queued)
		}
	}
	return landing
}

// queueTag is a digest of the work in queue that nothing holds: who finished it, and its commits.
func queueTag(v *backlog.View, entries []queue.Entry) string {
	ready := map[string]bool{}
	for _, e := range entries {
		if e.Reason == api.ReasonQueued {
			ready[e.ID] = true
		}
	}
	var works []string
	for _, record := range v.Ledger.Records() {
		if merge := v.Unlanded(record); merge != nil && ready[record.ID] {
			works = append(works, fmt.Sprintln(record.ID, backlog.TagOf(record), v.Inspector.Tip(merge.Holder)))
		}
	}
	slices.Sort(works)
	return tagOf(works)
}

// openPull is the address of the pull request that item i waits in, or "".
func (l *layout) openPull(i int) string {
	for _, e := range l.report.Queue {
		if e.Outcome == queue.InReview && e.ID == l.view.ID(i) {
			return e.Pull
		}
	}
	return ""
}

// awaitsLanding reports whether item i was finished on a branch that the target lacks.
func awaitsLanding(v *backlog.View, i int) bool {
	st := v.State(i)
	return st.Unlanded != nil && !st.Leased() && v.Inspector.OwnBranch(st.Unlanded.Holder)
}

// A Check is how the last check that had an item's work in it ended.
type Check struct {
	Passed bool `json:"passed"`
	// Outdated is set if the item has been finished again since.
	Outdated bool `json:"outdated"`
	// Log names the one of the item's logs that has the check's output.
	Log string `json:"log"`
}

func lastCheck(v *backlog.View, i int) *Check {
	log, passed := report.LastCheck(v.WS, v.Key(i).Item)
	// What failed may be a set-up or a verify command. Names sort by time.
	if failure := failedLog(v, i); failure > log {
		log = failure
		passed = false
	}
	if log == "" {
		return nil
	}
	return &Check{Passed: passed, Outdated: awaitsLanding(v, i), Log: log}
}

// failedLog names the log of the command for whose failure item i is now returned, or is "".
func failedLog(v *backlog.View, i int) string {
	back := v.Records[i].ReturnedByLanding()
	if back == nil || back.Reason != selection.CheckFailed {
		return ""
	}
	return logName(v, i, back.Log)
}
