//go:build unix

package process_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"pullwork/cmd/internal/process"
)

func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func TestAFileThatCannotStartIsRefused(t *testing.T) {
	for content, want := range map[string]string{
		"echo hello\n":                          "no #! line",
		"":                                      "no #! line",
		"#!/no/such/shell\n":                    "/no/such/shell",
		"#!/usr/bin/env no-such-shell\n":        "no-such-shell",
		"#!/usr/bin/env -S no-such-shell -x \n": "no-such-shell",
		"#!/bin/sh\r\n":                         "Windows line ends",
		"#!/usr/bin/env sh\r\n":                 "Windows line ends",
		"\x7fELF\x00 for no machine":            "not a program for this system",
	} {
		_, err := process.Find(write(t, filepath.Join(t.TempDir(), "agent.sh"), content))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", content, err, want)
		}
	}
}

func TestFindingAProgramRunsNothingOfIt(t *testing.T) {
	dir := t.TempDir()
	for _, first := range []string{"#!/bin/sh", "#! /bin/sh -e", "#!/usr/bin/env sh", "#!/usr/bin/env -S A=b sh -e", "#!/usr/bin/env -S PATH=/opt shell"} {
		_, err := process.Find(write(t, filepath.Join(dir, "agent"), first+"\n: >\"$0.ran\"\n"))
		succeeds(t, err)
	}
	_, err := process.Find(acting().Path)
	succeeds(t, err)
	if _, err := os.Stat(filepath.Join(dir, "agent.ran")); err == nil {
		t.Error("the script ran")
	}
}

func TestALineRunsThoughPATHHasNoShell(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	status, err := process.Run(t.Context(), process.Shell("exit 3", ""), 0, nil)
	if status != 3 || err != nil {
		t.Errorf("got %d and %v", status, err)
	}
}
