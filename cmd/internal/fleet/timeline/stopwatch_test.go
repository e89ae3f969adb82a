package timeline_test

import (
	"testing"
	"testing/synctest"
	"time"

	"pullwork/cmd/internal/fleet/timeline"
	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/testkit/worktest"
)

func TestASpanIsOnRecordWhileItLasts(t *testing.T) {
	repo := worktest.Open(t, worktest.Planned(t, "a"), testkit.Person).Repo
	synctest.Test(t, func(t *testing.T) {
		began := time.Now().UTC()
		clock := func() time.Time { return time.Now().UTC() }
		want := timeline.Span{Kind: timeline.Run, From: began, Outcome: "at first", Spent: timeline.Spend{Cost: 3}}
		watch := timeline.Start(repo, clock, timeline.Span{Kind: timeline.Run, Outcome: "at first"})
		watch.Count(timeline.Spend{Cost: 3})
		time.Sleep(time.Minute + time.Second)

		want.To, want.Open = clock(), true
		testkit.Same(t, "while it lasts", timeline.Read(repo, clock()), []timeline.Span{want})
		afterAKill := timeline.Read(repo, began.Add(time.Hour))[0]
		testkit.Same(t, "its end, had it been killed", afterAKill.To, began.Add(time.Minute))

		watch.Stop("", false)
		time.Sleep(time.Hour)
		watch.Stop("again", true)
		want.Open = false
		testkit.Same(t, "afterwards", timeline.Read(repo, clock()), []timeline.Span{want})
	})
}
