package winetest

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"pullwork/cmd/internal/testkit"
)

// debianWine is where Debian's wine64 puts its programs.
const debianWine = "/usr/lib/wine"

// A wine is a Windows of the test's own.
type wine struct {
	dir, program string
	env          []string
}

func newWine(t *testing.T) *wine {
	t.Helper()
	if runtime.GOARCH != "amd64" {
		t.Skip("Wine runs the build for amd64 only on amd64")
	}
	w := &wine{dir: t.TempDir(), program: testkit.NeedProgram(t, filepath.Join(debianWine, "wine64"))}
	compiler := testkit.NeedProgram(t, "x86_64-w64-mingw32-gcc")
	prefix := filepath.Join(w.dir, "prefix")
	w.env = []string{
		"HOME=" + w.dir, "PATH=/usr/bin:/bin", "LANG=C.UTF-8", "WINEPREFIX=" + prefix, "WINEDEBUG=-all",
		// Otherwise it would offer to download Mono and Gecko, and write to the desktop's menus.
		"WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe=",
	}
	succeeds(t, os.Mkdir(prefix, 0o755))
	server := filepath.Join(debianWine, "wineserver64")
	// Its services would otherwise start anew for each program. After 15 minutes with none, it ends by itself.
	w.run(t, server, "--persistent=900")
	t.Cleanup(func() {
		w.try(t, "", w.env, server, "--kill") // it fails if the server has ended
		w.try(t, "", w.env, server, "--wait")
	})
	w.run(t, w.program, "wineboot", "--init")
	library := filepath.Join(prefix, "drive_c", "windows", "system32", "bcryptprimitives.dll")
	w.run(t, compiler, "-shared", "-o", library, "testdata/bcryptprimitives.c", "-ladvapi32")
	return w
}

// try runs a program of Linux. Its output goes to a file, since Wine's services would keep a pipe open.
func (w *wine) try(t *testing.T, dir string, env []string, argv ...string) (output string, status int) {
	t.Helper()
	log, err := os.CreateTemp(w.dir, "log")
	succeeds(t, err)
	defer log.Close()
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir = dir
	cmd.Env = env
	cmd.Stdout = log
	cmd.Stderr = log
	succeeds(t, cmd.Start())
	_ = cmd.Wait() // the status says it all
	printed, err := os.ReadFile(log.Name())
	succeeds(t, err)
	return string(printed), cmd.ProcessState.ExitCode()
}

func (w *wine) run(t *testing.T, argv ...string) {
	t.Helper()
	if output, status := w.try(t, "", w.env, argv...); status != 0 {
		t.Fatalf("%s exited %d:\n%s", argv, status, output)
	}
}

// olderDeletes has os.RemoveAll delete as it does on older Windows. Wine 8 lacks the newer
// call, and says so in a way that Go does not take as a reason to fall back.
const olderDeletes = `package %s

import _ "unsafe"

//go:linkname olderDeletes internal/syscall/windows.TestDeleteatFallback
var olderDeletes bool

func init() { olderDeletes = true }
`

// build compiles a folder of the module to file, with a go command such as "build". name is its package's.
func (w *wine) build(t *testing.T, file, folder, name string, command ...string) {
	t.Helper()
	root := testkit.Root(t)
	scratch := t.TempDir()
	added := filepath.Join(scratch, "deletes.go")
	succeeds(t, os.WriteFile(added, fmt.Appendf(nil, olderDeletes, name), 0o644))
	inPackage := filepath.Join(root, folder, "wine_deletes.go")
	if strings.HasSuffix(name, "_test") {
		inPackage = filepath.Join(root, folder, "wine_deletes_test.go")
	}
	overlay, err := json.Marshal(struct{ Replace map[string]string }{map[string]string{inPackage: added}})
	succeeds(t, err)
	succeeds(t, os.WriteFile(filepath.Join(scratch, "overlay.json"), overlay, 0o644))
	argv := append([]string{"go"}, command...)
	argv = append(argv, "-buildvcs=false", "-ldflags=-s -w -checklinkname=0", "-overlay="+filepath.Join(scratch, "overlay.json"), "-o", file, "./"+folder)
	env := append(testkit.HostEnviron(), "GOOS=windows", "GOARCH=amd64", "CGO_ENABLED=0")
	if output, status := w.try(t, root, env, argv...); status != 0 {
		t.Fatalf("building %s for Windows:\n%s", folder, output)
	}
}

// onWindows is a path of Linux as Wine shows it.
func onWindows(path string) string { return "Z:" + strings.ReplaceAll(path, "/", `\`) }

func succeeds(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
