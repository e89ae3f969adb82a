package git_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"pullwork/gitstore/internal/git"
	"pullwork/gitstore/internal/gittest"
)

func TestMain(m *testing.M) { gittest.Main(m) }

func TestAHooksVariablesDoNotLeak(t *testing.T) {
	here := gittest.New(t)
	other := gittest.New(t)
	here.Commit("first", "here", "")
	other.Commit("first", "other", "")
	t.Chdir(other.Dir)
	t.Setenv("GIT_DIR", other.Path(".git"))
	t.Setenv("GIT_INDEX_FILE", ".git/index")
	for keep, want := range map[bool]string{false: "here", true: "other"} {
		got, err := git.Cmd{Dir: here.Dir, Args: []string{"ls-files"}, KeepIndex: keep}.Line(t.Context())
		if got != want || err != nil {
			t.Errorf("KeepIndex %v: got %q, %v", keep, got, err)
		}
	}
}

func TestOnlyNetworkFetchesAMissingObject(t *testing.T) {
	origin := gittest.New(t)
	origin.Commit("first", "file", "text")
	cmd := git.Cmd{Dir: origin.Clone("--filter=blob:none", "--no-checkout").Dir, Args: []string{"cat-file", "blob", "HEAD:file"}}
	// The second is how a git that predates the variable behaves.
	for _, env := range [][]string{nil, {"GIT_NO_LAZY_FETCH=0"}} {
		offline := cmd
		offline.Env = env
		if got, err := offline.Line(t.Context()); !git.Exited(err, 128) {
			t.Errorf("with %q: got %q, %v", env, got, err)
		}
	}
	cmd.Network = true
	if got, err := cmd.Line(t.Context()); got != "text" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestNetworkUsesHelpersButNeverAsks(t *testing.T) {
	t.Setenv("GIT_ASKPASS", "echo")
	fill := func(setting string) (string, error) {
		return git.Cmd{
			Dir: t.TempDir(), Args: []string{"-c", setting, "credential", "fill"},
			Stdin: strings.NewReader("url=https://example.invalid\n"), Network: true,
		}.Line(t.Context())
	}
	if got, err := fill("core.askPass=echo"); !git.Exited(err, 128) {
		t.Errorf("asked, and got %q, %v", got, err)
	}
	if got, err := fill(`credential.helper=!printf 'username=u\npassword=p\n' #`); !strings.Contains(got, "password=p") {
		t.Errorf("the helper was not used: %q, %v", got, err)
	}
}

func TestCancellingKillsGitsChildren(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in for ssh needs signals")
	}
	dir := t.TempDir()
	await := func(name string) bool {
		for range 1000 {
			if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
				return true
			}
			time.Sleep(10 * time.Millisecond)
		}
		return false
	}
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		await("started")
		cancel()
	}()
	t.Setenv("GIT_SSH_VARIANT", "simple")
	t.Setenv("GIT_SSH_COMMAND", `trap ': >killed; exit' TERM; sleep 30 & : >started; wait #`)
	_, err := git.Cmd{Dir: dir, Args: []string{"ls-remote", "example.invalid:repo"}, Network: true}.Output(ctx)
	if !errors.Is(err, context.Canceled) || !await("killed") {
		t.Errorf("got %v, or ssh was left running", err)
	}
}
