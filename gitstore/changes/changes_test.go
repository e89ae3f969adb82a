package changes

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"pullwork/gitstore"
	"pullwork/gitstore/internal/gittest"
)

func TestMain(m *testing.M) { gittest.Main(m) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func commit(r *gittest.Repo, message string, files map[string]string) string {
	for path, text := range files {
		r.Write(path, text)
	}
	r.Git("add", "-A")
	r.Git("commit", "--allow-empty", "--allow-empty-message", "-m", message)
	return r.Git("rev-parse", "HEAD")
}

func open(r *gittest.Repo) *gitstore.Repo { return must(gitstore.Open(r.Path("."))) }

func TestOddFilesAreReadAndRestored(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("these names cannot exist")
	}
	for _, format := range []string{"sha1", "sha256"} {
		r := gittest.New(t, "--object-format="+format)
		old := map[string]string{"-a b\nc": "one\n", ":1 2 3 4 5": "", "é/*": "\x00\xff", "over": "123456789"}
		base := commit(r, "Old", old)
		tip := commit(r, "New", map[string]string{"-a b\nc": "", ":1 2 3 4 5": "two", "é/*": "one\n", "over": "1", "new": "x"})
		reader := In(open(r))
		files := must(reader.Between(t.Context(), base, tip))
		var got []string
		err := reader.ReadAll(t.Context(), files, 8, func(text Text) {
			got = append(got, fmt.Sprintf("%q %q %q %t", text.Path, text.Before, text.After, text.Unread))
		})
		same(t, "the error", err, nil)
		same(t, format, got, []string{
			`"-a b\nc" "one\n" "" false`, `":1 2 3 4 5" "" "two" false`, `"new" "" "x" false`, `"over" "" "" true`, `"é/*" "\x00\xff" "one\n" false`,
		})
		same(t, "the restored tree", must(reader.Restore(t.Context(), tip, files)), r.Git("rev-parse", base+"^{tree}"))
	}
}

func TestReadGoesOnPastOneBatch(t *testing.T) {
	r := gittest.New(t)
	base := commit(r, "Old", nil)
	files := map[string]string{}
	for _, name := range []string{"a", "b", "c"} {
		files[name] = strings.Repeat(name, bytesPerProcess/2)
	}
	tip := commit(r, "New", files)
	reader := In(open(r))
	var whole []string
	err := reader.ReadAll(t.Context(), must(reader.Between(t.Context(), base, tip)), bytesPerProcess, func(text Text) {
		if text.After == files[text.Path] {
			whole = append(whole, text.Path)
		}
	})
	same(t, "the error", err, nil)
	same(t, "the files", whole, []string{"a", "b", "c"})
}

func TestAMissingFileIsAnError(t *testing.T) {
	_, err := In(open(gittest.New(t))).Sizes(t.Context(), []Version{{Mode: "100644", ID: strings.Repeat("1", 40)}})
	if err == nil {
		t.Error("a file that the clone lacks has a size")
	}
}

func TestCommitsIgnoreGraftsAndReplacements(t *testing.T) {
	r := gittest.New(t)
	base := commit(r, "Base", nil)
	hidden := commit(r, "", nil)
	tip := commit(r, "Land\n\nWork-Item: a\nWork-Item: b c", nil)
	r.Git("replace", "--graft", tip, base)
	r.Write(".git/info/grafts", tip+" "+base+"\n")
	var got []string
	for _, c := range must(In(open(r)).Commits(t.Context(), []string{tip}, []string{base, strings.Repeat("1", 40)})) {
		got = append(got, fmt.Sprintf("%s %s %q %q", c.SHA, c.Parents, c.Subject, c.Items))
	}
	same(t, "the commits", got, []string{tip + " [" + hidden + `] "Land" ["a" "b c"]`, hidden + " [" + base + `] "" []`})
}

func TestGitTellsTheSameMovesAsTheFile(t *testing.T) {
	r := gittest.New(t)
	first := commit(r, "First", nil)
	same(t, "the error", os.RemoveAll(r.Path(".git/logs")), nil)
	second := commit(r, "Second", nil)
	r.Git("reset", "--hard", "HEAD~1")
	want := []Move{{SHA: first}, {second, "commit: Second"}, {first, "reset: moving to HEAD~1"}}
	reader := In(open(r))
	same(t, "from the file", must(reader.BranchMoves(t.Context(), "main")), want)
	same(t, "from git", must(reader.askMoves(t.Context(), "refs/heads/main")), want)
	same(t, "of no branch", len(must(reader.BranchMoves(t.Context(), "none")))+len(must(reader.askMoves(t.Context(), "refs/heads/none"))), 0)
}

func TestASnapshotIsWhatAddWouldStage(t *testing.T) {
	for _, setUp := range [][]string{{"status"}, {"update-index", "--split-index"}, {"sparse-checkout", "set", "--sparse-index", "in"}} {
		r := gittest.New(t)
		commit(r, "Old", map[string]string{"in/edited": "a", "in/gone": "a", "in/file": "a", "in/folder/a": "a", "in/unstaged": "a", "out/a": "a", ".gitignore": "*.log"})
		r.Git(setUp...)
		r.Git("rm", "--cached", "in/unstaged")
		for _, path := range []string{"in/gone", "in/file", "in/folder"} {
			same(t, "the error", os.RemoveAll(r.Path(path)), nil)
		}
		for _, path := range []string{"in/edited", "in/file/a", "in/folder", "in/a.log", "in/intended"} {
			r.Write(path, "b")
		}
		r.Git("add", "--intent-to-add", "in/intended")
		var tree string
		err := WithSnapshot(t.Context(), open(r), 1<<20, func(s *Snapshot) error {
			tree = s.Tree
			return nil
		})
		same(t, "the error", err, nil)
		r.Git("add", "-A")
		same(t, "the tree after "+setUp[0], tree, r.Git("write-tree"))
	}
}

func TestASnapshotOfTooMuchIsRefused(t *testing.T) {
	r := gittest.New(t)
	commit(r, "Old", nil)
	r.Write("huge", "")
	same(t, "the error", os.Truncate(r.Path("huge"), mostUncommittedBytes+1), nil)
	err := WithSnapshot(t.Context(), open(r), 2*mostUncommittedBytes, func(*Snapshot) error { return nil })
	same(t, "it is too much", errors.Is(err, ErrTooMuch), true)
}
