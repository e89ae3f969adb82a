//go:build unix

package main_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pullwork/cmd/internal/testkit"
)

// TestInstall does what a newcomer does, away from this checkout: clones the
// source, installs it, and pulls an item.
func TestInstall(t *testing.T) {
	t.Parallel()
	source := testkit.CloneOfSource(t)
	commit := source.Git("rev-parse", "--short=12", "HEAD")

	prefix := filepath.Join(t.TempDir(), "a prefix")
	source.Make("install", "PREFIX="+prefix).Want(t, 0)
	t.Run("clone", func(t *testing.T) { pullAnItem(t, prefix, commit) })
	t.Run("man", func(t *testing.T) {
		testkit.NeedProgram(t, "man")
		r := newUser(t, prefix)
		for args, want := range map[string]string{"pull-work --help": "GIT-PULL-WORK(1)", "help pull-work": "replan", "help git-pull-work-claim": "--lease DURATION"} {
			if res := r.Exec("git", strings.Fields(args)...).Want(t, 0); !strings.Contains(res.Stdout, want) {
				t.Errorf("no %s in %s", want, res)
			}
		}
	})
	for shell := range typists {
		t.Run(shell, func(t *testing.T) { completeIn(t, shell, prefix) })
	}

	source.Make("uninstall", "PREFIX="+prefix).Want(t, 0)
	err := filepath.WalkDir(prefix, func(path string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			t.Errorf("uninstall left %s", path)
		}
		return err
	})
	if err != nil {
		t.Error(err)
	}
}

// newUser is a new repository, where the only git-pull-work is the installed one.
func newUser(t *testing.T, prefix string) *testkit.Repo {
	t.Helper()
	return testkit.NewRepo(t).With(
		"PATH="+filepath.Join(prefix, "bin")+":"+os.Getenv("PATH"),
		"XDG_DATA_DIRS="+filepath.Join(prefix, "share")+":/usr/share",
		"TERM=dumb",
	)
}

func pullAnItem(t *testing.T, prefix, commit string) {
	t.Helper()
	r := newUser(t, prefix)
	if res := r.OK("--version"); !strings.Contains(res.Stdout, commit) {
		t.Errorf("no commit %s in %s", commit, res)
	}
	r.OK("init")
	r.OK("new", "Add SSO")
	pass := testkit.Decode[struct {
		Verdict string
		Items   []struct{ ID string }
	}](t, r.OK("--json"))
	if pass.Verdict != "PASS" || len(pass.Items) != 1 || pass.Items[0].ID != "add-sso" {
		t.Errorf("pulled %+v", pass)
	}
}

// typists are scripts that type $LINE into their shell, press Tab and run the
// result. Each shell finds the completion by itself, below $SHARE.
var typists = map[string]string{
	"bash": `printf '%s\t\n' "$LINE" | bash --rcfile /usr/share/bash-completion/bash_completion -i`,
	"zsh": `zmodload zsh/zpty
		zpty user zsh -f -i
		zpty -w user 'fpath=($SHARE/zsh/site-functions $fpath); autoload compinit; compinit -u -D'
		zpty -w user "$LINE"$'\t'
		zpty -w user exit
		zpty -r user; true`,
	"fish": `eval (string replace -r '\S*$' '' -- $LINE)(complete -C $LINE | string split -f1 \t | string escape)[1]`,
}

func completeIn(t *testing.T, shell, prefix string) {
	t.Helper()
	program := testkit.NeedProgram(t, shell)
	if _, err := os.Stat("/usr/share/bash-completion/bash_completion"); shell == "bash" && err != nil {
		testkit.Missing(t, "bash-completion is not installed")
	}
	r := newUser(t, prefix).With("SHARE=" + filepath.Join(prefix, "share"))
	r.Page("add-sso")
	r.Page("rate-limits")
	r.Page("odd $(echo name)")
	// Only a line that was completed claims or releases anything.
	for _, step := range []struct {
		line   string
		claims int
	}{
		{"git pull-work claim add-s", 1},
		{"git-pull-work claim rat", 2},
		{"git pull-work release --actor " + testkit.Person + " rat", 1},
		{"git pull-work claim od", 2},
	} {
		typed := r.With("LINE="+step.line).Exec(program, "-c", typists[shell])
		live := testkit.Decode[struct{ Claims []struct{} }](t, r.OK("claims", "--json"))
		if len(live.Claims) != step.claims {
			t.Fatalf("%d claims after %q, want %d\n%s", len(live.Claims), step.line, step.claims, typed)
		}
	}
}
