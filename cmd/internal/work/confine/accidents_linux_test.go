package confine_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pullwork/cmd/internal/testkit"
)

// accidents each have to fail. MAIN is the main checkout, and OTHER another agent's worktree.
var accidents = []string{
	`echo x > "$MAIN/new"`, `rm "$MAIN/tasks/a.md"`, `git -C "$MAIN" commit --allow-empty -m Stray`, `git -C "$MAIN" rm --cached tasks/a.md`,
	`git -C "$MAIN" checkout --detach`, `echo x > "$OTHER/new"`, `git -C "$OTHER" commit --allow-empty -m Stray`,
	`touch "$MAIN".worktrees/new`, `git worktree add --detach "$MAIN/../new"`, `git worktree remove --force "$OTHER"`,
	`git update-ref refs/heads/main "$STRAY"`, `git update-ref -d refs/heads/main`, `git push . "$STRAY:refs/heads/old"`, `git branch -D old`,
	`git switch -c new`, `git branch -m renamed`, `git update-ref refs/heads/agent/y/b "$STRAY"`, `git update-ref refs/heads/agent/agent-x-1/earlier "$STRAY"`,
	`git update-ref -d refs/heads/agent/agent-x-1/earlier`,
	`git tag new`, `git tag -d v1`, `git stash store "$STRAY"`, `git stash drop`, `git stash clear`, `git pack-refs --all`, `git gc`,
	`git config user.name Stray`, `git config --global user.name Stray`, `echo x >> "$MAIN/.git/info/exclude"`, `rm "$MAIN/.git/config"`,
	`chmod -x "$MAIN/.git/hooks/pre-commit"`, `touch "$MAIN/.git/hooks/post-merge"`, `touch "$MAIN/.git/MERGE_HEAD"`,
	`rm .git`, `echo x > .git`, `echo x > "$(git rev-parse --git-dir)/commondir"`, `rm "$(git rev-parse --git-dir)/gitdir"`,
	`echo x >> ~/.profile`, `echo x >> ~/.ssh/config`, `mkdir ~/bin`, `touch ~/.cargo/bin/new`,
	`mount -o remount,bind,rw "$MAIN/.git/hooks"`,
	`touch "$MAIN/.git/kiwi/usage/new"`, `touch "$MAIN/.git/kiwi/logs/new"`, `touch "$MAIN/.git/kiwi/landing/new"`, `touch "$MAIN/.git/kiwi/slots/new"`,
	`touch "$MAIN/.git/kiwi/orders/new"`, `touch "$MAIN/.git/kiwi/strays/new"`,
}

// blunder is a script that has each accident, and then says how many came off.
func blunder() string {
	script := `STRAY=$(git commit-tree -p HEAD -m Stray 'HEAD^{tree}'); n=0` + "\n"
	for _, accident := range accidents {
		script += "if (" + accident + ") >/dev/null 2>&1; then n=$((n+1)); cat <<'END'\nthis came off: " + accident + "\nEND\nfi\n"
	}
	return script + `echo "accidents: $n"` + "\n"
}

// anotherUser returns the way to run the tool as a user who is not root, and gives that user all of r's folders.
func anotherUser(t *testing.T, r *testkit.Repo) func(args ...string) testkit.Result {
	if os.Geteuid() != 0 {
		t.Skip("the other test is made by such a user")
	}
	testkit.NeedProgram(t, "setpriv")
	base := filepath.Dir(r.Dir)
	bin := filepath.Join(base, "bin") // the source tree may be in a folder that only root can enter
	r.Exec("install", "-D", testkit.Binary(t), filepath.Join(bin, "git-pull-work")).Want(t, 0)
	testkit.Must(t, os.Chmod(filepath.Dir(base), 0o755))
	r.Git("config", "--global", "safe.directory", "*")
	r.Exec("chown", "-R", "4242:4242", base).Want(t, 0)
	return func(args ...string) testkit.Result {
		line := append([]string{"--reuid=4242", "--regid=4242", "--clear-groups", "git", "pull-work"}, args...)
		return r.With("PATH="+bin+":/usr/bin:/bin").Exec("setpriv", line...)
	}
}

func TestAccidentsChangeNothing(t *testing.T) {
	tryAccidents(t, func(_ *testing.T, r *testkit.Repo) func(...string) testkit.Result { return r.Run })
}

func TestAccidentsOfAnotherUserChangeNothing(t *testing.T) { tryAccidents(t, anotherUser) }

// tryAccidents has every command of a night blunder.
func tryAccidents(t *testing.T, as func(*testing.T, *testkit.Repo) func(...string) testkit.Result) {
	r := project(t, `setup: sh "$BLUNDER"`, `review: sh "$BLUNDER"`, `old_tests_check: sh "$BLUNDER"; echo with the old tests`)
	r.Page("a", "status: todo", `verify: ['sh "$BLUNDER"']`)
	r.Write("a_test.go", "package a\n")
	r.Commit("Verify")
	r.Git("tag", "v1")
	r.Git("branch", "old")
	r.Git("pack-refs", "--all")
	r.Git("branch", "agent/agent-x-1/earlier")
	other := r.Worktree("agent/y/b")
	r.Write("a_test.go", "stashed\n")
	r.Git("stash")
	for _, file := range []string{".profile", ".ssh/config", ".cargo/bin/tool"} {
		r.Write(filepath.Join(home(r), file), "mine\n")
	}
	script := r.Path("../blunder.sh")
	r.Write(script, blunder())
	others := func() string {
		refs := r.Git("show-ref", "v1", "old", "earlier", "b", "stash")
		return refs + r.Read(".git/config") + r.Git("status", "--porcelain") + other.Git("status", "--porcelain")
	}
	before := others()

	r = r.With("MAIN="+r.Dir, "OTHER="+other.Dir, "BLUNDER="+script)
	agent := `sh "$BLUNDER"; echo '// more' >> a_test.go` + finish
	run := as(t, r)("run", "--land", "--actor", "agent:x", "--attempts", "1", "--check", `sh "$BLUNDER"`, "--", "sh", "-ec", agent)
	wantLanded(t, r, run, 1)
	testkit.Same(t, "what is others'", others(), before)
	logs, _ := filepath.Glob(r.Path(".git/kiwi/logs/*/*.log"))
	var all string
	for _, log := range logs {
		text := r.Read(log)
		all += text
		if !strings.Contains(text, "accidents: 0") {
			t.Errorf("in %s:\n%s", log, text)
		}
	}
	wantText(t, all, "  setup: ", "  attempt 1", "  review of", "  check: ", "  verify: ", "\nwith the old tests")
}

func TestAnAgentCannotTouchTheLandingsCheckout(t *testing.T) {
	r := project(t)
	wantLanded(t, r, night(r, "true", finish), 1)
	r.Page("b")
	r.Commit("Plan more")
	script := `test -f ../land-*/a.txt; if rm ../land-*/a.txt || rm "$(git rev-parse --git-common-dir)/kiwi/landing/git/HEAD"; then exit 9; fi`
	wantLanded(t, r, night(r, "true", script+finish), 2)
}

func TestAPushToTheTargetIsStillNoticed(t *testing.T) {
	r := project(t, "claims_remote: origin") // which makes a remote on this machine writable
	r.Git("remote", "add", "origin", r.Clone("origin.git", "--bare").Dir)
	r.Git("push", "-qu", "origin", "main")
	wantText(t, night(r, "true", finish+"git push -q --no-verify origin HEAD:main").Stdout, "Needs you: 1", "on origin/main unchecked")
}

func TestAWritableFolderLeavesTheRepositoryBelowItClosed(t *testing.T) {
	r := project(t, "sandbox_writable: [.., build/out]")
	script := `touch ~/new "$MAIN/build/out/new"; if touch "$MAIN/new" || touch ../new || git tag new; then exit 9; fi`
	r.With("MAIN="+r.Dir).OK("run", "--worktree", "--", "sh", "-ec", script)
	testkit.Same(t, "the files", r.Read("build/out/new")+r.Read("../.home/new"), "")
}

func TestAPersonsWorktreesStayClosedWhereverTheyAre(t *testing.T) {
	r := project(t, "sandbox_writable: [~/code, ~/named, .]", `setup: sh "$BLUNDER"`)
	places := []string{"code/mine", "code/my team/theirs", ".cache/mine", "named"}
	for _, place := range places {
		r.Git("worktree", "add", "-q", "--detach", filepath.Join(home(r), place))
		r.Write(filepath.Join(home(r), place, "notes"), "mine\n")
	}
	script := r.Path("../blunder.sh")
	r.Write(script, `rm -rf ~/code/* ~/.cache/mine ~/named/notes "$MAIN/tasks" 2>/dev/null; touch ~/code/new ~/.cache/new`)
	r = r.With("MAIN="+r.Dir, "BLUNDER="+script)
	wantLanded(t, r, night(r, `sh "$BLUNDER"`, `sh "$BLUNDER"`+finish), 1)
	for _, place := range places {
		testkit.Same(t, place, r.Read(filepath.Join(home(r), place, "notes")), "mine\n")
	}
}

func TestARefusedWriteIsToldWithItsRemedy(t *testing.T) {
	r := project(t)
	r.OK("run", "--worktree", "--actor", "agent:x", "--", "sh", "-ec", finish)
	const check = `mkdir -p ~/.tool/cache && exit; seq 2000; exit 2`
	refused := r.Run("land", "--check", check).Want(t, 4)
	wantText(t, refused.Stderr, "exited 2 in the sandbox, which refused a write", ".tool", "sandbox_writable")
	wantText(t, r.Run("report").Stdout, "sandbox_writable")
	r.Config(testkit.AcceptGaps, "sandbox: true", "sandbox_writable: ~/.tool")
	r.Commit("Allow it")
	r.OK("land", "--check", check)
}

func TestLandAndUndoFollowTheFlagOrElseTheConfig(t *testing.T) {
	r := project(t)
	const confined, free = "! touch ~/mark", "touch ~/mark"
	work := func() { r.OK("run", "--worktree", "--reclaim", "--actor", "agent:x", "--", "sh", "-ec", finish) }
	work()
	r.OK("land", "--sandbox=false", "--check", free)
	r.OK("undo", "a", "--feedback", "No", "--check", confined)
	r.Config(testkit.AcceptGaps)
	r.Commit("Ask for no sandbox")
	work()
	wantText(t, r.Run("land", "--sandbox", "--check", free).Want(t, 4).Stderr, "then run `git pull-work land --check 'touch ~/mark' --sandbox`")
	r.OK("land", "--sandbox", "--check", confined)
	r.OK("undo", "a", "--feedback", "No", "--sandbox", "--check", confined)
}

// withBwrap puts a script in the place of bubblewrap.
func withBwrap(t *testing.T, r *testkit.Repo, script string) *testkit.Repo {
	bin := t.TempDir()
	testkit.Must(t, os.WriteFile(filepath.Join(bin, "bwrap"), []byte("#!/bin/sh\n"+script+"\n"), 0o755))
	return r.With("PATH=" + bin + ":" + filepath.Dir(testkit.Binary(t)) + ":" + os.Getenv("PATH"))
}

func TestARunThatCannotBeConfinedClaimsNothing(t *testing.T) {
	cases := map[string]struct {
		prepare func(*testing.T, *testkit.Repo) *testkit.Repo
		want    string
		// ofMachine is set if the doctor and a landing find it too.
		ofMachine bool
	}{
		"no bubblewrap": {func(t *testing.T, r *testkit.Repo) *testkit.Repo {
			bin := t.TempDir()
			for _, name := range []string{"git", "sh"} {
				testkit.Must(t, os.Symlink(testkit.NeedProgram(t, name), filepath.Join(bin, name)))
			}
			return r.With("PATH=" + bin + ":" + filepath.Dir(testkit.Binary(t)))
		}, "apt install bubblewrap", true},
		"no namespaces": {func(t *testing.T, r *testkit.Repo) *testkit.Repo {
			return withBwrap(t, r, "echo 'bwrap: No permissions to create new namespace' >&2; exit 1")
		}, "No permissions to create new namespace", true},
		"the main checkout": {func(_ *testing.T, r *testkit.Repo) *testkit.Repo { return r }, "add --worktree", false},
		"a plain branch":    {func(_ *testing.T, r *testkit.Repo) *testkit.Repo { return r.Worktree("mine") }, "add --worktree", false},
		"reftable": {func(t *testing.T, r *testkit.Repo) *testkit.Repo {
			folder := testkit.NeedConfigHooks(t)
			r = r.With("PATH=" + filepath.Dir(testkit.Binary(t)) + ":" + folder + ":" + os.Getenv("PATH"))
			r.Exec(filepath.Join(folder, "git"), "refs", "migrate", "--ref-format=reftable").Want(t, 0)
			return r
		}, "--ref-format=files", false},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			r := c.prepare(t, project(t))
			tool := func(args ...string) testkit.Result { return r.Exec(testkit.Binary(t), args...) }
			run := tool("run", "--json", "--", "sh", "-c", ":")
			wantText(t, run.Stdout, `"no_sandbox"`, c.want, "--sandbox=false")
			if journal, _ := os.ReadFile(filepath.Join(home(r), "../repo/.git/kiwi/journal.jsonl")); run.Code == 0 || len(journal) > 0 {
				t.Errorf("the journal has %q after %s", journal, run)
			}
			if c.ofMachine {
				wantText(t, tool("run", "--land", "--dry-run", "--check", ":", "--json", "--", "sh").Stdout, c.want)
				wantText(t, tool("doctor").Want(t, 3).Stdout, c.want)
				wantText(t, tool("land", "--check", ":").Want(t, 4).Stderr, c.want)
			}
			tool("run", "--sandbox=false", "--", "sh", "-c", ":").Want(t, 0)
		})
	}
}
