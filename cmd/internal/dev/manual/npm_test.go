//go:build linux

package manual

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"pullwork/cmd/internal/testkit"
)

// npmPlatforms has each platform's name in Go and what `uname -sm` prints there, by its name in npm.
var npmPlatforms = map[string]struct{ goName, uname string }{
	"linux-x64":    {"linux/amd64", "Linux x86_64"},
	"linux-arm64":  {"linux/arm64", "Linux aarch64"},
	"darwin-x64":   {"darwin/amd64", "Darwin x86_64"},
	"darwin-arm64": {"darwin/arm64", "Darwin arm64"},
	"win32-x64":    {"windows/amd64", "MINGW64_NT-10.0-22631 x86_64"},
	"win32-arm64":  {"windows/arm64", "MSYS_NT-10.0-26100 aarch64"},
}

var thisPlatform = "linux-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1)

// npmPackage is the path of a platform's package, or with no platform that of the launcher's.
func (rel release) npmPackage(platform string) string {
	name := strings.TrimSuffix("git-pull-work-"+platform, "-")
	return filepath.Join(rel.dist, name+"-"+rel.version+".tgz")
}

// An npmUser installs global packages below a prefix of its own.
type npmUser struct {
	*testkit.Repo
	t      *testing.T
	prefix string
}

func newNPMUser(t *testing.T) npmUser {
	t.Helper()
	prefix := filepath.Join(t.TempDir(), "a prefix")
	user := newUser(t, filepath.Join(prefix, "bin"))
	user = user.With("npm_config_prefix="+prefix, "npm_config_audit=false", "npm_config_update_notifier=false")
	return npmUser{user, t, prefix}
}

func (u npmUser) npm(args ...string) {
	u.t.Helper()
	u.Exec("npm", append(args, "--global")...).Want(u.t, 0)
}

func (u npmUser) modules() string { return filepath.Join(u.prefix, "lib", "node_modules") }

// launcher is the command that npm has put on PATH.
func (u npmUser) launcher() string { return filepath.Join(u.prefix, "bin", "git-pull-work") }

func (rel release) installedFromFiles(t *testing.T) npmUser {
	t.Helper()
	u := newNPMUser(t)
	rel.runInstallBlock(t, u.Repo, "npm install")
	return u
}

// startBoard makes a repository with one item.
func (u npmUser) startBoard() {
	u.t.Helper()
	u.Git("init", "-q")
	u.Commit("Start")
	u.OK("init")
	u.OK("new", "Add SSO")
	u.Commit("Plan")
}

// The tutorial installs the hooks, and its agents call the program.
func (rel release) npmWorksWithoutNode(t *testing.T) {
	u := rel.installedFromFiles(t)
	major := 0
	if _, err := fmt.Sscanf(u.Exec("npm", "--version").Stdout, "%d.", &major); err != nil {
		t.Fatal(err)
	}
	if major < 12 { // later ones install no man pages
		wantManPage(t, u.Repo)
	}
	started := filepath.Join(u.prefix, "node-started")
	writeProgram(t, filepath.Join(u.prefix, "bin", "node"), "#!/bin/sh\ntouch '"+started+"'\nexit 1\n")
	rel.wantInstalled(t, u.Repo, filepath.Join(u.modules(), "git-pull-work"))
	if _, err := os.Stat(started); err == nil {
		t.Error("something started Node")
	}
}

// serveRegistry offers the packages on loopback, as a registry would once they are published.
func (rel release) serveRegistry(t *testing.T) string {
	t.Helper()
	routes := http.NewServeMux()
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	routes.Handle("GET /files/", http.StripPrefix("/files/", http.FileServer(http.Dir(rel.dist))))
	packages, _ := filepath.Glob(filepath.Join(rel.dist, "*.tgz")) // the pattern is valid
	r := testkit.NewDir(t)
	for _, path := range packages {
		manifest := testkit.Decode[map[string]json.RawMessage](t, r.Exec("tar", "-xzOf", path, "package/package.json"))
		if scripts, found := manifest["scripts"]; found {
			t.Errorf("%s has scripts: %s", path, scripts)
		}
		manifest["dist"] = fmt.Appendf(nil, `{"tarball": "%s/files/%s"}`, server.URL, filepath.Base(path))
		entry, err := json.Marshal(manifest)
		if err != nil {
			t.Fatal(err)
		}
		name := strings.Trim(string(manifest["name"]), `"`)
		routes.HandleFunc("GET /"+name, func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprintf(w, `{"name": %q, "dist-tags": {"latest": %q}, "versions": {%[2]q: %[3]s}}`, name, rel.version, entry)
		})
	}
	return server.URL
}

func (rel release) npmPicksOnePlatform(t *testing.T) {
	u := newNPMUser(t)
	u.npm("install", "--registry", rel.serveRegistry(t), "git-pull-work")
	installed := u.Exec("ls", filepath.Join(u.modules(), "git-pull-work", "node_modules")).Stdout
	if want := "git-pull-work-" + thisPlatform + "\n"; installed != want {
		t.Errorf("npm installed %q, want %q", installed, want)
	}
	rel.wantBuild(t, u.Repo, u.launcher(), npmPlatforms[thisPlatform].goName)
}

func (rel release) launcherPicksByMachine(t *testing.T) {
	u := newNPMUser(t)
	args := []string{"install", "--offline", "--force", rel.npmPackage("")}
	for platform := range npmPlatforms {
		args = append(args, rel.npmPackage(platform))
	}
	u.npm(args...)
	writeProgram(t, filepath.Join(u.prefix, "bin", "uname"), "#!/bin/sh\necho \"$MACHINE\"\n")
	for _, platform := range npmPlatforms {
		rel.wantBuild(t, u.With("MACHINE="+platform.uname), u.launcher(), platform.goName)
	}

	// This is all that an Intel build of Node installs on a later Mac.
	u.Exec("rm", "-r", filepath.Join(u.modules(), "git-pull-work-darwin-arm64")).Want(t, 0)
	rel.wantBuild(t, u.With("MACHINE=Darwin arm64"), u.launcher(), "darwin/amd64")

	if res := u.With("MACHINE=FreeBSD amd64").Exec(u.launcher()).Want(t, 127); !strings.Contains(res.Stderr, "no build of git-pull-work for FreeBSD amd64") {
		t.Errorf("the error does not name the machine: %s", res)
	}
}

func (rel release) launcherNamesAMissingPackage(t *testing.T) {
	u := newNPMUser(t)
	wantRefusal := func() {
		t.Helper()
		res := u.Run("--version").Want(t, 127)
		if !strings.Contains(res.Stderr, filepath.Base(rel.npmPackage(thisPlatform))) {
			t.Errorf("the error does not name the file to install: %s", res)
		}
	}
	u.npm("install", "--offline", rel.npmPackage(""))
	wantRefusal()

	u.npm("install", "--offline", rel.npmPackage(thisPlatform))
	u.OK("--version")

	u.Write(filepath.Join(u.modules(), "git-pull-work-"+thisPlatform, "version"), "0.0.0-older\n")
	wantRefusal()
}

func (rel release) launcherPassesEverythingOn(t *testing.T) {
	u := rel.installedFromFiles(t)
	u.startBoard()
	const title = `Two  spaces, "quotes", $HOME & *`
	if res := u.OK("new", title); !strings.Contains(u.OK("list").Stdout, title) {
		t.Errorf("the title was changed: %s", res)
	}
	u.Run("--no-such-flag").Want(t, 2)

	server := u.Command("git", "pull-work", "mcp")
	requests, err := server.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	answers, err := server.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	fmt.Fprintln(requests, `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`)
	answer, err := bufio.NewReader(answers).ReadString('\n')
	if !strings.Contains(answer, "serverInfo") {
		t.Errorf("the MCP server answered %q, %v", answer, err)
	}
	requests.Close()
	if err := server.Wait(); err != nil {
		t.Errorf("the MCP server ended with %v", err)
	}
}

// The signal goes to the launcher's process alone, as it does from a service manager.
func (rel release) launcherPassesSignalsOn(t *testing.T) {
	u := rel.installedFromFiles(t)
	u.startBoard()
	for _, sig := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		run := u.Command(u.launcher(), "run", "add-sso", "--", "sh", "-c", "echo started; exec sleep 600")
		output, err := run.StdoutPipe()
		if err != nil {
			t.Fatal(err)
		}
		if err := run.Start(); err != nil {
			t.Fatal(err)
		}
		lines := bufio.NewScanner(output)
		for lines.Scan() {
			if lines.Text() == "started" {
				break
			}
		}
		if err := run.Process.Signal(sig); err != nil {
			t.Fatal(err)
		}
		_, _ = io.Copy(io.Discard, output) // it ends once the agent has gone too
		_ = run.Wait()                     // the code is checked below
		if got, want := run.ProcessState.ExitCode(), 128+int(sig); got != want {
			t.Errorf("after %v the run exited %d, want %d", sig, got, want)
		}
		if live := testkit.Decode[struct{ Claims []struct{} }](t, u.OK("claims", "--json")); len(live.Claims) != 0 {
			t.Errorf("after %v the item is still claimed", sig)
		}
	}
}

// An upgrade from a registry puts the program in another folder than an install from files did.
func (rel release) hooksOutliveAnNPMUpgrade(t *testing.T) {
	u := rel.installedFromFiles(t)
	u.startBoard()
	u.OK("hooks", "install")
	u.Actor("agent:builder-1").OK("claim", "add-sso")
	u.Git("rm", "-q", "tasks/add-sso.md")
	wantRefusal := func(r *testkit.Repo) {
		t.Helper()
		if res := r.Exec("git", "commit", "-m", "Drop").Want(t, 1); !strings.Contains(res.Stderr, "claimed by agent:builder-1") {
			t.Errorf("the guard did not refuse: %s", res)
		}
	}
	editor := u.With("PATH=" + filepath.Dir(testkit.NeedProgram(t, "git")) + ":/bin")
	wantRefusal(editor)

	u.npm("uninstall", "--offline", "git-pull-work", "git-pull-work-"+thisPlatform)
	u.npm("install", "--registry", rel.serveRegistry(t), "git-pull-work")
	wantRefusal(u.Repo)
	wantRefusal(editor)

	moved := u.prefix + " elsewhere"
	u.Exec("mv", u.prefix, moved).Want(t, 0)
	wantRefusal(u.With("PATH=" + filepath.Join(moved, "bin") + ":" + os.Getenv("PATH")))
}
