package selection

import (
	"slices"
	"time"
)

// A Loss is a lease that ended because another actor took the path.
type Loss struct {
	Holder
	By     string    `json:"by"`
	At     time.Time `json:"at"`
	Reason string    `json:"reason,omitempty"`
	// Superseded marks a takeover, as against a claim of a lapsed lease.
	Superseded bool `json:"superseded,omitempty"`
	// Verdict is set when two clones held the path at once, and says which
	// rule of [Arbitrate] decided it.
	Verdict string `json:"verdict_reason,omitempty"`
	// Told means that a renewal has reported the loss.
	Told bool `json:"told,omitempty"`
}

// Losses are the leases that were lost on one path, oldest first, and at most one for each actor.
type Losses []Loss

// Of returns the lease that actor lost and has not taken back, or nil.
func (l Losses) Of(actor string) *Loss {
	at := slices.IndexFunc(l, func(loss Loss) bool { return loss.Actor == actor })
	if at < 0 {
		return nil
	}
	return &l[at]
}

func (l *Losses) add(loss Loss) {
	l.forget(loss.Actor)
	all := append(*l, loss)
	*l = all[max(0, len(all)-remembered):]
}

func (l *Losses) forget(actor string) {
	*l = slices.DeleteFunc(*l, func(loss Loss) bool { return loss.Actor == actor })
}
