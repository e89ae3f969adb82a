package pages

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pullwork/gitstore"
	"pullwork/gitstore/internal/gittest"
)

// largeRepo has so many pages and source files, then 500 commits that each change
// a source file, every tenth a page too. It returns the commits, newest first.
func largeRepo(b *testing.B, pages, sources int) (*gittest.Repo, []string) {
	var script strings.Builder
	file := func(path, text string) { fmt.Fprintf(&script, "M 644 inline %s\ndata %d\n%s\n", path, len(text), text) }
	page := func(i int, status string) {
		file(fmt.Sprintf("tasks/item-%d.md", i), fmt.Sprintf(
			"---\ntitle: Item %d\nstatus: %s\nlabels: [a, b]\nblocked_by: [item-%d]\nplanning_scope_refs: [src/%d/]\n---\n%s",
			i, status, i/2, i%500, strings.Repeat("Some words of the plan.\n", 55)))
	}
	source := func(i, version int) { file(fmt.Sprintf("src/%d/%d.go", i%500, i), fmt.Sprintln(i, version)) }
	for n := range 501 {
		fmt.Fprintf(&script, "commit refs/heads/main\ncommitter o <o@example.com> %d +0000\ndata 0\n", 1_700_000_000+n)
		source(n*37%sources, n)
		if n%10 == 1 {
			page(n%pages, "done")
		}
		for i := 0; n == 0 && i < max(pages, sources); i++ {
			if i < pages {
				page(i, "todo")
			}
			if i < sources {
				source(i, 0)
			}
		}
	}
	g := gittest.New(b)
	g.Pipe(script.String(), "fast-import", "--quiet")
	g.Git("repack", "-adq")
	g.Git("reset", "-q", "--hard")
	return g, strings.Fields(g.Git("rev-list", "main"))
}

// benchHistory times one command, with the cache as the last left it or with none.
func benchHistory(b *testing.B, name string, g *gittest.Repo, command func(*History) error) {
	d := nativeDialect(b)
	run := func() { withHistory(b, g, d, func(h *History) (bool, error) { return true, command(h) }) }
	common := g.Git("rev-parse", "--path-format=absolute", "--git-common-dir")
	b.Run(name+"/cold", func(b *testing.B) {
		for b.Loop() {
			b.StopTimer()
			if err := os.RemoveAll(filepath.Join(common, "kiwi")); err != nil {
				b.Fatal(err)
			}
			b.StartTimer()
			run()
		}
	})
	b.Run(name+"/warm", func(b *testing.B) {
		run()
		b.ReportAllocs()
		for b.Loop() {
			run()
		}
	})
}

func BenchmarkBoard(b *testing.B) {
	g, commits := largeRepo(b, 10_000, 1000)
	behind := g.Worktree("behind")
	behind.Git("reset", "-q", "--hard", commits[200])
	time.Sleep(stampDelay)
	for name, touch := range map[string]func(path string) error{
		"floor/stat": func(path string) error { _, err := os.Lstat(path); return err },
		"floor/read": func(path string) error { _, err := os.ReadFile(path); return err },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				entries, err := os.ReadDir(g.Path("tasks"))
				for i := 0; i < len(entries) && err == nil; i++ {
					err = touch(g.Dir + "/tasks/" + entries[i].Name())
				}
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
	board := func(h *History) error { _, err := h.Board(b.Context(), gitstore.Target{SHA: commits[0]}); return err }
	benchHistory(b, "main", g, board)
	benchHistory(b, "behind", behind, board)
	benchHistory(b, "last commit", g, func(h *History) error {
		_, err := h.LastCommit(b.Context(), commits[0], "tasks/item-7.md")
		return err
	})
}

func BenchmarkDrift(b *testing.B) {
	g, commits := largeRepo(b, 1000, 50_000)
	b.Run("git", func(b *testing.B) {
		for b.Loop() {
			g.Git("rev-list", "--count", commits[500]+"..main")
			g.Git("diff", "--name-only", "--no-renames", commits[500], "main")
		}
	})
	drift := func(blockers []Blocker, bases ...string) func(*History) error {
		return func(h *History) error {
			for _, base := range bases {
				drift := h.Drift(b.Context(), base, commits[0], "")
				if drift.Unknown != "" {
					b.Fatal(drift.Unknown)
				}
				if _, err := h.ChangedOnlyBy(b.Context(), base, commits[0], drift.Files[:1], blockers, isDone); err != nil {
					return err
				}
			}
			return nil
		}
	}
	benchHistory(b, "500 back", g, drift(nil, commits[500]))
	benchHistory(b, "200 bases", g, drift(nil, commits[1:201]...))
	benchHistory(b, "200 bases with blockers", g, drift([]Blocker{{"item-491", "tasks/item-491.md"}}, commits[1:201]...))
}
