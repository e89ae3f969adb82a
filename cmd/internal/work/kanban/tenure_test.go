package kanban

import (
	"testing"
	"time"

	"pullwork/cmd/internal/work/api"
)

func TestACommitIsCreditedToWhoeverHeldTheItemAtItsTime(t *testing.T) {
	event := func(millis int64, name, actor string) api.Event {
		return api.Event{At: time.UnixMilli(millis), Event: name, Actor: actor}
	}
	held := tenuresOf([]api.Event{
		event(10_500, "claimed", "a"), event(12_000, "done", "a"), event(14_000, "returned", "fleet"),
		event(20_000, "claimed", "b"), event(30_500, "superseded", "c"), event(40_000, "landed", "fleet"),
	})
	for second, want := range map[int64]string{9: "", 10: "a", 13: "a", 17: "", 29: "b", 30: "", 31: "c", 41: ""} {
		if got := held.during(time.Unix(second, 0)).soleActor(); got != want {
			t.Errorf("a commit at second %d is credited to %q, want %q", second, got, want)
		}
	}
}
