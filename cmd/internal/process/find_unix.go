//go:build unix

package process

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

func lookPath(name string) (string, error) { return exec.LookPath(name) }

func shellSpec(line string) Spec {
	sh, err := exec.LookPath("sh")
	if err != nil {
		sh = "/bin/sh"
	}
	return Spec{Path: sh, Args: []string{"sh", "-c", line}}
}

func command(ctx context.Context, spec Spec) (*exec.Cmd, error) {
	cmd := exec.CommandContext(ctx, spec.Path, spec.Args[1:]...)
	cmd.Env = spec.Env
	cmd.Dir = spec.Dir
	return cmd, nil
}

// checkStart refuses only what is sure to fail. Any argument can be passed here.
func checkStart(file string, _ []string) error {
	start := readHead(file)
	if named, isScript := start.interpreter(); isScript {
		return named.check()
	}
	err := tryLoading(file, start)
	switch {
	case errors.Is(err, unix.ENOEXEC):
		return start.refusal()
	case errors.Is(err, unix.ENOENT):
		return &Refusal{Cause: "it was built for a C library that this system lacks", Remedy: "install or build it for this system"}
	}
	return nil
}

func (i interpreter) check() error {
	if i.dependsOnFolder() {
		return nil
	}
	_, err := exec.LookPath(i.name)
	switch {
	case err == nil:
		return nil
	case strings.HasSuffix(i.name, "\r"):
		return &Refusal{Cause: "it has Windows line ends, which break its #! line", Remedy: "save it with Unix line ends"}
	case i.onPath:
		return missingInterpreter(i.name)
	}
	return &Refusal{Cause: "its #! line names " + i.name + ", which is not a program on this machine", Remedy: "install that, or change the line"}
}

// dependsOnFolder reports whether the interpreter may be in the folder where the script will run, which need not exist yet.
func (i interpreter) dependsOnFolder() bool {
	if filepath.IsAbs(i.name) {
		return false
	}
	if !i.onPath || strings.Contains(i.name, "/") {
		return true
	}
	return slices.ContainsFunc(filepath.SplitList(os.Getenv("PATH")), filepath.IsLocal)
}
