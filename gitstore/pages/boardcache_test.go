package pages

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"pullwork/gitstore"
	"pullwork/gitstore/internal/gittest"
	"pullwork/markdown"
)

// stampDelay outlasts the window in which a file's status is not trusted.
const stampDelay = 30 * time.Millisecond

func TestACacheOnlySkipsWork(t *testing.T) {
	gittest.FewChecks(t, "5")
	swapped, err := markdown.Detect(fstest.MapFS{}, markdown.Options{Statuses: map[string]string{"wait": "review"}})
	succeeds(t, err)
	dialects := []*markdown.Dialect{nativeDialect(t), swapped}
	rapid.Check(t, func(rt *rapid.T) {
		main := gittest.New(t)
		base := main.Commit("board", "tasks/p0.md", pageText("p0", "todo"), "tasks/p1.md", pageText("p1", "wait"))
		worktrees := []*gittest.Repo{main, main.Worktree("topic")}
		folder := main.Path(".git/kiwi/cache")
		aside := main.Path(".git/aside")
		tip := base
		d := dialects[0]
		g := main
		ask := func() []any {
			return withHistory(t, g, d, func(h *History) ([]any, error) {
				b, err1 := h.Board(t.Context(), gitstore.Target{SHA: tip})
				page, _, err2 := h.PageAt(t.Context(), tip, "tasks/p2.md", "p1")
				last, err3 := h.LastCommit(t.Context(), tip, "tasks/p1.md")
				return []any{b, page, last, h.Drift(t.Context(), base[:8], tip, "tasks/p0.md")}, errors.Join(err1, err2, err3)
			})
		}
		somePage := func(rt *rapid.T) string { return fmt.Sprintf("tasks/p%d.md", rapid.IntRange(1, 3).Draw(rt, "page")) }
		edit := func(rt *rapid.T) {
			// Every version has one size, and keeps the old one's time.
			path := somePage(rt)
			info, err := os.Stat(g.Path(path))
			g.Write(path, pageText(rapid.SampledFrom([]string{"p1", "p2"}).Draw(rt, "id"), rapid.SampledFrom([]string{"todo", "done", "wait"}).Draw(rt, "status")))
			if err == nil {
				succeeds(t, os.Chtimes(g.Path(path), info.ModTime(), info.ModTime()))
			}
		}
		rt.Repeat(map[string]func(*rapid.T){
			"edit": edit,
			"edit an indexed board": func(rt *rapid.T) {
				time.Sleep(stampDelay)
				ask()
				edit(rt)
			},
			"delete":   func(rt *rapid.T) { succeeds(t, os.RemoveAll(g.Path(somePage(rt)))) },
			"dialect":  func(rt *rapid.T) { d = rapid.SampledFrom(dialects).Draw(rt, "dialect") },
			"worktree": func(rt *rapid.T) { g = rapid.SampledFrom(worktrees).Draw(rt, "worktree") },
			"commit": func(*rapid.T) {
				g.Commit("work", "code/"+tip[:2], tip)
				tip = g.Git("rev-parse", "main")
			},
			"switch": func(rt *rapid.T) {
				g.Git("reset", "-q", "--hard", rapid.SampledFrom([]string{base, "main", "topic"}).Draw(rt, "to"))
				tip = g.Git("rev-parse", "main")
			},
			"damage": func(rt *rapid.T) {
				files, err := filepath.Glob(filepath.Join(folder, "*", "*"))
				succeeds(t, err)
				how := rapid.IntRange(0, 2).Draw(rt, "how")
				percent := rapid.IntRange(0, 99).Draw(rt, "percent")
				for _, file := range files {
					data, err := os.ReadFile(file)
					succeeds(t, errors.Join(err, os.Remove(file)))
					if at := len(data) * percent / 100; how == 0 {
						succeeds(t, os.WriteFile(file, data[:at], 0o666))
					} else if how == 1 && len(data) > 0 {
						data[at]++
						succeeds(t, os.WriteFile(file, data, 0o666))
					}
				}
			},
			"": func(rt *rapid.T) {
				cached := ask()
				// A file in the folder's place can be neither read nor written as a cache.
				succeeds(t, errors.Join(os.Rename(folder, aside), os.WriteFile(folder, nil, 0o666)))
				fresh := ask()
				succeeds(t, errors.Join(os.Remove(folder), os.Rename(aside, folder)))
				if diff := cmp.Diff(fresh, cached); diff != "" {
					rt.Fatalf("(-no cache +cache):\n%s", diff)
				}
			},
		})
	})
}

func TestAWarmCommandNeedsNeitherGitNorItsObjects(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a repository is opened through git there")
	}
	main := gittest.New(t)
	base := main.Commit("code", "f", "1")
	main.Commit("board", "tasks/a.md", "---\nplanned_base_sha: "+base+"\n---\n", "tasks/b.md", pageText("b", "todo"))
	here := main.Worktree("topic")
	here.Commit("ours", "tasks/c.md", pageText("c", "todo"))
	tip := main.Commit("theirs", "tasks/b.md", pageText("b", "done"), "f", "2")
	ask := func() []any {
		return withHistory(t, here, nativeDialect(t), func(h *History) ([]any, error) {
			ctx := t.Context()
			b, err1 := h.Board(ctx, gitstore.Target{SHA: tip})
			last, err2 := h.LastCommit(ctx, tip, "tasks/a.md")
			data, _, err3 := h.Stamped(ctx, tip, "tasks/a.md", base)
			_, found, err4 := h.PageAt(ctx, tip, "tasks/c.md", "c")
			only, err5 := h.ChangedOnlyBy(ctx, base, tip, []string{"f"}, []Blocker{{"b", "tasks/b.md"}}, isDone)
			drifts := []Drift{h.Drift(ctx, base, tip, "tasks/a.md"), h.Drift(ctx, strings.ToUpper(base[:7]), tip, "tasks/a.md")}
			return []any{b, last, data, found, only, drifts}, errors.Join(err1, err2, err3, err4, err5)
		})
	}
	want := ask()
	t.Setenv("PATH", "")
	objects, err := filepath.Glob(main.Path(".git/objects/??/*"))
	succeeds(t, err)
	for _, object := range objects {
		succeeds(t, errors.Join(os.Remove(object), os.WriteFile(object, nil, 0o666)))
	}
	if diff := cmp.Diff(want, ask()); diff != "" {
		t.Error(diff)
	}
}
