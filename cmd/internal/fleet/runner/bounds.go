package runner

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"pullwork/cmd/internal/fleet/agents"
	"pullwork/cmd/internal/fleet/policy"
	"pullwork/cmd/internal/fleet/slots"
	"pullwork/cmd/internal/fleet/usage"
	"pullwork/cmd/internal/gate/judge"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/workspace"
)

// Limits are the bounds of a run, as a user is shown them. One that is off is zero.
type Limits struct {
	Jobs      int       `json:"jobs"`
	MaxCost   float64   `json:"max_cost,omitzero"`
	MaxTokens int64     `json:"max_tokens,omitzero"`
	Until     time.Time `json:"until,omitzero"`
	FollowUps int       `json:"follow_ups"`
	Attempts  int       `json:"attempts"`
	// Timeout and Idle are in seconds.
	Timeout float64  `json:"timeout_seconds,omitzero"`
	Idle    float64  `json:"idle_seconds,omitzero"`
	Models  []string `json:"models,omitempty"`
}

func (f *fleet) limits() Limits {
	r := f.rules
	return Limits{
		Jobs: r.Jobs, MaxCost: r.Budget.Cost, MaxTokens: r.Budget.Tokens, Until: r.Until, FollowUps: r.FollowUps,
		Attempts: r.AttemptsEach(), Timeout: r.Timeout.Seconds(), Idle: r.Idle.Seconds(), Models: f.Settings.Models,
	}
}

// Sentences word the limits: those of the whole run, and those of one item.
func (l Limits) Sentences() (run, item string) {
	var caps, times []string
	if l.MaxCost > 0 {
		caps = append(caps, usage.Dollars(l.MaxCost))
	}
	if l.MaxTokens > 0 {
		caps = append(caps, usage.TokenCount(l.MaxTokens)+" tokens")
	}
	run = "no cap on cost"
	if len(caps) > 0 {
		run = "at most " + strings.Join(caps, " and ")
	}
	if !l.Until.IsZero() {
		run += ", no new work after " + api.Clock(l.Until, time.Now())
	}
	run += ", up to " + plain.Count(l.FollowUps, "item") + " added by agents"

	span := func(seconds float64) string { return api.Span(time.Duration(seconds * float64(time.Second))) }
	if l.Timeout > 0 {
		times = append(times, "a timeout of "+span(l.Timeout))
	}
	if l.Idle > 0 {
		times = append(times, "an idle limit of "+span(l.Idle))
	}
	if len(times) == 0 {
		times = append(times, "no time limit")
	}
	return run, plain.Count(l.Attempts, "attempt") + " for each item, with " + strings.Join(times, " and ")
}

// checkMeasurable refuses a budget that the run could not keep.
func (f *fleet) checkMeasurable(commands workspace.Commands) error {
	if f.rules.Budget == (policy.Spend{}) {
		return nil
	}
	flag := "max-tokens"
	if f.rules.Budget.Cost > 0 {
		flag = "max-cost"
	}
	if f.Agent == nil {
		return api.Fail(api.Invalid, api.ReasonNotMeasurable, "--"+flag+" cannot be enforced, since a command of your own does not report what it uses",
			"use a known agent with %s NAME; or limit the run with %s, and pass %s off", api.Flag("agent"), api.Flag("until"), api.Flag(flag))
	}
	clients := []*agents.Preset{f.Agent}
	if f.Land != nil {
		reviewer, _ := judge.ChooseReviewer(f.Land.Review, commands.Review, f.Land.Worker) // the landing refuses a wrong one
		if reviewer != nil && reviewer.Agent != nil {
			clients = append(clients, reviewer.Agent)
		}
	}
	mute := slices.IndexFunc(clients, func(client *agents.Preset) bool { return !client.MeasuresCost() })
	if f.rules.Budget.Cost > 0 && mute >= 0 {
		return api.Fail(api.Invalid, api.ReasonNotMeasurable, "--max-cost cannot be enforced, since "+clients[mute].Name+" reports tokens but not their cost",
			"use %s N instead; if the config has max_cost, also pass %s off", api.Flag("max-tokens"), api.Flag("max-cost"))
	}
	return nil
}

// whyHalted is a clause about the run, as in "reached its budget of $20.00".
func (f *fleet) whyHalted(halt policy.Halt) string {
	budget := f.rules.Budget
	switch {
	case halt == policy.AsAsked:
		return "was asked to stop"
	case halt == policy.AtDeadline:
		return "reached its deadline for starting work, " + api.Clock(f.rules.Until, time.Now())
	case f.policy.OutOfMoney():
		return "reached its budget of " + usage.Dollars(budget.Cost)
	}
	return "reached its budget of " + usage.TokenCount(budget.Tokens) + " tokens"
}

// windDown tells the user that the run starts no more attempts.
func (f *fleet) windDown(halt policy.Halt) {
	if halt != policy.AsAsked { // the order has said so
		f.Observer.Note("stopping", "the run "+f.whyHalted(halt)+", and first finishes what it has begun")
	}
	f.showRemainder()
}

// noticeFollowUps says which follow-ups the run will not start, as soon as that is known.
func (f *fleet) noticeFollowUps() {
	beyond := f.policy.BeyondLimit(f.lineage.FollowUps())
	if len(beyond) == len(f.report.FollowUpsLeft) {
		return
	}
	if len(f.report.FollowUpsLeft) == 0 {
		f.Observer.Note("left", plain.Some(beyond, 3)+": agents have filed more items than --follow-ups "+strconv.Itoa(f.rules.FollowUps)+" lets the run start")
	}
	f.report.FollowUpsLeft = beyond
	f.showRemainder()
}

// showRemainder records what a loop leaves for its bounds or because it was stopped, for the report.
func (f *fleet) showRemainder() {
	stopped, why := f.whyStopped()
	if !f.Loop || stopped == "" && len(f.report.FollowUpsLeft) == 0 {
		return
	}
	err := f.with(func(ws *workspace.Workspace) error {
		left := slots.Remainder{At: ws.Now(), Line: f.Line, Lands: f.Land != nil, Stopped: stopped, Why: why, FollowUps: f.report.FollowUpsLeft}
		if stopped != "" && f.policy.Paused() {
			left.Why += " (it was paused, since " + f.pausedFor + ")"
		}
		return f.jobs[0].slot.ShowRemainder(left)
	})
	if err != nil {
		f.Observer.Note("warning", "the report will not say why this run left work: "+api.AsError(err).Error())
	}
}
