package report

import (
	"strings"
	"testing"
	"time"

	"pullwork/cmd/internal/fleet/logs"
	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/testkit/worktest"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/workspace"
)

var now = time.Date(2026, 10, 19, 9, 0, 0, 0, time.UTC)

func lastHour(t *testing.T, ws *workspace.Workspace) *Report {
	t.Helper()
	made, err := Make(t.Context(), ws, ws.Now().Add(-time.Hour))
	testkit.Must(t, err)
	return made
}

func TestEachWantedItemIsFiledOnce(t *testing.T) {
	r := worktest.Planned(t, "asked", "held", "ready")
	r.Page("after", "blocked_by: [ready]")
	r.Page("broken", "status: [")
	r.Page("closed", "status: done")
	r.Page("idea", "status: backlog")
	r.Page("reviewed", "status: review")
	r.Commit("Plan more")
	r.Actor("agent:a").OK("claim", "asked")
	r.Actor("agent:a").OK("ask", "Which?")
	r.Actor("agent:b").OK("claim", "held")

	made := lastHour(t, worktest.Open(t, r, testkit.Person))
	var filed []string
	for _, need := range made.NeedsYou {
		filed = append(filed, need.ID+" needs "+string(need.Kind))
	}
	for _, working := range made.Working {
		filed = append(filed, working.ID+" is with "+working.Actor)
	}
	for _, waiting := range made.Waiting {
		filed = append(filed, waiting.ID+" waits")
	}
	testkit.Same(t, "the report", filed, []string{
		"asked needs question", "reviewed needs review", "broken needs unreadable", "held is with agent:b", "after waits", "ready waits",
	})
}

func TestLandedAreTheClosedItemsThatRecentCommitsName(t *testing.T) {
	r := worktest.Planned(t, "old", "first", "second", "open")
	r.Page("old", "status: done")
	r.Commit("Do old\n\nWork-Item: old")
	r = r.At("2026-10-19T12:00:00Z")
	r.Page("first", "status: done")
	r.Page("finding")
	first := r.Commit("Do first\n\nWork-Item: first")
	r.Commit("Begin open\n\nWork-Item: open")
	r.Page("second", "status: done")
	second := r.Commit("Do second\n\nWork-Item: second")

	made := lastHour(t, worktest.Open(t, r, testkit.Person))
	noon := time.Date(2026, 10, 19, 12, 0, 0, 0, time.UTC)
	testkit.Same(t, "landed, newest first", made.Landed, []Landed{
		{ID: "second", Title: "second", Path: "tasks/second.md", Commit: second, Commits: []string{second}, At: noon, Attempts: 1},
		{ID: "first", Title: "first", Path: "tasks/first.md", Commit: first, Commits: []string{first}, At: noon, Attempts: 1},
	})
	testkit.Same(t, "created", made.Created, []Created{{ID: "finding", Title: "finding", By: "first"}})
}

func TestUncommittedPagesAreOneNeedWhoseCommandCommitsNothingElse(t *testing.T) {
	r := worktest.Planned(t, "a")
	r.Page("b")
	r.Page("c")
	r.Write("draft.go", "package draft\n")
	r.Git("add", "draft.go")

	needs := lastHour(t, worktest.Open(t, r, testkit.Person)).NeedsYou
	if len(needs) != 1 {
		t.Fatalf("want one need, got %+v", needs)
	}
	r.Exec("sh", "-c", needs[0].Hint).Want(t, 0)
	testkit.Same(t, "left uncommitted", r.Git("status", "--porcelain"), "A  draft.go")
	testkit.Same(t, "needs", lastHour(t, worktest.Open(t, r, testkit.Person)).NeedsYou, nil)
}

func TestATailSendsEachLineOnceAndNoHalfCharacter(t *testing.T) {
	ws := worktest.Open(t, worktest.Planned(t, "a"), testkit.Person)
	log := logs.Of(ws.Repo, "a").Start("attempt", "attempt 1", now)
	defer log.Close("ended")
	tail, err := ReadTail(t.Context(), ws, TailRequest{Item: "a"})
	testkit.Must(t, err)
	for _, step := range []struct{ written, text, unfinished string }{
		{"one\ntw", "one\n", "tw"},
		{"", "", "tw"},
		{"o\ncaf\xc3", "two\n", "caf"},
		{"\xa9\n", "café\n", ""},
	} {
		_, err = log.Write([]byte(step.written))
		testkit.Must(t, err)
		tail, err = ReadTail(t.Context(), ws, TailRequest{Item: "a", After: tail.Next})
		testkit.Must(t, err)
		testkit.Same(t, "after "+step.written, []string{tail.Text, tail.Unfinished}, []string{step.text, step.unfinished})
	}
}

func TestALongTailIsCutAtALineAndCannotSteerATerminal(t *testing.T) {
	ws := worktest.Open(t, worktest.Planned(t, "a"), testkit.Person)
	log := logs.Of(ws.Repo, "a").Start("attempt", "attempt 1", now)
	_, err := log.Write([]byte(strings.Repeat("a whole line\n", 10_000) + "\x1b[2Jlast\n"))
	testkit.Must(t, err)
	log.Close("ended")

	tail, err := ReadTail(t.Context(), ws, TailRequest{Item: "a"})
	testkit.Must(t, err)
	testkit.Same(t, "skipped", tail.Skipped, true)
	testkit.Same(t, "within the bound", len(tail.Text) <= 96<<10, true)
	testkit.Same(t, "starts with a whole line", strings.HasPrefix(tail.Text, "a whole line\n"), true)
	testkit.Same(t, "has the end", strings.Contains(tail.Text, "last\n"), true)
	testkit.Same(t, "has an escape", strings.Contains(tail.Text, "\x1b"), false)

	_, err = ReadTail(t.Context(), ws, TailRequest{Item: "a", Log: "other.log"})
	worktest.Refused(t, err, api.ReasonNotFound)
	_, err = ReadTail(t.Context(), ws, TailRequest{Item: "a", After: tail.Log + ":-1"})
	worktest.Refused(t, err, api.ReasonBadUsage)
}

func TestABacklogItemNeedsAPersonOnlyIfWantedWorkWaitsOnIt(t *testing.T) {
	r := worktest.Planned(t)
	for _, id := range []string{"account", "idea", "for-closed", "for-idea", "for-parked"} {
		r.Page(id, "status: backlog")
	}
	r.Page("key", "status: backlog", "blocked_by: [account]")
	r.Page("upload", "blocked_by: [key]")
	r.Page("whole")
	r.Page("part", "status: backlog", "parent: whole")
	r.Page("closed", "status: done", "blocked_by: [for-closed]")
	r.Page("later", "status: backlog", "blocked_by: [for-idea]")
	r.Page("parked", "blocked: not now", "blocked_by: [for-parked]")
	r.Commit("Plan more")

	var needs []string
	for _, need := range lastHour(t, worktest.Open(t, r, testkit.Person)).NeedsYou {
		waiter, _, _ := strings.Cut(need.Message, " waits on it")
		needs = append(needs, string(need.Kind)+": "+need.ID+" for "+waiter)
	}
	testkit.Same(t, "the needs", needs, []string{"backlog: account for upload", "backlog: key for upload", "backlog: part for whole"})
}
