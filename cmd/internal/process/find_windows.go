package process

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/windows"

	"pullwork/cmd/internal/process/wincmd"
)

const installSh = "install Git for Windows, which has sh and bash"

// lookPath also finds a script whose name has no extension, as Git Bash does.
func lookPath(name string) (string, error) {
	file, err := exec.LookPath(name)
	if err == nil {
		return file, nil
	}
	if filepath.Base(name) != name && isFile(name) {
		return name, nil
	}
	for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
		script := filepath.Join(folder, name)
		if _, isScript := readHead(script).interpreter(); isScript && filepath.IsAbs(folder) {
			return script, nil
		}
	}
	return "", err
}

func isFile(file string) bool {
	info, err := os.Stat(file)
	return err == nil && !info.IsDir()
}

// findInterpreter takes a name as a #! line gives it. Only its last part means anything here.
func findInterpreter(name string) (string, error) {
	name = path.Base(strings.TrimSpace(name))
	ofGit := gitTool(name)
	if name == "bash" && ofGit != "" {
		return ofGit, nil // the one on PATH may be that of Windows, which starts Linux
	}
	file, err := exec.LookPath(name)
	if err == nil {
		return file, nil
	}
	if ofGit != "" {
		return ofGit, nil
	}
	refusal := missingInterpreter(name)
	if name == "sh" || name == "bash" {
		refusal.Remedy = installSh
	}
	return "", refusal
}

// gitTool returns the file of a Unix program that came with Git for Windows, or "". Git puts those on PATH
// for `git pull-work`, but not for a client that starts git-pull-work itself.
func gitTool(name string) string {
	git, err := exec.LookPath("git")
	if err != nil {
		return ""
	}
	for _, toRoot := range []string{`..`, `..\..`} { // from cmd or bin, and from mingw64\bin
		file := filepath.Join(filepath.Dir(git), toRoot, "usr", "bin", name+".exe")
		if isFile(file) {
			return file
		}
	}
	return ""
}

// shellSpec leaves a line to cmd.exe where there is no sh.
func shellSpec(line string) Spec {
	if sh, err := findInterpreter("sh"); err == nil {
		return Spec{Path: sh, Args: []string{"sh", "-c", line}}
	}
	spec := Spec{Path: cmdExe(), Args: []string{"cmd", "/c", line}}
	_, err := wincmd.Verbatim(line)
	if piece := wincmd.ShSyntax(line); piece != "" {
		err = errors.New("cmd.exe would not read its " + piece + " as sh does")
	}
	if err != nil {
		spec.refusal = &Refusal{Cause: "there is no sh, and " + err.Error(), Remedy: installSh + ", or write it as one line for cmd.exe"}
	}
	return spec
}

// cmdExe ignores ComSpec, which may name a shell with other rules.
func cmdExe() string {
	system, _ := windows.GetSystemDirectory()
	return filepath.Join(cmp.Or(system, `C:\Windows\System32`), "cmd.exe")
}

// checkStart has the system load the program, and ends it before its first instruction.
func checkStart(file string, args []string) error {
	cmd, err := command(context.Background(), Spec{Path: file, Args: slices.Concat([]string{file}, args)})
	if err != nil {
		return err
	}
	cmd.SysProcAttr.CreationFlags |= windows.CREATE_SUSPENDED
	err = cmd.Start()
	switch {
	case errors.Is(err, windows.ERROR_BAD_EXE_FORMAT), errors.Is(err, windows.ERROR_EXE_MACHINE_TYPE_MISMATCH):
		return readHead(cmd.Path).refusal()
	case err != nil:
		return &Refusal{Cause: cmp.Or(errors.Unwrap(err), err).Error(), Remedy: "see that it starts from a terminal, with the same arguments"}
	}
	_ = cmd.Process.Kill()
	_ = cmd.Wait()
	return nil
}
