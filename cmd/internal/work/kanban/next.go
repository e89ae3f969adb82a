package kanban

import (
	"strings"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
)

// InFilter is what selection would offer of the cards that the columns show. If there is nothing, NoNext says why.
type InFilter struct {
	Next   *Card      `json:"next"`
	NoNext *api.Error `json:"no_next,omitempty"`
}

// filters reports whether the request leaves some cards out of the columns.
func (req Request) filters() bool {
	return req.String() != "" || strings.TrimSpace(req.Search) != "" || req.Stuck != ""
}

// nextAmong finds the best of the outlook's candidates that are shown.
func (l *layout) nextAmong(shown func(i int) bool) *InFilter {
	if l.outlook.Next < 0 {
		return &InFilter{NoNext: l.outlook.Nothing} // the reason holds for these items too
	}
	for _, candidate := range l.outlook.Ranked {
		if !shown(candidate.Index) {
			continue
		}
		if _, skip := backlog.Consider(l.view, candidate, &api.NextRequest{}); skip == nil {
			return &InFilter{Next: new(l.card(candidate.Index))}
		}
	}
	return &InFilter{NoNext: api.Fail(api.NotFound, api.ReasonNoEligibleItem, "nothing in this filter can be taken", "widen the filter")}
}
