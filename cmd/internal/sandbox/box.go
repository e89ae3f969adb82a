// Package sandbox confines a command with bubblewrap, on Linux, so that it can write only to its
// worktree, to what a commit needs and to the caches of build tools.
//
// It stops accidents, and not an attacker: the command can read what its user can, use the
// network, and reach that user's other processes. No process namespace is used, because a run
// knows its agents, and what they leave running, by their process ids.
package sandbox

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pullwork/cmd/internal/process"
)

// A Box says where one command may write. Its paths are absolute, and may be absent.
type Box struct {
	// Worktree is a linked one, and GitDir its own git folder. CommonDir is the repository's.
	Worktree, GitDir, CommonDir string
	// Branch is the ref that the command may move, as in "refs/heads/agent/a/x". Git replaces a ref
	// by rename, so the command can also add refs beside it. With a Branch it may fetch and push too.
	Branch string
	// Stores are folders of CommonDir that git or a filter would make on first use, such as "lfs".
	Stores []string
	// Writable are more files and folders to write to.
	Writable []string
	// ReadOnly stay so below a writable folder.
	ReadOnly []string
	// Worktrees are all of the clone's. Each is read-only, unless it is Worktree or is itself among Writable.
	Worktrees []string
	// Needed stay in view below a temporary folder, as all of the above do.
	Needed []string
}

// Confine makes a spec run in the box. Call release, which is never nil, once the command has ended.
func (b Box) Confine(spec *process.Spec) (release func(), err error) {
	program, err := find()
	if err != nil {
		return func() {}, err
	}
	dir, err := filepath.Abs(spec.Dir)
	if err != nil {
		return func() {}, err
	}
	spec.Env = withTempFolder(spec.Env)
	needed := slices.Concat([]string{spec.Path, b.Worktree, b.CommonDir}, b.ReadOnly, b.Writable, b.Needed)
	var m mounts
	m.readOnly(b.ReadOnly...)
	m = append(m, privateTemp(needed, slices.Concat(spec.Args, spec.Env))...)
	m.writable(b.Worktree)
	release, err = b.mountBranch(&m)
	if err == nil {
		err = b.mountGit(&m) // it lists git's folder, to which the branch may have added
	}
	if err != nil {
		return release, fmt.Errorf("%w: %w", process.ErrNoSandbox, err)
	}
	m.writable(Caches(spec.Env)...)
	m.writable(b.Writable...)
	m.keepClosed(b.Worktrees...)
	if os.Geteuid() != 0 {
		m = append(m, copySSHIncludes(sshConfig, b.GitDir)...)
	}
	spec.Env = append(spec.Env, pnpmStore(b.Worktree, spec.Env)...)
	spec.Wrapper = slices.Concat([]string{program}, system(), m.args(), []string{"--chdir", dir, "--"})
	return release, nil
}

// system shows the machine's files, for reading.
func system() []string {
	// Browsers and agents' clients make sandboxes of their own, for which they write to /proc.
	args := []string{"--ro-bind", "/", "/", "--dev", "/dev", "--bind", "/proc", "/proc"}
	if os.Geteuid() == 0 {
		args = append(args, "--cap-drop", "CAP_SYS_ADMIN") // or else root could mount it all for writing again
	}
	return args
}

// Variable is the value that an environment has for a name. The empty name has none.
func Variable(env []string, name string) string {
	for _, pair := range slices.Backward(env) {
		if value, ok := strings.CutPrefix(pair, name+"="); ok && name != "" {
			return value
		}
	}
	return ""
}
