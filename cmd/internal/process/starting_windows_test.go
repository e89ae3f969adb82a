package process_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/windows"

	"pullwork/cmd/internal/process"
)

func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP}
}

// awkward are arguments that cmd.exe would change, drop or run.
var awkward = []string{
	`C:\R&D\repo`, "a&echo>injected", "100%", "%OS%", "a^b", `key="a b"`, `"`, "two\nlines", "", "!OS!", `ends\`, "(a|b)<c", "é",
	strings.Repeat("long ", 2000), "--sandbox", "workspace-write",
}

// folderOnPath is the only one on PATH. Its name is as awkward as a user's may be.
func folderOnPath(t *testing.T) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "R&D (new)")
	succeeds(t, os.Mkdir(dir, 0o755))
	t.Setenv("PATH", dir)
	return dir
}

// standIn puts a program at path that prints its arguments.
func standIn(t *testing.T, path string) string {
	t.Helper()
	self, err := os.ReadFile(acting().Path)
	succeeds(t, err)
	return write(t, path, string(self))
}

// npmShim copies a shim that npm has written for the file node_modules\tool\FILE.
func npmShim(t *testing.T, dir, file string) {
	t.Helper()
	shims := os.Getenv("PULLWORK_TEST_SHIMS")
	if shims == "" {
		t.Skip("it needs the shims that cmd/internal/winetest has npm write")
	}
	shim, err := os.ReadFile(filepath.Join(shims, file+".cmd"))
	succeeds(t, err)
	write(t, filepath.Join(dir, "tool.cmd"), string(shim))
}

func specOf(name string, args ...string) (process.Spec, error) {
	path, err := process.Find(name)
	return process.Spec{Path: path, Args: append([]string{name}, args...), Env: os.Environ()}, err
}

// received runs a spec that ends in a stand-in, and returns that one's file and arguments.
func received(t *testing.T, spec process.Spec) (program string, args []string) {
	t.Helper()
	var out bytes.Buffer
	spec.Dir = t.TempDir()
	spec.Stdout = &out
	spec.Stderr = &out
	_, err := process.Run(t.Context(), spec, 0, nil)
	succeeds(t, err)
	if made, _ := os.ReadDir(spec.Dir); len(made) > 0 {
		t.Errorf("an argument ran as a command, and made %s", made[0].Name())
	}
	if err := json.Unmarshal(out.Bytes(), &args); err != nil {
		t.Fatalf("it printed %.300q", &out)
	}
	return args[0], args[1:]
}

func wantReceived(t *testing.T, name string, args, want []string) (program string) {
	t.Helper()
	spec, err := specOf(name, args...)
	succeeds(t, err)
	program, got := received(t, spec)
	if !slices.Equal(got, want) {
		t.Errorf("got  %.80q\nwant %.80q", got, want)
	}
	return program
}

func wantRefused(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want a refusal with %q", err, want)
	}
}

func TestAProgramGetsItsArguments(t *testing.T) {
	standIn(t, filepath.Join(folderOnPath(t), "tool.exe"))
	wantReceived(t, "tool", awkward, awkward)
}

func TestAScriptFromNpmGetsItsArguments(t *testing.T) {
	dir := folderOnPath(t)
	npmShim(t, dir, "cli.js")
	_, err := process.Find("tool")
	wantRefused(t, err, "node")

	script := filepath.Join(dir, `node_modules\tool\cli.js`)
	want := append([]string{"--no-warnings", script}, awkward...)
	elsewhere := standIn(t, filepath.Join(t.TempDir(), "node.exe"))
	t.Setenv("PATH", dir+";"+filepath.Dir(elsewhere))
	wantReceived(t, "tool", awkward, want)

	beside := standIn(t, filepath.Join(dir, "node.exe"))
	t.Setenv("PATH", filepath.Dir(elsewhere)+";"+dir)
	if program := wantReceived(t, "tool", awkward, want); program != beside {
		t.Errorf("%s ran, though the shim prefers the node beside it", program)
	}
}

func TestAProgramFromNpmGetsItsArguments(t *testing.T) {
	dir := folderOnPath(t)
	npmShim(t, dir, "cli.exe")
	standIn(t, filepath.Join(dir, `node_modules\tool\cli.exe`))
	wantReceived(t, "tool", awkward, awkward)
}

func TestABatchFileGetsItsArgumentsOrDoesNotRun(t *testing.T) {
	dir := folderOnPath(t)
	standIn(t, filepath.Join(dir, "inner.exe"))
	write(t, filepath.Join(dir, "tool.bat"), "@echo off\r\nset MODE=fast\r\ninner.exe %*\r\n")
	plain := []string{`C:\R&D\repo`, "a&echo>injected", "a b", "", `ends\`, "(a|b)<c", "--flag=a,b;c", "last"}
	wantReceived(t, "tool", plain, plain)
	for _, arg := range []string{"%OS%", "a^b", `a"b`, "two\nlines", "!OS!", strings.Repeat("long ", 2000)} {
		spec, err := specOf("tool", arg)
		succeeds(t, err)
		_, err = process.Run(t.Context(), spec, 0, nil)
		wantRefused(t, err, "batch file")
	}
}

func TestAScriptRunsThroughItsInterpreter(t *testing.T) {
	dir := folderOnPath(t)
	for _, name := range []string{"sh.exe", "python3.exe"} {
		standIn(t, filepath.Join(dir, name))
	}
	for _, c := range []struct {
		file, first, program string
		flags                []string
	}{
		{"agent.sh", "#!/bin/sh", "sh.exe", nil},
		{"agent.sh", "#!/bin/sh -e\r", "sh.exe", []string{"-e"}},
		{"agent.sh", "echo no first line", "sh.exe", nil},
		{"agent", "#!/usr/bin/env -S python3 -u", "python3.exe", []string{"-u"}},
	} {
		script := write(t, filepath.Join(t.TempDir(), c.file), c.first+"\n")
		program := wantReceived(t, script, awkward, slices.Concat(c.flags, []string{filepath.ToSlash(script)}, awkward))
		if filepath.Base(program) != c.program {
			t.Errorf("%q ran through %s", c.first, program)
		}
	}
}

func TestAFileThatCannotStartIsRefused(t *testing.T) {
	dir := folderOnPath(t)
	for file, c := range map[string]struct{ content, want string }{
		"agent.sh":  {"#!/bin/sh\n", "Git for Windows"},
		"agent.py":  {"#!/usr/bin/env python3\n", "python3"},
		"agent.ps1": {"Write-Host hello\n", "no #! line"},
		"agent.exe": {"\x7fELF\x00", "not a program for this system"},
	} {
		_, err := process.Find(write(t, filepath.Join(dir, file), c.content))
		wantRefused(t, err, c.want)
	}
}

func TestTheShellsOfGitForWindowsAreFoundFromGit(t *testing.T) {
	other := folderOnPath(t)
	standIn(t, filepath.Join(other, "bash.exe")) // as Windows has one that starts Linux
	root := t.TempDir()
	standIn(t, filepath.Join(root, `cmd\git.exe`))
	sh := standIn(t, filepath.Join(root, `usr\bin\sh.exe`))
	bash := standIn(t, filepath.Join(root, `usr\bin\bash.exe`))
	t.Setenv("PATH", other+";"+filepath.Join(root, "cmd"))

	const line = `echo "a b" 'c' && exit`
	program, args := received(t, process.Shell(line, ""))
	if program != sh || !slices.Equal(args, []string{"-c", line}) {
		t.Errorf("%s ran with %q", program, args)
	}
	script := write(t, filepath.Join(other, "agent.sh"), "#!/usr/bin/env bash\n")
	if program := wantReceived(t, script, nil, []string{filepath.ToSlash(script)}); program != bash {
		t.Errorf("%s ran", program)
	}
}

func TestALineKeepsItsQuotesWithNoSh(t *testing.T) {
	tool := standIn(t, filepath.Join(folderOnPath(t), "tool.exe"))
	for _, start := range []string{"tool", `"` + tool + `"`} {
		_, args := received(t, process.Shell(start+` "a b" "c&d" e`+"\n", ""))
		if !slices.Equal(args, []string{"a b", "c&d", "e"}) {
			t.Errorf("%s got %q", start, args)
		}
	}
	status, err := process.Run(t.Context(), process.Shell(`tool "a" && exit 4`, ""), 0, nil)
	if status != 4 || err != nil {
		t.Errorf("got %d and %v", status, err)
	}
}

func TestAnUnguardedCommandGetsItsArguments(t *testing.T) {
	dir := folderOnPath(t)
	npmShim(t, dir, "cli.exe")
	standIn(t, filepath.Join(dir, `node_modules\tool\cli.exe`))
	standIn(t, filepath.Join(dir, "token.exe"))
	for _, spec := range []process.Spec{{Args: []string{"tool", "a&b"}}, process.Shell(`token "a&b"`, "")} {
		cmd, err := process.Unguarded(t.Context(), spec)
		succeeds(t, err)
		out, err := cmd.Output()
		succeeds(t, err)
		var args []string
		succeeds(t, json.Unmarshal(out, &args))
		if !slices.Equal(args[1:], []string{"a&b"}) {
			t.Errorf("%q got %q", spec.Args, args)
		}
	}
}

func TestALineForShIsRefusedWithNoSh(t *testing.T) {
	folderOnPath(t)
	for _, line := range []string{"echo one\nexit 1", "echo one; exit 1", "echo 'a b'"} {
		_, err := process.Run(t.Context(), process.Shell(line, ""), 0, nil)
		wantRefused(t, err, "Git for Windows")
	}
}
