// Package gittest makes scratch repositories with the real git, for gitstore's
// tests.
package gittest

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"pullwork/gitstore/internal/git"
)

// Main runs a package's tests in an environment where git sees nothing of the
// user's: call it from TestMain. Tests may then run in parallel.
func Main(m *testing.M) {
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		if strings.HasPrefix(name, "GIT") || strings.HasPrefix(name, "KIWI_") {
			must(os.Unsetenv(name))
		}
	}
	for name, value := range map[string]string{
		"GIT_CONFIG_NOSYSTEM": "1",
		"GIT_CONFIG_GLOBAL":   os.DevNull,
		"GIT_AUTHOR_NAME":     "Owner",
		"GIT_AUTHOR_EMAIL":    "owner@example.com",
		"GIT_COMMITTER_NAME":  "Owner",
		"GIT_COMMITTER_EMAIL": "owner@example.com",
		"XDG_CONFIG_HOME":     os.DevNull,
	} {
		must(os.Setenv(name, value))
	}
	m.Run()
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

// Repo is a worktree of a scratch repository. Its methods end the test when
// they fail.
type Repo struct {
	Dir string
	t   testing.TB
}

// TempDir is t.TempDir with symlinks resolved, as git reports paths.
func TempDir(t testing.TB) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// New makes a repository on branch main, without commits. The arguments go to
// git init.
func New(t testing.TB, args ...string) *Repo {
	t.Helper()
	r := At(t, TempDir(t))
	r.Git(append([]string{"init", "-q", "--template=", "-b", "main"}, args...)...)
	return r
}

// At wraps an existing directory.
func At(t testing.TB, dir string) *Repo { return &Repo{Dir: dir, t: t} }

// clock gives every call a later second than the last, starting in 2026.
var clock atomic.Int64

// Try runs git and returns its output without the final line end.
func (r *Repo) Try(args ...string) (string, error) {
	return r.cmd(args).Line(r.t.Context())
}

func (r *Repo) cmd(args []string) git.Cmd {
	date := fmt.Sprintf("%d +0000", 1_790_000_000+clock.Add(1))
	return git.Cmd{
		Dir:     r.Dir,
		Args:    append([]string{"-c", "protocol.file.allow=always", "-c", "maintenance.auto=false"}, args...),
		Env:     []string{"GIT_AUTHOR_DATE=" + date, "GIT_COMMITTER_DATE=" + date, git.UsualPathspecs, "GIT_EDITOR=true"},
		Network: true,
	}
}

// Git is Try for a call that must succeed.
func (r *Repo) Git(args ...string) string {
	r.t.Helper()
	return r.Pipe("", args...)
}

// Pipe is Git with standard input.
func (r *Repo) Pipe(stdin string, args ...string) string {
	r.t.Helper()
	cmd := r.cmd(args)
	cmd.Stdin = strings.NewReader(stdin)
	out, err := cmd.Line(r.t.Context())
	if err != nil {
		r.t.Fatalf("git %q: %v\n%s", args, err, out)
	}
	return out
}

// Path returns the absolute path of a file in the worktree.
func (r *Repo) Path(name string) string { return filepath.Join(r.Dir, filepath.FromSlash(name)) }

// Write writes a file, and makes its folders.
func (r *Repo) Write(name, content string) {
	r.t.Helper()
	if err := os.MkdirAll(filepath.Dir(r.Path(name)), 0o777); err != nil {
		r.t.Fatal(err)
	}
	if err := os.WriteFile(r.Path(name), []byte(content), 0o666); err != nil {
		r.t.Fatal(err)
	}
}

// Commit writes files, given as pairs of name and content, commits the whole
// worktree and returns the commit's SHA.
func (r *Repo) Commit(message string, files ...string) string {
	r.t.Helper()
	for i := 0; i < len(files); i += 2 {
		r.Write(files[i], files[i+1])
	}
	r.Git("add", "-A")
	r.Git("commit", "-q", "--allow-empty", "-m", message)
	return r.Git("rev-parse", "HEAD")
}

// Clone clones the repository over the file transport, so that --depth and
// --filter apply. The arguments go to git clone.
func (r *Repo) Clone(args ...string) *Repo {
	r.t.Helper()
	r.Git("config", "uploadpack.allowFilter", "true")
	dir := TempDir(r.t)
	r.Git(append(append([]string{"clone", "-q", "--template="}, args...), "file://"+filepath.ToSlash(r.Dir), dir)...)
	return At(r.t, dir)
}

// Worktree adds a linked worktree on a new branch.
func (r *Repo) Worktree(branch string) *Repo {
	r.t.Helper()
	dir := TempDir(r.t)
	r.Git("worktree", "add", "-q", "-b", branch, dir)
	return At(r.t, dir)
}

// FewChecks makes a property that runs git quick and repeatable, unless flags ask for more.
func FewChecks(t *testing.T, checks string) {
	given := map[string]bool{}
	flag.Visit(func(f *flag.Flag) { given[f.Name] = true })
	for name, value := range map[string]string{"rapid.checks": checks, "rapid.seed": "1"} {
		if option := flag.Lookup(name).Value; !given[name] {
			old := option.String()
			must(option.Set(value))
			t.Cleanup(func() { must(option.Set(old)) })
		}
	}
}
