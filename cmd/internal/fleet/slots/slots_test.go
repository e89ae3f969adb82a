package slots

import (
	"errors"
	"testing"

	"pullwork/cmd/internal/testkit"
	"pullwork/gitstore"
)

func TestADeadJobKeepsItsSlotUntilItIsClearedUp(t *testing.T) {
	repo, err := gitstore.Open(testkit.NewRepo(t).Dir)
	testkit.Must(t, err)
	start := func(item string) *Slot {
		slot, err := Take(repo)
		testkit.Must(t, err)
		testkit.Must(t, slot.Show(Attempt{Actor: "agent:a", Items: []string{item}, Mark: "mark"}))
		return slot
	}
	dead := start("dead")
	dead.Lock.Unlock()
	live := start("live")
	defer live.Lock.Unlock()
	testkit.Same(t, "slots", []int{dead.Number, live.Number}, []int{1, 2})
	testkit.Same(t, "the dead job runs", RunningItem(repo, "dead"), false)
	testkit.Same(t, "the live job runs", RunningItem(repo, "live"), true)

	var seen []string
	for _, outcome := range []error{errors.New("not now"), nil} {
		_, err := EachDead(repo, func(Attempt) bool { return true }, func(a Attempt) error {
			seen = append(seen, a.Items...)
			return outcome
		})
		testkit.Same(t, "the failure is passed on", errors.Is(err, outcome), true)
	}
	testkit.Same(t, "cleared up", seen, []string{"dead", "dead"})
	next := start("next")
	defer next.Lock.Unlock()
	testkit.Same(t, "the freed slot", next.Number, 1)
}

func TestOnlyRunsThatHaveEndedAreForgotten(t *testing.T) {
	repo, err := gitstore.Open(testkit.NewRepo(t).Dir)
	testkit.Must(t, err)
	live, err := Take(repo)
	testkit.Must(t, err)
	defer live.Lock.Unlock()
	killed, err := Take(repo)
	testkit.Must(t, err)
	testkit.Must(t, live.ShowRun(Run{Line: "live"}))
	testkit.Must(t, killed.ShowRun(Run{Line: "killed"}))
	killed.Lock.Unlock()

	testkit.Same(t, "runs", Runs(repo), []Run{{Line: "killed"}, {Line: "live", Alive: true}})
	ForgetEndedRuns(repo)
	testkit.Same(t, "runs", Runs(repo), []Run{{Line: "live", Alive: true}})
}
