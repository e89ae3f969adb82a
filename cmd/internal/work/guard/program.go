package guard

import (
	"os"
	"path/filepath"
	"strings"
)

// npmLauncher ends the path of the script that npm links to. It starts the program.
const npmLauncher = "/node_modules/git-pull-work/bin/git-pull-work"

// lastingPath returns a path that starts this program, for hooks that run without it on PATH.
// Package managers keep a program in a folder that an upgrade renames, so their link on PATH is preferred.
func lastingPath() (string, error) {
	program, err := os.Executable()
	if err != nil {
		return "", err
	}
	for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
		// Some managers of Node's versions put a link on PATH that ends with the shell.
		resolved, err := filepath.EvalSymlinks(folder)
		if err != nil || !filepath.IsAbs(resolved) {
			continue
		}
		if link := filepath.Join(resolved, "git-pull-work"); starts(link, program) {
			return link, nil
		}
	}
	return program, nil
}

// starts reports whether a path leads to program, or to the launcher of the npm package that has it.
func starts(path, program string) bool {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return false
	}
	if project, isLauncher := strings.CutSuffix(target, npmLauncher); isLauncher {
		return strings.HasPrefix(program, project+"/node_modules/")
	}
	resolved, err := filepath.EvalSymlinks(program)
	return err == nil && target == resolved
}
