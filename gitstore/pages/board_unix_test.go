//go:build unix

package pages

import (
	"os"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"pullwork/gitstore/internal/gittest"
	"pullwork/gitstore/workfile"
	"pullwork/markdown"
)

func TestWhatIsNoPageIsAProblem(t *testing.T) {
	t.Parallel()
	outside := gittest.At(t, gittest.TempDir(t))
	outside.Write("page.md", pageText("outside", "todo"))
	g := gittest.New(t)
	g.Write("notes/real.md", pageText("real", "todo"))
	g.Write("tasks/large.md", strings.Repeat("x", markdown.MaxPageSize+1))
	for name, destination := range map[string]string{
		"inside.md": "../notes/real.md", "out.md": outside.Path("page.md"), "nowhere.md": "gone.md", "folder": outside.Dir,
	} {
		succeeds(t, os.Symlink(destination, g.Path("tasks/"+name)))
	}
	succeeds(t, unix.Mkfifo(g.Path("tasks/pipe.md"), 0o666))
	want := func(status string) []string {
		return []string{
			"folder here cannot be read: " + errLinkedFolder.Error(),
			"inside.md here " + status,
			"large.md here cannot be read: larger than 4 MiB, the limit for a page",
			"nowhere.md here cannot be read: " + workfile.ErrLinkBroken.Error(),
			"out.md here cannot be read: " + workfile.ErrLinkLeaves.Error(),
			"pipe.md here cannot be read: not a regular file",
		}
	}
	wantBoard(t, g, want("todo")...)
	g.Write("notes/real.md", pageText("real", "done"))
	wantBoard(t, g, want("done")...)

	for _, name := range []string{"large", "nowhere", "out", "pipe"} {
		if page, data, found := ReadPage(nativeDialect(t), g.Dir, "tasks/"+name+".md"); !found || data != nil || page.Problem == nil || page.Item.ID != name {
			t.Errorf("ReadPage(%s) = %+v, %d bytes, %v", name, page, len(data), found)
		}
	}
}

func TestUnreadableFilesAndFoldersAreProblems(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("root can read everything")
	}
	g := gittest.New(t)
	g.Commit("board", "tasks/a.md", pageText("a", "todo"), "tasks/sub/b.md", pageText("b", "todo"))
	wantBoard(t, g, "a.md same todo", "sub/b.md same todo")
	for _, name := range []string{"tasks/a.md", "tasks/sub"} {
		succeeds(t, os.Chmod(g.Path(name), 0))
		t.Cleanup(func() { succeeds(t, os.Chmod(g.Path(name), 0o700)) })
	}
	wantBoard(t, g, "a.md here cannot be read: permission denied", "sub here cannot be read: permission denied",
		"sub/b.md here cannot be read: its folder tasks/sub cannot be listed")
}
