package kanban

import (
	"cmp"
	"strings"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/report"
	"pullwork/selection"
)

// The further kinds of trouble that need a person.
const (
	Asked    = TroubleKind(report.Question)
	Failed   = TroubleKind(report.Failed)
	ToReview = TroubleKind(report.Review)
)

// needKinds are what needs a person, in the order of the report.
var needKinds = []kindName{
	{Asked, "question", "questions"},
	{Failed, "failed", "failed"},
	{ToReview, "to review", "to review"},
	{Lapsed, "abandoned", "abandoned"},
	{Stale, "stale plan", "stale plans"},
	{Unreadable, "unreadable page", "unreadable pages"},
	{Invalid, "page to correct", "pages to correct"},
}

// An Alert is a need that no card can show.
type Alert struct {
	Kind    report.Kind `json:"kind"`
	Message string      `json:"message"`
	Command string      `json:"command"`
}

// needsOf sorts the report's needs into those of items, and the rest. Where pages
// are marked as uncommitted, their commit is not asked for twice.
func needsOf(v *backlog.View, r *report.Report, marked bool) (map[int]report.Need, []Alert) {
	needs := map[int]report.Need{}
	alerts := []Alert{}
	for _, need := range r.NeedsYou {
		if need.Commit && marked {
			continue
		}
		items := v.Graph.WithID(need.ID)
		if need.ID == "" || len(items) == 0 {
			alerts = append(alerts, Alert{need.Kind, strings.TrimPrefix(need.ID+": "+need.Message, ": "), need.Hint})
		} else if _, known := needs[items[0]]; !known {
			needs[items[0]] = need
		}
	}
	return needs, alerts
}

// needOf is why item i needs a person, or nil. That is what the report says, and also
// work that was abandoned, which no plain pass takes.
func (l *layout) needOf(i int) *Trouble {
	v := l.view
	trouble := l.troubles[i]
	need, reported := l.reported[i]
	kind := TroubleKind(need.Kind)
	switch {
	case trouble != nil && (trouble.Kind == Unreadable || trouble.Kind == Invalid && kind != Asked || trouble.Kind == Stale && kind == Stale):
		return trouble
	case reported:
		if kind == ToReview && trouble != nil && v.Holding(i).Awaiting != nil && v.Holding(i).Awaiting.Status.InReview() {
			need.Message = trouble.Message // who finished it says more than that it is in review
		}
		if kind == ToReview && l.openPull(i) != "" {
			need.Message = "its pull request waits to be merged on GitHub"
		}
		label := map[TroubleKind]string{ToReview: "to review", Stale: "plan to confirm"}[kind]
		return &Trouble{kind, cmp.Or(label, string(kind)), need.Message, api.Advise("run `" + need.Hint + "`")}
	case trouble != nil && trouble.Kind == Lapsed && (v.Holding(i).Class == selection.Reclaimable || v.Holding(i).Class == selection.HumanHeld || v.Stalled(i)):
		return trouble
	}
	return nil
}
