package pages

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"pullwork/gitstore/internal/gittest"
	"pullwork/markdown"
)

func isDone(item markdown.Item) bool { return item.Status == "done" }

// importHistory makes main a random history with merges, renames, files that
// become folders and commits of one second. A skewed one has dates out of order.
// It returns the commits, oldest first; some are not on main.
func importHistory(g *gittest.Repo, seed uint64, size int, skewed bool) []string {
	random := rand.New(rand.NewPCG(seed, 0))
	paths := []string{"a", "a.b", "a/b", "a/c/d", "a-b/c", "b/é \"x\"", "tasks/p.md", "tasks/q.md", "tasks.txt", ".kiwi/config.yaml", "z/y/x/w"}
	var script strings.Builder
	date := 1_700_000_000
	for i := 1; i <= size; i++ {
		if random.IntN(3) == 0 {
			date += 10
		}
		when := date
		if skewed && random.IntN(6) == 0 {
			when -= random.IntN(200)
		}
		fmt.Fprintf(&script, "commit refs/heads/c%03d\nmark :%d\ncommitter o <o@example.com> %d +0000\ndata <<E\n%d\nE\n", i, i, when, i)
		if i > 1 {
			first := i - 1 - random.IntN(min(i-1, 4))
			fmt.Fprintf(&script, "from :%d\n", first)
			if second := i - 1 - random.IntN(min(i-1, 8)); second != first && random.IntN(2) == 0 {
				fmt.Fprintf(&script, "merge :%d\n", second)
			}
		}
		for range 1 + random.IntN(2) {
			if random.IntN(3) == 0 {
				fmt.Fprintf(&script, "D %s\n", paths[random.IntN(len(paths))])
			}
			fmt.Fprintf(&script, "M %s inline %s\ndata 1\n%d\n", []string{"644", "755"}[random.IntN(2)], paths[random.IntN(len(paths))], random.IntN(3))
		}
	}
	fmt.Fprintf(&script, "reset refs/heads/main\nfrom :%d\n", size)
	g.Pipe(script.String(), "fast-import", "--quiet")
	g.Git("reset", "-q", "--hard")
	return strings.Fields(g.Git("for-each-ref", "--format=%(objectname)", "refs/heads/c*"))
}

func gitDrift(t *testing.T, g *gittest.Repo, base, tip string) Drift {
	want := Drift{Base: base}
	_, err := fmt.Sscan(g.Git("rev-list", "--count", base+".."+tip), &want.Commits)
	succeeds(t, err)
	for path := range strings.SplitSeq(g.Git("diff", "--name-only", "--no-renames", "-z", base, tip), "\x00") {
		if path != "" && !strings.HasPrefix(path, "tasks/") && !strings.HasPrefix(path, ".kiwi/") {
			want.Files = append(want.Files, path)
		}
	}
	slices.Sort(want.Files)
	return want
}

func driftOf(t *testing.T, g *gittest.Repo, base, tip, path string) Drift {
	t.Helper()
	return withHistory(t, g, nativeDialect(t), func(h *History) (Drift, error) { return h.Drift(t.Context(), base, tip, path), nil })
}

func TestHistoryAgreesWithGitOnRandomHistories(t *testing.T) {
	t.Parallel()
	for seed := range uint64(4) {
		g := gittest.New(t)
		commits := importHistory(g, seed, 40, seed%3 == 2)
		h := NewHistory(openWorktree(t, g), nativeDialect(t))
		t.Cleanup(h.Close)
		for i, base := range commits {
			tip := commits[len(commits)-1-i%3*7]
			if diff := cmp.Diff(gitDrift(t, g, base, tip), h.Drift(t.Context(), base[:len(base)-i%2*29], tip, "")); diff != "" {
				t.Errorf("seed %d, commit %d (-git +ours):\n%s", seed, i+1, diff)
			}
			if i%4 != 0 {
				continue
			}
			got := withHistory(t, g, nativeDialect(t), func(h *History) (string, error) {
				if i%8 == 0 {
					h.logs.target = tip
				}
				log, err := h.logs.wholeLog(t.Context(), base)
				succeeds(t, err)
				scanned, _, err := h.logs.scanLog(t.Context(), "", base)
				if err != nil || !slices.Equal(scanned, log.changes) {
					t.Errorf("seed %d, commit %d: the log that was pieced together differs (%v)", seed, i+1, err)
				}
				return h.LastCommit(t.Context(), base, "tasks/p.md")
			})
			if want := g.Git("log", "-1", "--format=%H", base, "--", "tasks/p.md"); got != want {
				t.Errorf("seed %d, commit %d: LastCommit = %q, want %q", seed, i+1, got, want)
			}
		}
	}
}

func TestDriftIsRightOrUnknownInEveryKindOfRepository(t *testing.T) {
	t.Parallel()
	after := func(commands ...string) func(*testing.T, *gittest.Repo) *gittest.Repo {
		return func(t *testing.T, g *gittest.Repo) *gittest.Repo {
			for _, command := range commands {
				if _, err := g.Try(strings.Fields(command)...); err != nil && strings.HasPrefix(command, "refs") {
					t.Skipf("this git is too old: %v", err)
				} else if err != nil {
					t.Fatal(err)
				}
			}
			return g
		}
	}
	cloned := func(args ...string) func(*testing.T, *gittest.Repo) *gittest.Repo {
		return func(_ *testing.T, g *gittest.Repo) *gittest.Repo { return g.Clone(args...) }
	}
	for _, c := range []struct {
		name    string
		mayFail bool
		derive  func(*testing.T, *gittest.Repo) *gittest.Repo
	}{
		{"sha256", false, after()},
		{"sparse", false, after("sparse-checkout set a")},
		{"worktreeConfig", false, after("config extensions.worktreeConfig true")},
		{"reftable", false, after("refs migrate --ref-format=reftable")},
		{"packed", false, after("gc -q --aggressive")},
		{"loose packs", false, after("maintenance run --task=loose-objects", "maintenance run --task=loose-objects")},
		{"replaced", false, after("replace --graft main~2 main~5")},
		{"replaced in a reftable", false, after("refs migrate --ref-format=reftable", "replace --graft main~2 main~5")},
		{"linked", false, func(_ *testing.T, g *gittest.Repo) *gittest.Repo { return g.Worktree("topic") }},
		{"chained alternates", false, func(t *testing.T, g *gittest.Repo) *gittest.Repo {
			for range 2 {
				dir := gittest.TempDir(t)
				g.Git("clone", "-q", "--shared", ".", dir)
				g = gittest.At(t, dir)
			}
			return g
		}},
		{"blobless", false, cloned("--filter=blob:none")},
		{"treeless", true, cloned("--filter=tree:0")},
		{"shallow", true, cloned("--depth=4")},
		{"shallow with gaps", true, cloned("--depth=2", "--no-single-branch")},
	} {
		t.Run(c.name, func(t *testing.T) {
			var initArgs []string
			if c.name == "sha256" {
				initArgs = []string{"--object-format=sha256"}
			}
			origin := gittest.New(t, initArgs...)
			origin.Git("config", "fastimport.unpackLimit", "1000")
			commits := importHistory(origin, 7, 24, false)
			g := c.derive(t, origin)
			if g == origin {
				g.Commit("later", "new", "")
			}
			tip := g.Git("rev-parse", "HEAD")
			known := 0
			for i := len(commits) - 1; i >= 0; i -= 3 {
				got := driftOf(t, g, commits[i][:len(tip)-i%2*20], tip, "tasks/p.md")
				if got.Unknown != "" && c.mayFail {
					continue
				}
				known++
				if diff := cmp.Diff(gitDrift(t, origin, commits[i], tip), got); diff != "" {
					t.Errorf("commit %d (-git +ours):\n%s", i+1, diff)
				}
			}
			if known == 0 {
				t.Error("every answer is unknown")
			}
		})
	}
}

func TestAShallowCloneCountsOnlyWhatItCanSee(t *testing.T) {
	t.Parallel()
	origin := gittest.New(t)
	old := origin.Commit("old", "f", "0")
	origin.Commit("cut", "f", "1")
	base := origin.Commit("base", "f", "2")
	tip := origin.Commit("tip", "f", "3")
	g := origin.Clone()
	for _, base := range []string{old, base} {
		if got := driftOf(t, g, base, tip, ""); got.Unknown != "" {
			t.Fatal(got.Unknown)
		}
	}
	g.Git("fetch", "-q", "--depth=2")
	if diff := cmp.Diff(Drift{Base: base, Commits: 1, Files: []string{"f"}}, driftOf(t, g, base, tip, "")); diff != "" {
		t.Error(diff)
	}
	if got := driftOf(t, g, old, tip, ""); !strings.Contains(got.Unknown, "--unshallow") {
		t.Errorf("below the cut: %+v", got)
	}
}

func TestALostBaseGivesWayToTheCommitWithTheStamp(t *testing.T) {
	t.Parallel()
	g := gittest.New(t)
	g.Commit("first", "f", "0", "tasks/a.md", pageText("a", "todo"))
	base := g.Commit("to be rewritten", "f", "1")
	g.Git("reset", "-q", "--hard", "HEAD^")
	g.Commit("rewritten", "f", "1", "upstream", "")
	page := "---\nid: a\nplanned_base_sha: " + base + "\n---\n"
	stamp := g.Commit("stamp", "tasks/a.md", page)
	g.Git("rm", "-q", "tasks/a.md")
	tip := g.Commit("rename and edit", "tasks/b.md", page+"More.\n", "later", "")

	if diff := cmp.Diff(Drift{Base: base, Commits: 3, Files: []string{"later", "upstream"}}, driftOf(t, g, base, tip, "tasks/b.md")); diff != "" {
		t.Errorf("while the clone has the base:\n%s", diff)
	}
	g.Git("reflog", "expire", "--expire=now", "--all")
	g.Git("gc", "-q", "--prune=now")
	if diff := cmp.Diff(Drift{Base: stamp, Commits: 1, Files: []string{"later"}, Rebased: true}, driftOf(t, g, base, tip, "tasks/b.md")); diff != "" {
		t.Errorf("once it is gone:\n%s", diff)
	}
	if got := withHistory(t, g, nativeDialect(t), func(h *History) ([]byte, error) {
		data, _, err := h.Stamped(t.Context(), tip, "tasks/b.md", base)
		return data, err
	}); string(got) != page {
		t.Errorf("Stamped = %q", got)
	}
	g.Git("branch", "beef")
	for _, junk := range []string{"", "main", "HEAD~1", "--all", "abc", "beef", base, g.Git("rev-parse", "HEAD^{tree}")} {
		if got := driftOf(t, g, junk, tip, "tasks/uncommitted.md"); got.Unknown == "" {
			t.Errorf("Drift(%q) = %+v", junk, got)
		}
	}
}

func TestWhatOnlyBlockersChanged(t *testing.T) {
	t.Parallel()
	g := gittest.New(t)
	base := g.Commit("board", "tasks/a.md", pageText("a", "todo"), "tasks/b.md", pageText("b", "todo"))
	g.Git("checkout", "-qb", "work")
	g.Commit("part", "merged", "", "shared", "1")
	g.Commit("finish", "tasks/a.md", pageText("a", "done"))
	g.Git("checkout", "-q", "main")
	g.Commit("other work", "foreign", "")
	g.Git("merge", "-q", "work")
	g.Commit("more\n\nwork-item: B", "trailer", "")
	g.Commit("not a trailer: Work-Item: b", "subject", "", "shared", "2")
	g.Git("rm", "-q", "tasks/a.md")
	g.Commit("tidy up", "tasks/done/a-renamed.md", pageText("a", "done"), "tidied", "")
	g.Git("rm", "-q", "tasks/b.md")
	tip := g.Commit("finish by moving", "tasks/done/b.md", pageText("b", "done"), "moved", "")

	files := []string{"foreign", "merged", "moved", "shared", "subject", "tidied", "trailer", "untouched"}
	a := Blocker{"a", "tasks/a.md"}
	b := Blocker{"b", "tasks/done/b.md"}
	for range 2 {
		got := withHistory(t, g, nativeDialect(t), func(h *History) ([]any, error) {
			ctx := t.Context()
			byA, err1 := h.ChangedOnlyBy(ctx, base, tip, files, []Blocker{a}, isDone)
			byBoth, err2 := h.ChangedOnlyBy(ctx, base, tip, files, []Blocker{a, b}, isDone)
			touched, err3 := h.Touched(ctx, base, tip, "merged")
			untouched, err4 := h.Touched(ctx, "main^", tip, "merged")
			versions, err5 := h.Versions(ctx, base, tip, "tasks/a.md")
			changed, err6 := h.Changed(ctx, "main^", tip)
			data, _, err7 := h.File(ctx, tip, "shared")
			return []any{byA, byBoth, touched, untouched, len(versions), changed, string(data)}, errors.Join(err1, err2, err3, err4, err5, err6, err7)
		})
		want := []any{[]string{"merged"}, []string{"merged", "moved", "trailer"}, true, false, 1, []string{"moved"}, "2"}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Fatal(diff)
		}
	}
}
