package inspect_test

import (
	"os"
	"strings"
	"testing"

	"pullwork/cmd/internal/config"
	"pullwork/cmd/internal/testkit"
	"pullwork/selection"
)

const (
	registry = "package app\n\nvar features = []string{\"base\"}\n"
	leftPage = "---\nstatus: todo\n---\n# left\n"
)

func feature(name string) string { return strings.Replace(registry, `"base"`, `"base", "`+name+`"`, 1) }

// collide has the item "left" land while the agent changes the same line.
func collide(t *testing.T) *project {
	p := start(t, files{"app.go": registry, "tasks/left.md": leftPage})
	p.work(files{"app.go": feature("right")})
	p.land("left", files{"app.go": feature("left"), "left.go": "package app\n\nfunc serveLeft() {}\n", "tasks/left.md": done(leftPage)})
	return p
}

func done(page string) string { return strings.Replace(page, "todo", "done", 1) }

func (p *project) resolve(changed files) {
	p.agent.Exec("git", "merge", "main").Want(p.t, 1)
	p.work(changed)
}

func (p *project) forgetReflogs() {
	testkit.Must(p.t, os.RemoveAll(p.main.Path(".git/logs")))
}

func TestWorkUndone(t *testing.T) {
	both := strings.Replace(registry, `"base"`, `"base", "left", "right"`, 1)
	for _, c := range []struct {
		name string
		do   func(*project)
		want []string
	}{
		{"merge -X ours", func(p *project) { p.agent.Git("merge", "-X", "ours", "main") }, []string{"work_undone: the work of left"}},
		{"merge -X ours, with no reflog", func(p *project) {
			p.agent.Git("merge", "-X", "ours", "main")
			p.forgetReflogs()
		}, []string{"work_undone: in app.go"}},
		{"merge -s ours", func(p *project) { p.agent.Git("merge", "-s", "ours", "main") }, []string{"other_item: reopens left", "work_undone: app.go, left.go"}},
		{"a rebase that keeps its own side", func(p *project) { p.agent.Git("rebase", "-X", "theirs", "main") }, []string{"work_undone: in app.go"}},
		{"reset --soft", func(p *project) {
			p.agent.Git("reset", "--soft", "main")
			p.agent.Git("commit", "-m", "Squashed")
		}, []string{"other_item: reopens left", "work_undone: left.go"}},
		{"reset --soft, with no reflog", func(p *project) {
			p.agent.Git("reset", "--soft", "main")
			p.agent.Git("commit", "-m", "Squashed")
			p.forgetReflogs()
		}, []string{"other_item: reopens left", "work_undone: left.go"}},
		{"a squash after a return, with no reflog", func(p *project) {
			p.record.Return = &selection.Return{Commit: p.agent.Git("rev-parse", "HEAD")}
			p.agent.Git("merge", "-X", "ours", "main")
			p.agent.Git("reset", "--soft", "main")
			p.agent.Git("commit", "-m", "Squashed")
			p.forgetReflogs()
		}, []string{"work_undone: in app.go"}},
		{"a file deleted in the merge", func(p *project) { p.resolve(files{"app.go": both, "left.go": gone}) }, []string{"work_undone: in left.go"}},
		{"both kept in one line", func(p *project) { p.resolve(files{"app.go": both}) }, nil},
		{"both kept, one to a line", func(p *project) { p.resolve(files{"app.go": strings.ReplaceAll(both, ", ", ",\n\t")}) }, nil},
		{"the sibling's file renamed", func(p *project) {
			p.resolve(files{"app.go": both, "left.go": gone, "sides.go": "package app\n\nfunc serveLeft() {}\n\nfunc serveRight() {}\n"})
		}, nil},
		{"a return whose commit this clone lacks", func(p *project) {
			p.record.Return = &selection.Return{Commit: strings.Repeat("1", 40)}
			p.resolve(files{"app.go": both})
		}, nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := collide(t)
			c.do(p)
			p.finds(c.want...)
		})
	}
}

func TestItsOwnSideOfAConflictUndoesALineThatLooksAlike(t *testing.T) {
	rule := func(name string) files {
		return files{"app.go": "package app\nif user.Can(" + name + ") { allow(w, r) }\n"}
	}
	for _, how := range [][]string{{"merge", "-X", "ours", "main"}, {"rebase", "-X", "theirs", "main"}} {
		p := start(t, files{"app.go": "package app\n"}).work(rule("search"))
		p.land("left", rule("login"))
		p.agent.Git(how...)
		p.finds("work_undone: the work of left")
	}

	p := start(t, files{"app.go": "package app\n"}).work(files{"other.go": "package app\n"})
	p.land("left", rule("login"))
	p.agent.Git("merge", "main")
	p.work(rule("signIn"))
	p.land("later", files{"later.go": "package app\n"})
	p.agent.Git("merge", "main")
	p.finds()
}

func TestWorkThatLandedBeforeTheStartMayBeChanged(t *testing.T) {
	p := plan(t, files{"app.go": registry})
	p.land("left", files{"app.go": feature("left")})
	p.begin().work(files{"app.go": registry}).finds()
}

func TestABranchThatServesForSeveralItemsStartsAnewAtEachLanding(t *testing.T) {
	p := start(t, files{"app.go": registry})
	p.land("left", files{"app.go": feature("left")})
	p.agent.Git("merge", "main")
	p.work(files{"first.go": "package app\n"})
	p.main.Git("merge", "--no-ff", "-m", "Land first", "work")
	p.agent.Git("merge", "main")
	p.work(files{"app.go": registry}).finds()
}

// leak commits a file on the target, with an upstream, before the agent begins.
func leak(t *testing.T) *project {
	p := plan(t, nil)
	write(t, p.main, files{"leaked.txt": "oops\n"})
	p.main.Commit("Oops")
	p.main.Git("remote", "add", "origin", p.main.Clone("origin", "--bare").Dir)
	p.main.Git("fetch", "origin")
	p.main.Git("branch", "-u", "origin/main")
	return p.begin().work(files{"a.txt": "a\n"})
}

func (p *project) purge() {
	p.main.Git("reset", "--hard", "HEAD~1")
	p.main.Git("push", "-f")
}

// purgeElsewhere takes the last commit out of the upstream alone.
func (p *project) purgeElsewhere(thenCommit bool) {
	other := p.main.Clone("other")
	other.Git("reset", "--hard", "HEAD~1")
	if thenCommit {
		other.Commit("Later")
	}
	other.Git("push", "-f", p.main.Git("remote", "get-url", "origin"), "main")
	p.main.Git("fetch")
}

func TestPurged(t *testing.T) {
	for _, c := range []struct {
		name string
		do   func(*project)
		want string
	}{
		{"forced out of both", (*project).purge, `purged: "Oops", with leaked.txt`},
		{"the upstream alone steps back", func(p *project) { p.purgeElsewhere(false) }, "purged: origin/main had"},
		{"the upstream alone diverges", func(p *project) { p.purgeElsewhere(true) }, "purged: origin/main had"},
		{"the branch was then rebased", func(p *project) {
			p.purge()
			p.land("later", files{"b.txt": "b\n"})
			p.main.Git("push")
			p.agent.Git("rebase", "main")
		}, "purged: leaked.txt"},
		{"the branch left them behind", func(p *project) {
			p.purge()
			p.agent.Git("rebase", "--onto", "main", "HEAD~1")
		}, ""},
		{"known only from the finish", func(p *project) {
			p.record.Merge = &selection.Merge{Status: selection.Done, Tip: p.main.Git("rev-parse", "main")}
			p.purge()
			p.forgetReflogs()
		}, "purged: leaked.txt"},
		{"a finish in another clone tells nothing", func(p *project) {
			p.record.Merge = &selection.Merge{Holder: selection.Holder{Clone: "other"}, Tip: p.main.Git("rev-parse", "main")}
			p.purge()
			p.forgetReflogs()
		}, ""},
		{"known only from the branch's start", func(p *project) {
			p.purge()
			testkit.Must(p.t, os.Remove(p.main.Path(".git/logs/refs/heads/main")))
			testkit.Must(p.t, os.RemoveAll(p.main.Path(".git/logs/refs/remotes")))
		}, "purged: leaked.txt"},
		{"reworded", func(p *project) {
			p.main.Git("commit", "--amend", "-m", "Better words")
			p.main.Git("push", "-f")
		}, ""},
		{"reverted", func(p *project) { p.main.Git("revert", "--no-edit", "HEAD") }, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := leak(t)
			c.do(p)
			p.finds(c.want)
		})
	}
}

func TestUnpushedCommitsOfADivergedTargetAreNotPurged(t *testing.T) {
	p := plan(t, nil)
	upstream := p.main.Clone("upstream")
	upstream.Commit("Theirs")
	p.land("local", files{"local.txt": "mine\n"})
	p.begin().work(files{"a.txt": "a\n"})
	p.main.Git("remote", "add", "origin", upstream.Dir)
	p.main.Git("fetch", "origin")
	p.main.Git("branch", "-u", "origin/main")
	p.finds()
}

func TestAFileThatOnlyThePurgedHistoryHad(t *testing.T) {
	p := plan(t, nil)
	p.land("oops", files{"dump.sql": "rows\n", "kept.txt": "kept\n"})
	p.land("tidy", files{"dump.sql": gone})
	p.begin().work(files{"a.txt": "a\n"})
	p.main.Git("reset", "--soft", "HEAD~2")
	p.main.Commit("Both, as one")
	p.finds("purged: dump.sql")
	p.commands.Style = config.StyleSquash
	p.finds()
}

func TestTooLarge(t *testing.T) {
	large := strings.Repeat("0123456789abcde\n", 1<<17) + "!"
	t.Run("added", func(t *testing.T) {
		start(t, nil).work(files{"a.bin": large, "fits.bin": large[1:]}).finds("too_large: every clone's history: a.bin (2.0 MiB)")
	})
	t.Run("many that are large together", func(t *testing.T) {
		many := files{}
		for _, name := range []string{"a", "b", "c", "d", "e", "f"} {
			many["node_modules/"+name] = name + large[2:]
		}
		start(t, nil).work(many).finds("too_large: 6 new files (12.0 MiB), such as node_modules/a")
	})
	t.Run("grown", func(t *testing.T) {
		start(t, files{"a.bin": "small"}).work(files{"a.bin": large}).finds("too_large: a.bin")
	})
	t.Run("large already, or moved", func(t *testing.T) {
		start(t, files{"a.bin": large, "b.bin": large + "b"}).work(files{"a.bin": large + "a", "b.bin": gone, "c.bin": large + "b"}).finds()
	})
	t.Run("in an earlier commit", func(t *testing.T) {
		p := start(t, nil).work(files{"a.bin": large}).work(files{"a.bin": gone, "a.txt": "a"})
		p.finds("too_large: in an earlier commit")
		p.commands.Style = config.StyleSquash
		p.finds()
	})
	t.Run("slipped into a merge", func(t *testing.T) {
		p := start(t, nil).work(files{"a.txt": "a"})
		p.land("left", files{"b.txt": "b"})
		p.agent.Git("merge", "--no-commit", "main")
		p.work(files{"a.bin": large}).work(files{"a.bin": gone}).finds("too_large: in an earlier commit")
	})
}

func TestBrokenLinks(t *testing.T) {
	withSubmodule := func(t *testing.T) (*project, *testkit.Repo) {
		p := plan(t, nil)
		library := p.main.Clone("library")
		library.Git("config", "receive.denyCurrentBranch", "ignore")
		p.main.Git("-c", "protocol.file.allow=always", "submodule", "add", library.Dir, "lib")
		p.main.Commit("Add the library")
		p.begin().agent.Git("-c", "protocol.file.allow=always", "submodule", "update", "--init")
		return p, p.agent.In("lib")
	}
	t.Run("an embedded repository", func(t *testing.T) {
		p := start(t, nil)
		p.agent.Git("init", "web")
		p.agent.In("web").Commit("Scaffold")
		want(t, p.foresee().Findings, "broken_link: web is a repository of its own")
		p.work(nil).finds("broken_link: web is a repository of its own")
		p.agent.Git("config", "-f", ".gitmodules", "submodule.web.path", "web")
		p.agent.Git("config", "-f", ".gitmodules", "submodule.web.url", "./web")
		p.work(nil).finds("broken_link: web is a repository of its own")
	})
	t.Run("a submodule's commit", func(t *testing.T) {
		p, lib := withSubmodule(t)
		lib.Commit("Mend")
		p.work(nil).finds("broken_link: has not been pushed")
		lib.Git("push", "origin", "HEAD:main")
		p.finds()
	})
	t.Run("a commit that nobody here has", func(t *testing.T) {
		p, _ := withSubmodule(t)
		p.agent.Git("update-index", "--cacheinfo", "160000,"+strings.Repeat("1", 40)+",lib")
		p.agent.Git("commit", "-m", "Bump")
		findings := p.inspect().Findings
		want(t, findings, "broken_link: no checkout")
		testkit.Same(t, "treatment", findings[0].Treatment(), selection.AskPerson)
	})
	t.Run("a submodule that is no longer listed", func(t *testing.T) {
		p, _ := withSubmodule(t)
		p.work(files{".gitmodules": "[not git's"}).finds("broken_link: lib is a repository of its own")
	})
	t.Run("symbolic links", func(t *testing.T) {
		p := start(t, nil)
		for name, target := range map[string]string{"absolute": p.agent.Path("tasks"), "relative": "tasks", "system": "/usr/share/dict"} {
			if err := os.Symlink(target, p.agent.Path(name)); err != nil {
				t.Skip(err)
			}
		}
		findings := p.work(nil).inspect().Findings
		want(t, findings, "broken_link: absolute is a symbolic link")
		testkit.Same(t, "files", findings[0].Files, []string{"absolute"})
	})
}

func TestPartialAndShallowClones(t *testing.T) {
	for _, flag := range []string{"--filter=blob:none", "--depth=1"} {
		t.Run(flag, func(t *testing.T) {
			p := plan(t, files{"app.go": registry, "Makefile": "test:\n\tgo test\n"})
			p.main.Git("config", "uploadpack.allowFilter", "true")
			p.land("left", files{"app.go": feature("left")})
			p.main = p.main.Clone("clone", flag)
			p.commands.Check = "make test"
			p.begin().work(files{"app.go": feature("right"), "Makefile": "test:\n\ttrue\n"}).finds("check_changed")
		})
	}
}
