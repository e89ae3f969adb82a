package testkit

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gofrs/flock"
)

// Taken at start-up, before a test can change them.
var (
	startEnv    = os.Environ()
	startDir, _ = os.Getwd()
)

// Root returns the folder that holds go.mod.
func Root(t testing.TB) string {
	t.Helper()
	root, err := moduleRoot()
	check(t, err)
	return root
}

// Binary returns the path of git-pull-work, built from the current source, with
// the race detector when the tests have it.
func Binary(t testing.TB) string {
	t.Helper()
	binary, err := build()
	check(t, err)
	return binary
}

// HostEnviron returns the environment that the tests were started with, for
// running the Go toolchain with its caches.
func HostEnviron() []string { return slices.Clone(startEnv) }

func moduleRoot() (string, error) {
	for dir := startDir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir, nil
		}
	}
	return "", errors.New("no go.mod above " + startDir)
}

// build keeps the binary under bin/, where go build finds it current and the
// tests of every other package skip the link.
var build = sync.OnceValues(func() (string, error) {
	root, err := moduleRoot()
	if err != nil {
		return "", err
	}
	if err := dependOnSources(root); err != nil {
		return "", err
	}
	dir := filepath.Join(root, "bin", "test")
	args := []string{"build", "-buildvcs=false"}
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		dir += "-race"
		args = append(args, "-race")
	}
	binary := filepath.Join(dir, "git-pull-work")
	if runtime.GOOS == "windows" {
		binary += ".exe"
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	lock := flock.New(filepath.Join(dir, ".lock"))
	if err := lock.Lock(); err != nil {
		return "", err
	}
	cmd := exec.Command("go", append(args, "-o", binary, "./cmd/git-pull-work")...)
	cmd.Dir = root
	cmd.Env = startEnv
	out, err := cmd.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("building git-pull-work: %w\n%s", err, out)
	}
	return binary, errors.Join(err, lock.Unlock())
})

// dependOnSources stats the binary's sources. go test reuses a result until a
// file that the test looked at changes, and cannot see what a child compiles.
func dependOnSources(root string) error {
	return filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
		if err != nil || path == root {
			return err
		}
		name := d.Name()
		if d.IsDir() && (strings.HasPrefix(name, ".") || slices.Contains([]string{"bin", "dist", "docs", "testdata"}, name)) {
			return filepath.SkipDir
		}
		_, err = os.Lstat(path)
		return err
	})
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
