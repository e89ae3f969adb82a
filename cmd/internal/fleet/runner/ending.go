package runner

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"pullwork/cmd/internal/fleet/policy"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/lease"
)

// outcomes are the policy's words for what became of an item. Any other leaves it unfinished.
var outcomes = map[lease.Outcome]policy.Outcome{
	lease.Finished: policy.Finished, lease.AwaitingMerge: policy.Finished, lease.Asked: policy.Asked,
	lease.Blocked: policy.Blocked, lease.Taken: policy.Lost, lease.SetupFailed: policy.SetupFailed,
	lease.Stopped: policy.Asked, lease.Redirected: policy.Redirected,
}

// ending sums the attempt up, by its first item.
func (a *attempt) ending() policy.AttemptEnded {
	if len(a.results) == 0 {
		return policy.AttemptEnded{Failure: a.fatal.Error()}
	}
	result := a.results[0]
	e := policy.AttemptEnded{Outcome: outcomes[result.Outcome]}
	if !result.Failed {
		return e
	}
	finished := e.Outcome == policy.Finished
	e.LockLeft = a.lockLeft && (!finished || result.uncommitted())
	e.Failure = a.note(finished)
	if result.Error != nil {
		e.Failure = result.Error.Error()
	}
	log := a.log.Load()
	if log == nil {
		return e
	}
	if log.LastLine() != "" && (a.code != 0 || !finished) {
		e.Failure += "; its last line: " + plain.Clip(log.LastLine(), 200)
	}
	endedByItself := e.Outcome == policy.Unfinished && a.failure == nil
	if endedByItself {
		e.Limit = speaksOfLimit(log.Tail(), result.ID)
		// After a quiet exit with status 0, the agent got in and chose to do nothing.
		e.Unchanged = a.unchanged() && (a.code != 0 || e.Limit)
	}
	return e
}

// speaksOfLimit reports whether a command's last lines say that its provider turned it away
// for now. The item's id does not count, whatever words it has.
func speaksOfLimit(output, id string) bool {
	lines := strings.Split(output, "\n")
	last := strings.Join(lines[max(0, len(lines)-5):], "\n")
	words := regexp.MustCompile(`(?i)\b((usage|rate|session|weekly|spending|hit your)[ _-]limit|limit (reached|exceeded)|quota|overloaded|too many requests)`)
	return words.MatchString(strings.ReplaceAll(last, id, ""))
}

// note says how the command ended, for whoever takes the item next.
func (a *attempt) note(complete bool) string {
	name := filepath.Base(a.fleet.Command[0])
	switch {
	case a.failure != nil:
		return a.failure.Error()
	case complete:
		return fmt.Sprintf("%s exited %d after finishing it", name, a.code)
	}
	return fmt.Sprintf("%s exited %d without finishing it", name, a.code)
}
