package mergetree

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pullwork/gitstore/internal/git"
)

// A standIn is a temporary folder that git takes for the worktree.
type standIn struct {
	// caller runs git in the real one.
	caller             git.Prepare
	gitDir, top, index string
}

// runApart makes the merge in a folder that has no attributes but the wanted ones. merged are
// the paths that they are for.
func (m merge) runApart(ctx context.Context, command git.Prepare, wanted attributes, merged []string) (Result, error) {
	gitDir, err := command("rev-parse", "--absolute-git-dir").Line(ctx)
	if err != nil {
		return Result{}, err
	}
	folder, err := os.MkdirTemp("", "pull-work-merge-")
	if err != nil {
		return Result{}, err
	}
	defer os.RemoveAll(folder)
	s := standIn{caller: command, gitDir: gitDir, top: filepath.Join(folder, "top"), index: filepath.Join(folder, "index")}
	if err := s.write(wanted); err != nil {
		return Result{}, err
	}
	runsDriver, err := s.runsDriver(ctx, merged)
	if err == nil && runsDriver {
		err = s.furnish(ctx, m.onto)
	}
	if err != nil {
		return Result{}, err
	}
	return m.run(ctx, s.git)
}

func (s standIn) git(args ...string) git.Cmd {
	place := []string{"--git-dir=" + s.gitDir, "--work-tree=" + s.top}
	for _, setting := range []string{"attr.tree=", "core.splitIndex=false", "core.sparseCheckout=false", "core.fsmonitor=false"} {
		place = append(place, "-c", setting)
	}
	cmd := s.caller(append(place, args...)...)
	cmd.Dir = s.top
	cmd.Env = append(slices.Clone(cmd.Env), "GIT_INDEX_FILE="+s.index)
	return cmd
}

func (s standIn) write(wanted attributes) error {
	if err := os.Mkdir(s.top, 0o700); err != nil {
		return err
	}
	for file, content := range wanted {
		name := filepath.Join(s.top, filepath.FromSlash(file))
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			return err
		}
		if len(content) == 0 {
			continue
		}
		if err := os.WriteFile(name, content, 0o600); err != nil {
			return err
		}
	}
	return nil
}

// runsDriver reports whether one of some paths is merged by a command that may need files.
func (s standIn) runsDriver(ctx context.Context, paths []string) (bool, error) {
	if len(paths) == 0 {
		return false, nil
	}
	cmd := s.git("check-attr", "-z", "--stdin", "merge")
	cmd.Stdin = strings.NewReader(strings.Join(paths, "\x00"))
	fields, err := cmd.Fields(ctx)
	known := []string{"unspecified", "set", "unset", "text", "binary", "union"}
	// An answer is a path, the attribute and its value.
	for ; len(fields) >= 3; fields = fields[3:] {
		name := fields[2]
		if slices.Contains(known, name) {
			continue
		}
		known = append(known, name)
		driver, _ := s.git("config", "merge."+name+".driver").Line(ctx) // git fails for a key that is not set
		if driver != "" && driver != "true" {
			return true, err
		}
	}
	return false, err
}

// furnish gives a driver the files of a commit, among which may be its own script, and links
// to what else the real worktree has at its top, such as installed packages.
func (s standIn) furnish(ctx context.Context, commit string) error {
	if _, err := s.git("read-tree", "--reset", "-u", "--no-recurse-submodules", commit).Output(ctx); err != nil {
		return err
	}
	root := s.caller().Dir
	entries, err := os.ReadDir(root)
	for _, entry := range entries {
		if !strings.EqualFold(entry.Name(), attributesFile) {
			_ = os.Symlink(filepath.Join(root, entry.Name()), filepath.Join(s.top, entry.Name())) // the commit may have that name
		}
	}
	return err
}
