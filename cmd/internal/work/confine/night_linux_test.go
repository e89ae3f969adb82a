package confine_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/work/report"
)

// finish is how an agent ends its work.
const finish = `
echo "$KIWI_ITEM" > "$KIWI_ITEM.txt"
git pull-work done
git add -A
git commit -qm "Finish $KIWI_ITEM"
`

// project has the item a, git's hooks, and a config that asks for the sandbox.
func project(t *testing.T, config ...string) *testkit.Repo {
	t.Helper()
	testkit.NeedSandbox(t)
	t.Parallel()
	r := testkit.NewRepo(t)
	r.Config(append(config, testkit.AcceptGaps, "sandbox: true")...)
	r.Page("a")
	r.Commit("Plan")
	r.OK("hooks", "install")
	return r
}

// night gives each item one attempt by a script, and lands what passes a check. Its git is the one on r's PATH.
func night(r *testkit.Repo, check, script string) testkit.Result {
	return r.Exec("env", "git", "pull-work", "run", "--land", "--actor", "agent:x", "--attempts", "1", "--check", check, "--", "sh", "-ec", script)
}

func wantLanded(t *testing.T, r *testkit.Repo, run testkit.Result, count int) {
	t.Helper()
	got := testkit.Decode[report.Report](t, r.OK("report", "--json"))
	if run.Code != 0 || len(got.Landed) != count || len(got.NeedsYou) > 0 {
		t.Fatalf("%d items have landed, and %+v needs a person; want %d and nothing\n%s", len(got.Landed), got.NeedsYou, count, run)
	}
}

// wantQuiet fails if anything complained, even if it went on.
func wantQuiet(t *testing.T, run testkit.Result) {
	t.Helper()
	for _, word := range []string{"ead-only", "error:", "fatal:", "warning:"} {
		if strings.Contains(run.Stdout+run.Stderr, word) {
			t.Errorf("something said %q: %s", word, run)
		}
	}
}

func wantText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func home(r *testkit.Repo) string { return r.Path("../.home") }

// Git deletes refs such as CHERRY_PICK_HEAD in the course of these, for which it locks packed-refs.
const everydayGit = `
idle() { test -z "$(git status --porcelain)"; if git status | grep -i 'currently\|in progress'; then exit 9; fi; }
git reset -q --hard main~1
echo one > one; git add one; git commit -qm One; git commit -q --amend -m First; idle
git rebase -q main; idle
git revert --no-edit HEAD; git cherry-pick HEAD~1; idle
git reset -q --hard main~1
echo mine > shared; git add shared; git commit -qm Mine
if git rebase main >/dev/null 2>&1; then exit 8; fi
git rebase --abort; idle
if git merge main >/dev/null; then exit 8; fi
printf "theirs\nmine\n" > shared; git commit -qam Merge; idle
git pull-work status
git pull-work show a
git pull-work note "$KIWI_ITEM" Noted
git pull-work set "$KIWI_ITEM" priority=1
git pull-work renew
git pull-work claims
git pull-work report
`

func TestAnAgentUsesGitAndTheTool(t *testing.T) {
	gits := map[string]func(testing.TB) string{
		"usual git": func(t testing.TB) string { return filepath.Dir(testkit.NeedProgram(t, "git")) },
		"new git":   testkit.NeedConfigHooks,
	}
	for name, folder := range gits {
		t.Run(name, func(t *testing.T) {
			r := project(t)
			r = r.With("PATH=" + filepath.Dir(testkit.Binary(t)) + ":" + folder(t) + ":" + os.Getenv("PATH"))
			r.Write("shared", "theirs\n")
			r.Commit("Share")
			r.Git("config", "rerere.enabled", "true")
			r.Git("gc", "-q")
			run := night(r, "git pull-work status && git describe --always --dirty", `grep -q 'You run in a sandbox' "$KIWI_PROMPT"`+everydayGit+finish)
			wantLanded(t, r, run, 1)
			wantQuiet(t, run)
			wantText(t, r.Read("tasks/a.md"), "Noted")
			testkit.Same(t, "what fsck says", r.Exec("git", "fsck", "--no-dangling").Want(t, 0).Stderr, "")
		})
	}
}

func TestAFetchWorksWhereTheConfigWouldPrune(t *testing.T) {
	for _, key := range []string{"fetch.prune", "remote.origin.prune"} {
		t.Run(key, func(t *testing.T) {
			r := project(t)
			r.Git("remote", "add", "origin", r.Clone("origin.git", "--bare").Dir)
			r.Git("update-ref", "refs/remotes/origin/gone", "HEAD")
			r.Git("pack-refs", "--all")
			r.Git("config", key, "true")
			script := `git fetch -q origin; git pull -q --rebase origin main
			git branch agent/agent-x/extra; git update-ref -d refs/heads/agent/agent-x/extra
			git fetch --prune origin 2>&1 | grep -q 'fetch with --no-prune'`
			wantQuiet(t, r.Run("run", "--worktree", "--actor", "agent:x", "--", "sh", "-ec", script).Want(t, 0))
		})
	}
}

func TestAnAgentSignsThoughNoGPGAgentRan(t *testing.T) {
	testkit.NeedProgram(t, "gpgconf")
	r := project(t)
	keys, err := os.MkdirTemp("", "gpg") //nolint:usetesting // the path of a socket has to be short
	testkit.Must(t, err)
	r = r.With("GNUPGHOME=" + keys)
	stop := func() { r.Exec("gpgconf", "--kill", "all") }
	defer os.RemoveAll(keys)
	defer stop()
	r.Exec("gpg", "--batch", "--passphrase", "", "--quick-gen-key", "signer@example.com", "ed25519").Want(t, 0)
	stop()
	r.Git("config", "commit.gpgsign", "true")
	r.Git("config", "user.signingkey", "signer@example.com")
	wantLanded(t, r, night(r, "true", finish+"git cat-file commit HEAD | grep -q ^gpgsig"), 1)
}

func TestAJobUsesItsWorktreeAgain(t *testing.T) {
	r := project(t, "setup: mkdir deps && mktemp > deps/made")
	r.Write(".gitignore", "deps\n")
	r.Page("b", "status: todo", "blocked_by: [a]", "verify: [test -f b.txt]")
	r.Page("c", "status: todo", "blocked_by: [b]")
	r.Commit("Plan more")
	run := r.Run("run", "--land", "--stack", "0", "--check", "test -f deps/made", "--", "sh", "-ec", `cp deps/made "$KIWI_ITEM.made"`+finish)
	wantLanded(t, r, run, 3)
	wantQuiet(t, run)
	if r.Read("a.made") != r.Read("b.made") && r.Read("b.made") != r.Read("c.made") && r.Read("a.made") != r.Read("c.made") {
		t.Errorf("each item had a set-up of its own: %s", run)
	}
	left, _ := filepath.Glob(r.Path(".git/refs/heads/agent/*/*"))
	testkit.Same(t, "what is left among the branches", left, nil)
}

func TestAnAgentAsksAndFiles(t *testing.T) {
	r := project(t)
	run := night(r, "true", `git pull-work new "Later"; git add -A; git commit -qm File; git pull-work ask a "Which?"`)
	wantQuiet(t, run)
	wantText(t, r.Run("report").Stdout, "Which?")
	r.OK("answer", "a", "That")
	// Another run has other names, and goes on with the first one's branch.
	run = r.Run("run", "--land", "--check", "true", "--", "sh", "-ec", finish)
	wantLanded(t, r, run, 2)
	wantQuiet(t, run)
}

func TestARunOpensAFolderOnceTheTargetNamesIt(t *testing.T) {
	r := project(t)
	r.Write("../later.yaml", r.Read(".kiwi/config.yaml")+"\nsandbox_writable: [~/later]\n")
	// Each attempt waits for the person, who edits the config during the first and commits it during the second.
	const await = `await() { for _ in $(seq 600); do test -e ~/.cache/$1 && return; sleep 0.1; done; exit 9; }` + "\n"
	agent := await + `if touch ~/later/$KIWI_ATTEMPT; then` + finish + `else
	echo x >> tried; touch ~/.cache/began-$KIWI_ATTEMPT; await seen-$KIWI_ATTEMPT; fi`
	person := await + `git pull-work run --land --attempts 3 --check true -- sh -ec "$1" &
	await began-1; cp ../later.yaml .kiwi/config.yaml; mkdir ~/later; touch ~/.cache/seen-1
	await began-2; git commit -qm Open .kiwi/config.yaml; touch ~/.cache/seen-2
	wait $!`
	r.Exec("sh", "-ec", person, "sh", agent).Want(t, 0)
	testkit.Same(t, "the attempts that could write", r.Exec("ls", filepath.Join(home(r), "later")).Stdout, "3\n")
}

func TestFollowUpsAreBoundedThereToo(t *testing.T) {
	r := project(t, "follow_ups: 1")
	run := night(r, "true", `git pull-work new "After $KIWI_ITEM"`+finish)
	testkit.Same(t, "the items that were done", r.Git("ls-files", "*.txt"), "a.txt\nafter-a.txt")
	wantText(t, run.Stdout, "after-after-a")
}

func TestABoardThatGitIgnores(t *testing.T) {
	r := project(t)
	r.Git("rm", "-rq", "--cached", "tasks")
	r.Write(".gitignore", "tasks\n")
	r.Commit("Ignore the board")
	run := night(r, "true", `if [ "$KIWI_ITEM" = a ]; then git pull-work note a Noted; git pull-work new Later; fi`+finish)
	wantLanded(t, r, run, 2)
	wantQuiet(t, run)
	wantText(t, r.Read("tasks/a.md"), "Noted", "status: done")
}

func TestAClaimsRemoteThatMovesOn(t *testing.T) {
	r := project(t, "claims_remote: origin", "fetch_ttl: 0s", "land: {push: true}")
	origin := r.Clone("origin.git", "--bare")
	r.Git("remote", "add", "origin", origin.Dir)
	r.Git("push", "-qu", "origin", "main")
	moveOn := `o='` + origin.Dir + `'; git -C "$o" update-ref refs/heads/main "$(git -C "$o" commit-tree -p main -m Later 'main^{tree}')"`
	run := night(r, "true", moveOn+`
git pull-work status; git pull-work note a Noted; git pull-work renew`+finish+`git pull -q --rebase origin main; git push -q origin HEAD`)
	wantLanded(t, r, run, 1)
	wantQuiet(t, run)
	testkit.Same(t, "the remote's file", origin.Git("show", "main:a.txt"), "a")
}

func TestLFSAndSubmodules(t *testing.T) {
	testkit.NeedProgram(t, "git-lfs")
	r := project(t, "setup: git submodule -q update --init")
	r.Git("config", "--global", "protocol.file.allow", "always")
	r.Git("lfs", "install", "--skip-repo")
	library := r.Clone("library")
	r.Git("submodule", "-q", "add", library.Dir, "library")
	r.Write(".gitattributes", "*.bin filter=lfs diff=lfs merge=lfs -text\n")
	r.Commit("Use a library")
	r.Git("submodule", "-q", "deinit", "--all")
	run := night(r, "grep -q large big.bin && test -f library/tasks/a.md", `test -f library/tasks/a.md; git submodule update --init; echo large > big.bin`+finish)
	wantLanded(t, r, run, 1)
	wantQuiet(t, run)
	wantText(t, r.Git("show", "main:big.bin"), "oid sha256:")
}

func TestBuildsFindTheirCaches(t *testing.T) {
	builds := map[string]struct{ line, cache string }{
		"go": {
			`printf 'module m\n' > go.mod; printf 'package m\n' > m.go; go build ./...`, ".cache/go-build",
		},
		"npm": {
			`mkdir dep; echo '{"name":"dep","version":"1.0.0"}' > dep/package.json; npm pack -s ./dep; echo {} > package.json
			npm install -s --offline ./dep-1.0.0.tgz; test -f node_modules/dep/package.json`, ".npm/_cacache",
		},
	}
	for program, build := range builds {
		t.Run(program, func(t *testing.T) {
			testkit.NeedProgram(t, program)
			r := project(t)
			run := r.With("GOTELEMETRY=off").Run("run", "--worktree", "--", "sh", "-ec", build.line).Want(t, 0)
			if _, err := os.Stat(filepath.Join(home(r), build.cache)); err != nil {
				t.Errorf("%v: %s", err, run)
			}
		})
	}
}

func TestEachCommandHasItsOwnTemporaryFolder(t *testing.T) {
	r := project(t)
	name := "/tmp/" + filepath.Base(filepath.Dir(filepath.Dir(r.Dir))) + ".scratch"
	use := "test ! -e " + name + " && touch " + name + ` /var/tmp/x /dev/shm/x "$(mktemp -d)/x"`
	script := filepath.Join(t.TempDir(), "my agent.sh")
	r.Write(script, use+" || exit\n"+finish)
	run := r.With("TMPDIR="+home(r)).Run("run", "--land", "--check", use, "--", "sh", "-e", script)
	wantLanded(t, r, run, 1)
	if _, err := os.Stat(name); err == nil {
		t.Errorf("%s has outlived the sandbox", name)
	}
}

func TestWorkThatWasBegunOutsideGoesOnInside(t *testing.T) {
	for name, begin := range map[string]func(*testkit.Repo) *testkit.Repo{
		"the main checkout": func(r *testkit.Repo) *testkit.Repo { r.Git("switch", "-qc", "mine"); return r },
		"a plain branch":    func(r *testkit.Repo) *testkit.Repo { return r.Worktree("mine") },
	} {
		t.Run(name, func(t *testing.T) {
			r := project(t, "target: main")
			at := begin(r)
			at.Run("run", "--sandbox=false", "--actor", "agent:old", "--", "sh", "-ec", "echo 1 > one; git add one; git commit -qm One; echo 2 > two")
			before := r.Git("rev-parse", "mine")
			r.OK("run", "--worktree", "--reclaim", "--actor", "agent:new", "--", "sh", "-ec", "test -f one; test -f two"+finish)
			testkit.Same(t, "the old branch", r.Git("rev-parse", "mine"), before)
			testkit.Same(t, "the new branch's files", r.Git("show", "agent/agent-new/a:one", "agent/agent-new/a:two", "agent/agent-new/a:a.txt"), "1\n2\na")
		})
	}
}

func TestOtherLayouts(t *testing.T) {
	for name, arrange := range map[string]func(*testkit.Repo) *testkit.Repo{
		"an odd path":     func(r *testkit.Repo) *testkit.Repo { return r.Clone(`-é [a*] "b", $c`) },
		"a shallow clone": func(r *testkit.Repo) *testkit.Repo { return r.Clone("shallow", "--depth=1") },
		"a bare clone": func(r *testkit.Repo) *testkit.Repo {
			r.Clone("bare.git", "--bare").Git("worktree", "add", "-q", "../mine", "main")
			return r.In("../mine")
		},
		"a separate git folder": func(r *testkit.Repo) *testkit.Repo { return r.Clone("apart", "--separate-git-dir=../apart.git") },
		"a sparse checkout": func(r *testkit.Repo) *testkit.Repo {
			r.Git("sparse-checkout", "set", ".kiwi", "tasks")
			return r
		},
		"worktrees in the main checkout": func(r *testkit.Repo) *testkit.Repo {
			r.Config(testkit.AcceptGaps, "sandbox: true", "worktree_dir: .trees")
			r.Write(".gitignore", ".trees\n")
			r.Commit("Keep them here")
			return r
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := arrange(project(t))
			const confined = "if touch ~/stray 2>/dev/null; then exit 9; fi; git log -1"
			run := night(r, confined, confined+finish)
			wantLanded(t, r, run, 1)
			wantQuiet(t, run)
		})
	}
}
