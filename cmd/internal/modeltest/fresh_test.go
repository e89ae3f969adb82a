package modeltest

import (
	"os"
	"strings"

	"pgregory.net/rapid"
)

// frailties start the names of files with which work fails in a fresh clone, and passes on what an earlier run left.
var frailties = []string{"frail-setup-", "frail-build-"}

// With a frail file, the set-up no longer makes what the build reads, or the build reads its own output too early.
const (
	setUp = `set -- frail-setup-*; mkdir -p gen; [ -e "$1" ] || touch gen/types`
	build = `(set -- frail-build-*; [ ! -e "$1" ] || [ -e build/app ]; early=$?; mkdir -p build && cp gen/types build/app && exit $early)`
)

// weaken gives a branch's worktree a frail file.
func (w *world) weaken(t *rapid.T, branch string) {
	w.in(branch).Write(w.name(rapid.SampledFrom(frailties).Draw(t, "frailty")), "")
	w.seen["wrote what needs a leftover"]++
}

// checkFreshClone builds the target in a new clone, if a landing was the last to move it.
func (w *world) checkFreshClone(t *rapid.T) {
	last := w.main.Git("log", "-1", "--walk-reflogs", "--format=%H %gs", "refs/heads/main", "--")
	commit, why, _ := strings.Cut(last, " ")
	if commit == w.start || strings.HasPrefix(why, "by hand") {
		return
	}
	fresh := w.main.Clone("fresh")
	defer os.RemoveAll(fresh.Dir)
	if result := fresh.Exec("sh", "-c", "("+setUp+") && "+build); result.Code != 0 {
		t.Fatalf("a landing moved main to %s, which fails in a fresh clone: %s", commit, result)
	}
	w.seen["passed in a fresh clone"]++
}
