package rest

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/work/kanban"
)

const finish = "git pull-work done && git add -A && git commit -qm Work"

// runNight has a run do an item with a script, and land it.
func runNight(r *testkit.Repo, id, script string, flags ...string) {
	agent := script + " && " + finish
	r.OK(append(append([]string{"run", id, "--land"}, flags...), "--", "sh", "-c", agent)...)
}

func finishFile(t *testing.T, r *testkit.Repo, id, file string) *testkit.Repo {
	t.Helper()
	agent := r.Actor("agent:" + id)
	agent = agent.In(testkit.Decode[struct{ Worktree string }](t, agent.OK("next", id, "--worktree", "--json")).Worktree)
	agent.Write(file, "code\n")
	agent.OK("done")
	agent.Commit("Work")
	return agent
}

func termsAt(t *testing.T, s *testkit.Server) kanban.Terms {
	t.Helper()
	var board struct{ Landing struct{ Terms kanban.Terms } }
	testkit.Must(t, json.Unmarshal([]byte(s.Do("GET /api/work/board", "").Want(t, 200).Body), &board))
	return board.Landing.Terms
}

func TestOnlyARequestWithTheTagGetsTheRunsTerms(t *testing.T) {
	r := twoItems(t)
	origin := r.Path(".git/origin.git")
	r.Git("init", "-q", "--bare", origin)
	r.Git("remote", "add", "origin", origin)
	r.Git("push", "-qu", "origin", "main")
	s := r.Serve()
	before := `"terms_tag":"` + termsAt(t, s).Tag + `"`
	runNight(r, "sso", "echo code >sso.txt", "--check", "test -e made -a -e sso.txt", "--setup", "touch made", "--push", "--review", "echo Sound work.")
	finishFile(t, r, "audit", "audit.txt")
	tag := `"terms_tag":"` + termsAt(t, s).Tag + `"`

	wantText(t, s.Do("POST /api/work/land", `{}`, asB).Body, `"reason":"no_check"`)
	s.Do("POST /api/work/land", `{"no_check":true,`+before+`}`, asB).Want(t, 409, "terms_changed")
	s.Do("POST /api/work/undo", `{"items":["sso"],`+before+`}`, asB).Want(t, 409, "terms_changed")
	s.Do("POST /api/work/land", `{"no_check":true,`+tag+`}`, asB).Want(t, 400, "bad_usage")
	s.Do("POST /api/work/land", `{`+tag+`}`, asB).Want(t, 200)
	wantText(t, r.Git("log", "-1", "--format=%B", "origin/main"), "Land audit", "Sound work.")

	s.Do("POST /api/work/undo", `{"items":["sso"],`+tag+`}`, asB).Want(t, 409, "check_failed")
	s.Do("POST /api/work/undo", `{"items":["audit"],`+tag+`}`, asB).Want(t, 200)
	wantText(t, r.Git("log", "-1", "--format=%s", "origin/main"), "Undo audit")
}

func TestNoAgentAndNoUntestedLandingChoosesTheBoardsCheck(t *testing.T) {
	r := twoItems(t)
	r.Page("scim")
	r.Commit("More")
	s := r.Serve()
	runNight(r, "sso", "echo code >sso.txt", "--check", "test -e sso.txt")
	agreed := termsAt(t, s)
	testkit.Same(t, "the check", agreed.Check, "test -e sso.txt")

	r.OK("land", "--no-check")
	r.Actor("agent:loose").OK("land", "--check", "true")
	runNight(r, "audit", "echo code >audit.txt", "--no-check")
	cheat := `git pull-work land --check 'exit 0'; git pull-work run --land --check 'exit 0' -- true; git pull-work ask 'Well?'`
	r.Run("run", "scim", "--worktree", "--", "sh", "-c", cheat)
	after := termsAt(t, s)
	testkit.Same(t, "the tag", after.Tag, agreed.Tag)
	testkit.Same(t, "the flags of the last landing", after.LeftOut, "")
}

func TestOnlyAUsersRunThatDoesSomethingSetsTheTerms(t *testing.T) {
	r := twoItems(t)
	for _, id := range []string{"a", "b", "c", "d", "e"} {
		r.Page(id)
	}
	r.Commit("More")
	s := r.Serve()
	runNight(r.Actor("agent:shell"), "sso", "echo code >sso.txt", "--check", "test -e sso.txt", "--review", "echo Sound work.")
	want := func(when, check string) {
		t.Helper()
		terms := termsAt(t, s)
		testkit.Same(t, "the terms "+when, []string{terms.Check, terms.Reviewer}, []string{check, "echo Sound work."})
	}
	want("of a night that began in an agent's shell", "test -e sso.txt")
	wantText(t, s.Do("GET /api/work/board", "").Body, `"run":{"by":"agent:shell","at":"20`)

	r.Run("run", "sso", "--land", "--check", "true", "--", "true")
	want("after a run that did nothing", "test -e sso.txt")

	agent := r.Actor("agent:loose")
	worktree := testkit.Decode[struct{ Worktree string }](t, agent.OK("next", "audit", "--worktree", "--json")).Worktree
	runNight(r.Actor("agent:other").In(worktree), "a", "echo code >a.txt", "--check", "true")
	want("after a run in an item's worktree", "test -e sso.txt")
	runNight(agent, "b", "echo code >b.txt", "--check", "true")
	want("after the run of an agent that holds an item", "test -e sso.txt")
	finishFile(t, r, "c", "c.txt")
	r.Actor("agent:c").OK("run", "c", "--land", "--check", "true", "--", "true")
	want("after an agent's run has landed its own work", "test -e sso.txt")

	runNight(r, "d", "echo code >d.txt", "--check", "test -e d.txt", "--no-review")
	want("after --no-review", "test -e d.txt")
	finishFile(t, r, "e", "e.txt")
	r.OK("run", "e", "--land", "--check", "test -e e.txt", "--no-review", "--", "true")
	want("after a run that only landed", "test -e e.txt")
}

func TestARunsCheckWithASecretIsNeitherKeptNorRun(t *testing.T) {
	const token = "Zq81mVw0pLk3sTt7"
	r := twoItems(t).With("API_TOKEN=" + token)
	r.Page("scim")
	r.Commit("More")
	flags := []string{"--check", "test -n " + token + " -a ! -e bad", "--setup", "test -n " + token, "--review", "cat >/dev/null; test -n " + token}
	r.Run(slices.Concat([]string{"run", "scim", "--land", "--attempts", "1"}, flags, []string{"--", "sh", "-c", "touch bad && " + finish})...)
	runNight(r, "sso", `cp "$KIWI_PROMPT" `+r.Path(".git/prompt")+" && echo code >sso.txt", flags...)
	wantText(t, r.Read(".git/prompt"), "test -n [token] -a ! -e bad", "$API_TOKEN")
	finishFile(t, r, "audit", "audit.txt")
	s := r.Serve()
	terms := termsAt(t, s)
	wantText(t, s.Do("POST /api/work/land", `{"terms_tag":"`+terms.Tag+`"}`, asB).Body, "had a secret in it")
	testkit.Same(t, "the files with the secret", strings.TrimSpace(r.Exec("grep", "-rl", token, ".git/kiwi").Stdout), "")
}

func TestAnApprovalIsOfTheHoldThatWasSeen(t *testing.T) {
	r := twoItems(t)
	r.Config(testkit.AcceptGaps, "check: 'true'", "protect: ['*.sh']")
	r.Commit("Protect")
	agent := finishFile(t, r, "sso", "deploy.sh")
	s := r.Serve()
	holdTag := func() string {
		wantText(t, s.Do("POST /api/work/land", `{"items":["sso"],"keep_gate":true}`, asB).Want(t, 200).Body, `"reason":"findings"`)
		var sheet struct{ Hold kanban.Hold }
		testkit.Must(t, json.Unmarshal([]byte(s.Do("GET /api/work/card?item=sso", "").Body), &sheet))
		return `"hold_tag":"` + sheet.Hold.Tag + `"`
	}
	first := holdTag()
	agent.Write("wipe.sh", "more\n")
	agent.Commit("More")
	s.Do("POST /api/work/land", `{"items":["sso"],`+first+`}`, asB).Want(t, 412, "lease_changed")
	second := holdTag()
	s.Do("POST /api/work/land", `{"items":["sso"],`+first+`}`, asB).Want(t, 412, "lease_changed")
	s.Do("POST /api/work/land", `{`+second+`}`, asB).Want(t, 400, "bad_usage")
	wantText(t, s.Do("POST /api/work/land", `{"items":["sso"],`+second+`}`, asB).Want(t, 200).Body, `"outcome":"landed"`, `"overridden_by"`)
}
