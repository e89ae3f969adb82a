package pages

import (
	"errors"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/google/go-cmp/cmp"

	"pullwork/gitstore"
	"pullwork/gitstore/internal/cache"
	"pullwork/gitstore/internal/gittest"
	"pullwork/markdown"
)

func nativeDialect(t testing.TB) *markdown.Dialect {
	t.Helper()
	d, err := markdown.Detect(fstest.MapFS{}, markdown.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// withHistory runs what one command would.
func withHistory[T any](t testing.TB, g *gittest.Repo, d *markdown.Dialect, command func(*History) (T, error)) T {
	t.Helper()
	r, err := gitstore.Open(g.Dir)
	if err != nil {
		t.Fatal(err)
	}
	h := NewHistory(r, d)
	defer h.Close()
	result, err := command(h)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func pageText(id, status string) string {
	return fmt.Sprintf("---\nid: %s\nstatus: %s\n---\nBody.\n", id, status)
}

// describeBoard gives a line for each page, and checks that Read gives its bytes.
func describeBoard(t *testing.T, g *gittest.Repo, tip string) []string {
	t.Helper()
	d := nativeDialect(t)
	return withHistory(t, g, d, func(h *History) ([]string, error) {
		b, err := h.Board(t.Context(), gitstore.Target{SHA: tip})
		if err != nil {
			return nil, err
		}
		var lines []string
		for _, p := range b.Pages {
			line := fmt.Sprint(strings.TrimPrefix(p.Path, "tasks/"), " ", []string{"same", "here", "behind", "both"}[p.Source], " ", p.Item.Status)
			if p.Missing {
				line += " missing"
			}
			if p.Theirs != nil {
				line += fmt.Sprint(" vs ", strings.TrimPrefix(p.Theirs.Path, "tasks/"), " ", p.Theirs.Item.Status)
			}
			if p.Problem != nil {
				line += p.Problem.Message
			} else if data, err := h.Read(t.Context(), b, gitstore.Target{SHA: tip}, &p); err != nil {
				return nil, err
			} else if diff := cmp.Diff(p.Item, parsePage(d, p.Path, data).Item); diff != "" {
				t.Errorf("Read(%s) gives another item:\n%s", p.Path, diff)
			}
			lines = append(lines, line)
		}
		return lines, nil
	})
}

// wantBoard checks the view twice: as the caches stand, and warm.
func wantBoard(t *testing.T, g *gittest.Repo, want ...string) {
	t.Helper()
	tip, _ := g.Try("rev-parse", "-q", "--verify", "main")
	for range 2 {
		if diff := cmp.Diff(want, describeBoard(t, g, tip)); diff != "" {
			t.Fatalf("(-want +got):\n%s", diff)
		}
	}
}

func TestBoardIsTheTargetsPlusOwnEdits(t *testing.T) {
	t.Parallel()
	type step func(g *gittest.Repo, name string)
	keep := func(*gittest.Repo, string) {}
	edit := func(status string) step {
		return func(g *gittest.Repo, name string) { g.Write("tasks/"+name+".md", pageText(name, status)) }
	}
	remove := func(g *gittest.Repo, name string) { succeeds(t, os.Remove(g.Path("tasks/"+name+".md"))) }
	rename := func(suffix string) step {
		return func(g *gittest.Repo, name string) {
			remove(g, name)
			g.Write("tasks/"+name+suffix+".md", pageText(name, "todo"))
		}
	}
	cases := []struct {
		name               string
		before, here, main step
		want               []string
	}{
		{"a", edit("todo"), keep, keep, []string{"a.md same todo"}},
		{"b", edit("todo"), edit("done"), keep, []string{"b.md here done"}},
		{"c", edit("todo"), keep, edit("done"), []string{"c.md behind done"}},
		{"d", edit("todo"), edit("review"), edit("done"), []string{"d.md both review vs d.md done"}},
		{"e", edit("todo"), edit("done"), edit("done"), []string{"e.md same done"}},
		{"f", edit("todo"), remove, keep, nil},
		{"g", edit("todo"), keep, remove, nil},
		{"h", edit("todo"), remove, edit("ready"), []string{"h.md both ready missing vs h.md ready"}},
		{"i", edit("todo"), edit("ready"), remove, []string{"i.md both ready"}},
		{"j", keep, edit("todo"), keep, []string{"j.md here todo"}},
		{"k", keep, keep, edit("todo"), []string{"k.md behind todo missing"}},
		{"l", edit("todo"), rename("2"), edit("done"), []string{"l2.md both todo vs l.md done"}},
		{"m", edit("todo"), edit("ready"), rename("2"), []string{"m.md both ready vs m2.md todo"}},
		{"n", edit("todo"), rename("2"), rename("3"), []string{"n2.md both todo vs n3.md todo"}},
		{"o", edit("todo"), rename("2"), remove, []string{"o2.md both todo"}},
		{"p", edit("todo"), remove, rename("2"), []string{"p2.md both todo missing vs p2.md todo"}},
		{"q", edit("todo"), keep, rename("2"), []string{"q2.md behind todo missing"}},
		{"r", edit("todo"), rename("2"), keep, []string{"r2.md here todo"}},
		{"s", edit("todo"), remove, remove, nil},
	}
	main := gittest.New(t)
	for _, c := range cases {
		c.before(main, c.name)
	}
	main.Commit("board", "tasks/README.md", "not a page")
	here := main.Worktree("topic")
	var want []string
	for _, c := range cases {
		c.here(here, c.name)
		c.main(main, c.name)
		want = append(want, c.want...)
	}
	main.Commit("theirs")
	wantBoard(t, here, want...)
	here.Commit("ours")
	wantBoard(t, here, want...)
}

func TestASquashedBranchFollowsTheTarget(t *testing.T) {
	t.Parallel()
	main := gittest.New(t)
	main.Commit("board", "tasks/a.md", pageText("a", "todo"))
	here := main.Worktree("topic")
	here.Commit("work", "tasks/a.md", pageText("a", "done"), "tasks/b.md", pageText("b", "todo"), "tasks/c.md", pageText("c", "todo"))
	main.Git("merge", "--squash", "topic")
	main.Commit("squashed")
	wantBoard(t, here, "a.md same done", "b.md same todo", "c.md same todo")

	main.Git("rm", "-q", "tasks/b.md")
	main.Commit("move on", "tasks/a.md", pageText("a", "todo"), "tasks/c.md", pageText("c", "done"))
	wantBoard(t, here, "a.md behind todo", "c.md behind done")
}

func TestWhatGitDoesToAWorktreeIsNoEdit(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		setUp   []string
		missing string
	}{
		"autocrlf": {[]string{"config", "core.autocrlf", "true"}, ""},
		"sparse":   {[]string{"sparse-checkout", "set", "--sparse-index", "src"}, " missing"},
	} {
		t.Run(name, func(t *testing.T) {
			g := gittest.New(t)
			g.Commit("board", "tasks/a.md", pageText("a", "todo"), "tasks/b.md", pageText("b", "todo"), "src/f", "")
			g.Commit("finish", "tasks/b.md", pageText("b", "done"))
			g.Git(c.setUp...)
			succeeds(t, os.RemoveAll(g.Path("tasks")))
			g.Git("checkout", "-qf", "--detach", "main^")
			wantBoard(t, g, "a.md same todo"+c.missing, "b.md behind done"+c.missing)
		})
	}
}

func TestWithoutAForkPointEveryDifferenceIsOnBothSides(t *testing.T) {
	t.Parallel()
	g := gittest.New(t)
	g.Write("tasks/a.md", pageText("a", "todo"))
	wantBoard(t, g, "a.md here todo")
	g.Commit("board", "tasks/b.md", pageText("b", "done"))
	g.Git("checkout", "-q", "--orphan", "other")
	g.Write("tasks/b.md", pageText("b", "todo"))
	wantBoard(t, g, "a.md same todo", "b.md both todo vs b.md done")
	g.Commit("unrelated")
	wantBoard(t, g, "a.md same todo", "b.md both todo vs b.md done")
}

func TestAnIgnoredBoardLivesInTheMainWorktree(t *testing.T) {
	t.Parallel()
	main := gittest.New(t)
	main.Commit("code", "f", "")
	here := main.Worktree("topic")
	wantRoot := func(root string, ignored bool) {
		t.Helper()
		if gotRoot, gotIgnored := Root(t.Context(), openWorktree(t, here), nativeDialect(t)); gotRoot != root || gotIgnored != ignored {
			t.Fatalf("BoardRoot = %s, %v", gotRoot, gotIgnored)
		}
	}
	main.Write("tasks/a.md", pageText("a", "todo"))
	wantRoot(here.Dir, false)
	h := NewHistory(openWorktree(t, here), nativeDialect(t))
	defer h.Close()
	if _, err := h.Board(t.Context(), targetOf(t, here, "")); !errors.Is(err, ErrNoBoard) {
		t.Fatalf("err = %v", err)
	}

	main.Write(".gitignore", "/tasks/\n")
	wantRoot(main.Dir, true)
	wantBoard(t, here, "a.md same todo")
	main.Git("add", "-f", "tasks")
	wantRoot(here.Dir, false)
}

func TestAPartialCloneReadsTheTargetsPagesOrSaysWhyNot(t *testing.T) {
	t.Parallel()
	origin := gittest.New(t)
	origin.Commit("board", "tasks/a.md", pageText("a", "todo"), "tasks/b.md", pageText("b", "todo"))
	clone := origin.Clone("--filter=blob:none")
	clone.Git("checkout", "-q", "--detach")
	origin.Commit("finish", "tasks/a.md", pageText("a", "done"))
	clone.Git("fetch", "-q", "origin", "main:main")

	succeeds(t, os.Rename(origin.Path(".git"), origin.Path("away")))
	got := describeBoard(t, clone, clone.Git("rev-parse", "main"))
	if len(got) != 2 || !strings.HasPrefix(got[0], "a.md behind cannot be read") || got[1] != "b.md same todo" {
		t.Errorf("with the remote gone: %q", got)
	}
	succeeds(t, os.Rename(origin.Path("away"), origin.Path(".git")))
	wantBoard(t, clone, "a.md behind done", "b.md same todo")
}

func TestAPageIsFoundByItsID(t *testing.T) {
	t.Parallel()
	g := gittest.New(t)
	other := g.Commit("board", "tasks/a.md", pageText("a", "todo"))
	g.Git("rm", "-q", "tasks/a.md")
	tip := g.Commit("move", "tasks/old/first.md", pageText("A", "done"))
	linked := g.Worktree("topic")
	for range 2 {
		got := withHistory(t, g, nativeDialect(t), func(h *History) ([]string, error) {
			before, _, err1 := h.PageAt(t.Context(), other, "tasks/a.md", "a")
			after, _, err2 := h.PageAt(t.Context(), tip, "tasks/a.md", "a")
			_, found, err3 := h.PageAt(t.Context(), tip, "tasks/z.md", "z")
			working, _ := h.FindPage(t.Context(), linked.Dir, "tasks/a.md", "a")
			_, foundWorking := h.FindPage(t.Context(), linked.Dir, "tasks/z.md", "z")
			return []string{before.Item.Status, after.Path, after.Item.Status, working.Path, fmt.Sprint(found, foundWorking)}, errors.Join(err1, err2, err3)
		})
		if diff := cmp.Diff([]string{"todo", "tasks/old/first.md", "done", "tasks/old/first.md", "false false"}, got); diff != "" {
			t.Fatal(diff)
		}
	}
}

// A field that is added to Item fails this test until the caches store it.
func TestEveryFieldOfAnItemIsCached(t *testing.T) {
	var fill func(v reflect.Value, name string)
	fill = func(v reflect.Value, name string) {
		switch {
		case v.Type() == reflect.TypeFor[time.Time]():
			v.Set(reflect.ValueOf(time.Date(1960+len(name), 1, 2, 3, 4, 5, 6, time.FixedZone("", -3600))))
		case v.Kind() == reflect.Struct:
			for i := range v.NumField() {
				fill(v.Field(i), v.Type().Field(i).Name)
			}
		case v.Kind() == reflect.Slice:
			v.Set(reflect.MakeSlice(v.Type(), 2, 2))
			fill(v.Index(0), name+"0")
			fill(v.Index(1), name+"1")
		case v.Kind() == reflect.Bool:
			v.SetBool(true)
		case v.CanInt():
			v.SetInt(int64(len(name)))
		default:
			v.SetString(name)
		}
	}
	want := Page{Problem: &markdown.Problem{Line: 300, Message: "why"}}
	fill(reflect.ValueOf(&want.Item).Elem(), "")
	var got Page
	encodePage(&want).decode(&got, new(cache.Reader))
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if id := encodePage(&want).id(); id != want.Item.ID {
		t.Errorf("id = %q", id)
	}
}
