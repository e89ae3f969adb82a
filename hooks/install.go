package hooks

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/robustio"

	"pullwork/gitstore"
	"pullwork/gitstore/githooks"
	"pullwork/hooks/internal/script"
)

// ErrNoRoom means that the hooks cannot be installed or removed without harm to
// one that is not ours. It is wrapped with the way out.
var ErrNoRoom = errors.New("the hooks were left as they are")

// Install puts the hooks where git runs them, or in dir if that is given.
// program is the file that a hook falls back on when PATH lacks it. Installing
// again changes nothing. The report says what is left for the user to do.
//
// Without dir, a git that runs hooks from its config gets them there too. The
// files are still written, since an editor or a container may bring an older git
// to the same clone.
func Install(ctx context.Context, repo *gitstore.Repo, dir, program string) (Report, error) {
	s, err := findDir(ctx, repo, dir)
	if err != nil {
		return Report{}, err
	}
	_, inConfig := githooks.Configured(ctx, repo.Root, preCommitHook)
	inConfig = inConfig && dir == ""
	inFolder := dir != "" || !s.foreign() && !s.mainOnly()
	if !inFolder && !inConfig {
		if s.mainOnly() {
			stop := s.obstacle(s.slot(preCommitHook))
			return Report{}, fmt.Errorf("%w: %s; %s", ErrNoRoom, stop.problem, stop.fix)
		}
		return Report{}, fmt.Errorf("%w: core.hooksPath is %s, which other repositories may use; if you want these hooks there, %s", ErrNoRoom, s.dir, s.installHint())
	}
	// Two installers at once would each move the other's shim aside.
	unlock, err := repo.State().LockPages(ctx)
	if err != nil {
		return Report{}, err
	}
	defer unlock()
	var changed []string
	if inFolder {
		changed, err = s.installAll()
		if err != nil {
			return Report{}, err
		}
	}
	if inConfig {
		if wrote, err := installInConfig(ctx, repo); err != nil {
			return Report{}, err
		} else if wrote {
			changed = append(changed, configFile(repo))
		}
	}
	program = filepath.ToSlash(program)
	if repo.GitConfig(ctx, script.ProgramKey) != program {
		err = repo.SetGitConfig(ctx, script.ProgramKey, program)
	}
	return s.report(ctx, changed), err
}

func (s hookDir) installAll() (changed []string, err error) {
	for _, hook := range Names() {
		at := s.slot(hook)
		if wrote, err := s.install(at); err != nil {
			return nil, err
		} else if wrote {
			changed = append(changed, at.file)
		}
	}
	return changed, nil
}

func (s hookDir) install(at slot) (wrote bool, err error) {
	data, err := os.ReadFile(at.file)
	if err != nil && regular(at.file) {
		return false, err
	}
	text := string(data)
	_, _, marked := script.Cut(text)
	switch {
	case marked && regular(at.file):
		fresh := script.Refresh(text, at.hook)
		if isShim := fresh == script.Shim(at.hook); isShim && !executable(at.file) {
			return true, writeFile(at.file, fresh, 0o755)
		}
		if fresh == text {
			return false, nil
		}
		return true, rewrite(at.file, fresh)
	case script.Calls(text, at.hook):
		return false, nil
	case !exists(at.file) && at.manager == husky:
		return true, writeFile(at.file, script.Block(at.hook), 0o644)
	case !exists(at.file):
		return true, writeFile(at.file, script.Shim(at.hook), 0o755)
	case s.private() && at.manager != lefthook:
		return true, s.wrap(at)
	}
	joined, fits := script.Insert(text, at.hook)
	if !fits || !regular(at.file) {
		return false, nil
	}
	return true, rewrite(at.file, joined)
}

func (s hookDir) kept(hook string) string { return filepath.Join(s.dir+script.KeptSuffix, hook) }

// wrap moves a hook aside, untouched, and puts a shim that runs it in its place.
func (s hookDir) wrap(at slot) error {
	kept := s.kept(at.hook)
	if exists(kept) && readText(kept) != readText(at.file) {
		return fmt.Errorf("%w: %s has replaced the shim that ran %s; join the two, or delete the one that you do not want, and install again",
			ErrNoRoom, s.show(at.file), s.show(kept))
	}
	if err := os.MkdirAll(filepath.Dir(kept), 0o777); err != nil {
		return err
	}
	s.linkNeighbours()
	if err := robustio.Rename(at.file, kept); err != nil {
		return err
	}
	if err := writeFile(at.file, script.Shim(at.hook), 0o755); err != nil {
		return errors.Join(err, robustio.Rename(kept, at.file))
	}
	return nil
}

// linkNeighbours lets a kept hook find the files that lay beside it.
func (s hookDir) linkNeighbours() {
	entries, _ := os.ReadDir(s.dir)
	for _, entry := range entries {
		name := entry.Name()
		if !slices.Contains(Names(), name) && !strings.HasSuffix(name, ".sample") {
			_ = os.Symlink(s.neighbourLink(name), s.kept(name)) // it is there already, or the system has no links
		}
	}
}

func (s hookDir) neighbourLink(name string) string {
	return filepath.Join("..", filepath.Base(s.dir), name)
}

// rewrite replaces a file's text and keeps its mode.
func rewrite(path, text string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	return writeFile(path, text, info.Mode())
}

// writeFile lands by rename, so that a commit under way never runs half a hook.
func writeFile(path, text string, mode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	staged := path + ".pull-work.tmp"
	err := errors.Join(os.WriteFile(staged, []byte(text), mode), os.Chmod(staged, mode))
	if err == nil {
		err = robustio.Rename(staged, path)
	}
	if err != nil {
		_ = os.Remove(staged)
	}
	return err
}
