//go:build unix

package guard

import (
	"os"
	"path/filepath"
	"testing"
)

func TestLastingPathPrefersALinkOnPath(t *testing.T) {
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	top, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	link := func(path, target string) {
		t.Helper()
		path = filepath.Join(top, path)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.Symlink(target, path); err != nil {
			t.Fatal(err)
		}
	}
	link("brew/git-pull-work", program)
	link("other/git-pull-work", "/bin/sh")
	link("this-shell", "brew")

	for path, want := range map[string]string{
		top + "/other":                  program,
		top + "/other:" + top + "/brew": top + "/brew/git-pull-work",
		top + "/this-shell":             top + "/brew/git-pull-work",
	} {
		t.Setenv("PATH", path)
		if got, err := lastingPath(); got != want || err != nil {
			t.Errorf("with PATH=%s the path is %s, %v; want %s", path, got, err, want)
		}
	}
}
