package main_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pullwork/cmd/internal/testkit"
)

const (
	guardedPage = "tasks/sso.md"
	// guardedAt is when the lease of a guarded repository begins.
	guardedAt = "2026-10-19T09:10:00Z"
)

// guarded is a repository with hooks, in which agent:a works on sso in a linked
// worktree. other is agent:b, in the main worktree.
type guarded struct {
	t             *testing.T
	holder, other *testkit.Repo
}

func newGuarded(t *testing.T) guarded {
	t.Helper()
	r := testkit.NewRepo(t)
	r.Config(testkit.AcceptGaps)
	r.Write(guardedPage, testkit.PageText("sso", "id: SSO")+"\n1\n2\n3\n4\n5\n6\n7\n8\n")
	r.Write("code", "1\n")
	r.Commit("Plan")
	r.OK("hooks", "install")
	return guarded{t: t, holder: r.Worktree("work").Actor("agent:a").At(guardedAt), other: r.Actor("agent:b").At(guardedAt)}
}

func (g guarded) claim() guarded {
	g.t.Helper()
	g.holder.OK("claim", guardedPage)
	return g
}

// editLine changes one of the numbered lines of the guarded page.
func editLine(r *testkit.Repo, line, text string) {
	r.Write(guardedPage, strings.Replace(r.Read(guardedPage), "\n"+line+"\n", "\n"+text+"\n", 1))
}

// guardRefuses runs git, which a guard must stop with a message that has the texts.
func guardRefuses(t *testing.T, r *testkit.Repo, args []string, texts ...string) {
	t.Helper()
	res := r.Exec("git", args...)
	for _, text := range texts {
		if res.Code == 0 || !strings.Contains(res.Stderr+res.Stdout, text) {
			t.Fatalf("want a refusal with %q, got %s", text, res)
		}
	}
}

func (g guarded) refuses(r *testkit.Repo, args ...string) {
	g.t.Helper()
	guardRefuses(g.t, r, args, guardedPage, "agent:a", "09:40", "KIWI_OVERRIDE")
}

func TestHooksRefuseEveryWayToCommitAClaimedPage(t *testing.T) {
	t.Parallel()
	g := newGuarded(t).claim()
	r := g.other
	editLine(r, "1", "one")
	g.refuses(r, "commit", "-am", "all")
	g.refuses(r, "commit", "-m", "path", guardedPage)
	g.refuses(r, "commit", "-a", "--amend", "--no-edit")
	r.Git("add", guardedPage)
	g.refuses(r.In(r.Path("tasks")), "commit", "-m", "staged")

	r.Write("code", "2\n")
	r.Git("commit", "-m", "only another path, with the page staged", "code")

	r.Git("commit", "--no-verify", "-m", "slipped")
	r.Git("format-patch", "-1", "--output=../patch")
	r.Git("reset", "--hard", "HEAD~")
	g.refuses(r, "am", "../patch")
	r.Git("am", "--abort")

	r.Git("mv", guardedPage, "moved.md")
	g.refuses(r, "commit", "-m", "rename")
	r.Git("reset", "--hard")
	r.Git("rm", guardedPage)
	g.refuses(r, "commit", "-m", "delete")
	r.Git("reset", "--hard")

	third := r.Worktree("third")
	editLine(third, "1", "one")
	g.refuses(third, "commit", "-am", "another worktree")
	third.At("2026-10-19T09:40:00Z").Git("commit", "-am", "the lease has lapsed")
}

func TestHooksGuardAFirstCommitAndAnyName(t *testing.T) {
	t.Parallel()
	for _, format := range []string{"sha1", "sha256"} {
		r := testkit.NewDir(t)
		r.Git("init", "-q", "--object-format="+format)
		r.OK("hooks", "install")
		names := []string{"tasks/two words.md", "tasks/it's.md", "tasks/登录.md", "[a].txt"}
		for _, name := range names {
			r.Write(name, "# Page\n")
			r.Actor("agent:a").OK("claim", name)
		}
		r.Git("add", "-A")
		guardRefuses(t, r, []string{"commit", "-m", "first"}, names...)
		r.Actor("agent:a").Git("commit", "-m", "first")
	}
}

func TestHooksFollowAPageThatWasRenamed(t *testing.T) {
	t.Parallel()
	g := newGuarded(t)
	g.other.Git("mv", guardedPage, "tasks/login.md")
	g.other.Commit("Rename")
	g.claim()
	g.other.Write("tasks/login.md", g.other.Read("tasks/login.md")+"more\n")
	guardRefuses(t, g.other, []string{"commit", "-am", "edit"}, "tasks/login.md", "agent:a")
}

func TestHooksExtendTheLeaseOfWhoeverWorksOnIt(t *testing.T) {
	t.Parallel()
	g := newGuarded(t).claim()
	type claim struct {
		By      string `json:"claimed_by"`
		Expires string `json:"expires_at"`
		Branch  string `json:"branch"`
	}
	check := func(want claim) {
		t.Helper()
		got := testkit.Decode[struct{ Claims []claim }](t, g.other.OK("claims", "--json")).Claims
		if len(got) != 1 || got[0] != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
	g.holder.Git("switch", "-c", "renamed")
	g.holder.Write("code", "2\n")
	g.holder.At("2026-10-19T09:20:00Z").Commit("Code only")
	check(claim{"agent:a", "2026-10-19T09:50:00Z", "renamed"})

	editLine(g.holder, "1", "one")
	g.holder.Actor(testkit.Person).At("2026-10-19T09:25:00Z").Commit("For the agent")
	check(claim{"agent:a", "2026-10-19T09:55:00Z", "renamed"})
}

func TestHooksTellCarryingAnEditFromMakingOne(t *testing.T) {
	t.Parallel()
	diverged := func(t *testing.T) guarded {
		t.Parallel()
		g := newGuarded(t)
		editLine(g.other, "8", "eight")
		g.other.Commit("Before the lease")
		g.claim()
		editLine(g.holder, "1", "one")
		g.holder.Commit("Holder's edit")
		return g
	}
	t.Run("merge", func(t *testing.T) {
		g := diverged(t)
		side := g.other.Worktree("octopus")
		side.Commit("Side")
		g.other.Commit("Main")
		g.other.Git("merge", "--no-edit", "work", "octopus")
		g.other.Git("reset", "--hard", "HEAD~")
		g.other.Git("merge", "--no-edit", "work")
		g.other.Git("reset", "--hard", "HEAD~")
		g.other.Git("merge", "--no-commit", "work")
		editLine(g.other, "4", "four")
		g.refuses(g.other, "commit", "-am", "edited")
		g.other.Git("checkout", "HEAD", "--", guardedPage)
		g.refuses(g.other, "commit", "-m", "dropped")
	})
	t.Run("squash", func(t *testing.T) {
		g := diverged(t)
		g.other.Git("merge", "--squash", "work")
		editLine(g.other, "4", "four")
		g.refuses(g.other, "commit", "-am", "edited")
		g.other.Git("commit", "-m", "carried")
	})
	for _, backend := range []string{"--merge", "--apply"} {
		t.Run("rebase"+backend, func(t *testing.T) {
			g := diverged(t)
			editLine(g.holder, "one", "uno")
			g.holder.Write("code", "holder\n")
			g.holder.Commit("Conflicts in code")
			g.other.Write("code", "main\n")
			g.other.Commit("Code")
			g.other.Git("switch", "-c", "copy", "work")
			guardRefuses(t, g.other, []string{"rebase", backend, "main"}, "CONFLICT")
			g.other.Write("code", "both\n")
			g.other.Git("add", "code")
			editLine(g.other, "4", "four")
			g.refuses(g.other, "commit", "-am", "edited")
			g.other.Git("checkout", guardedPage)
			if backend == "--merge" {
				g.other.Git("commit", "-m", "carried")
			}
			g.other.Git("rebase", "--continue")
		})
	}
}

func TestHooksBlockOnDamagedStateUntilOverridden(t *testing.T) {
	t.Parallel()
	g := newGuarded(t).claim()
	editLine(g.other, "1", "one")
	g.other.With("KIWI_OVERRIDE=fixing a typo").Git("commit", "-am", "override")
	if log := g.other.OK("log", "--json").Stdout; !strings.Contains(log, "fixing a typo") {
		t.Errorf("the override is not in the journal: %s", log)
	}

	editLine(g.other, "2", "two")
	g.other.Config("no_such_key: [")
	g.refuses(g.other, "commit", "-m", "a broken config frees nothing", guardedPage)
	g.other.Git("commit", "-m", "and blocks nothing", ".kiwi/config.yaml")

	files, err := filepath.Glob(g.other.Path(".git/kiwi/claims/*.json"))
	if err != nil || len(files) != 1 || os.WriteFile(files[0], []byte("{"), 0o644) != nil {
		t.Fatal(files, err)
	}
	guardRefuses(t, g.other, []string{"commit", "-am", "damaged"}, "claims not enabled", "doctor")
	g.holder.Git("commit", "--no-verify", "--allow-empty", "-m", "the trailer is no guard")
	g.other.With("KIWI_OVERRIDE=state is damaged").Git("commit", "-am", "override")
}

func TestHooksLeaveOtherRepositoriesAlone(t *testing.T) {
	t.Parallel()
	r := testkit.NewRepo(t)
	r.Config("not: [yaml")
	r.Git("config", "core.hooksPath", filepath.Join(testkit.Root(t), ".githooks"))
	r.Commit("Unrelated")
	r.Git("push", "-q", r.Clone("remote", "--bare").Dir, "HEAD:refs/heads/new")
	for _, path := range []string{".git/kiwi", ".kiwi/state"} {
		if _, err := os.Lstat(r.Path(path)); err == nil {
			t.Errorf("%s was made", path)
		}
	}
}

func TestHooksRunOneGitProcessBeforeACommit(t *testing.T) {
	t.Parallel()
	g := newGuarded(t).claim()
	editLine(g.holder, "1", "one")
	g.holder.Git("add", guardedPage)
	g.holder.With("GIT_TRACE="+g.other.Path("trace")).Exec("sh", g.other.Path(".git/hooks/pre-commit")).Want(t, 0)
	if trace := g.other.Read("trace"); strings.Count(trace, "built-in: git ") != 1 {
		t.Errorf("git ran:\n%s", trace)
	}
}
