package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

const programName = "git-pull-work"

// lab is a scratch folder, and the programs to run in it.
type lab struct {
	options
	dir, floor string
	env        []string
}

func newLab(o options, dir string) (*lab, error) {
	var err error
	o.binary, err = filepath.Abs(o.binary)
	if err != nil {
		return nil, err
	}
	l := &lab{options: o, dir: dir, floor: filepath.Join(dir, "floor")}
	if runtime.GOOS == "windows" {
		l.floor += ".exe"
	}
	build := exec.Command("go", "build", "-o", l.floor, "pullwork/cmd/internal/dev/bench/floor")
	if out, err := build.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("building the floor: %w\n%s", err, out)
	}
	// Agents and hooks find the program by its usual name, so one with another gets a link.
	programs := filepath.Dir(o.binary)
	if strings.TrimSuffix(filepath.Base(o.binary), ".exe") != programName {
		programs = dir
		if err := os.Symlink(o.binary, filepath.Join(dir, programName)); err != nil {
			return nil, err
		}
	}
	l.env = []string{
		"HOME=" + dir,
		"PATH=" + programs + string(os.PathListSeparator) + os.Getenv("PATH"),
		"SYSTEMROOT=" + os.Getenv("SYSTEMROOT"),
		"GIT_CONFIG_NOSYSTEM=1",
		"KIWI_ACTOR=agent:bench",
	}
	gitConfig := "[user]\nname = Bench\nemail = bench@example.com\n[gc]\nauto = 0\n[maintenance]\nauto = false\n"
	return l, os.WriteFile(filepath.Join(dir, ".gitconfig"), []byte(gitConfig), 0o644)
}

// runCase gives a case a folder of its own, so that none inherits leases or caches.
func (l *lab) runCase(name string) ([]row, error) {
	own := *l
	own.dir = filepath.Join(l.dir, name)
	if err := os.Mkdir(own.dir, 0o755); err != nil {
		return nil, err
	}
	if !l.keep {
		defer os.RemoveAll(own.dir)
	}
	return cases[name](&own)
}

// repo is a worktree in a lab.
type repo struct {
	lab *lab
	dir string
}

func (l *lab) in(dir string) repo { return repo{lab: l, dir: dir} }

// with returns the worktree with more variables in its environment.
func (r repo) with(variables ...string) repo {
	own := *r.lab
	own.env = slices.Concat(own.env, variables)
	return own.in(r.dir)
}

// fewRuns is the lab for a case whose every run takes seconds.
func (l *lab) fewRuns() *lab {
	own := *l
	own.runs = min(l.runs, 3)
	return &own
}

func (r repo) command(argv ...string) *exec.Cmd {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir = r.dir
	cmd.Env = r.lab.env
	return cmd
}

// output runs a program that must succeed, and returns what it printed.
func (r repo) output(argv ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := r.command(argv...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%q: %w\n%.2000s%.2000s", argv, err, out, &stderr)
	}
	return strings.TrimSpace(string(out)), nil
}

func (r repo) git(args ...string) (string, error) {
	return r.output(append([]string{"git"}, args...)...)
}

// tool is the argv that runs the binary with no git process in front.
func (r repo) tool(args ...string) []string { return append([]string{r.lab.binary}, args...) }

// do runs programs in turn, untimed.
func (r repo) do(argvs ...[]string) error {
	for _, argv := range argvs {
		if _, err := r.output(argv...); err != nil {
			return err
		}
	}
	return nil
}

// edit adds a line to a file.
func (r repo) edit(path string) error {
	file := filepath.Join(r.dir, path)
	data, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	return os.WriteFile(file, append(data, "One more line.\n"...), 0o644)
}

// forget removes all that the tool keeps: leases, journal and caches.
func (r repo) forget() error {
	return os.RemoveAll(filepath.Join(r.dir, ".git", "kiwi"))
}
