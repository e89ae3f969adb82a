package timeline

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"pullwork/cmd/internal/testkit"
)

var evening = time.Date(2026, 10, 19, 18, 0, 0, 0, time.UTC)

func minute(n int) time.Time { return evening.Add(time.Duration(n) * time.Minute) }

func spanOf(kind Kind, from, to int, jobs ...string) Span {
	return Span{Kind: kind, From: minute(from), To: minute(to), RunID: "run", Jobs: jobs}
}

// drawn writes each lane on a line, with its bars' minutes.
func drawn(chart Chart) string {
	var lines []string
	for _, lane := range chart.Lanes {
		line := lane.Name + ":"
		for _, bar := range lane.Bars {
			line += fmt.Sprintf(" %s %v-%v", bar.Kind, bar.From.Sub(evening).Minutes(), bar.To.Sub(evening).Minutes())
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

func TestAJobWaitsForWhatIsLeftOfItsRun(t *testing.T) {
	charts := Charts([]Span{
		spanOf(Run, 0, 60, "job-2", "job-10"),
		spanOf(SetUp, 0, 5, "job-2"),
		spanOf(Agent, 5, 30, "job-2"),
		spanOf(Review, 30, 40),
		spanOf(Review, 35, 45),
		spanOf(Agent, 40, 50, "job-2"),
		spanOf(Check, 45, 60),
	}, evening)
	testkit.Same(t, "charts", len(charts), 1)
	testkit.Same(t, "lanes", drawn(charts[0]), `job-2: setup 0-5 agent 5-30 waiting 30-40 agent 40-50 waiting 50-60
job-10: waiting 0-60
review: review 30-40
review: review 35-45
check: check 45-60`)
	want := []Total{{Agent, 35 * 60}, {SetUp, 5 * 60}, {Review, 20 * 60}, {Check, 15 * 60}, {Waiting, 80 * 60}}
	if !slices.Equal(charts[0].Totals, want) {
		t.Errorf("the totals are %v, want %v", charts[0].Totals, want)
	}
}

func TestALullBeginsAnotherChartAndNoneIsCutInTwo(t *testing.T) {
	all := []Span{spanOf(Check, 0, 5), spanOf(Check, 100, 110), spanOf(Check, 115, 130), spanOf(Check, 600, 605)}
	var got []string
	for _, chart := range Charts(all, minute(120)) {
		got = append(got, drawn(chart))
	}
	testkit.Same(t, "charts", strings.Join(got, " | "), "check: check 600-605 | check: check 100-110 check 115-130")
}

func TestAnOpenSpanLastsWhileItsProcessShowsLife(t *testing.T) {
	open := Span{Kind: Agent, From: minute(0), To: minute(30), Open: true}
	living, dead, ofDeadRun := open, open, open
	living.settle(minute(30).Add(beatEvery), false)
	dead.settle(minute(500), false)
	ofDeadRun.settle(minute(30).Add(beatEvery), true)
	testkit.Same(t, "that of a run which was just killed", ofDeadRun, dead)
	if !living.Open || living.Failed || !living.To.Equal(minute(30).Add(beatEvery)) {
		t.Errorf("a living span is %+v", living)
	}
	if dead.Open || !dead.Failed || !dead.To.Equal(minute(30)) {
		t.Errorf("a dead span is %+v", dead)
	}
}

func TestEveryMinuteOfEveryJobIsInOneBar(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		length := 1 + random.IntN(300)
		run := spanOf(Run, 0, length)
		var all []Span
		for job := range 1 + random.IntN(5) {
			name := fmt.Sprint("job-", job)
			run.Jobs = append(run.Jobs, name)
			for from := random.IntN(40); from < length; from += random.IntN(40) {
				to := min(length, from+random.IntN(40))
				all = append(all, spanOf(Agent, from, to, name), spanOf(Check, to, min(length, to+random.IntN(20))))
				from = to
			}
		}
		slices.SortFunc(all, func(a, b Span) int { return cmp.Or(a.From.Compare(b.From), a.To.Compare(b.To)) })
		chart := Charts(append([]Span{run}, all...), evening)[0]
		jobLanes := 0
		for _, lane := range chart.Lanes {
			reached := evening
			for _, bar := range lane.Bars {
				if bar.From.Before(reached) || lane.Job && bar.From.After(reached) {
					t.Fatalf("seed %d: an overlap or a hole in %s:\n%s", seed, lane.Name, drawn(chart))
				}
				reached = bar.To
			}
			if lane.Job {
				jobLanes++
				testkit.Same(t, fmt.Sprint("the end of a job, with seed ", seed), reached, run.To)
			}
		}
		testkit.Same(t, fmt.Sprint("lanes of jobs, with seed ", seed), jobLanes, len(run.Jobs))
	}
}
