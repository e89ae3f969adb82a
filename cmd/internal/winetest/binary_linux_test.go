package winetest

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pullwork/cmd/internal/testkit"
)

// install puts the binary and the stand-ins in a folder, with Codex as npm installs it. There is no sh.
func (w *wine) install(t *testing.T, shims string) (bin string) {
	t.Helper()
	bin = filepath.Join(w.dir, "Tools & more")
	w.build(t, filepath.Join(bin, "git-pull-work.exe"), "cmd/git-pull-work", "main", "build")
	w.build(t, filepath.Join(bin, "git.exe"), "cmd/internal/winetest/testdata/standin", "main", "build")
	for _, name := range []string{"node", "agent", "sleeper", "prepare", "check", "tell"} {
		succeeds(t, os.Link(filepath.Join(bin, "git.exe"), filepath.Join(bin, name+".exe")))
	}
	succeeds(t, os.Link(filepath.Join(shims, "cli.js.cmd"), filepath.Join(bin, "codex.cmd")))
	return bin
}

// A project is a repository with the item add-sso, in a folder whose name cmd.exe would take apart.
type project struct {
	*testkit.Repo
	t            *testing.T
	wine         *wine
	bin, records string
	env          []string
}

func (w *wine) newProject(t *testing.T, bin string) *project {
	t.Helper()
	p := &project{Repo: testkit.NewRepo(t).Clone("R&D"), t: t, wine: w, bin: bin, records: t.TempDir()}
	p.Git("remote", "remove", "origin")
	p.Config(testkit.AcceptGaps)
	p.Page("add-sso")
	p.Write("agent.sh", "#!/bin/sh\n")
	p.Commit("Plan")
	p.env = slices.Concat(w.env, []string{"WINEPATH=" + onWindows(bin), "STANDIN_GIT=" + serveGit(t, p.Repo), "STANDIN_RECORDS=" + onWindows(p.records)})
	return p
}

func (p *project) try(args ...string) (output string, status int) {
	p.t.Helper()
	return p.wine.try(p.t, p.Dir, p.env, slices.Concat([]string{p.wine.program, filepath.Join(p.bin, "git-pull-work.exe")}, args)...)
}

// want runs the binary, which must exit with a status and print a text.
func (p *project) want(status int, text string, args ...string) string {
	p.t.Helper()
	output, got := p.try(args...)
	if got != status || !strings.Contains(output, text) {
		p.t.Fatalf("%q exited %d, want %d and %q:\n%s", args, got, status, text, output)
	}
	p.t.Logf("%q:\n%s", args, output)
	return output
}

// received returns the arguments with which a stand-in last ran, as JSON, or "".
func (p *project) received(name string) string {
	args, _ := os.ReadFile(filepath.Join(p.records, name))
	return string(args)
}

func (p *project) refusesBeforeClaiming() {
	p.want(2, "install Git for Windows", "run", "--", "./agent.sh")
	p.want(2, "cannot run the set-up", "run", "--worktree", "--setup", "prepare 'a b'", "--", "agent")
	p.want(2, "cannot run the check", "run", "--loop", "--land", "--check", "check one\ncheck two", "--", "agent")
	p.want(2, "cannot run the notify command", "run", "--loop", "--notify", `tell "$KIWI_MESSAGE"`, "--", "agent")
	p.want(4, "the sandbox needs Linux", "run", "--sandbox", "--", "agent")
	if _, err := os.Stat(p.Path(".git/kiwi/journal.jsonl")); err == nil {
		p.t.Errorf("an item was claimed:\n%s", p.Read(".git/kiwi/journal.jsonl"))
	}
}

func (p *project) givesCodexItsSandbox() {
	output, _ := p.try("run", "--worktree", "--agent", "codex")
	var args []string
	if err := json.Unmarshal([]byte(p.received("node")), &args); err != nil {
		p.t.Fatal(output)
	}
	testkit.Same(p.t, "the last arguments", args[len(args)-2:], []string{"--sandbox", "workspace-write"})
	if !slices.ContainsFunc(args, func(arg string) bool { return strings.Contains(arg, `\R&D\.git\`) }) {
		p.t.Errorf("no folder of the repository is in %q", args)
	}
}

func (p *project) landsAnItem() {
	p.want(0, "add-sso", "run", "--loop", "--land", "--setup", `prepare "a b"`, "--check", `check "a|b"`, "--notify", `tell "a b"`, "--", "agent")
	testkit.Same(p.t, "the landed file", p.Read("add-sso.txt"), "work\n")
	testkit.Same(p.t, "the arguments", []string{p.received("prepare"), p.received("check"), p.received("tell")}, []string{`["a b"]`, `["a|b"]`, `["a b"]`})
	p.want(0, "add-sso", "report")
	if output := p.want(0, "", "doctor", "--json"); strings.Contains(output, "missing_link") {
		p.t.Errorf("doctor misses a link that cannot be made:\n%s", output)
	}
}

func (p *project) stopsARun() {
	ended := make(chan string, 1)
	go func() {
		output, _ := p.try("run", "--loop", "--", "sleeper")
		ended <- output
	}()
	for p.received("sleeper") == "" {
		select {
		case output := <-ended:
			p.t.Fatal(output)
		case <-time.After(50 * time.Millisecond):
		}
	}
	p.want(0, "", "stop", "--now")
	if output := <-ended; !strings.Contains(output, "stopped the run") {
		p.t.Error(output)
	}
	p.want(0, "add-sso", "next", "--dry-run")
}
