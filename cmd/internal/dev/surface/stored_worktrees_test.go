package surface

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path"
	"testing"

	"pullwork/cmd/internal/testkit"
)

// sampleWorktree follows the repository's path in the worktree that the samples speak of.
const sampleWorktree = ".worktrees/agent-a-live"

// restoreWorktreeRow restores a table's one row, whose file is named by a hash of the
// worktree's path. It returns that file.
func restoreWorktreeRow(t *testing.T, r *testkit.Repo, sample string) string {
	t.Helper()
	stored := restore(t, r, sample)[0]
	file := path.Join(path.Dir(stored), fmt.Sprintf("%.12x.json", sha256.Sum256([]byte(r.Dir+sampleWorktree))))
	check(t, os.Rename(r.Path(stored), r.Path(file)))
	return file
}

// The sample's run was killed during the worktree's set-up.
func TestStoredUnpreparedWorktreeIsSetUp(t *testing.T) {
	r := boardRepo(t)
	holder := r.Actor("agent:a")
	holder.Run("run", "live", "--worktree", "--", "sh", "-c", "echo precious >draft; exit 1").Want(t, 1)
	file := restoreWorktreeRow(t, r, "unprepared-v1")

	r.Actor("agent:b").OK("run", "live", "--reclaim", "--setup", "echo made >generated", "--", "cat", "draft", "generated")
	if _, err := os.Stat(r.Path(file)); err == nil {
		t.Errorf("%s is still there", file)
	}
}

// The sample's worktree was kept when its item landed.
func TestStoredUnprunedWorktreeIsReported(t *testing.T) {
	r := boardRepo(t)
	finishOnBranch(r, "live")
	r.Git("merge", "agent/agent-a/live")
	r.In(r.Dir+sampleWorktree).Write("late", "a finding\n")
	answers(t, r, "report", 0, `{"needs_you": []}`)

	restoreWorktreeRow(t, r, "unpruned-v1")
	answers(t, r, "report", 0, `{"needs_you": [{"id": "live", "kind": "review"}]}`)
	says(t, r.OK("report").Stdout, "uncommitted changes in late")
}
