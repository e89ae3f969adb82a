package winetest

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"pullwork/cmd/internal/testkit"
)

// serveGit runs the git of Linux for the stand-in git.exe, and returns the address for that to call.
// Git is a new one, whose worktrees can refer to each other by paths that Windows reads too.
func serveGit(t *testing.T, repo *testkit.Repo) string {
	t.Helper()
	git := filepath.Join(testkit.NeedConfigHooks(t), "git")
	repo.Git("config", "--global", "worktree.useRelativePaths", "true")
	route := "/" + rand.Text()
	var pointers sync.Mutex
	mux := http.NewServeMux()
	mux.HandleFunc(route, func(w http.ResponseWriter, r *http.Request) {
		var call gitCall
		if err := json.NewDecoder(r.Body).Decode(&call); err != nil {
			t.Error(err)
		}
		pointers.Lock()
		makePointersRelative(repo.Dir)
		pointers.Unlock()
		_ = json.NewEncoder(w).Encode(call.run(git, repo.Env)) // the caller may have been killed
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL + route
}

// makePointersRelative is for the checkouts that the binary makes by itself, whose files name folders with their drive.
func makePointersRelative(repo string) {
	dotGits, _ := filepath.Glob(repo + ".worktrees/*/.git")
	for _, dotGit := range dotGits {
		line, _ := os.ReadFile(dotGit) // it may have gone
		_, gitDir, hasDrive := strings.Cut(strings.TrimSpace(string(line)), "Z:")
		if hasDrive {
			makeRelative(filepath.Join(gitDir, "commondir"))
			makeRelative(dotGit)
		}
	}
}

// makeRelative leaves it to git to say what has gone wrong.
func makeRelative(pointer string) {
	line, _ := os.ReadFile(pointer)
	label, path, _ := strings.Cut(string(line), "Z:")
	relative, err := filepath.Rel(filepath.Dir(pointer), strings.TrimSpace(path))
	if err == nil {
		_ = os.WriteFile(pointer, []byte(label+relative+"\n"), 0o644)
	}
}

type gitCall struct {
	Dir       string
	Args, Env []string
	Stdin     []byte
}

type gitResult struct {
	Stdout, Stderr []byte
	Status         int
}

func (c gitCall) run(git string, env []string) gitResult {
	var stdout, stderr bytes.Buffer
	cmd := exec.Command(git)
	cmd.Dir = onLinux(c.Dir)
	for _, arg := range c.Args {
		cmd.Args = append(cmd.Args, onLinux(arg))
	}
	cmd.Env = slices.Clone(env)
	for _, pair := range c.Env {
		if strings.HasPrefix(pair, "GIT_") {
			cmd.Env = append(cmd.Env, onLinux(pair))
		}
	}
	cmd.Stdin = bytes.NewReader(c.Stdin)
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	_ = cmd.Run() // the status says it all
	// Git for Windows prints a full path with its drive, and with slashes.
	temp := os.TempDir() + "/"
	return gitResult{bytes.ReplaceAll(stdout.Bytes(), []byte(temp), []byte("Z:"+temp)), stderr.Bytes(), cmd.ProcessState.ExitCode()}
}

// onLinux translates a text that ends in a path of Wine's.
func onLinux(text string) string {
	before, path, found := strings.Cut(strings.ReplaceAll(text, `\`, "/"), "Z:/")
	if !found {
		return text
	}
	return before + "/" + path
}
