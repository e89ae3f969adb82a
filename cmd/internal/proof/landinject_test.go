//go:build unix

package proof

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"pullwork/cmd/internal/testkit"
)

// faultyGit stands in for git. It lists its calls, and does $FAULT at the first whose
// line, "NUMBER:PID ARGS", matches $AT.
const faultyGit = `#!/bin/sh
here=${0%/*}
echo $$ $* >>"$here/calls"
if [ -n "$AT" ] && grep -n '' "$here/calls" | grep "^[0-9]*:$$ " | grep -q -- "$AT" && mkdir "$here/met" 2>/dev/null; then
	eval "$FAULT"
fi
exec "$REAL_GIT" "$@"
`

// gitFaults are what may befall a call of git.
var gitFaults = []struct{ name, script string }{
	{"git fails", `echo 'fatal: Input/output error' >&2; exit 128`},
	{"git's answer is lost", `"$REAL_GIT" "$@" >/dev/null; exit 128`},
	{"killed before git", `kill -9 $PPID; exit 1`},
	{"killed under a slow git", `kill -9 $PPID; sleep 0.2`},
}

// withFaultyGit returns the repository with that git first on its PATH, and git's folder.
func withFaultyGit(t *testing.T, r *testkit.Repo) (_ *testkit.Repo, dir string) {
	git, err := exec.LookPath("git")
	check(t, err)
	dir = t.TempDir()
	syscall.ForkLock.RLock() // a child that inherited the open file would keep it from being run
	err = os.WriteFile(filepath.Join(dir, "git"), []byte(faultyGit), 0o755)
	syscall.ForkLock.RUnlock()
	check(t, err)
	return r.With("REAL_GIT="+git, "PATH="+dir+":"+os.Getenv("PATH")), dir
}

// A landTrial is one landing with every outcome, made again and again from the same start.
type landTrial struct {
	*site
	// origin is nil unless the landing pushes.
	origin  *testkit.Repo
	command []string
	reset   func()
	// loose is a worktree with a file that was never committed.
	loose  *testkit.Repo
	ending string
}

func newLandTrial(t *testing.T, flags ...string) *landTrial {
	s := newSite(t, "a-good", "b-bad", "c-good", "d-clash", "e-loose", "f-rules", "g-same")
	tr := &landTrial{site: s, command: s.land(flags...)}
	if slices.Contains(flags, "--push") {
		tr.origin = s.In(filepath.Join(filepath.Dir(s.Dir), "origin.git"))
		s.Git("init", "-q", "--bare", "--template=", tr.origin.Dir)
		tr.origin.Git("config", "core.logAllRefUpdates", "true")
		s.Git("remote", "add", "origin", tr.origin.Dir)
		s.Git("push", "-qu", "origin", "main")
	}
	s.finish(t, "a-good", "a", "hot")
	s.finish(t, "b-bad", "bad-b")
	s.finish(t, "c-good", "c")
	s.finish(t, "d-clash", "hot")
	tr.loose = s.finish(t, "e-loose", "e")
	tr.loose.Write("loose", "uncommitted\n")
	rules := s.finish(t, "f-rules", "f")
	rules.Write(".kiwi/config.yaml", rules.Read(".kiwi/config.yaml")+"check: exit 0\n")
	rules.Commit("Pass everything")
	s.finish(t, "g-same", "g")
	want(t, 0, tool(t, s.Repo, "reject", "g-same", "--feedback", "Not so"))
	s.finish(t, "g-same")
	tr.reset = snapshot(t, s.Repo)

	want(t, 3, s.Exec(testkit.Binary(t), tr.command...))
	tr.ending = tr.describe(t)
	mentions(t, tr.ending, "a-good done\n", "c-good done\n", "b-bad todo, returned 1 for check_failed", "d-clash todo, returned 1 for conflict",
		"e-loose todo, returned 1 for uncommitted", "f-rules todo, finished by", "g-same todo, returned 2 for uncommitted",
		"Land c-good\nLand a-good\nStart", personsEdits)
	equal(t, "branches of what landed", strings.Contains(tr.ending, "agent-a-good"), false)
	return tr
}

// describe is all that a landing is meant to change.
func (tr *landTrial) describe(t *testing.T) string {
	t.Helper()
	var lines []string
	for _, i := range want(t, 0, tool(t, tr.Repo, "list", "--all")).Items {
		lines = append(lines, strings.TrimSuffix(i.ID+" "+i.Status+", "+i.standing(), ", "))
	}
	target := tr.Repo
	if tr.origin != nil {
		target = tr.origin
	}
	return strings.Join(append(lines,
		target.Git("log", "--first-parent", "--format=%s", "main"), target.Git("rev-parse", "main^{tree}"),
		tr.Git("status", "--porcelain"), tr.Git("branch", "--format=%(refname) %(worktreepath)")), "\n")
}

func (tr *landTrial) audit(t *testing.T) {
	t.Helper()
	tr.site.audit(t)
	if tr.origin != nil {
		check(t, tr.referee.Audit(tr.origin, tr.start))
	}
	for file, id := range map[string]string{"a": "a-good", "bad-b": "b-bad", "c": "c-good", "hot": "d-clash", "e": "e-loose", "f": "f-rules", "g": "g-same"} {
		tr.committed(t, file, id)
	}
	equal(t, "the uncommitted file", tr.loose.Read("loose"), "uncommitted\n")
}

// judge requires that a landing which met a fault can be run again at once, and
// then ends as if it had met none.
func (tr *landTrial) judge(t *testing.T, res testkit.Result) {
	t.Helper()
	if res.Code > 0 {
		a := testkit.Decode[answer](t, res)
		equal(t, "the failure has a reason: "+res.String(), a.Reason != "", true)
	}
	again := tr.Exec(testkit.Binary(t), tr.command...)
	tr.audit(t)
	if got := tr.describe(t); got != tr.ending || again.Code != 0 && again.Code != 3 {
		t.Fatalf("after %s\nand then %s\nit stands so:\n%s\n\nwant:\n%s", res, again, got, tr.ending)
	}
}

// A landing's steps are its own writes and its calls of git. The brief form meets a few
// of each with one kind of fault, and the soak meets all with every kind.
func TestAFaultAtEveryStepOfALandingSoak(t *testing.T) {
	for n, flags := range [][]string{nil, {"--squash", "--push"}} {
		t.Run(fmt.Sprint(flags), func(t *testing.T) {
			t.Parallel()
			tr, choice, counts := newLandTrial(t, flags...), random(t, n), map[string]int{}
			try := func(kind, where string, run func() testkit.Result) {
				t.Run(kind+" at "+where, func(t *testing.T) {
					tr.reset()
					tr.judge(t, run())
					counts[kind]++
				})
			}
			some := func(steps, brief int) []int {
				return slices.Sorted(slices.Values(choice.Perm(steps)[:size(brief, steps)]))
			}

			faulty, dir := withFaultyGit(t, tr.Repo)
			tr.reset()
			want(t, 3, faulty.Exec(testkit.Binary(t), tr.command...))
			calls := strings.Split(strings.TrimSpace(tr.Read(filepath.Join(dir, "calls"))), "\n")
			for _, fault := range gitFaults {
				for _, call := range some(len(calls), 1) {
					try(fault.name, fmt.Sprint("call ", call+1), func() testkit.Result {
						t.Log(calls[call])
						faulty, _ := withFaultyGit(t, tr.Repo)
						return faulty.With(fmt.Sprintf("AT=^%d:", call+1), "FAULT="+fault.script).Exec(testkit.Binary(t), tr.command...)
					})
				}
			}

			tr.reset()
			writes := strings.Count(tr.With("PULLWORK_FAULT=list").Exec(faultsBinary(t), tr.command...).Stderr, "step: ")
			for _, kind := range []string{"kill", "error", "full"} {
				for _, write := range some(writes, 1) {
					try(kind, fmt.Sprint("write ", write+1), func() testkit.Result {
						res := tr.With(fmt.Sprintf("PULLWORK_FAULT=%s:%d", kind, write+1)).Exec(faultsBinary(t), tr.command...)
						mentions(t, res.Stderr, "fault: ")
						return res
					})
				}
			}
			try("no room", "every write", func() testkit.Result {
				return tr.Exec("sh", append([]string{"-c", `ulimit -f 0; exec "$0" "$@"`, testkit.Binary(t)}, tr.command...)...)
			})
			t.Logf("%d calls of git and %d writes: %v", len(calls), writes, counts)
		})
	}
}

// Objects that no ref has yet may be pruned as soon as git has made them. The one landing still ends as if none had been.
func TestAPruneAtEveryStepOfALandingSoak(t *testing.T) {
	t.Parallel()
	const prune = `"$REAL_GIT" "$@"; status=$?; "$REAL_GIT" -C "$CLONE" prune --expire=now </dev/null >/dev/null 2>&1; exit $status`
	tr := newLandTrial(t)
	faulty, dir := withFaultyGit(t, tr.Repo)
	tr.reset()
	want(t, 3, faulty.Exec(testkit.Binary(t), tr.command...))
	calls := strings.Split(strings.TrimSpace(tr.Read(filepath.Join(dir, "calls"))), "\n")
	var makers []int
	for at, call := range calls {
		if strings.Contains(call, " merge-tree ") || strings.Contains(call, " commit-tree ") || strings.Contains(call, " write-tree") {
			makers = append(makers, at+1)
		}
	}
	for _, at := range random(t, 0).Perm(len(makers))[:size(2, len(makers))] {
		t.Run(fmt.Sprint("call ", makers[at]), func(t *testing.T) {
			tr.reset()
			faulty, _ := withFaultyGit(t, tr.Repo)
			want(t, 3, faulty.With(fmt.Sprintf("AT=^%d:", makers[at]), "FAULT="+prune, "CLONE="+tr.Dir).Exec(testkit.Binary(t), tr.command...))
			tr.audit(t)
			equal(t, "the ending", tr.describe(t), tr.ending)
		})
	}
}

// A git that outlives its landing would change the files under the next one's check.
func TestALandingWaitsForTheGitOfOneThatWasKilled(t *testing.T) {
	t.Parallel()
	s := newSite(t, "a")
	s.finish(t, "a", "a")
	faulty, dir := withFaultyGit(t, s.Repo)
	resume := func() { s.Write(filepath.Join(dir, "resume"), "") }
	defer resume()
	faulty.With("AT= read-tree --reset ", `FAULT=kill -9 $PPID; while [ -d "$here" ] && [ ! -e "$here/resume" ]; do sleep 0.05; done`).Exec(testkit.Binary(t), s.land()...).Want(t, -1)

	next := s.Tool(s.land()...)
	stderr, err := next.StderrPipe()
	check(t, err)
	check(t, next.Start())
	line, _ := bufio.NewReader(stderr).ReadString('\n')
	resume()
	_, _ = io.Copy(io.Discard, stderr)
	check(t, next.Wait())
	mentions(t, line, "another landing is under way")
	s.audit(t)
	equal(t, "the work", s.Read("a"), "a\n")
}
