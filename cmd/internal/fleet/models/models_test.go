package models

import (
	"slices"
	"testing"

	"pullwork/cmd/internal/fleet/policy"
	"pullwork/selection"
)

func TestEachFailureIsOneStepHoweverOftenTheWorkIsResumed(t *testing.T) {
	returned := func(reason selection.ReturnReason, times int) *selection.Return {
		return &selection.Return{Feedback: selection.Feedback{Reason: reason}, Attempts: times}
	}
	var history History
	var chosen []string
	for _, attempt := range []struct {
		back       *selection.Return
		lastFailed bool
	}{
		{nil, false},
		{returned(selection.Uncommitted, 1), true},
		{returned(selection.Uncommitted, 1), false}, // the last was capped
		{returned(selection.Conflicted, 2), false},
		{returned(selection.CheckFailed, 3), false},
		{returned(selection.CheckFailed, 4), false},
	} {
		history.Failed = attempt.lastFailed
		history.Begin(Start{Client: "claude", Ladder: policy.Ladder{"a", "b", "c"}, Back: attempt.back})
		chosen = append(chosen, history.Chosen)
	}
	if want := []string{"a", "b", "b", "b", "c", "c"}; !slices.Equal(chosen, want) || len(history.Steps) != 2 {
		t.Errorf("chose %v, with the steps %+v", chosen, history.Steps)
	}
	for reviewer, want := range map[string]string{"claude": "c", "": "c", "codex": ""} {
		if got := history.ForReviewer(reviewer); got != want {
			t.Errorf("the reviewer %q gets %q", reviewer, got)
		}
	}
}
