package checkout_test

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"pullwork/gitstore/checkout"
	"pullwork/gitstore/internal/gittest"
)

func TestMain(m *testing.M) { gittest.Main(m) }

// A site is a repository with a checkout beside it.
type site struct {
	t *testing.T
	r *gittest.Repo
	checkout.Checkout
}

func newSite(t *testing.T) site {
	if runtime.GOOS == "windows" {
		t.Skip("the checks are scripts for Unix")
	}
	t.Parallel()
	r := gittest.New(t)
	return site{t, r, checkout.Checkout{Dir: filepath.Join(gittest.TempDir(t), "land"), GitDir: r.Path(".git/kiwi/git"), CommonDir: r.Path(".git")}}
}

func (s site) renew(commit string, keep checkout.Keep) {
	s.t.Helper()
	if err := s.Renew(s.t.Context(), commit, keep); err != nil {
		s.t.Fatal(err)
	}
}

func shell(dir, script string) (string, error) {
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(out)), err
}

func (s site) sh(dir, script string) string {
	s.t.Helper()
	out, err := shell(dir, script)
	if err != nil {
		s.t.Fatalf("%s: %v: %s", script, err, out)
	}
	return out
}

// commit commits what a script does.
func (s site) commit(script string) string {
	s.sh(s.r.Dir, script+"\ngit add -A; git commit -q --allow-empty -m Change")
	return s.r.Git("rev-parse", "HEAD")
}

// contents describes all that a command could see in a checkout.
func (s site) contents(dir string) map[string]string {
	all := map[string]string{"git": s.sh(dir, "git rev-parse HEAD; git ls-files -v -s; git status --porcelain -uno; git stash list; git rev-parse -q --verify MERGE_HEAD || true")}
	err := filepath.WalkDir(dir, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || file == filepath.Join(dir, ".git") {
			return skip(entry, err)
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		text, err := os.Readlink(file)
		if err != nil {
			data, _ := os.ReadFile(file) // a folder has none
			text = string(data)
		}
		all[strings.TrimPrefix(file, dir)] = fmt.Sprintf("%v %q", info.Mode(), text)
		return nil
	})
	if err != nil {
		s.t.Fatal(err)
	}
	return all
}

func skip(entry fs.DirEntry, err error) error {
	if err == nil && entry.IsDir() {
		return fs.SkipDir
	}
	return err
}

// cloned is the contents of a new clone at a commit.
func (s site) cloned(commit string) map[string]string {
	clone := s.r.Clone("--no-checkout")
	clone.Git("fetch", "--quiet", "origin", commit)
	clone.Git("checkout", "--quiet", commit)
	return s.contents(clone.Dir)
}

const tag = "Signature: 8a477f597d28d172789f06886806bc55"

// messes are things that commands do in a checkout.
var messes = []string{
	"mkdir -p ignored/deep empty src/empty; echo x >ignored/deep/file; echo x >-odd; echo x >'new\nline'",
	"mkdir -p locked/in; touch locked/in/file; chmod 500 locked/in; chmod 0 locked",
	"chmod 555 src .; chmod 444 top",
	"chmod +x top; chmod -x run.sh",
	"git init -q nested; git init -q src; touch nested/file",
	"mkdir -p lib; git init -q lib; touch lib/file",
	"git update-index --skip-worktree top; echo other >top",
	"git update-index --assume-unchanged top; rm top",
	"cp -p top .was; echo TOP >top; touch -r .was top; rm .was",
	"echo x >staged; git add staged; git commit -qm Meanwhile; git rev-parse HEAD >$(git rev-parse --git-dir)/MERGE_HEAD",
	"touch $(git rev-parse --git-dir)/index.lock",
	"echo garbage >$(git rev-parse --git-dir)/index",
	"rm -rf src; ln -s . src",
	"rm -rf top; mkdir top; touch top/file",
	"rm .git; git init -q",
	"echo '* text eol=crlf' >.gitattributes; rm top; git checkout top",
	"mkdir -p src wrong; echo 'Signature: no' >wrong/CACHEDIR.TAG; echo '" + tag + "' | tee CACHEDIR.TAG >src/CACHEDIR.TAG",
	"mkdir -p build/inner; echo '" + tag + "' >build/inner/CACHEDIR.TAG; ln -s build/inner linked",
	"mkfifo pipe",
	"rm -rf $PWD",
}

func TestARenewedCheckoutIsLikeAClone(t *testing.T) {
	gittest.FewChecks(t, "5")
	s := newSite(t)
	commits := []string{
		s.commit("mkdir -p src/deep; echo ignored/ >.gitignore; echo top >top; echo a >src/a; echo '$Id$' >src/deep/b; echo : >run.sh; chmod +x run.sh; ln -s src link"),
		s.commit("echo '* text eol=crlf' >.gitattributes"),
		s.commit("rm .gitattributes; echo 'b ident' >src/.gitattributes"),
		s.commit("rm -r src link; mkdir link; echo c >link/c; echo file >src; chmod -x run.sh"),
		s.commit("rm src; mkdir -p src lib; echo a >src/a; git update-index --add --cacheinfo 160000,$(git rev-parse HEAD),lib"),
	}
	want := map[string]map[string]string{}
	for _, commit := range commits {
		want[commit] = s.cloned(commit)
	}
	try := func(fail func(...any), commit string, scripts ...string) {
		for _, script := range scripts {
			_, _ = shell(s.Dir, script) // not every mess can be made on every commit
		}
		s.renew(commit, checkout.Keep{Tagged: true, Named: func(folder string) bool { return folder == "linked" }})
		if diff := cmp.Diff(want[commit], s.contents(s.Dir)); diff != "" {
			fail(scripts, diff)
		}
	}
	for _, commit := range commits {
		try(t.Error, commit)
	}
	for _, mess := range messes {
		try(t.Error, commits[4], mess)
	}
	rapid.Check(t, func(rt *rapid.T) {
		for range 4 {
			try(rt.Fatal, rapid.SampledFrom(commits).Draw(rt, "commit"), rapid.SampledFrom(messes).Draw(rt, "mess"))
		}
	})
}

func TestWhichFoldersAreKept(t *testing.T) {
	s := newSite(t)
	first := s.commit("mkdir app old mixed; touch app/code old/code mixed/gone; echo tracked >mixed/file")
	second := s.commit("rm -r old mixed/gone; mkdir taken; touch taken/code; ln -s app now-a-link")
	keep := checkout.Keep{Tagged: true, Named: func(folder string) bool {
		return slices.Contains([]string{"app/modules", "old/modules", "build/cache", "mixed", "now-a-link"}, folder)
	}}
	s.renew(first, keep)
	s.sh(s.Dir, `
		for d in target app/target old/target taken; do mkdir $d; echo '`+tag+`' >$d/CACHEDIR.TAG; done
		for d in app/modules old/modules build/cache build/other mixed now-a-link; do mkdir -p $d; touch $d/made; done
		echo edited >mixed/file`)
	s.renew(second, keep)
	got := strings.Fields(s.sh(s.Dir, "find . ! -type d ! -name .git | LC_ALL=C sort; cat mixed/file"))
	want := strings.Fields(`./app/code ./app/modules/made ./app/target/CACHEDIR.TAG ./build/cache/made
		./mixed/file ./mixed/made ./now-a-link ./taken/code ./target/CACHEDIR.TAG tracked`)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	s.renew(second, checkout.Keep{})
	if diff := cmp.Diff(s.cloned(second), s.contents(s.Dir)); diff != "" {
		t.Error(diff)
	}
}

func TestOnlyWhatDiffersIsWrittenAndInALaterSecond(t *testing.T) {
	s := newSite(t)
	first := s.commit("echo 1 >same; echo 1 >changed")
	second := s.commit("echo 2 >changed")
	stat := func(name string) fs.FileInfo {
		info, err := os.Stat(filepath.Join(s.Dir, name))
		if err != nil {
			t.Fatal(err)
		}
		return info
	}
	s.renew(first, checkout.Keep{})
	s.sh(s.Dir, "mkdir cache; echo '"+tag+"' >cache/CACHEDIR.TAG")
	same := stat("same")
	changed := stat("changed")
	s.renew(second, checkout.Keep{Tagged: true})
	if !stat("same").ModTime().Equal(same.ModTime()) {
		t.Error("a file that was right was written again")
	}
	if stat("changed").ModTime().Unix() <= changed.ModTime().Unix() {
		t.Error("two versions of a file have one size and one second")
	}
}

func TestFilesFollowGitsSettings(t *testing.T) {
	s := newSite(t)
	commit := s.commit("echo a >file")
	s.renew(commit, checkout.Keep{})
	s.r.Git("config", "core.autocrlf", "true")
	s.renew(commit, checkout.Keep{})
	if got := s.sh(s.Dir, "wc -c <file"); got != "3" {
		t.Errorf("the file has %s bytes, want a CR among 3", got)
	}
}

func TestANamedSubmoduleStaysUntilItMoves(t *testing.T) {
	s := newSite(t)
	s.commit("touch file")
	const link = "mkdir -p lib; git update-index --add --cacheinfo 160000,$(git rev-parse HEAD),lib"
	first := s.commit(link)
	moved := s.commit(link)
	keep := checkout.Keep{Named: func(folder string) bool { return folder == "lib" }}
	s.renew(first, keep)
	s.sh(s.Dir, "touch lib/code")
	for _, c := range []struct{ commit, want string }{{first, "code"}, {moved, ""}} {
		s.renew(c.commit, keep)
		if got := s.sh(s.Dir, "ls lib"); got != c.want {
			t.Errorf("lib has %q, want %q", got, c.want)
		}
	}
}
