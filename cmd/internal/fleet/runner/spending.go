package runner

import (
	"context"
	"sync/atomic"

	"pullwork/cmd/internal/fleet/agents"
	"pullwork/cmd/internal/fleet/policy"
	"pullwork/cmd/internal/fleet/usage"
	"pullwork/cmd/internal/work/api"
)

// termsOf gives a client its allowance.
func termsOf(model string, allowance policy.Spend) agents.Terms {
	return agents.Terms{Model: model, MaxCost: allowance.Cost, MaxTokens: allowance.Tokens}
}

// A gauge is the line between the dispatcher and one client that spends.
type gauge struct {
	allowance policy.Spend
	// soFar is what it has used, until the dispatcher has taken that in. cut is set once that is too much.
	soFar atomic.Pointer[policy.Spend]
	cut   atomic.Bool
}

func (g *gauge) show(used usage.Amount) (stop bool) {
	g.soFar.Store(&policy.Spend{Cost: used.CostUSD, Tokens: used.Tokens()})
	return g.cut.Load()
}

// meterUse keeps what the attempt's client has reported so far, for the report and for the dispatcher.
func (a *attempt) meterUse(out *output) {
	if out.transcript == nil {
		return
	}
	used := out.transcript.Usage()
	a.meter.Note(a.ws.Now(), used)
	a.wasCut = a.gauge.show(used)
}

// recordUsage keeps what the agent used for the report, under the attempt's first item.
func (a *attempt) recordUsage(out *output) {
	if out.transcript == nil {
		return
	}
	a.usage = out.transcript.Usage()
	if err := a.meter.End(a.ws.Now(), a.usage); err != nil {
		a.fleet.Observer.Note("warning", "the report will not count what this attempt of "+a.taken.Items[0].ID+" used: "+api.AsError(err).Error())
	}
}

// noticeUse tells the policy what the clients that are at work have reported.
func (f *fleet) noticeUse(ctx context.Context) {
	for number, j := range f.jobs {
		if j.attempt == nil {
			continue
		}
		if used := j.attempt.gauge.soFar.Swap(nil); used != nil {
			f.tell(ctx, policy.Used{Job: number, SoFar: *used}, details{})
		}
	}
	for key, gauge := range f.reviewGauges {
		if used := gauge.soFar.Swap(nil); used != nil {
			f.tell(ctx, policy.ReviewUsed{Key: key, SoFar: *used}, details{})
		}
	}
}

// billOf is what an attempt or a review counts for against the budget. A client that gave no cost must not work for nothing.
func (f *fleet) billOf(used usage.Amount, allowance policy.Spend, capped bool) policy.Bill {
	bill := policy.Bill{Spend: policy.Spend{Cost: used.CostOrGuess(), Tokens: used.Tokens()}, Capped: capped, Incomplete: used.Partial}
	isGuess := allowance.Cost > 0 && bill.Cost > used.CostUSD
	if isGuess && used.Partial {
		bill.Cost = min(bill.Cost, allowance.Cost)
	}
	if isGuess {
		f.Observer.Note("warning", "a client reported tokens but no cost, so the budget assumes a high price for them")
	}
	return bill
}

// bill is billOf for the attempt.
func (a *attempt) bill() policy.Bill {
	bill := a.fleet.billOf(a.usage, a.gauge.allowance, a.capped())
	if a.transcript == nil || a.gauge.allowance == (policy.Spend{}) || bill.Spend != (policy.Spend{}) {
		return bill
	}
	edited := a.before.known && a.after.known && a.before != a.after
	bill.Unreported = edited || a.before.head != a.after.head
	bill.Incomplete = bill.Incomplete || a.failedBy(api.ReasonTimedOut) && !a.transcript.Limited()
	if bill.Unreported {
		a.fleet.Observer.Note("warning", a.fleet.Agent.Name+" worked on "+a.taken.Items[0].ID+" and did not report what it used, so the budget assumes that it spent its whole share")
	}
	return bill
}

// capped reports whether the command was ended for what it had used. A cap in the user's own arguments is a failure like any other.
func (a *attempt) capped() bool { return a.wasCut || a.transcript != nil && a.transcript.Capped() }
