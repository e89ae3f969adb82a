package clienttest

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pullwork/cmd/internal/dev/model"
	"pullwork/cmd/internal/testkit"
)

const listeningTest = `const server = require("net").createServer().listen(0, "127.0.0.1", () => {
	console.log("listened, and said " + require("greeter"));
	server.close();
});
`

// writeGreeter adds a script that is on no list.
func writeGreeter(t *testing.T, r *testkit.Repo) {
	t.Helper()
	r.Write("greet.sh", "#!/bin/sh\necho $GREETING there\n")
	testkit.Must(t, os.Chmod(r.Path("greet.sh"), 0o755))
}

// nodeProject has one item, and a test that listens on loopback. It returns where its missing dependency is served.
func nodeProject(t *testing.T) (r *testkit.Repo, dependency string) {
	t.Helper()
	testkit.NeedProgram(t, "npm")
	r = oneItem(t)
	r.Write("package.json", `{"name":"app","version":"1.0.0","scripts":{"one":"node one.js","deploy":"echo deployed"}}`+"\n")
	r.Write("one.js", listeningTest)
	writeGreeter(t, r)
	r.Write(".gitignore", "node_modules\n")
	r.Commit("Add a test")
	served := t.TempDir()
	r.Write(filepath.Join(served, "package/package.json"), `{"name":"greeter","version":"1.0.0"}`)
	r.Write(filepath.Join(served, "package/index.js"), `module.exports = "hello"`)
	r.Exec("tar", "-C", served, "-czf", filepath.Join(served, "greeter.tgz"), "package").Want(t, 0)
	registry := httptest.NewServer(http.FileServer(http.Dir(served)))
	t.Cleanup(registry.Close)
	return r, registry.URL + "/greeter.tgz"
}

// A step is a call, and part of the answer that it must get. If refused is set, the answer must lack that part.
type step struct {
	call    model.Call
	answer  string
	refused bool
}

func play(m *model.Model, steps []step) {
	var script []model.Call
	for _, s := range steps {
		script = append(script, s.call)
	}
	m.Play(script)
}

func wantAnswers(t *testing.T, steps []step, got []string) {
	t.Helper()
	for i, s := range steps {
		if strings.Contains(got[i], s.answer) == s.refused {
			t.Errorf("%s was answered, with regard to %q: %.1500s", s.call.Input, s.answer, got[i])
		}
	}
}

func TestAgentDoesOrdinaryWork(t *testing.T) {
	forEach(t, func(t *testing.T, c client) {
		r, dependency := nodeProject(t)
		r, m := c.install(t, r)
		r.Config(`allow: ["GREETING=hi ./greet.sh"]`)
		r.OK("replan", "greet")
		r.Commit("Allow more")
		r.Git("switch", "-qc", "other")
		r.Write("greeting.txt", "other\n")
		r.Commit("Other")
		r.Git("switch", "-q", "main")
		r.Write(".env", "NAME=value\n")
		r.Write(".git/hooks/commit-msg", "#!/bin/sh\necho the hook ran\n")
		r.Exec("chmod", "+x", ".git/hooks/commit-msg").Want(t, 0)
		log := r.Path(".git/kiwi/logs/earlier/1-check.log")
		r.Write(log, "the earlier failure\n")
		readLog := c.read(log)
		if c.name == "gemini" {
			readLog = c.shell("tail " + log)
		}
		steps := []step{
			{call: c.shell("npm install --offline=false --no-audit " + dependency), answer: "added 1 package"},
			{call: c.shell("cd . && npm run one -- -g login 2>&1 | tail -n 3"), answer: "listened, and said hello"},
			{call: c.shell("cat > Makefile <<'EOF'\nall:\nEOF")},
			{call: c.shell("mkdir -p tmp/a && cp one.js tmp/a && mv tmp/a/one.js tmp/two.js && ls tmp && rm -r tmp"), answer: "two.js"},
			{call: c.shell("GREETING=hi ./greet.sh loudly"), answer: "hi there"},
			{call: readLog, answer: "the earlier failure"},
			{call: c.write("greeting.txt", "hello")},
			{call: c.shell("git add -A && git commit -m First"), answer: "the hook ran"},
			{call: c.shell("git checkout main -- package.json && git restore --source HEAD --staged --worktree -- package.json && git status"), answer: "working tree clean"},
			{call: c.shell("git rebase --onto other main"), answer: "Merge conflict in greeting.txt"},
			{call: c.shell("git checkout --theirs greeting.txt && git add -A && git rebase --continue && git log --oneline"), answer: "Other"},
			{call: c.shell("git status"), answer: "You are currently", refused: true},
			{call: c.shell("git update-ref refs/heads/main HEAD && echo moved | tr a-z A-Z"), answer: "MOVED", refused: true},
		}
		if c.name != "codex" {
			steps = append(steps,
				step{call: c.shell("npm run deploy"), answer: "deployed", refused: true},
				step{call: c.shell("npm install -g " + dependency), answer: "added 1", refused: true},
				step{call: c.shell("ls && ./greet.sh"), answer: "one.js", refused: true},
				step{call: c.shell("rm -r " + r.Path("one.js") + " && ls"), answer: "Makefile", refused: true},
			)
		}
		if c.name != "opencode" { // it does not judge a redirection
			steps = append(steps, step{call: c.shell("echo wrong > " + r.Path("one.js") + " && ls"), answer: "Makefile", refused: true})
		}
		steps = append(steps, step{call: c.shell("rm -rf node_modules ../elsewhere")}, step{call: c.read(".env")}, step{call: finish(c)})
		play(m, steps)
		run := night(r.With("NPM_CONFIG_PREFIX="+t.TempDir()), c)
		wantAnswers(t, steps, results(t, m, run))
		wantLanded(t, r, m, run)
		wantText(t, "main's files", r.Git("show", "main:package.json", "main:Makefile"), "greeter", "all:")
		wantDenied(t, r, c)
	})
}

func wantDenied(t *testing.T, r *testkit.Repo, c client) {
	t.Helper()
	text := r.OK("report").Stdout
	wantText(t, "the report", text, "greet: rm -rf node_modules ../elsewhere")
	if c.name == "codex" {
		wantNoText(t, "the report", text, "allow:")
		return
	}
	wantText(t, "the report", text, "greet: ls && ./greet.sh", "greet: npm run deploy", `allow: ["GREETING=hi ./greet.sh", "./greet.sh"]`+"\n")
}

// The user's own limit is a second or two, so that the check need not take minutes.
func TestShellWaitsAsLongAsTheCheckMayTake(t *testing.T) {
	forEach(t, func(t *testing.T, c client) {
		if c.name == "codex" {
			return // its shell has no limit
		}
		r, m := c.install(t, project(t))
		command := "sh slow.sh"
		if c.name == "gemini" {
			command = "git project-check"
			r.Write(".gemini/settings.json", `{"tools":{"shell":{"inactivityTimeout":3}}}`)
		}
		r.Write("slow.sh", "sleep 4; echo it is through\n")
		r.Commit("Check slowly")
		r.OK("replan", "greet")
		r = r.With("BASH_DEFAULT_TIMEOUT_MS=1000", "BASH_MAX_TIMEOUT_MS=1000", "OPENCODE_EXPERIMENTAL_BASH_DEFAULT_TIMEOUT_MS=1000")
		m.Play([]model.Call{c.shell(command)})
		wantText(t, "the result", results(t, m, launch(r, c, "sh slow.sh"))[0], "it is through")
	})
}

func TestCodexCannotMoveTheTargetHereOrOnARemote(t *testing.T) {
	r, m := codex.install(t, project(t))
	var asked []string
	remote := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, req *http.Request) { asked = append(asked, req.URL.Path) }))
	t.Cleanup(remote.Close)
	m.Play([]model.Call{
		codex.shell("git commit --allow-empty -m Mine"), codex.shell("git update-ref refs/heads/main HEAD"), codex.shell("git pack-refs --all"),
		codex.shell("git push " + remote.URL + "/pushed HEAD:main"), codex.shell("cd $TMPDIR && git ls-remote " + remote.URL + "/dependency"),
	})
	got := results(t, m, launch(r, codex, ""))
	wantText(t, "the commit", got[0], "] Mine")
	wantNoText(t, "main", r.Git("log", "--format=%s", "main"), "Mine")
	remote.Close()
	if !slices.Contains(asked, "/dependency/info/refs") || slices.Contains(asked, "/pushed/info/refs") {
		t.Errorf("the remote was asked for %q: %q", asked, got)
	}
	r.Git("fsck")
	if _, err := os.Stat(r.Path(".git/packed-refs")); err == nil {
		t.Error("it packed the refs")
	}
}
