package kanban

import (
	"context"
	"strings"
	"sync"

	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/report"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/markdown"
)

// A Shared answers several callers from one reading of the board. They use one workspace in turn, and
// all ask the same method. Each gets what the function of that name would have given them at that moment.
// Answers have parts in common, so nobody may change one. The zero value has not read yet.
// It is not safe for concurrent use.
type Shared struct {
	// Reading is for the answers that package backlog gives.
	Reading backlog.Shared
	// surveys has one for each list of needs. Most callers have the same list.
	surveys []*survey
	// failure is why the board could not be surveyed.
	failure error
}

// survey returns the caller's view, and a survey that holds for it.
func (s *Shared) survey(ctx context.Context, ws *workspace.Workspace) (*backlog.View, *survey, error) {
	if s.failure != nil {
		return nil, nil, s.failure
	}
	if len(s.surveys) == 0 {
		return s.firstSurvey(ctx, ws)
	}
	v, err := s.Reading.Read(ctx, ws)
	if err != nil {
		return nil, nil, err
	}
	for _, made := range s.surveys {
		if made.report.SameNeeds(made.reportedFor, v) {
			return v, made, nil
		}
	}
	return s.anotherSurvey(ctx, v)
}

// anotherSurvey is for a caller whose needs nobody else has had. If a landing casts doubt on them, it reads for itself.
func (s *Shared) anotherSurvey(ctx context.Context, v *backlog.View) (*backlog.View, *survey, error) {
	first := s.surveys[0]
	looks := 0
	last, r, err := report.Steadily(first.report.Since, func() (*backlog.View, error) {
		looks++
		if looks == 1 {
			return v, nil
		}
		return new(backlog.Shared).Read(ctx, v.WS)
	})
	if err != nil {
		return nil, nil, err
	}
	if last != v {
		return last, newSurvey(last, r, newBoardFacts(last)), nil
	}
	own := newSurvey(v, r, first.boardFacts)
	s.surveys = append(s.surveys, own)
	return v, own, nil
}

func (s *Shared) firstSurvey(ctx context.Context, ws *workspace.Workspace) (*backlog.View, *survey, error) {
	v, r, err := report.Steadily(report.LastNight(ctx, ws), func() (*backlog.View, error) {
		s.Reading = backlog.Shared{}
		return s.Reading.Read(ctx, ws)
	})
	if err != nil {
		s.failure = err
		return nil, nil, err
	}
	s.surveys = []*survey{newSurvey(v, r, newBoardFacts(v))}
	return v, s.surveys[0], nil
}

// A survey is what is known of a reading for all callers whose report has the same needs.
type survey struct {
	*boardFacts
	// report is as the command of that name has it in the view reportedFor. reported and alerts are its needs.
	report      *report.Report
	reportedFor *backlog.View
	reported    map[int]report.Need
	alerts      []Alert
	// commonSpots and commonCards have the items that have been looked at, as a caller whom they do not concern sees them.
	commonSpots []spot
	commonCards map[int]*Card
	// around is nil until a board has been laid out.
	around *surroundings
}

func newSurvey(v *backlog.View, r *report.Report, facts *boardFacts) *survey {
	s := &survey{boardFacts: facts, report: r, reportedFor: v, commonSpots: make([]spot, len(v.Listing.Pages)), commonCards: map[int]*Card{}}
	s.reported, s.alerts = needsOf(v, r, len(facts.uncommitted.pages) > 0)
	return s
}

// boardFacts are what is known of a reading for every caller.
type boardFacts struct {
	uncommitted changedPages
	supervision map[int]supervision
	// recency is [recencyOf] the reading.
	recency func() []int
	// bodies has the texts that have been searched, in lower case.
	bodies map[int]string
}

func newBoardFacts(v *backlog.View) *boardFacts {
	facts := &boardFacts{
		recency:     sync.OnceValue(func() []int { return recencyOf(v) }),
		supervision: supervisionOf(v), bodies: map[int]string{},
	}
	facts.uncommitted, _ = uncommittedPages(v) // the board is of use without the marks
	return facts
}

func (f *boardFacts) body(v *backlog.View, i int) string {
	text, known := f.bodies[i]
	if !known {
		text = strings.ToLower(markdown.Body(v.Content(i)))
		f.bodies[i] = text
	}
	return text
}
