package policy

import (
	"testing"
	"time"
)

func TestARunStaysForAnotherMachineButNotForEver(t *testing.T) {
	elsewhere := FoundNothing{Exhausted: true, MayChange: true, Elsewhere: true}
	for name, c := range map[string]struct {
		later time.Duration
		found FoundNothing
		stays bool
	}{
		"it is still at work":  {time.Hour, elsewhere, true},
		"it has let go":        {time.Hour, FoundNothing{Exhausted: true, MayChange: true}, false},
		"it has been too slow": {longestWaitForMachine, elsewhere, false},
	} {
		s := &scripted{New(Rules{Loop: true, Jobs: 1}, evening), t, evening}
		s.nextStart()
		if !has[AwaitMachine](s.Tell(s.now, elsewhere)) {
			t.Errorf("%s: it did not say that it waits", name)
		}
		s.now = s.now.Add(c.later)
		s.Tell(s.now, Changed{})
		s.nextStart()
		if has[AwaitMachine](s.Tell(s.now, c.found)) {
			t.Errorf("%s: it said so twice", name)
		}
		if _, stays := s.Next(s.now).(Wait); stays != c.stays {
			t.Errorf("%s: it stays is %t, want %t", name, stays, c.stays)
		}
	}
}
