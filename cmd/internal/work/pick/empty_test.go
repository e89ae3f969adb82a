package pick

import (
	"testing"

	"pullwork/cmd/internal/work/api"
	"pullwork/selection"
)

func TestAnEmptyPassAdvisesOnAStalePlanLast(t *testing.T) {
	held := &api.Skip{Reason: api.Reason(selection.Held)}
	stale := &api.Skip{Reason: api.Reason(selection.Stale)}
	drifted := &api.Skip{Reason: api.Reason(selection.Drifted)}
	for name, c := range map[string]struct {
		skips     []*api.Skip
		fixable   *api.Skip
		onlyStale bool
	}{
		"held":              {[]*api.Skip{held}, nil, false},
		"held and stale":    {[]*api.Skip{held, stale}, stale, true},
		"stale and drifted": {[]*api.Skip{stale, drifted}, drifted, false},
	} {
		if got := firstFixable(c.skips); got != c.fixable {
			t.Errorf("%s: the advice is on %+v", name, got)
		}
		if got := onlyStaleRemain(c.skips); got != c.onlyStale {
			t.Errorf("%s: onlyStaleRemain is %t", name, got)
		}
	}
}
