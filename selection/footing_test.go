package selection_test

import (
	"testing"

	"pullwork/selection"
)

func commitsOf(s selection.Stack) (commits string) {
	for _, footing := range s.Footings {
		commits += footing.Commit
	}
	return commits
}

func TestAStackKeepsItsFirstFootingAndTheTwoThatItsBranchMayBeOn(t *testing.T) {
	var stack selection.Stack
	for _, step := range []struct{ current, next, want string }{
		{"", "a", "a"},
		{"a", "b", "ab"},
		{"b", "c", "abc"},
		{"b", "d", "abd"}, // the branch never got c
		{"d", "d", "ad"},
	} {
		stack = stack.Given(selection.Footing{Commit: step.current}, selection.Footing{Commit: step.next})
		if got := commitsOf(stack); got != step.want {
			t.Errorf("after %+v it has %q", step, got)
		}
	}
}

func TestWhatIsKnownOfWorkOutlastsItsRebuildingButNotANewCommit(t *testing.T) {
	var r selection.Record
	r.Submission.Hold(&selection.Holdup{Commit: "made"})
	restack := func(from, to string) {
		r.Restack(selection.Footing{}, selection.Footing{Commit: "floor"}, selection.Rebuild{From: from, To: to, Fork: "before " + from})
	}
	restack("made", "once")
	restack("once", "twice")
	if got := r.Submission.Stack; got.Original("twice") != "made" || got.Rebuilt.Fork != "before made" || r.Submission.HeldAt("twice") == nil {
		t.Errorf("after two rebuildings: %+v", r.Submission)
	}
	restack("mended", "thrice")
	if got := r.Submission.Stack; got.Original("thrice") != "mended" || r.Submission.HeldAt("thrice") != nil {
		t.Errorf("after a new commit: %+v", r.Submission)
	}
}
