package testkit

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"pullwork/cmd/internal/dev/peers"
)

// NeedShared returns the path of a file or folder below the `shared` folder
// beside the repository, which holds other tools' real boards.
func NeedShared(t testing.TB, elem ...string) string {
	t.Helper()
	// Resolved, so that a walk does not stop at a link.
	path, err := filepath.EvalSymlinks(filepath.Join(append([]string{Root(t), "..", "shared"}, elem...)...))
	if err != nil {
		Missing(t, err.Error())
	}
	return path
}

// NeedNPM returns the node_modules folder that holds the given packages of
// .ci/package.json. Their programs are in its .bin folder.
func NeedNPM(t testing.TB, packages ...string) string {
	t.Helper()
	NeedProgram(t, "node")
	dir := peers.NodeModules(Root(t))
	for _, name := range packages {
		if _, err := os.Stat(filepath.Join(dir, name)); err != nil {
			Missing(t, name+" is not installed: run `make peers`")
		}
	}
	return dir
}

// NeedChromium returns the path of a Chromium or Chrome.
func NeedChromium(t testing.TB) string {
	t.Helper()
	return NeedProgram(t, "chromium", "chromium-browser", "google-chrome")
}

// NeedNeovim returns the path of nvim.
func NeedNeovim(t testing.TB) string {
	t.Helper()
	return NeedProgram(t, "nvim")
}

// NeedSandbox makes sure that bubblewrap is installed, and that the system lets it work.
func NeedSandbox(t testing.TB) {
	t.Helper()
	if said, err := exec.Command(NeedProgram(t, "bwrap"), "--ro-bind", "/", "/", "true").CombinedOutput(); err != nil {
		Missing(t, "bwrap does not work here: "+string(said))
	}
}

// NeedConfigHooks returns the folder of a git that runs hooks from its config:
// the one that PULLWORK_NEW_GIT names, or else the one on PATH.
func NeedConfigHooks(t testing.TB) string {
	t.Helper()
	git := cmp.Or(hostValue("PULLWORK_NEW_GIT"), NeedProgram(t, "git"))
	if !HasConfigHooks(git) {
		Missing(t, git+" is older than 2.54: set PULLWORK_NEW_GIT to a newer git")
	}
	return filepath.Dir(git)
}

// HasConfigHooks reports whether a git program runs hooks from its config.
func HasConfigHooks(git string) bool {
	usage, _ := exec.Command(git, "hook", "-h").CombinedOutput() // it exits 129
	return strings.Contains(string(usage), "git hook list")
}

// NeedProgram returns the path of the first of names that is on PATH.
func NeedProgram(t testing.TB, names ...string) string {
	t.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	Missing(t, strings.Join(names, " or ")+" is not on PATH")
	return ""
}

// Soak reports whether `make soak` asked for the long form of the tests whose
// names contain Soak.
func Soak() bool { return hostValue("PULLWORK_SOAK") != "" }

// Missing skips the test for want of something, or fails it when CI is set.
func Missing(t testing.TB, what string) {
	t.Helper()
	if hostValue("CI") != "" {
		t.Fatal("CI must run this test, but " + what)
	}
	t.Skip(what)
}
