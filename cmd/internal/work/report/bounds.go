package report

import (
	"slices"

	"pullwork/cmd/internal/fleet/slots"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
)

// Stopped is the end of a run that reached a bound, or was stopped, with work left.
type Stopped struct {
	// Reason is budget, until, asked or interrupted.
	Reason  string `json:"reason"`
	Message string `json:"message"`
	// Hint is the command line that goes on.
	Hint string `json:"hint"`
}

// resumesAbandoned reports whether a run stopped that will take over what its agents left, once it is started again.
func resumesAbandoned(remainders []slots.Remainder) bool {
	return slices.ContainsFunc(remainders, func(left slots.Remainder) bool { return left.Lands && left.Stopped != "" })
}

// addRemainders says what runs have left for their bounds. Call it once the items are filed.
func (r *Report) addRemainders(remainders []slots.Remainder) {
	followUps := map[string]bool{}
	for _, left := range remainders {
		for _, id := range left.FollowUps {
			followUps[id] = true
		}
		if r.Stopped == nil && left.Stopped != "" && len(r.Waiting) > 0 {
			r.Stopped = &Stopped{Reason: left.Stopped, Message: left.Why + ", and left " + plain.Count(len(r.Waiting), "item"), Hint: left.Line}
		}
	}
	for at := range r.Waiting {
		if waiting := &r.Waiting[at]; waiting.Reason == api.ReasonReady && followUps[waiting.ID] {
			waiting.Reason = api.ReasonFollowUp
			waiting.Message = "an agent added it after the run had reached its --follow-ups limit; the next run takes it within that limit, or if you name it"
		}
	}
}
