package process_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"pullwork/cmd/internal/process"
	"pullwork/gitstore/state"
)

// actFlag has the test binary stand in for a command. The part that it plays follows.
const actFlag = "--act"

func TestMain(m *testing.M) {
	if status, isGuard := process.Guard(os.Args[1:]); isGuard {
		os.Exit(status)
	}
	switch {
	case !strings.Contains(filepath.Base(os.Args[0]), ".test"): // a copy, under the name of another program
		_ = json.NewEncoder(os.Stdout).Encode(os.Args)
	case len(os.Args) > 2 && os.Args[1] == actFlag:
		os.Exit(act(os.Args[2], os.Args[3:]))
	default:
		os.Exit(m.Run())
	}
}

func act(part string, args []string) (status int) {
	switch part {
	case "exit":
		status, _ = strconv.Atoi(args[0])
	case "hold":
		lock, err := state.In(args[0]).Folder("jobs").TryLock("held")
		if lock == nil {
			panic(err)
		}
		defer lock.Unlock()
		fmt.Println("holding")
		time.Sleep(10 * time.Minute)
	case "start-and-wait":
		_ = startDetached(args).Wait()
	case "start-and-exit":
		startDetached(args)
	case "supervise":
		spec := acting(args...)
		spec.Stdout = os.Stdout
		p, err := process.Start(spec)
		if err != nil {
			panic(err)
		}
		<-p.Ended()
	}
	return status
}

// withoutMark, as the first argument of a part that starts another, gives that one no mark.
const withoutMark = "without-mark"

// startDetached starts another part as far from this process as the system allows, and passes its first line on.
func startDetached(args []string) *exec.Cmd {
	env := os.Environ()
	if args[0] == withoutMark {
		env = slices.DeleteFunc(env, func(pair string) bool { return strings.HasPrefix(pair, "KIWI_GUARD=") })
		args = args[1:]
	}
	spec := acting(args...)
	cmd := &exec.Cmd{Path: spec.Path, Args: spec.Args, Env: env, SysProcAttr: detached()}
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		panic(err)
	}
	line, _ := bufio.NewReader(out).ReadString('\n')
	fmt.Print(line)
	return cmd
}

// acting is the spec of the test binary in a part.
func acting(args ...string) process.Spec {
	self, err := os.Executable()
	if err != nil {
		panic(err)
	}
	return process.Spec{Path: self, Args: append([]string{self, actFlag}, args...), Env: os.Environ()}
}

func succeeds(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// write makes a file that may be run, and returns its path.
func write(t *testing.T, path, content string) string {
	t.Helper()
	succeeds(t, os.MkdirAll(filepath.Dir(path), 0o755))
	succeeds(t, os.WriteFile(path, []byte(content), 0o755))
	return path
}
