package workfile_test

import (
	"errors"
	"io/fs"
	"os"
	"runtime"
	"strings"
	"testing"

	"pullwork/gitstore"
	"pullwork/gitstore/internal/gittest"
	"pullwork/gitstore/state"
	"pullwork/gitstore/workfile"
	"pullwork/markdown"
)

func succeeds(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newTree(t *testing.T) (*gittest.Repo, workfile.Writer) {
	t.Helper()
	dir := state.In(t.TempDir())
	unlock, err := dir.LockPages(t.Context())
	succeeds(t, err)
	t.Cleanup(unlock)
	return gittest.At(t, gittest.TempDir(t)), workfile.NewWriter(dir)
}

func wantText(t *testing.T, tree *gittest.Repo, path, want string) {
	t.Helper()
	data, err := workfile.Read(tree.Dir, path)
	succeeds(t, err)
	if string(data) != want {
		t.Errorf("%s has %q, want %q", path, data, want)
	}
}

func TestCreateNeverReplacesAFile(t *testing.T) {
	tree, writer := newTree(t)
	succeeds(t, writer.Create(tree.Dir, "tasks/a.md", []byte("first")))
	if err := writer.Create(tree.Dir, "tasks/a.md", []byte("second")); !errors.Is(err, fs.ErrExist) {
		t.Errorf("got %v", err)
	}
	wantText(t, tree, "tasks/a.md", "first")
}

func TestAnEditIsMadeAgainOnWhatAnEditorSaved(t *testing.T) {
	tree, writer := newTree(t)
	tree.Write("a.md", "old")
	succeeds(t, writer.Edit(tree.Dir, "a.md", func(text []byte) ([]byte, error) {
		if string(text) == "old" {
			tree.Write("a.md", "saved")
		}
		return []byte(string(text) + " and edited"), nil
	}))
	wantText(t, tree, "a.md", "saved and edited")
}

func TestAnEditKeepsTheMode(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("files have no such modes there")
	}
	tree, writer := newTree(t)
	tree.Write("a.sh", "old")
	succeeds(t, os.Chmod(tree.Path("a.sh"), 0o750))
	succeeds(t, writer.Edit(tree.Dir, "a.sh", func([]byte) ([]byte, error) { return []byte("new"), nil }))
	info, err := os.Stat(tree.Path("a.sh"))
	succeeds(t, err)
	if info.Mode().Perm() != 0o750 {
		t.Errorf("the mode is %v", info.Mode())
	}
}

func TestNothingIsWrittenOutsideTheRepositorysFiles(t *testing.T) {
	tree, writer := newTree(t)
	for _, path := range []string{"../a.md", ".git/a.md", ".kiwi/state/a.md"} {
		if err := writer.Create(tree.Dir, path, nil); !errors.Is(err, gitstore.ErrOutside) {
			t.Errorf("%s: got %v", path, err)
		}
	}
}

func TestReadSaysWhyAFileIsNoPage(t *testing.T) {
	tree, _ := newTree(t)
	tree.Write("large.md", strings.Repeat("x", markdown.MaxPageSize+1))
	tree.Write("folder.md/file", "")
	cases := map[string]error{"large.md": workfile.ErrTooLarge, "folder.md": workfile.ErrNotRegular, "absent.md": fs.ErrNotExist}
	if runtime.GOOS != "windows" {
		succeeds(t, os.Symlink(t.TempDir(), tree.Path("outside.md")))
		succeeds(t, os.Symlink("absent.md", tree.Path("broken.md")))
		cases["outside.md"] = workfile.ErrLinkLeaves
		cases["broken.md"] = workfile.ErrLinkBroken
	}
	for path, want := range cases {
		if _, err := workfile.Read(tree.Dir, path); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", path, err, want)
		}
	}
}
