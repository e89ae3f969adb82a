package strays_test

import (
	"testing"

	"pullwork/cmd/internal/testkit"
)

func TestInTheSandboxAPersonsEditHoldsNothing(t *testing.T) {
	t.Parallel()
	testkit.NeedProgram(t, "bwrap")
	n := newNight(t)
	n.Config(testkit.AcceptGaps, "check: 'true'", "sandbox: true", "sandbox_writable: ["+n.signals+"]")
	n.Page("a", "status: todo", "expected_files: [src/a.go, a.txt]")
	n.Commit("Plan a")
	_, wait := n.start(map[string]string{"a": `say started; hear edited`})
	n.person(`hear started; echo mine >>src/a.go; say edited`)
	wait()
	testkit.Same(t, "the warnings", len(n.expect("a", "").Warnings), 0)
}
