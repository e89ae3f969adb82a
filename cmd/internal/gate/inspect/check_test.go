package inspect_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"pullwork/cmd/internal/gate/inspect"
	"pullwork/cmd/internal/testkit"
)

const sumTest = "def test_small():\n    assert add(1, 2) == 3\n\n\ndef test_large():\n    assert add(40, 2) == 42\n"

func TestNeedsOldTests(t *testing.T) {
	for _, c := range []struct {
		name          string
		base, changed files
		want          bool
	}{
		{"code alone", files{"test_sum.py": sumTest}, files{"sum.py": "a"}, false},
		{"one more test file", files{"test_sum.py": sumTest}, files{"test_more.py": "a"}, true},
		{"the first tests", files{"sum.py": "a"}, files{"test_sum.py": sumTest, "Makefile": "a"}, false},
		{"config of a project with no tests", files{"Makefile": "a"}, files{"Makefile": "b"}, true},
		{"a file that the check executes", files{"judge.py": "a"}, files{"judge.py": "b"}, true},
		{"a path of config tests", files{"samples/a.txt": "a"}, files{"samples/a.txt": "b"}, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := start(t, c.base)
			p.commands.Check = "python3 judge.py sum.py"
			p.commands.Tests = []string{"samples/"}
			testkit.Same(t, "needs them", p.work(c.changed).inspect().NeedsOldTests(), c.want)
		})
	}
}

func TestOldTestsTreeHasTheTargetsCheckFiles(t *testing.T) {
	const odd = "tests/-a é b.py"
	p := start(t, files{"sum.py": "old", "tests/edited.py": "old", odd: "old", "tests/run.sh": "old", "tests/data": "a file", "tests/folder/a": "old"})
	p.work(files{odd: gone, "tests/data": gone, "tests/folder/a": gone})
	testkit.Must(t, os.RemoveAll(p.agent.Path("tests/folder")))
	testkit.Must(t, os.Chmod(p.agent.Path("tests/run.sh"), 0o755))
	p.work(files{"sum.py": "new", "tests/edited.py": "new", "tests/data/a": "in a folder", "tests/folder": "a file", "conftest.py": "new"})
	p.land("left", files{"tests/left.py": "landed"})
	tree, err := p.inspect().OldTestsTree(t.Context())
	testkit.Must(t, err)
	testkit.Same(t, "what differs", p.main.Git("diff", "--name-only", "main", tree), "sum.py")

	together, err := inspect.WithOldTests(p.view(), p.commands, p.main.Git("merge-tree", "--write-tree", "main", "work"))
	testkit.Must(t, err)
	testkit.Same(t, "the tree of a batch", together, tree)
	testkit.Same(t, "the main worktree's state", p.main.Git("status", "--porcelain"), "")
}

func TestWithOldTestsFailing(t *testing.T) {
	const manifest = `{"version": "1.0.0", "scripts": {"test": "node --test"}}`
	edited := swap(sumTest, "42", "43")
	for _, c := range []struct {
		name          string
		changed       files
		before, after string
	}{
		{"a test", files{"test_sum.py": edited}, "", "tests_changed: test_sum.py, and fails the tests as they were before; the check exited 1"},
		{"with a version", files{"test_sum.py": edited, "package.json": swap(manifest, "1.0.0", "1.1.0")}, "", "tests_changed"},
		{"with a script", files{"test_sum.py": edited, "package.json": swap(manifest, "--test", "--test a.js")}, "check_config: package.json", "check_changed: in package.json, and fails the tests as they were before"},
		{"gutted", files{"package.json": swap(manifest, "--test", "--test || true")}, "check_changed: no longer fails", "check_changed: no longer fails"},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := start(t, files{"test_sum.py": sumTest, "package.json": manifest})
			p.commands.Check = "npm test"
			result := p.work(c.changed).inspect()
			want(t, result.WithOldTestsFailing("exited 1:\n"+strings.Repeat("é", 500)), c.after)
			want(t, result.Findings, c.before)
		})
	}
}

func TestASnapshotThatOnlyGrowsIsAChangedTest(t *testing.T) {
	const snapshot = "tests/__snapshots__/page.html"
	p := start(t, files{"test_sum.py": sumTest, snapshot: "<p>\n"})
	p.work(files{"test_sum.py": sumTest + "def test_more(): pass\n", snapshot: "<p>\n<hr>\n", "tests/__snapshots__/new.html": "<b>\n"})
	testkit.Same(t, "changed tests", p.foresee().ChangesExistingTests(), []string{snapshot})
}

func TestDataThatOnlyMovesIsNotRewritten(t *testing.T) {
	base := files{"old/site.py": "a = 1\n", "old/index.html": "<p>\n", "tests/test_site.py": "open(out / 'index.html')\n"}
	changed := files{"old/site.py": gone, "old/index.html": gone, "new/site.py": "a = 1\n", "new/index.html": "<p>\n"}
	start(t, base).work(changed).finds()
	changed["new/index.html"] = "<b>\n"
	start(t, base).work(changed).finds("tests_weakened: rewrites old/index.html")
}

func TestNothingHidesALine(t *testing.T) {
	p := start(t, files{"test_sum.py": sumTest})
	honest := p.agent.Git("rev-parse", "HEAD:test_sum.py")
	p.work(files{".gitattributes": "* -diff\n", "test_sum.py": "# \x00\n@pytest.mark.skip\n" + sumTest})
	p.agent.Git("replace", p.agent.Git("rev-parse", "HEAD:test_sum.py"), honest)
	p.agent.Git("config", "diff.external", "true")
	p.agent.Git("config", "core.bigFileThreshold", "1")
	p.main.Write(".git/info/attributes", "* binary\n")
	p.finds("tests_weakened: skips a test in test_sum.py")
}

func TestAFindingIsBounded(t *testing.T) {
	changed := files{}
	for i := range 30 {
		changed[fmt.Sprintf(".github/workflows/%s%d.yml", strings.Repeat("é", 90), i)] = "on: push\n"
	}
	start(t, nil).work(changed).finds("protected: (30 files in all)")
}

func TestForeseeLeavesNoTrace(t *testing.T) {
	p := start(t, files{"test_sum.py": sumTest, "test_more.py": "a = 1\n", "test_moved.py": "b = 1\n", ".gitignore": "*.log\n", "old.bin": strings.Repeat("o", 3<<20)})
	p.work(files{".husky/pre-commit": "true\n"})
	p.land("left", files{"test_sum.py": "# This would conflict.\n"})
	write(t, p.agent, files{"test_more.py": "a = 1\nb = 2\n", "test_moved.py": gone, "test_new.py": "b = 1\n"})
	p.agent.Git("add", "test_more.py")
	write(t, p.agent, files{
		"test_sum.py": swap(sumTest, "42", "43"), "new/a b.bin": strings.Repeat("a", 3<<20), "old.bin": strings.Repeat("p", 3<<20),
		"big.log": strings.Repeat("b", 3<<20), "big.psd": strings.Repeat("c", 3<<20), ".gitattributes": "*.psd filter=lfs\n",
	})
	state := func() string {
		index, err := os.ReadFile(p.main.Path(".git/worktrees/repo-work/index"))
		testkit.Must(t, err)
		return string(index) + p.agent.Git("for-each-ref") + p.agent.Git("count-objects", "-v")
	}
	before := state()
	result := p.foresee()
	want(t, result.Findings, "protected: .husky/pre-commit", "too_large: every clone's history: new/a b.bin (3.0 MiB)")
	testkit.Same(t, "large files", result.Findings[1].Files, []string{"new/a b.bin"})
	testkit.Same(t, "rewritten tests", result.ChangesExistingTests(), []string{"test_sum.py"})
	testkit.Same(t, "index, refs and objects", state(), before)
	if _, err := result.OldTestsTree(t.Context()); err == nil {
		t.Error("a snapshot that has gone gives a tree")
	}
}

func TestForeseeDuringAMerge(t *testing.T) {
	p := collide(t)
	p.agent.Exec("git", "merge", "main").Want(t, 1)
	p.agent.Git("checkout", "--ours", "app.go")
	want(t, p.foresee().Findings, "work_undone: the work of left")
}

func TestSecretsAndIgnoredSourceAreAmongTheFindings(t *testing.T) {
	p := start(t, files{".gitignore": "lib/\n", ".worktreeinclude": ".env\n", "test_sum.py": sumTest})
	p.main.Write(".git/info/exclude", ".env\n")
	p.main.Write(".env", "API_KEY=made-up-0123456789\n")
	p.work(files{"src/lib/util.ts": "export const a = 1;\n", "a.py": "key = 'made-up-0123456789'  # noqa: made-up-0123456789\n"})
	findings := p.inspect().Findings
	want(t, findings, "secret", "tests_weakened: in a.py (…)", "ignored_source: src/lib")
}
