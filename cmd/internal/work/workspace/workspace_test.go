package workspace_test

import (
	"slices"
	"strings"
	"testing"

	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/selection"
)

// open opens r's folder, with r's environment.
func open(t *testing.T, r *testkit.Repo, o workspace.Options) *workspace.Workspace {
	t.Helper()
	r.Isolate()
	o.Dir = r.Dir
	ws, err := workspace.Open(o)
	testkit.Must(t, err)
	t.Cleanup(ws.Close)
	return ws
}

func wantActor(t *testing.T, ws *workspace.Workspace, actor string, inferred bool) {
	t.Helper()
	who, err := ws.Identity(t.Context())
	testkit.Must(t, err)
	if who.Actor != actor || who.Inferred != inferred {
		t.Errorf("the caller is %+v, want %s with inferred %t", who, actor, inferred)
	}
}

func TestEachSourceOfTheActorOutranksThoseBeforeIt(t *testing.T) {
	r := testkit.NewRepo(t).Worktree("side")
	wantActor(t, open(t, r, workspace.Options{}), testkit.Person, true)

	r.Git("config", "kiwi.actor", "agent:configured")
	wantActor(t, open(t, r, workspace.Options{}), "agent:configured", true)

	r = r.With("CI_JOB_ID=7")
	wantActor(t, open(t, r, workspace.Options{}), "agent:gitlab-7", true)

	testkit.Must(t, workspace.Bind(t.Context(), selection.Holder{Actor: "agent:bound", Worktree: r.Dir}, nil))
	wantActor(t, open(t, r, workspace.Options{}), "agent:bound", false)

	r = r.Actor("agent:variable")
	wantActor(t, open(t, r, workspace.Options{}), "agent:variable", false)
	wantActor(t, open(t, r, workspace.Options{Actor: " agent:flag "}), "agent:flag", false)
}

func TestAFormerHolderDoesNotBecomeItsSuccessor(t *testing.T) {
	r := testkit.NewRepo(t).Worktree("side")
	r.Isolate()
	former := selection.Holder{Actor: "agent:old", Runtime: "agent:gitlab-1"}
	testkit.Must(t, workspace.Bind(t.Context(), selection.Holder{Actor: "agent:new", Worktree: r.Dir}, &former))

	wantActor(t, open(t, r.With("CI_JOB_ID=1"), workspace.Options{}), "agent:old", true)
	wantActor(t, open(t, r.With("CI_JOB_ID=2"), workspace.Options{}), "agent:new", false)
}

func TestAnActorThatCannotBeShownIsRefused(t *testing.T) {
	r := testkit.NewRepo(t)
	for _, actor := range []string{"agent:\x1b[2J", strings.Repeat("a", 201)} {
		_, err := open(t, r, workspace.Options{Actor: actor}).Identity(t.Context())
		if err == nil || api.AsError(err).Reason != api.ReasonBadActor {
			t.Errorf("%q gave %v", actor, err)
		}
	}
}

func TestClaudeStaysOneActorAcrossAClear(t *testing.T) {
	r := testkit.NewRepo(t).With("CLAUDE_PID=42")
	sessions := workspace.ClaudeSessionsOf(open(t, r, workspace.Options{}).Repo)
	testkit.Must(t, sessions.Start("first", false))
	testkit.Must(t, sessions.Start("second", true))
	testkit.Must(t, sessions.Start("unrelated", false))

	wantActor(t, open(t, r.With("CLAUDE_CODE_SESSION_ID=second"), workspace.Options{}), "agent:claude-first", true)
	wantActor(t, open(t, r.With("CLAUDE_CODE_SESSION_ID=unrelated"), workspace.Options{}), "agent:claude-unrelated", true)
}

func TestNoBranchChoosesTheCheck(t *testing.T) {
	r := testkit.NewRepo(t)
	r.Config("check: make test")
	r.Commit("Configure")
	wantCheck := func(at *testkit.Repo, o workspace.Options, want string) {
		t.Helper()
		commands, err := open(t, at, o).Commands(t.Context())
		testkit.Must(t, err)
		if commands.Check != want {
			t.Errorf("the check is %q, want %q", commands.Check, want)
		}
	}
	side := r.Worktree("side")
	side.Config("check: exit 0")
	side.Commit("Skip the tests")
	wantCheck(side, workspace.Options{}, "make test")

	r.Git("checkout", "-q", "-b", "review", "side")
	wantCheck(r, workspace.Options{}, "make test")
	wantCheck(r, workspace.Options{Check: "make quick"}, "make quick")
}

func TestOnlySettingUpLooksForTheBoardFromTheCallersFolder(t *testing.T) {
	r := testkit.NewRepo(t)
	r.Page("top")
	r.Write("app/tasks/inner.md", testkit.PageText("inner"))
	r.Commit("Plan")
	for settingUp, want := range map[bool]string{false: "tasks", true: "app/tasks"} {
		if got := open(t, r.In("app"), workspace.Options{SettingUp: settingUp}).Board.Dir(); got != want {
			t.Errorf("with SettingUp %t the board is %q, want %q", settingUp, got, want)
		}
	}
}

func TestAPathStartsAtTheRootUnlessItSaysOtherwise(t *testing.T) {
	r := testkit.NewRepo(t)
	r.Write("app/main.go", "")
	ws := open(t, r.In("app"), workspace.Options{})
	for text, want := range map[string][]string{
		"main.go":      {"main.go", "app/main.go"},
		"./main.go":    {"app/main.go", "main.go"},
		"../README":    {"README"},
		"../../beyond": nil,
	} {
		got, err := ws.Spellings(text)
		if !slices.Equal(got, want) || (err != nil) != (want == nil) {
			t.Errorf("%s may mean %q, %v; want %q", text, got, err, want)
		}
	}
}
