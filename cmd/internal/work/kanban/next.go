package kanban

import (
	"strings"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
)

// filters reports whether the request leaves some cards out of the columns.
func (req Request) filters() bool {
	return req.String() != "" || req.narrows()
}

// narrows reports whether it does so in a way that a pass knows nothing of.
func (req Request) narrows() bool { return strings.TrimSpace(req.Search) != "" || req.Stuck != "" }

// narrowNext makes the best of the shown items the next one.
func (l *layout) narrowNext(shown func(i int) bool) {
	if l.outlook.Next < 0 {
		return // the reason holds for these items too
	}
	l.outlook.Next = -1
	for _, candidate := range l.outlook.Ranked {
		if !shown(candidate.Index) {
			continue
		}
		if _, skip := backlog.Consider(l.view, candidate, &api.NextRequest{}); skip == nil {
			l.outlook.Next = candidate.Index
			return
		}
	}
	l.outlook.Nothing = api.Fail(api.NotFound, api.ReasonNoEligibleItem, "nothing in this filter can be taken", "widen the filter")
}
