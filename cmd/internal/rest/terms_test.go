package rest

import (
	"encoding/json"
	"strings"
	"testing"

	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/work/kanban"
)

// runNight has a run do an item with a script, and land it.
func runNight(r *testkit.Repo, id, script string, flags ...string) {
	agent := script + " && git pull-work done && git add -A && git commit -qm Work"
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

func TestARunsCheckWithASecretIsNeitherKeptNorRun(t *testing.T) {
	const token = "Zq81mVw0pLk3sTt7"
	r := twoItems(t).With("API_TOKEN=" + token)
	runNight(r, "sso", "echo code >sso.txt", "--check", "test -n "+token)
	finishFile(t, r, "audit", "audit.txt")
	s := r.Serve()
	terms := termsAt(t, s)
	wantText(t, s.Do("POST /api/work/land", `{"terms_tag":"`+terms.Tag+`"}`, asB).Body, "had a secret in it")
	testkit.Same(t, "the landing's files with the secret", strings.TrimSpace(r.Exec("grep", "-rl", token, ".git/kiwi/landing").Stdout), "")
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
