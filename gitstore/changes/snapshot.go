package changes

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pullwork/gitstore"
	"pullwork/gitstore/internal/disk"
	"pullwork/gitstore/internal/git"
	"pullwork/gitstore/internal/trial"
	"pullwork/gitstore/litter"
)

// Bounds on what a snapshot takes in.
const (
	mostUncommitted      = 5000
	mostUncommittedBytes = 64 << 20
)

// ErrTooMuch means that a worktree has more uncommitted files than can be looked at quickly.
var ErrTooMuch = errors.New("too much is uncommitted")

// A Snapshot is a worktree as `git add -A` and `git commit` would leave it, less what its set-up changed.
type Snapshot struct {
	// Reader alone can read Commit and Tree.
	*Reader
	Commit, Tree string
	// Head is the worktree's own commit.
	Head string
	// Oversized has the sizes of the uncommitted files that were left out for being over the
	// limit, by path, less those that LFS would take.
	Oversized map[string]int64
}

// WithSnapshot calls do with a snapshot of a worktree. Its objects are kept outside the repository
// and deleted when do returns. The worktree's index and refs stay as they are.
func WithSnapshot(ctx context.Context, worktree *gitstore.Repo, limit int64, do func(*Snapshot) error) error {
	return trial.With(worktree.CommonDir, worktree.Git, func(scratch trial.Scratch) (err error) {
		s := &Snapshot{Reader: &Reader{repo: worktree, prepare: scratch.Git}, Oversized: map[string]int64{}}
		_, s.Head, err = worktree.Head(ctx)
		if err != nil {
			return err
		}
		if s.Head == "" {
			return gitstore.ErrNoCommits
		}
		s.Tree, err = s.writeTree(ctx, limit)
		if err != nil {
			return err
		}
		merging, _ := os.ReadFile(filepath.Join(worktree.GitDir(), "MERGE_HEAD")) // usually there is none
		s.Commit, err = scratch.Commit(ctx, s.Tree, append([]string{s.Head}, strings.Fields(string(merging))...)...)
		if err != nil {
			return err
		}
		return do(s)
	})
}

func (s *Snapshot) writeTree(ctx context.Context, limit int64) (string, error) {
	record := litter.Read(ctx, s.repo.Root)
	files, repositories, err := s.uncommitted(ctx, record, limit)
	if err != nil {
		return "", err
	}
	folder, err := os.MkdirTemp("", "pull-work-index-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(folder)
	index := filepath.Join(folder, "index")
	if err := copyIndex(filepath.Join(s.repo.GitDir(), "index"), index); err != nil {
		return "", err
	}
	if err := s.stage(ctx, index, files); err != nil {
		return "", err
	}
	for _, repository := range repositories {
		_ = s.stage(ctx, index, []string{repository}) // one with no commit cannot be added, by anybody
	}
	if record != nil {
		inIndex := func(args ...string) git.Cmd { return s.inIndex(index, args...) }
		if err := record.Unstage(ctx, inIndex, func(string) bool { return true }); err != nil {
			return "", err
		}
	}
	return s.inIndex(index, "write-tree", "--missing-ok").Line(ctx)
}

// uncommitted lists the files that differ from the index, and apart from them the untracked repositories.
func (s *Snapshot) uncommitted(ctx context.Context, record *litter.Record, limit int64) (files, repositories []string, err error) {
	entries, err := s.git("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=dirty").Fields(ctx)
	if err != nil {
		return nil, nil, err
	}
	if record != nil {
		work, err := record.Others(ctx)
		if err != nil {
			return nil, nil, err
		}
		entries = slices.DeleteFunc(entries, func(entry string) bool {
			_, isWork := slices.BinarySearch(work, entry[len("XY "):])
			return !isWork
		})
	}
	var total int64
	for _, entry := range entries {
		path, isRepository := strings.CutSuffix(entry[len("XY "):], "/")
		var size int64
		if info, err := os.Lstat(filepath.Join(s.repo.Root, filepath.FromSlash(path))); err == nil && info.Mode().IsRegular() {
			size = info.Size()
		}
		switch {
		case entry[1] == ' ': // the index has it already
		case isRepository:
			repositories = append(repositories, path)
		case size > limit:
			s.Oversized[path] = size
		default:
			files = append(files, path)
			total += size
		}
	}
	if len(files)+len(repositories) > mostUncommitted || total > mostUncommittedBytes {
		return nil, nil, fmt.Errorf("%w in %s: %d files, of %d MiB", ErrTooMuch, s.repo.Root, len(files), total>>20)
	}
	return files, repositories, s.forgetLFS(ctx)
}

func (s *Snapshot) forgetLFS(ctx context.Context) error {
	if len(s.Oversized) == 0 {
		return nil
	}
	var paths strings.Builder
	for path := range s.Oversized {
		paths.WriteString(path + "\x00")
	}
	cmd := s.git("check-attr", "-z", "--stdin", "filter")
	cmd.Env = append(cmd.Env, git.UsualPathspecs)
	cmd.Stdin = strings.NewReader(paths.String())
	fields, err := cmd.Fields(ctx)
	// Each answer is a path, the attribute and its value.
	for i := 0; i+2 < len(fields); i += 3 {
		if fields[i+2] == "lfs" {
			delete(s.Oversized, fields[i])
		}
	}
	return err
}

func (s *Snapshot) stage(ctx context.Context, index string, paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	cmd := s.inIndex(index, "-c", "core.looseCompression=0", "-c", "core.fsync=none", "update-index", "--add", "--remove", "--replace", "-z", "--stdin")
	cmd.Stdin = strings.NewReader(strings.Join(paths, "\x00") + "\x00")
	_, err := cmd.Output(ctx)
	return err
}

// copyIndex keeps the file's time, by which git tells an edit in the same instant from no edit.
func copyIndex(from, to string) error {
	info, err := os.Stat(from)
	if disk.IsAbsent(err) {
		return nil
	} else if err != nil {
		return err
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(to, data, 0o600), os.Chtimes(to, info.ModTime(), info.ModTime()))
}
