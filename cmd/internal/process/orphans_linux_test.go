package process_test

import (
	"crypto/rand"
	"os"
	"os/exec"
	"testing"

	"pullwork/cmd/internal/process"
)

// asOnMacOS keeps a guard from adopting orphans. It is read in the guard, which is the test binary again.
const asOnMacOS = "PULLWORK_TEST_NO_ADOPTION"

func init() {
	if os.Getenv(asOnMacOS) != "" {
		process.ForgoAdoption()
	}
}

func TestDetachedChildrenEndWhereOrphansAreNotAdopted(t *testing.T) {
	t.Setenv(asOnMacOS, "1")
	t.Run("by their parent", TestStoppingACommandEndsItsDetachedChildren)
	t.Run("by their environment", TestWhatACommandLeavesBehindEndsWithIt)
	t.Run("after a kill", TestACommandEndsWhenItsSupervisorIsKilled)
	t.Run("at a time limit", TestATimeLimitEndsACommand)
}

func TestKillingByAMarkReachesChildrenThatLackIt(t *testing.T) {
	h := newHolder(t)
	mark := rand.Text()
	spec := h.below("start-and-wait", withoutMark)
	left := &exec.Cmd{Path: spec.Path, Args: spec.Args, Stdout: spec.Stdout, Env: append(spec.Env, "KIWI_GUARD="+mark)}
	succeeds(t, left.Start())
	h.awaitStart()
	process.KillMarked(mark)
	_ = left.Wait()
	h.awaitEnd()
}
