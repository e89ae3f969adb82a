package slots

import (
	"crypto/rand"
	"fmt"
	"maps"
	"slices"
	"time"

	"pullwork/gitstore"
	"pullwork/gitstore/state"
)

// An OrderKind is what an [Order] asks for.
type OrderKind string

// The first two are for a run, and the others for one attempt.
const (
	// Drain has the run finish what it has begun, and end.
	Drain OrderKind = "drain"
	// Interrupt ends the run as Ctrl-C does.
	Interrupt OrderKind = "interrupt"
	// Hold ends the agent, and holds the item back until it is answered.
	Hold OrderKind = "hold"
	// Redirect ends the agent, and returns the item with feedback.
	Redirect OrderKind = "redirect"
)

// An Order is what a person has told a run. It is a file, so it needs no signal, and one for an
// attempt is still there for whoever cleans up after a run that was killed.
type Order struct {
	// Name sorts orders as they were given.
	Name string    `json:"name"`
	Kind OrderKind `json:"kind"`
	// To is the ID of a [LiveRun], or the Mark of an [Attempt].
	To string    `json:"to"`
	By string    `json:"by"`
	At time.Time `json:"at"`
	// Item is one of the attempt's Items, and ID is the same as it is written.
	Item string `json:"item,omitempty"`
	ID   string `json:"id,omitempty"`
	// Text is the feedback. Log has the whole of one that was cut.
	Text string `json:"text,omitempty"`
	Log  string `json:"log,omitempty"`
}

func orders(repo *gitstore.Repo) state.Table[Order] {
	return state.Table[Order]{Folder: repo.State().Folder("orders")}
}

// refusals say, by their names, why orders could not be carried out.
func refusals(repo *gitstore.Repo) state.Table[string] {
	return state.Table[string]{Folder: repo.State().Folder("refusals")}
}

// Give stores an order, and returns it with its name.
func Give(repo *gitstore.Repo, order Order) (Order, error) {
	order.Name = fmt.Sprintf("%020d %s", time.Now().UnixNano(), rand.Text())
	return order, orders(repo).Put(order.Name, order)
}

// Stands reports whether the order has yet to be carried out.
func (o Order) Stands(repo *gitstore.Repo) bool {
	_, found := orders(repo).Get(o.Name)
	return found
}

// Remove forgets an order that was carried out, or is taken back.
func (o Order) Remove(repo *gitstore.Repo) { orders(repo).Delete(o.Name) }

// Refuse is [Order.Remove] for one that came too late, and leaves the reason for whoever gave it.
func (o Order) Refuse(repo *gitstore.Repo, why string) error {
	refusals(repo).Trim(time.Hour)
	if err := refusals(repo).Put(o.Name, why); err != nil {
		return err
	}
	o.Remove(repo)
	return nil
}

// Refusal is the reason that [Order.Refuse] left, or "".
func (o Order) Refusal(repo *gitstore.Repo) string {
	why, _ := refusals(repo).Get(o.Name)
	return why
}

// An OrderList has orders as they were given.
type OrderList []Order

// Orders returns those that stand.
func Orders(repo *gitstore.Repo) (list OrderList) {
	all := orders(repo).All()
	for _, name := range slices.Sorted(maps.Keys(all)) {
		list = append(list, all[name])
	}
	return list
}

// To returns those for the run with an ID, or for the attempt with a mark.
func (l OrderList) To(whom string) OrderList {
	return slices.DeleteFunc(slices.Clone(l), func(o Order) bool { return o.To != whom })
}

// ToStop returns the most urgent order for a run, or nil.
func (l OrderList) ToStop(run LiveRun) *Order {
	own := l.To(run.ID)
	if len(own) == 0 {
		return nil
	}
	urgent := slices.IndexFunc(own, func(o Order) bool { return o.Kind == Interrupt })
	return &own[max(urgent, 0)]
}

// OrphanedOrders returns those for attempts whose runs were killed before they could obey.
func OrphanedOrders(repo *gitstore.Repo) (orphaned OrderList) {
	given := Orders(repo)
	if len(given) == 0 {
		return nil
	}
	for _, a := range Attempts(repo) {
		if a.Begun() && !a.RunLives(repo) {
			orphaned = append(orphaned, given.To(a.Mark)...)
		}
	}
	return orphaned
}

// forgetVoidOrders removes those for runs that have ended, and for attempts that are no longer on record.
func forgetVoidOrders(repo *gitstore.Repo) {
	given := Orders(repo) // first, since an order is younger than what it is for
	if len(given) == 0 {
		return
	}
	known := map[string]bool{}
	for _, run := range LiveRuns(repo) {
		known[run.ID] = true
	}
	for _, a := range Attempts(repo) {
		known[a.Mark] = true
	}
	for _, order := range given {
		switch {
		case known[order.To]:
		case order.Item == "":
			order.Remove(repo)
		default:
			_ = order.Refuse(repo, "its agent had just ended") // the next run tries again
		}
	}
}
