package sandbox

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"

	"pullwork/cmd/internal/process"
)

// These say why a machine has no sandbox.
var (
	ErrNotLinux     = errors.New("the sandbox needs Linux, and this is " + runtime.GOOS)
	ErrNotInstalled = errors.New("the sandbox needs bubblewrap, and there is no bwrap on PATH")
)

func find() (string, error) {
	if runtime.GOOS != "linux" {
		return "", ErrNotLinux
	}
	program, err := process.Find("bwrap")
	if err != nil {
		return "", ErrNotInstalled
	}
	return program, nil
}

// Probe runs a command in a sandbox, to see whether this machine allows that.
func Probe(ctx context.Context) error {
	program, err := find()
	if err != nil {
		return err
	}
	spec := process.Shell(":", "/")
	spec.Wrapper = slices.Concat([]string{program}, system(), privateTemp([]string{spec.Path}, nil).args(), []string{"--"})
	status, err := process.Run(ctx, spec, time.Minute, nil)
	if err == nil && status != 0 {
		return fmt.Errorf("a shell exited %d in the sandbox", status)
	}
	return err
}
