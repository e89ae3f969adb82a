package kanban

import (
	"slices"
	"time"

	"pullwork/cmd/internal/work/api"
)

// A tenure is the time in which an item was one actor's. It outlasts `done`, which comes before the last commit.
type tenure struct {
	actor string
	// until is zero if it has not ended.
	from, until time.Time
}

type tenures []tenure

// tenuresOf reads them from an item's events, which are oldest first.
func tenuresOf(events []api.Event) tenures {
	var all tenures
	for _, event := range events {
		begins := event.Event == "claimed" || event.Event == "superseded"
		ends := begins || slices.Contains([]string{"released", "expired", "returned", "landed", "merged"}, event.Event)
		last := len(all) - 1
		if ends && last >= 0 && all[last].until.IsZero() {
			all[last].until = event.At
		}
		if begins {
			all = append(all, tenure{actor: event.Actor, from: event.At})
		}
	}
	return all
}

// during returns those that a commit's time may fall in. Git has only whole seconds.
func (all tenures) during(second time.Time) tenures {
	return slices.DeleteFunc(slices.Clone(all), func(t tenure) bool {
		over := !t.until.IsZero() && t.until.Before(second)
		return over || t.from.Truncate(time.Second).After(second)
	})
}

// soleActor is the actor of them all, or "" if there is none or there are several.
func (all tenures) soleActor() string {
	actor := ""
	for _, t := range all {
		if actor != "" && t.actor != actor {
			return ""
		}
		actor = t.actor
	}
	return actor
}
