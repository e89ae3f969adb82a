package process

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"pullwork/cmd/internal/process/wincmd"
)

// A call is a file and its arguments.
type call struct {
	file string
	args []string
}

// command prepares what Windows has to start for a spec, so that each argument arrives unchanged.
func command(ctx context.Context, spec Spec) (*exec.Cmd, error) {
	if spec.refusal != nil {
		return nil, spec.refusal
	}
	c, err := call{spec.Path, spec.Args[1:]}.resolve()
	if err != nil {
		return nil, err
	}
	line, err := c.lineForCmd(spec.Dir)
	if err != nil {
		return nil, err
	}
	if line != "" {
		c = call{file: cmdExe()}
	}
	cmd := exec.CommandContext(ctx, c.file, c.args...)
	cmd.Env = spec.Env
	cmd.Dir = spec.Dir
	if tools := msysFolder(c.file); tools != "" {
		line = wincmd.MSYS(cmd.Args)
		cmd.Env = withOnPath(cmd.Environ(), tools)
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: line}
	return cmd, nil
}

// resolve follows scripts and shims to a program, or to a batch file that has to be run.
func (c call) resolve() (call, error) {
	const deepest = 8
	for range deepest {
		next, err := c.next()
		if err != nil {
			return call{}, err
		}
		if next == nil {
			return c, nil
		}
		c = *next
	}
	return call{}, &Refusal{Cause: c.file + " starts itself without end", Remedy: "install it again"}
}

func (c call) extension() string { return strings.ToLower(filepath.Ext(c.file)) }

func (c call) isBatch() bool { return c.extension() == ".cmd" || c.extension() == ".bat" }

// next returns the call that a script or a shim stands for, and nil for any other file.
func (c call) next() (*call, error) {
	if c.extension() == ".exe" || c.extension() == ".com" {
		return nil, nil
	}
	if c.isBatch() {
		return c.behindShim()
	}
	start := readHead(c.file)
	named, isScript := start.interpreter()
	switch {
	case isScript:
	case c.extension() == ".sh":
		named.name = "sh"
	default:
		return nil, start.refusal()
	}
	program, err := findInterpreter(named.name)
	// A script for sh finds its own folder only in a path with slashes.
	return &call{program, slices.Concat(named.flags, []string{filepath.ToSlash(c.file)}, c.args)}, err
}

func (c call) behindShim() (*call, error) {
	file, err := filepath.Abs(c.file)
	if err != nil {
		return nil, err
	}
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	shim, isShim := wincmd.ReadShim(string(text), filepath.Dir(file))
	if !isShim {
		return nil, nil
	}
	next := &call{shim.Preferred, slices.Concat(shim.Args, c.args)}
	if isFile(shim.Preferred) {
		return next, nil
	}
	if !filepath.IsAbs(shim.Program) {
		next.file, err = findInterpreter(shim.Program)
		return next, err
	}
	next.file, err = lookPath(filepath.Clean(shim.Program))
	if err != nil {
		return nil, &Refusal{Cause: file + " starts " + shim.Program + ", which is not there", Remedy: "install it again"}
	}
	return next, nil
}

// lineForCmd returns cmd.exe's whole command line, or "" for a call that needs no cmd.exe.
func (c call) lineForCmd(dir string) (line string, err error) {
	isLine := strings.EqualFold(filepath.Base(c.file), "cmd.exe") && len(c.args) == 2 && strings.EqualFold(c.args[0], "/c")
	switch {
	case !isLine && !c.isBatch():
		return "", nil
	case strings.HasPrefix(dir, `\\`):
		return "", &Refusal{Cause: "cmd.exe would run it in the Windows folder, and not in " + dir, Remedy: "give that share a drive letter"}
	case isLine:
		line, err = wincmd.Verbatim(c.args[1])
		if err != nil {
			return "", &Refusal{Cause: err.Error(), Remedy: "put the commands in a script"}
		}
		return line, nil
	}
	line, err = wincmd.Batch(c.file, c.args)
	if err != nil {
		return "", &Refusal{
			Cause:  c.file + " is a batch file, and " + err.Error(),
			Remedy: "name the program that the batch file starts, or install that program with npm",
		}
	}
	return line, nil
}

// msysFolder returns the folder of the Unix tools that a program of MSYS2 or Cygwin came with, and "" for any other program.
func msysFolder(program string) string {
	folder := filepath.Dir(program)
	if isFile(filepath.Join(folder, "msys-2.0.dll")) || isFile(filepath.Join(folder, "cygwin1.dll")) {
		return folder
	}
	// Git's bin\sh.exe passes its command line on to usr\bin.
	name := strings.ToLower(filepath.Base(program))
	tools := filepath.Join(folder, `..\usr\bin`)
	if (name == "sh.exe" || name == "bash.exe") && isFile(filepath.Join(tools, "msys-2.0.dll")) {
		return tools
	}
	return ""
}

// withOnPath puts a folder first on PATH, unless it is there.
func withOnPath(env []string, folder string) []string {
	var folders string
	for _, pair := range env {
		if name, value, _ := strings.Cut(pair, "="); strings.EqualFold(name, "PATH") {
			folders = value
		}
	}
	if slices.ContainsFunc(filepath.SplitList(folders), func(f string) bool { return strings.EqualFold(filepath.Clean(f), folder) }) {
		return env
	}
	return append(env, "PATH="+folder+";"+folders)
}
