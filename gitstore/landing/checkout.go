package landing

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"pullwork/gitstore/internal/git"
)

// A Checkout is a worktree that only its caller knows of. Its record is kept
// outside git's own list, so it holds no branch, and no listing or pruning sees it.
type Checkout struct {
	// Dir has the files, and GitDir their index. CommonDir is the repository's.
	Dir, GitDir, CommonDir string
}

// Exists reports whether the checkout has been made.
func (c Checkout) Exists() bool {
	link, err := os.ReadFile(filepath.Join(c.Dir, ".git"))
	_, indexErr := os.Stat(filepath.Join(c.GitDir, "index"))
	return err == nil && indexErr == nil && string(link) == c.link()
}

func (c Checkout) link() string { return "gitdir: " + filepath.ToSlash(c.GitDir) + "\n" }

// Reset makes the files exactly those of commit, less the ones that git ignores
// and the untracked paths in keep. Only one caller may use a checkout at a time.
func (c Checkout) Reset(ctx context.Context, commit string, keep []string) error {
	if err := errors.Join(os.MkdirAll(c.Dir, 0o777), os.MkdirAll(c.GitDir, 0o777)); err != nil {
		return err
	}
	_ = os.Remove(filepath.Join(c.GitDir, "index.lock")) // a git that was killed leaves it
	for file, text := range map[string]string{
		filepath.Join(c.GitDir, "commondir"): filepath.ToSlash(c.CommonDir) + "\n",
		filepath.Join(c.GitDir, "gitdir"):    filepath.ToSlash(filepath.Join(c.Dir, ".git")) + "\n",
		filepath.Join(c.GitDir, "HEAD"):      commit + "\n",
		filepath.Join(c.Dir, ".git"):         c.link(),
	} {
		if err := os.WriteFile(file, []byte(text), 0o666); err != nil {
			return err
		}
	}
	w := Worktree(c.Dir)
	if w.config(ctx, "extensions.refStorage") == "reftable" { // where the file HEAD is only a placeholder
		err := errors.Join(os.WriteFile(filepath.Join(c.GitDir, "HEAD"), []byte("ref: refs/heads/.invalid\n"), 0o666),
			os.MkdirAll(filepath.Join(c.GitDir, "reftable"), 0o777), w.whole(ctx, "update-ref", "--no-deref", "HEAD", commit))
		if err != nil {
			return err
		}
	}
	if err := w.whole(ctx, git.AsCloned, "-c", "core.sparseCheckout=false", "reset", "--quiet", "--hard", "--no-recurse-submodules", commit); err != nil {
		return err
	}
	untracked, err := c.Untracked(ctx)
	for _, path := range untracked {
		if !slices.Contains(keep, path) {
			err = errors.Join(err, os.RemoveAll(filepath.Join(c.Dir, filepath.FromSlash(path))))
		}
	}
	return err
}

// AwaitNewTimes waits, for less than a second, until files that are written next get a later
// second than those of the last Reset. It does not wait if there is no ignored file to remember those.
func (c Checkout) AwaitNewTimes(ctx context.Context) {
	index, err := os.Stat(filepath.Join(c.GitDir, "index"))
	if err != nil || !c.Exists() {
		return
	}
	// A file's time comes from a coarser clock, which may lag.
	const lag = 20 * time.Millisecond
	next := index.ModTime().Truncate(time.Second).Add(time.Second + lag)
	if time.Until(next) <= 0 {
		return
	}
	ignored, err := Worktree(c.Dir).git("ls-files", "--others", "--ignored", "--exclude-standard", "--directory").Output(ctx)
	if len(ignored) > 0 || err != nil {
		time.Sleep(min(time.Until(next), time.Second+lag))
	}
}

// Clear removes what it can of the files, ignored ones too.
func (c Checkout) Clear() {
	_ = errors.Join(os.Remove(filepath.Join(c.Dir, ".git")), os.RemoveAll(c.Dir)) // Reset copes with what stays
}

// Untracked lists the files that git neither tracks nor ignores, in order.
func (c Checkout) Untracked(ctx context.Context) ([]string, error) {
	return Worktree(c.Dir).git("ls-files", "-z", "--others", "--exclude-standard").Fields(ctx)
}

// Edited lists the tracked files that differ from the commit.
func (c Checkout) Edited(ctx context.Context) ([]string, error) {
	return Worktree(c.Dir).git("diff", "-z", "--name-only", "--no-renames", "--no-ext-diff", "--ignore-submodules", "HEAD", "--").Fields(ctx)
}
