package timeline

import (
	"cmp"
	"slices"
	"time"
)

// longestLull is how long nothing may happen within one chart.
const longestLull = 10 * time.Minute

// A Chart is a time in which something was going on with no long break.
type Chart struct {
	From time.Time `json:"from"`
	To   time.Time `json:"to"`
	// Totals add up the bars of each kind that has some, so with many jobs they are more than the chart is long.
	Totals []Total `json:"totals"`
	Lanes  []Lane  `json:"lanes"`
}

// A Total is the time of all bars of one kind.
type Total struct {
	Kind    Kind    `json:"kind"`
	Seconds float64 `json:"seconds"`
}

// A Lane has bars that do not overlap, in order. Name is a job's actor, or else the kind of its bars.
type Lane struct {
	Name string `json:"name"`
	Job  bool   `json:"job,omitempty"`
	Bars []Bar  `json:"bars"`
}

// A Bar is a [Span] in a lane.
type Bar struct {
	Kind    Kind      `json:"kind"`
	From    time.Time `json:"from"`
	To      time.Time `json:"to"`
	Running bool      `json:"running,omitempty"`
	Items   []string  `json:"items,omitempty"`
	Outcome string    `json:"outcome,omitempty"`
	Failed  bool      `json:"failed,omitempty"`
}

// shownKinds are in the order of the totals, and of the lanes that belong to no job.
var shownKinds = []Kind{Agent, SetUp, Review, Check, Waiting, Pause}

// Charts lays out spans that are in the order in which they began. It returns the charts that reach
// beyond since, each of them whole, with the latest first. It is never nil.
func Charts(all []Span, since time.Time) []Chart {
	charts := []Chart{}
	for len(all) > 0 {
		count, end := firstStretch(all)
		if !end.Before(since) {
			charts = append(charts, chartOf(all[:count], end))
		}
		all = all[count:]
	}
	slices.Reverse(charts)
	return slices.DeleteFunc(charts, func(c Chart) bool { return len(c.Lanes) == 0 })
}

// firstStretch counts the spans before the first long lull, and says when the last of them ended.
func firstStretch(all []Span) (count int, end time.Time) {
	end = all[0].To
	for count < len(all) && all[count].From.Sub(end) <= longestLull {
		if all[count].To.After(end) {
			end = all[count].To
		}
		count++
	}
	return count, end
}

// A row is the bars with one name, before those that overlap are given lanes of their own.
type row struct {
	name string
	job  bool
}

func chartOf(stretch []Span, end time.Time) Chart {
	var rows []row
	bars := map[row][]Bar{}
	spent := map[Kind]time.Duration{}
	for _, span := range withWaiting(stretch) {
		place := row{name: string(span.Kind)}
		if len(span.Jobs) > 0 {
			place = row{name: span.Jobs[0], job: true}
		}
		if place.job && bars[place] == nil {
			rows = append(rows, place)
		}
		bars[place] = append(bars[place], Bar{span.Kind, span.From, span.To, span.Open, span.Items, span.Outcome, span.Failed})
		spent[span.Kind] += span.To.Sub(span.From)
	}
	// Names that differ only in their numbers come in the order of those.
	slices.SortFunc(rows, func(a, b row) int { return cmp.Or(len(a.name)-len(b.name), cmp.Compare(a.name, b.name)) })
	chart := Chart{From: stretch[0].From, To: end}
	for _, kind := range shownKinds {
		rows = append(rows, row{name: string(kind)})
		if total, has := spent[kind]; has {
			chart.Totals = append(chart.Totals, Total{kind, total.Seconds()})
		}
	}
	for _, place := range rows {
		chart.Lanes = append(chart.Lanes, pack(place, bars[place])...)
	}
	return chart
}

// withWaiting puts in the place of each run the times in which its jobs had nothing to do.
func withWaiting(stretch []Span) (shown []Span) {
	type job struct{ run, actor string }
	worked := map[job][]Span{}
	for _, span := range stretch {
		if span.Kind == Run {
			continue
		}
		shown = append(shown, span)
		for _, actor := range span.Jobs {
			key := job{span.RunID, actor}
			worked[key] = append(worked[key], span)
		}
	}
	for _, run := range stretch {
		if run.Kind != Run {
			continue
		}
		for _, actor := range run.Jobs {
			shown = append(shown, gaps(run, actor, worked[job{run.RunID, actor}])...)
		}
	}
	slices.SortStableFunc(shown, func(a, b Span) int { return cmp.Or(a.From.Compare(b.From), a.To.Compare(b.To)) })
	return shown
}

// gaps are the parts of a run that some spans, which are in order, leave free.
func gaps(run Span, actor string, busy []Span) (free []Span) {
	from := run.From
	add := func(to time.Time, open bool) {
		if to.After(from) {
			free = append(free, Span{Kind: Waiting, From: from, To: to, Open: open, Jobs: []string{actor}})
		}
	}
	for _, span := range busy {
		add(span.From, false)
		if span.To.After(from) {
			from = span.To
		}
	}
	add(run.To, run.Open)
	return free
}

// pack gives each bar the first lane that is free.
func pack(place row, bars []Bar) (lanes []Lane) {
	for _, bar := range bars {
		at := slices.IndexFunc(lanes, func(lane Lane) bool { return !lane.Bars[len(lane.Bars)-1].To.After(bar.From) })
		if at < 0 {
			at = len(lanes)
			lanes = append(lanes, Lane{Name: place.name, Job: place.job})
		}
		lanes[at].Bars = append(lanes[at].Bars, bar)
	}
	return lanes
}
