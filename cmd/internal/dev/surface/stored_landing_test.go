package surface

import (
	"crypto/sha256"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/gofrs/flock"

	"pullwork/cmd/internal/testkit"
	"pullwork/gitstore/spare"
)

func TestStoredFeedbackStillCounts(t *testing.T) {
	r := boardRepo(t)
	restore(t, r, "leases-v2")
	answers(t, r, "show live", 0, `{"why_not": ["question"], "question": {"text": "Which provider?", "asked_by": "agent:live"}}`)
	answers(t, r, "answer live Ours", 0, `{"returned": {"reason": "answered", "branch": "agent/agent-live/live"}}`)
	answers(t, r, "show lost", 0, `{"note": {"text": "Needs a key", "by": "agent:lost"}}`)
	answers(t, r.Actor("agent:builder-1"), "done add-sso", 3, `{"reason": "stale"}`)

	answers(t, r, "show left", 0, `{"returned": {"reason": "conflict", "branch": "agent/agent-left/left", "attempts": 3}}`)
	handoff := r.Read(testkit.Decode[struct{ Artifact string }](t, r.OK("next", "left", "--json")).Artifact)
	says(t, handoff, "it conflicts with main in code", "Too red", "Which colour?", "Red")
}

func TestStoredRemoteQuestion(t *testing.T) {
	r, _ := sharedRepo(t, "remote-ref-v2")
	answers(t, r, "answer shared Ours", 0, `{"returned": {"reason": "answered", "feedback": "Ours"}}`)
}

// An earlier release in another worktree has to go on reading what it can.
func TestAnOlderLeaseIsUpgradedOnlyWhenItChanges(t *testing.T) {
	r := boardRepo(t)
	before := map[string]string{}
	for _, file := range restore(t, r, "leases-v1", "journal-v1") {
		before[file] = r.Read(file)
	}
	for _, command := range []string{"list", "status", "claims", "report", "log"} {
		r.OK(command)
	}
	r.OK("land", "--dry-run")
	for file, content := range before {
		if r.Read(file) != content {
			t.Errorf("reading changed %s", file)
		}
	}
	r.Actor("agent:builder-1").OK("renew")
	holds(t, r.Read(".git/kiwi/claims/lease-live.513777a8fa304bae247610f4f3b89e4d.json"), `{"version": 3, "lease": {"expires_at": "2026-10-19T09:50:00Z"}}`)
}

func TestStoredLogs(t *testing.T) {
	r := boardRepo(t)
	restore(t, r, "logs-v1")
	says(t, r.OK("logs", "lost").Stdout, "attempt 1 of lost", "No key")
}

func TestStoredUsage(t *testing.T) {
	r := boardRepo(t)
	restore(t, r, "usage-v1")
	answers(t, r, "report", 0, `{"usage": {"items": [
		{"id": "live", "attempts": 1, "input_tokens": 1512000, "cached_tokens": 1500000, "output_tokens": 3400, "cost_usd": 0.1234}]}}`)
}

// The sample's run was killed, with its command.
func TestStoredSlotIsSettled(t *testing.T) {
	r := boardRepo(t)
	file := restore(t, r, "slots-v1")[1]
	r.Actor("agent:later").Run("run", "left", "--", "git", "version")
	answers(t, r, "claims", 0, `{"claims": []}`)
	says(t, r.OK("log").Stdout, "its run was killed")
	if _, err := os.Stat(r.Path(file)); err == nil {
		t.Errorf("%s is still there", file)
	}
}

// finishOnBranch does an item as the sample's was done, so that it makes the same commit.
func finishOnBranch(r *testkit.Repo, id string) {
	agent := r.Actor("agent:a")
	agent.OK("next", id, "--worktree")
	agent = agent.In(r.Dir + ".worktrees/agent-a-" + id)
	agent.Write(id, "work\n")
	agent.OK("done")
	agent.Commit("Do " + id)
}

func TestStoredLandingIsReported(t *testing.T) {
	r := boardRepo(t)
	restore(t, r, "landing-v1")
	lock := flock.New(r.Path(".git/kiwi/landing/land.lock"))
	check(t, lock.Lock())
	defer lock.Close()
	person := r.Worktree("mine")
	person.OK("done", "left")
	person.Commit("Do left")
	answers(t, r, "report", 0, `{"landing": {"step": "check", "items": ["live"]}, "needs_you": [
		{"kind": "target_broken", "message": "on main itself the check exited 2: FAIL: TestLogin"},
		{"id": "left", "hint": "git pull-work land left --check 'make test' --setup 'echo made >generated' --squash"}]}`)
}

// landedRepo has the commit that the sample's landing made.
func landedRepo(t *testing.T) *testkit.Repo {
	r := boardRepo(t)
	finishOnBranch(r, "live")
	r.Git("merge", "--squash", "agent/agent-a/live")
	r.Commit("Land live\n\nWork-Item: live")
	return r
}

// The sample's landing was killed once it had moved the target.
func TestStoredLandingIsClearedUp(t *testing.T) {
	r := landedRepo(t)
	restore(t, r, "landing-v1")
	r.OK("land", "--no-check")
	if left := r.Git("branch", "--list", "agent/*"); left != "" {
		t.Errorf("%s is still there", left)
	}
}

// The sample says that the set-up has run in the checkout. That counts for nothing now.
func TestStoredSetUpIsMadeAgain(t *testing.T) {
	r := landedRepo(t)
	finishOnBranch(r, "lost")
	r.OK("land", "--check", "echo kept >generated")
	restore(t, r, "landing-v1")
	finishOnBranch(r, "left")
	r.OK("land", "--setup", "echo made >generated", "--check", "git grep --no-index made generated")
}

func says(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in %q", part, text)
		}
	}
}

func TestStoredRunIsReported(t *testing.T) {
	r := boardRepo(t)
	restore(t, r, "runs-v1")
	says(t, r.OK("report").Stdout, "the run stopped: 10 failures in a row")
}

func TestStoredJobWorktreeIsASpare(t *testing.T) {
	r := testkit.NewRepo(t)
	r.Isolate()
	restore(t, r, "config-v1", "pages")
	r.Commit("Board")
	tree := r.Path("job-1-1")
	r.Git("worktree", "add", "-q", "--detach", tree)
	record := restore(t, r, "jobtrees-v1")[0]
	check(t, os.Rename(r.Path(record), r.Path(fmt.Sprintf(".git/kiwi/jobtrees/%.12x.json", sha256.Sum256([]byte(tree))))))

	r.Write("job-1-1/deps/later", "")
	check(t, os.Chmod(r.Path("job-1-1/deps"), 0o755))
	check(t, spare.Vacate(t.Context(), tree, r.Git("rev-parse", "HEAD")))
	if left, err := os.ReadDir(r.Path("job-1-1/deps")); err != nil || len(left) > 0 {
		t.Errorf("the set-up's folder has %v: %v", left, err)
	}
	says(t, r.OK("prune").Stdout, "job-1-1")
	if _, err := os.Stat(tree); err == nil {
		t.Errorf("%s is still there", tree)
	}
}
