package briefing_test

import (
	"slices"
	"strings"
	"testing"

	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/testkit/worktest"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/briefing"
	"pullwork/cmd/internal/work/lease"
	"pullwork/cmd/internal/work/pick"
	"pullwork/cmd/internal/work/workspace"
)

// newBoard has one item, sso.
func newBoard(t *testing.T, config ...string) *testkit.Repo {
	r := testkit.NewRepo(t)
	r.Config(append(config, testkit.AcceptGaps)...)
	r.Page("sso")
	r.Commit("Plan")
	r.Isolate()
	return r
}

func next(t *testing.T, ws *workspace.Workspace, req api.NextRequest) *api.Selection {
	t.Helper()
	result, err := pick.Next(t.Context(), ws, req)
	testkit.Must(t, err)
	if len(result.Items) == 0 {
		t.Fatal(result.Message)
	}
	return result
}

// wantHandoff checks that the handoff of an item, or of the caller, has some texts in order.
func wantHandoff(t *testing.T, ws *workspace.Workspace, item string, texts ...string) {
	t.Helper()
	note, err := briefing.ReadHandoff(t.Context(), ws, item)
	testkit.Must(t, err)
	rest := note.Markdown
	for _, text := range texts {
		var found bool
		_, rest, found = strings.Cut(rest, text)
		if !found {
			t.Fatalf("%q is missing or out of order in:\n%s", text, note.Markdown)
		}
	}
}

func TestThePromptComesBeforeTheRecord(t *testing.T) {
	ws := worktest.Open(t, newBoard(t, "check: make test"), "agent:a")
	next(t, ws, api.NextRequest{})
	wantHandoff(t, ws, "sso",
		"Next action", "The task: sso", "It works", "How to finish", "make test", "git pull-work done sso",
		"Record of the selection", "PASS", "the page has no planning_scope_refs", "sso: selected", "claimed by agent:a")
}

func TestWhoeverResumesWorkIsToldWhatWasLeft(t *testing.T) {
	r := newBoard(t)
	tree := r.In(next(t, worktest.Open(t, r, "agent:a"), api.NextRequest{Worktree: true}).Worktree)
	tree.Write("login.go", "half")
	tree.Commit("Begin the login")
	tree.Write("notes.txt", "to do")
	_, err := lease.Release(t.Context(), worktest.Open(t, tree, "agent:a"), lease.ReleaseRequest{Path: "sso", Note: "the test server was down"})
	testkit.Must(t, err)

	ws := worktest.Open(t, r, "agent:b")
	next(t, ws, api.NextRequest{Items: []string{"sso"}, Reclaim: true})
	wantHandoff(t, ws, "sso",
		"Why the work on sso stopped", "the test server was down", "Next action",
		"Build on what agent/agent-a/sso has", "Begin the login", "notes.txt", "The task: sso", "resumed_from")
}

func TestAPassThatStoppedEarlyIsRecordedUnderItsActor(t *testing.T) {
	ws := worktest.Open(t, newBoard(t), "agent:a")
	_, err := briefing.ReadHandoff(t.Context(), ws, "")
	if err == nil || api.AsError(err).Reason != api.ReasonNoHandoff {
		t.Errorf("before any pass, reading gave %v", err)
	}
	result := &api.Selection{Actor: "agent:a"}
	result.Stop(api.Fail(api.Unverified, api.ReasonOffline, "origin cannot be reached", "try again later"))
	briefing.Write(ws, briefing.Pass{Request: &api.NextRequest{}, Result: result, Fetch: "failed"})
	wantHandoff(t, ws, "", "nothing selected for agent:a", "try again later", "origin cannot be reached", "not read", "the pass stopped first")
}

func TestAHandoffThatCannotBeWrittenIsOnlyAWarning(t *testing.T) {
	r := newBoard(t, "handoff_dir: notes")
	r.Write("notes", "a file, where a folder is needed")
	result := next(t, worktest.Open(t, r, "agent:a"), api.NextRequest{})
	warned := slices.ContainsFunc(result.Warnings, func(w api.Warning) bool { return w.Reason == api.ReasonHandoffUnwritten })
	if !warned || result.Artifact != "" {
		t.Errorf("the handoff is %q, with the warnings %+v", result.Artifact, result.Warnings)
	}
}
