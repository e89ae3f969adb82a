package station_test

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/testkit/worktest"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/station"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/cmd/internal/work/worktree"
	"pullwork/gitstore/state"
)

// A site is a repository, and what its stations are opened with.
type site struct {
	t        *testing.T
	r        *testkit.Repo
	ws       *workspace.Workspace
	commands workspace.Commands
}

func newSite(t *testing.T, setup string, keep ...string) site {
	r := worktest.Planned(t, "a")
	s := site{t: t, r: r, ws: worktest.Open(t, r, "agent:a")}
	s.commands.Setup = setup
	s.commands.Keep = keep
	return s
}

func (s site) open(number int) *station.Station {
	s.t.Helper()
	opened, err := station.Open(s.ws, number, s.commands, "")
	testkit.Must(s.t, err)
	s.t.Cleanup(opened.Close)
	return opened
}

// commit takes pairs of a path and its text.
func (s site) commit(files ...string) string {
	for i := 0; i < len(files); i += 2 {
		s.r.Write(files[i], files[i+1])
	}
	return s.r.Commit("Change")
}

func (s site) run(at *station.Station, order station.Order) station.Result {
	s.t.Helper()
	result, err := at.Run(s.t.Context(), order)
	testkit.Must(s.t, err)
	return result
}

// prints runs an order that has to pass, and to print some text.
func (s site) prints(at *station.Station, order station.Order, want string) {
	s.t.Helper()
	result := s.run(at, order)
	testkit.Same(s.t, "the failure of "+order.Line, result.Failure, "")
	testkit.Same(s.t, "the output of "+order.Line, result.Tail, want)
}

func TestSetUpIsMadeForEachCommit(t *testing.T) {
	s := newSite(t, "mkdir -p gen && cp src/* gen/")
	first := s.commit(".gitignore", "gen/\n", "src/one", "1\n", "src/two", "2\n")
	s.r.Git("rm", "--quiet", "src/two")
	second := s.commit("src/one", "3\n")
	at := s.open(0)
	s.prints(at, station.Order{Commit: first, Line: "cat gen/*; echo altered >gen/one"}, "1\n2")
	s.prints(at, station.Order{Commit: first, Line: "cat gen/*"}, "1\n2")
	s.prints(at, station.Order{Commit: second, Line: "cat gen/*"}, "3")
}

func TestCheckSeesWhatTheSetUpEdited(t *testing.T) {
	s := newSite(t, "echo set up >lock")
	commit := s.commit("lock", "old\n", "code", "old\n", "same", "old\n")
	result := s.run(s.open(0), station.Order{Commit: commit, Line: "cat lock; echo new >code; echo old >same"})
	testkit.Same(t, "the output", result.Tail, "set up")
	testkit.Same(t, "what the check changed", result.Changed, []string{"code"})
}

func TestSetUpOnAnotherCommit(t *testing.T) {
	s := newSite(t, "cp wanted installed; echo gutted >other")
	old := s.commit("wanted", "old\n", "other", "whole\n")
	recent := s.commit("wanted", "new\n", "tests/added", "")
	s.prints(s.open(0), station.Order{Commit: old, SetUpOn: recent, Line: "test ! -e tests && cat wanted installed other"}, "old\nnew\nwhole")
}

func TestFirstFailureEndsTheRun(t *testing.T) {
	s := newSite(t, "test ! -f broken")
	sound := s.commit("file", "")
	broken := s.commit("broken", "")
	verify := []station.Verification{{"a", "true"}, {"b", `test "$KIWI_ITEM" != b`}, {"c", "false"}}
	at := s.open(0)
	for _, c := range []struct {
		order   station.Order
		want    string
		checked bool
	}{
		{station.Order{Commit: broken, Line: "true"}, "setup exited 1", false},
		{station.Order{Commit: sound, Kind: "oldtests", Line: "exit 2", Verify: verify}, "oldtests exited 2", true},
		{station.Order{Commit: sound, Line: "true", Verify: verify}, "verify command `test \"$KIWI_ITEM\" != b` of b exited 1", true},
		{station.Order{Commit: sound, Verify: verify[2:]}, "verify command `false` of c exited 1", false},
	} {
		result := s.run(at, c.order)
		testkit.Same(t, "the failure", result.Kind+" "+result.Failure, c.want)
		testkit.Same(t, "whether the line ran", result.Checked, c.checked)
	}
}

func TestOneItemIsNotVerifiedByWhatAnotherLeft(t *testing.T) {
	s := newSite(t, "")
	commit := s.commit("code", "whole\n")
	result := s.run(s.open(0), station.Order{Commit: commit, Line: "mkdir build; touch build/app", Verify: []station.Verification{
		{"a", "touch build/report; mkdir -p new/deep; echo edited >code"},
		{"a", "test -f build/report"},
		{"b", "ls -d build/* new; cat code; false"},
	}})
	if !strings.HasSuffix(result.Tail, "build/app\nwhole") || strings.Contains(result.Tail, "report") {
		t.Errorf("b saw %q", result.Tail)
	}
}

func TestWhatAKilledLandingLeftRunningIsEnded(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux shows other processes' environments")
	}
	s := newSite(t, "")
	mark := rand.Text()
	left := s.r.With("KIWI_GUARD="+mark).Command("sleep", "600")
	testkit.Must(t, left.Start())
	defer left.Process.Kill() //nolint:errcheck // it should be dead by then
	row := state.Table[map[string]any]{Folder: s.ws.Repo.State().Folder("landing/stations")}
	testkit.Must(t, row.Put("3", map[string]any{"mark": mark, "pid": 1}))
	s.open(0)
	testkit.Same(t, "its end", fmt.Sprint(left.Wait()), "signal: killed")
}

func TestSecondTryHasNoCache(t *testing.T) {
	s := newSite(t, "", "**/cache")
	first := s.commit("lib/file", "1")
	second := s.commit("lib/file", "2")
	const count = "mkdir -p lib/cache; echo >>lib/cache/runs; grep -c '' lib/cache/runs"
	at := s.open(0)
	s.prints(at, station.Order{Commit: first, Line: count}, "1")
	testkit.Same(t, "the first try", s.run(at, station.Order{Commit: second, Line: count + "; false"}).Tail, "2")
	s.prints(at, station.Order{Commit: second, Line: count}, "1")
	s.prints(at, station.Order{Commit: first, Line: count}, "2")
	s.prints(at, station.Order{Commit: first, Line: count, Afresh: true}, "1")
}

func TestIncludedFilesAreNewCopies(t *testing.T) {
	s := newSite(t, "", "cache")
	s.r.Write(".env", "committed\n")
	tracking := s.commit("file", "")
	s.r.Git("rm", "--quiet", "--cached", ".env")
	commit := s.commit(".gitignore", ".env\ncache/\n", ".worktreeinclude", ".env\ncache/seed\n", ".env", "supplied\n", "cache/seed", "seed\n")
	at := s.open(0)
	for range 2 {
		s.prints(at, station.Order{Commit: commit, Line: "cat .env cache/seed; echo altered | tee .env >cache/seed"}, "supplied\nseed")
	}
	s.prints(at, station.Order{Commit: tracking, Line: "cat .env"}, "committed")
}

func TestStationsRunAtOnce(t *testing.T) {
	s := newSite(t, "true")
	meeting := t.TempDir()
	line := `touch '` + meeting + `'/$KIWI_SLOT; until [ $(ls '` + meeting + `' | wc -l) -eq 3 ]; do sleep 0.05; done; cat file`
	var orders []station.Order
	var stations []*station.Station
	for number, text := range []string{"0", "1", "2"} {
		orders = append(orders, station.Order{Commit: s.commit("file", text), Line: line})
		stations = append(stations, s.open(number))
	}
	results := make([]station.Result, 3)
	failures := make([]error, 3)
	var group sync.WaitGroup
	for i, at := range stations {
		group.Go(func() { results[i], failures[i] = at.Run(t.Context(), orders[i]) })
	}
	group.Wait()
	for i, text := range []string{"0", "1", "2"} {
		testkit.Must(t, failures[i])
		log, err := os.ReadFile(results[i].Log)
		testkit.Must(t, err)
		if !strings.Contains(string(log), "\n"+text+"\n") {
			t.Errorf("%s has %q, want the output %s", filepath.Base(results[i].Log), log, text)
		}
	}
}

func TestTheCheckRunsAgainOnlyIfAVerificationChangedItsFiles(t *testing.T) {
	s := newSite(t, "echo set up >lock")
	commit := s.commit("lock", "old\n")
	at := s.open(0)
	const finds = `grep -q 'set up' lock && grep -q built gen/out && test ! -e gen/new`
	for first, want := range map[string]int{"true": 1, "touch gen/new": 1, "echo other >gen/out": 2, "rm -r gen": 2, "echo >lock": 2} {
		checks := 0
		order := station.Order{Commit: commit, Line: "mkdir gen; echo built >gen/out", Verify: []station.Verification{{"a", first}, {"b", finds}, {"c", finds}}}
		order.Started = func(kind, _, _ string) { checks += strings.Count(kind, "check") }
		testkit.Same(t, "the failure after "+first, s.run(at, order).Failure, "")
		testkit.Same(t, "the checks after "+first, checks, want)
	}
}

func TestAKeptFolderGoesWhenTheDependenciesChange(t *testing.T) {
	s := newSite(t, "mkdir -p packages; echo >>packages/runs", "packages")
	first := s.commit("package.json", "1")
	edited := s.commit("code", "")
	dropped := s.commit("package.json", "2")
	const count = "grep -c '' packages/runs"
	at := s.open(0)
	s.prints(at, station.Order{Commit: first, Line: count}, "1")
	s.prints(at, station.Order{Commit: edited, Line: count}, "2")
	s.prints(at, station.Order{Commit: dropped, Line: count}, "1")
	s.prints(at, station.Order{Commit: first, SetUpOn: dropped, Line: count}, "2")
	s.prints(at, station.Order{Commit: first, Line: count}, "1")
}

func TestSubmodulesComeFromWhereTheCommitSays(t *testing.T) {
	const update = "git -c protocol.file.allow=always submodule -q update --init"
	s := newSite(t, update)
	lib := worktest.Planned(t, "inner")
	s.r.Git("-c", "protocol.file.allow=always", "submodule", "-q", "add", lib.Dir, "lib")
	sound := s.commit()
	s.r.Git("config", "--file", ".gitmodules", "submodule.lib.url", "../typo")
	wrong := s.commit()
	s.r.Git("config", "submodule.lib.url", "/my/mirror")
	s.r.Git("config", "submodule.lib.update", "none")
	before := s.r.Git("config", "--local", "--list")
	at := s.open(0)
	s.prints(at, station.Order{Commit: sound, Line: "git submodule -q sync; ls lib/tasks; git -C lib config submodule.lib.url || true"}, "inner.md")
	testkit.Same(t, "what fails for a wrong URL", s.run(at, station.Order{Commit: wrong, Line: "true"}).Kind, "setup")
	at.Close()
	testkit.Same(t, "the repository's config", s.r.Git("config", "--local", "--list"), before)
}

func TestALostCommitIsNotBlamedOnTheFolder(t *testing.T) {
	s := newSite(t, "")
	_, err := s.open(0).Run(t.Context(), station.Order{Commit: strings.Repeat("1", 40), Line: "true"})
	if !strings.Contains(fmt.Sprint(err), "git has lost") {
		t.Errorf("got %v", err)
	}
}

func TestPruneRemovesSpareCheckoutsBetweenLandings(t *testing.T) {
	s := newSite(t, "")
	commit := s.commit("file", "")
	for number := range 2 {
		s.run(s.open(number), station.Order{Commit: commit})
	}
	leftByPrune := func() int {
		_, err := worktree.Prune(t.Context(), s.ws, false)
		testkit.Must(t, err)
		left, err := filepath.Glob(s.ws.PrivateFolder("land") + "*")
		testkit.Must(t, err)
		return len(left)
	}
	lock, err := s.ws.Repo.State().Folder("landing").TryLock(worktree.LandingLock)
	testkit.Must(t, err)
	testkit.Same(t, "the checkouts during a landing", leftByPrune(), 2)
	lock.Unlock()
	testkit.Same(t, "the checkouts afterwards", leftByPrune(), 1)
}

func TestAFullDiskIsNamed(t *testing.T) {
	s := newSite(t, "")
	commit := s.commit(".gitattributes", "big filter=full\n", "big", "data\n")
	s.r.Git("config", "filter.full.smudge", "echo No space left on device >&2; false")
	s.r.Git("config", "filter.full.required", "true")
	_, err := s.open(0).Run(t.Context(), station.Order{Commit: commit, Line: "true"})
	testkit.Same(t, "the reason", api.AsError(err).Reason, api.ReasonDiskFull)
}
