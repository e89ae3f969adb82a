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
	Asked     = TroubleKind(report.Question)
	Stopped   = TroubleKind("stopped")
	Failed    = TroubleKind(report.Failed)
	ToReview  = TroubleKind(report.Review)
	Unvouched = TroubleKind(report.Unvouched)
	Awaited   = TroubleKind(report.Backlog)
)

// needKinds are what needs a person, in the order of the report.
var needKinds = []kindName{
	{Asked, "question", "questions"},
	{Stopped, "stopped", "stopped"},
	{Failed, "failed", "failed"},
	{ToReview, "to review", "to review"},
	{Lapsed, "abandoned", "abandoned"},
	{Unvouched, "unvouched issue", "unvouched issues"},
	{Stale, "stale plan", "stale plans"},
	{Unreadable, "unreadable page", "unreadable pages"},
	{Invalid, "page to correct", "pages to correct"},
	{Awaited, "holds up work", "hold up work"},
}

// An Alert is a need that no card can show.
type Alert struct {
	Kind    report.Kind `json:"kind"`
	Message string      `json:"message"`
	Command string      `json:"command"`
}

// needsOf sorts the report's needs into those of cards, and the rest. Where pages
// are marked as uncommitted, their commit is not asked for twice.
func needsOf(v *backlog.View, r *report.Report, marked bool) (map[int]report.Need, []Alert) {
	needs := map[int]report.Need{}
	alerts := []Alert{}
	for _, need := range r.NeedsYou {
		if i, listed := v.IndexOf(need.Path); listed {
			needs[i] = need
		} else if need.Need != selection.NeedPageCommit || !marked {
			alerts = append(alerts, Alert{need.Kind, strings.TrimPrefix(need.ID+": "+need.Message, ": "), need.Hint})
		}
	}
	return needs, alerts
}

// troubleKindOf has the needs that the board files under another kind than the report does.
var troubleKindOf = map[selection.Need]TroubleKind{
	selection.NeedCorrection: Invalid, selection.NeedBlocker: Invalid,
}

// kindOf is the kind under which the board files the report's need of item i.
func (l *layout) kindOf(i int, need report.Need) TroubleKind {
	switch {
	case need.Kind == report.Abandoned:
		return Lapsed
	case need.Need == selection.NeedAnswer && l.view.Records[i].Question.StoppedBy != "":
		return Stopped
	}
	return cmp.Or(troubleKindOf[need.Need], TroubleKind(need.Kind))
}

// needLabels are the labels that differ from their kind.
var needLabels = map[TroubleKind]string{ToReview: "to review", Stale: "plan to confirm", Lapsed: "abandoned", Awaited: "holds up work"}

// inButtonsWords names the button that follows an open pull request, where the report speaks of a landing.
var inButtonsWords = strings.NewReplacer("land again", "press Ask GitHub", "the next landing goes on", "Ask GitHub goes on")

// needOf puts the report's need of item i into a card's words. It is nil if there is none.
func (l *layout) needOf(i int) *Trouble {
	need, needed := l.reported[i]
	if !needed {
		return nil
	}
	kind := l.kindOf(i, need)
	trouble := l.troubles[i]
	if trouble != nil && trouble.Kind == kind {
		return trouble
	}
	switch work := l.view.State(i).Awaiting; {
	case need.Need == selection.NeedPullMerge && l.openPull(i) != "":
		need.Message = strings.Replace(need.Message, l.openPull(i), "its pull request", 1)
		need.Message = inButtonsWords.Replace(need.Message)
	case need.Need == selection.NeedApproval && trouble != nil && work.Status.InReview():
		need.Message = trouble.Message // who finished it says more than that it is in review
	}
	return &Trouble{kind, cmp.Or(needLabels[kind], string(kind)), need.Message, api.Advise("run `%s`", api.Text(need.Hint))}
}
