// Command standin takes the place of the programs that Wine lacks. The name of its file says which.
package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

func main() {
	name := strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe")
	if name == "git" {
		os.Exit(git())
	}
	record(name)
	switch name {
	case "agent":
		finishItem()
	case "sleeper":
		time.Sleep(10 * time.Minute)
	}
}

// git has the test run the git of Linux.
func git() (status int) {
	var call struct {
		Dir       string
		Args, Env []string
		Stdin     []byte
	}
	call.Dir, _ = os.Getwd()
	call.Args = os.Args[1:]
	call.Env = os.Environ()
	call.Stdin, _ = io.ReadAll(os.Stdin)
	body, err := json.Marshal(call)
	check(err)
	response, err := http.Post(os.Getenv("STANDIN_GIT"), "application/json", bytes.NewReader(body))
	check(err)
	var result struct {
		Stdout, Stderr []byte
		Status         int
	}
	check(json.NewDecoder(response.Body).Decode(&result))
	_, _ = os.Stdout.Write(result.Stdout)
	_, _ = os.Stderr.Write(result.Stderr)
	return result.Status
}

// record leaves the arguments where the test finds them.
func record(name string) {
	args, err := json.Marshal(os.Args[1:])
	check(err)
	check(os.WriteFile(filepath.Join(os.Getenv("STANDIN_RECORDS"), name), args, 0o644))
}

func finishItem() {
	item := os.Getenv("KIWI_ITEM")
	check(os.WriteFile(item+".txt", []byte("work\n"), 0o644))
	for _, argv := range [][]string{{"git-pull-work", "done", item}, {"git", "add", "-A"}, {"git", "commit", "-m", "Do " + item}} {
		cmd := exec.Command(argv[0], argv[1:]...)
		cmd.Stdout = os.Stdout
		cmd.Stderr = os.Stderr
		check(cmd.Run())
	}
}

func check(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(128)
	}
}
