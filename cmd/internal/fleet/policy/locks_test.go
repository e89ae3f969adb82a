package policy

import "testing"

func TestADeadGitsLockUsesNoAttempt(t *testing.T) {
	s := script(t, landing())
	for range 4 {
		if decisions := s.try("a", AttemptEnded{Failure: "exit 128", LockLeft: true, Unchanged: true}); len(decisions) > 0 {
			t.Fatalf("decided %v", decisions)
		}
	}
	repeatUntil[GiveUp](t, func() []Decision { return s.try("a", crash) })
	if s.Starts("a") != 4+3 {
		t.Errorf("given up after %d starts, want 7", s.Starts("a"))
	}
}

func TestAnAgentCannotLeaveLocksWithoutEnd(t *testing.T) {
	s := script(t, landing())
	repeatUntil[GiveUp](t, func() []Decision { return s.try("a", AttemptEnded{Failure: "exit 1", LockLeft: true}) })
	if want := 3 + mostFreeStarts; s.Starts("a") != want {
		t.Errorf("given up after %d starts, want %d", s.Starts("a"), want)
	}
}
