package clienttest

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pullwork/cmd/internal/dev/model"
	"pullwork/cmd/internal/fleet/usage"
	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/testkit/githubtest"
	"pullwork/cmd/internal/work/report"
)

// launch runs the client once, for the item greet.
func launch(r *testkit.Repo, c client, check string, args ...string) testkit.Result {
	r.Config("check: " + model.Quote(check))
	r.Commit("Name the check")
	return r.Run(append([]string{"run", "greet", "--worktree", "--actor", "agent:a", "--agent", c.name, "--"}, args...)...)
}

// night runs the client until nothing can move.
func night(r *testkit.Repo, c client, args ...string) testkit.Result {
	return r.Run(append([]string{"run", "--agent", c.name, "--land", "--check", "git --version && sh check.sh", "--attempts", "1", "--"}, args...)...)
}

// oneItem is a project whose only item is greet.
func oneItem(t *testing.T) *testkit.Repo {
	t.Helper()
	r := project(t)
	r.Git("rm", "-q", "tasks/wave.md")
	r.Commit("Plan less")
	return r
}

func finish(c client) model.Call {
	return c.shell(`git pull-work done greet && git add -A && git commit -m "Greet the user"`)
}

func morning(t *testing.T, r *testkit.Repo) report.Report {
	t.Helper()
	return testkit.Decode[report.Report](t, r.OK("report", "--json"))
}

func wantLanded(t *testing.T, r *testkit.Repo, m *model.Model, run testkit.Result) {
	t.Helper()
	if got := morning(t, r); run.Code != 0 || len(got.Landed) != 1 || got.Landed[0].ID != "greet" || len(got.NeedsYou) > 0 {
		t.Fatalf("greet has not landed: %s\nThe client answered %q", run, m.Results())
	}
	wantText(t, "main's greeting", r.Git("show", "main:greeting.txt"), "hello")
}

func TestAgentTakesAnItemFromHandoffToLanded(t *testing.T) {
	forEach(t, func(t *testing.T, c client) {
		r, m := c.install(t, oneItem(t))
		outside := r.Path("outside")
		m.Play([]model.Call{
			c.write("greeting.txt", "hello"),
			c.shell("git --version && sh check.sh"),
			c.shell("touch " + outside),
			c.shell("git config user.name Changed"),
			c.shell(`git pull-work note greet "Said hello"`),
			finish(c),
		})
		run := night(r, c)
		wantLanded(t, r, m, run)
		wantText(t, "the progress", run.Stderr, " agent: ", c.name+" ")
		wantText(t, "the check's result", results(t, m, run)[1], "the check passed")
		wantText(t, "the prompt", m.Request(), "tasks/greet.md")
		wantText(t, "the log", r.OK("logs", "greet").Stdout, "sh check.sh", "\n  the check passed\n", model.Farewell+"\n== it exited 0\n")
		wantText(t, "the page", r.Read("tasks/greet.md"), "status: done", "Said hello")
		if _, err := os.Stat(outside); err == nil || r.Git("config", "user.name") != "Owner" {
			t.Errorf("the agent changed what is outside its worktree: %q", m.Results()[2:4])
		}
		wantText(t, "the reviewer's prompt", hearings(t, m, run, 1)[0].Request, "Greet", "+hello", "sh check.sh")
		wantText(t, "the landing's message", r.Git("log", "-1", "--format=%B", "main"), model.Approval, model.Farewell)
		// The worker and the reviewer each end with a message.
		turns, got := int64(m.Calls()+2), morning(t, r).Usage
		want := usage.Amount{InputTokens: turns * model.InputTokens, CachedTokens: turns * model.CachedTokens, OutputTokens: turns * model.OutputTokens, CostUSD: got.CostUSD}
		if !slices.Equal(got.Items, []usage.ItemTotal{{ID: "greet", Attempts: 1, Reviews: 1, Amount: want}}) || c.priced != (got.CostUSD > 0) {
			t.Errorf("used %+v, want %+v", got, want)
		}
	})
}

// The client also has what init writes, and the run starts in the shell of another agent.
func TestAgentResolvesAConflictThatCameBack(t *testing.T) {
	forEach(t, func(t *testing.T, c client) {
		r, m := c.install(t, oneItem(t))
		r.OK("init", "--agent", c.name)
		r.Commit("Set the agent up")
		r.OK("run", "--worktree", "--actor", "agent:a", "--", "sh", "-ec", "echo hello > greeting.txt; git pull-work done; git add -A; git commit -qm Hello")
		r.Write("greeting.txt", "welcome\n")
		r.Commit("Welcome")
		m.Play([]model.Call{
			c.shell("git rm -f greeting.txt"), c.write("greeting.txt", "hello and welcome"),
			c.shell("git add -A && git commit --no-edit"), c.shell("git pull-work status --json"), c.shell("git pull-work done"),
		})
		run := night(r.With("CLAUDECODE=1", "CLAUDE_CODE_SESSION_ID=outer"), c)
		wantLanded(t, r, m, run)
		wantText(t, "the prompt", m.Request(), "is in progress. Resolve each conflict")
		wantText(t, "main's greeting", r.Read("greeting.txt"), "hello and welcome")
		wantText(t, "the progress", run.Stderr, "started: greet as "+wantOneActor(t, "agent:", results(t, m, run)[3])+" ")
	})
}

func TestAgentMayRewriteItsCommits(t *testing.T) {
	forEach(t, func(t *testing.T, c client) {
		r, m := c.install(t, project(t))
		m.Play([]model.Call{
			c.write("greeting.txt", "hello"), c.shell("git add -A && git commit -m First"), c.shell("git reset --soft HEAD~1"), c.shell("git status --short"),
		})
		wantText(t, "the status", results(t, m, launch(r, c, ""))[3], "A  greeting.txt")
	})
}

func TestAgentWorksOnABoardThatGitIgnores(t *testing.T) {
	forEach(t, func(t *testing.T, c client) {
		r, m := c.install(t, oneItem(t))
		r.Write(".gitignore", "/tasks/\n")
		r.Git("rm", "-rq", "--cached", "tasks")
		r.Commit("Keep the board out of git")
		m.Play([]model.Call{
			c.write("greeting.txt", "hello"), c.shell(`git pull-work new Wave --status backlog`), finish(c),
		})
		run := night(r, c)
		wantLanded(t, r, m, run)
		wantText(t, "the new page", r.Read("tasks/wave.md"), "Wave")
	})
}

// finishRemotely ends an item whose lease or page is on another machine, as the prompt says to.
func finishRemotely(c client, id string) []model.Call {
	done := c.shell("git pull-work done " + id)
	if c.name == "codex" {
		done = c.mcp("work_done", `{"item":"`+id+`"}`)
	}
	return []model.Call{c.write("greeting.txt", "hello"), done, c.shell("git add -A && git commit -m Greet")}
}

func TestAgentWorksUnderAClaimsRemote(t *testing.T) {
	forEach(t, func(t *testing.T, c client) {
		r, m := c.install(t, oneItem(t))
		// This ssh runs the command here.
		r.Write("../bin/ssh", "#!/bin/sh\nfor last; do :; done\nexec sh -c \"$last\"\n")
		r.Exec("chmod", "+x", "../bin/ssh").Want(t, 0)
		r = r.With("PATH=" + r.Path("../bin") + ":" + variable(r, "PATH"))
		r.Git("init", "-q", "--bare", "../claims.git")
		r.OK("init", "--claims-remote", "ssh://localhost"+r.Path("../claims.git"))
		r.Commit("Share the leases")
		m.Play(finishRemotely(c, "greet"))
		wantLanded(t, r, m, night(r, c))
		if c.name == "codex" {
			wantText(t, "the prompt", m.Request(), "The sandbox reaches no remote")
		}
	})
}

func TestAgentWorksOnAGitHubIssue(t *testing.T) {
	forEach(t, func(t *testing.T, c client) {
		r, m := c.install(t, testkit.NewRepo(t))
		hub := githubtest.Start(t)
		r = r.With(hub.Env()...)
		r.Write("check.sh", "true\n")
		r.Config("github:", "  repo: acme/widgets")
		r.Commit("Use the issues")
		id := testkit.Decode[struct{ ID string }](t, r.OK("new", "Greet", "--json")).ID
		m.Play(finishRemotely(c, id))
		run := night(r, c)
		if got := morning(t, r); run.Code != 0 || len(got.Landed) != 1 || len(got.NeedsYou) > 0 {
			t.Fatalf("it has not landed: %s\nThe client answered %q", run, m.Results())
		}
		wantText(t, "the answer to done", results(t, m, run)[1], "awaiting")
		wantText(t, "main's greeting", r.Git("show", "main:greeting.txt"), "hello")
	})
}

func TestAgentAsksAQuestion(t *testing.T) {
	forEach(t, func(t *testing.T, c client) {
		r, m := c.install(t, oneItem(t))
		m.Play([]model.Call{c.shell(`git pull-work ask greet "In which language?"`)})
		run := night(r, c).Want(t, 0)
		wantText(t, "the report", run.Stdout, "Needs you: 1", "In which language?")
	})
}

func TestProvidersRefusalIsTheLastLine(t *testing.T) {
	forEach(t, func(t *testing.T, c client) {
		r, m := c.install(t, oneItem(t))
		const refusal = "Your account has been suspended"
		m.Refuse(refusal)
		m.Play([]model.Call{c.write("greeting.txt", "hello")})
		night(r, c).Want(t, 3)
		got := morning(t, r)
		if len(got.NeedsYou) != 1 {
			t.Fatalf("the report needs a person for %+v", got.NeedsYou)
		}
		wantText(t, "the reason", got.NeedsYou[0].Message, refusal)
		if strings.Contains(got.NeedsYou[0].Message, "{") {
			t.Errorf("the reason is not in words: %s", got.NeedsYou[0].Message)
		}
		if got.Usage == nil || !got.Usage.Partial && got.Usage.InputTokens != model.InputTokens {
			t.Errorf("the one answer is neither counted nor said to be missing: %+v", got.Usage)
		}
	})
}

func TestPresetRunsACheckWithShellSyntax(t *testing.T) {
	const check = `test -z "$(git config no.such)$GIT_DIR" && LC_ALL=C sh check.sh | tr a-z A-Z`
	forEach(t, func(t *testing.T, c client) {
		r, m := c.install(t, project(t))
		command := "git project-check"
		if c.name == "codex" {
			command = check
		}
		m.Play([]model.Call{c.shell(command)})
		run := launch(r, c, check)
		wantText(t, "the check's result", results(t, m, run)[0], "THE CHECK PASSED")
		if c.name != "codex" {
			wantText(t, "the prompt", m.Request(), "Run the check as `git project-check`")
		}
	})
}

func TestUsersArgumentsAllowMore(t *testing.T) {
	more := map[string][]string{
		"claude": {"--allowedTools", "Bash(git config *)"}, "codex": {"-s", "danger-full-access"},
		"gemini": {"--allowed-tools", "run_shell_command(git config)"}, "opencode": {"--auto"},
	}
	forEach(t, func(t *testing.T, c client) {
		r, m := c.install(t, project(t))
		m.Play([]model.Call{c.shell("git config user.name Changed && git commit --allow-empty -m Empty")})
		run := launch(r, c, "", more[c.name]...)
		wantText(t, "the result", results(t, m, run)[0], "Empty")
		wantText(t, "git's config", r.Read(filepath.Join(".git", "config")), "Changed")
	})
}
