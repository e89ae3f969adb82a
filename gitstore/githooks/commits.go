package githooks

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"pullwork/gitstore"
	"pullwork/gitstore/internal/git"
	"pullwork/gitstore/internal/objects"
	"pullwork/gitstore/internal/trial"
)

// These errors of [Commits.In] are returned wrapped, with the range.
var (
	// ErrBadRange means that an end of the range names no commit.
	ErrBadRange = errors.New("no such range of commits")
	// ErrCutOff means that a shallow clone lacks part of the range.
	ErrCutOff = errors.New("this shallow clone has only part of the range")
)

// An Outgoing is a commit on its way to a remote or to the target.
type Outgoing struct {
	SHA, Subject string
	Parents      []string
	// Authored survives a rebase, an amendment and a cherry-pick. Committed does not.
	Authored, Committed time.Time
	// CommitterName and CommitterEmail say who committed it.
	CommitterName, CommitterEmail string
	// Items are the values of its [gitstore.ItemTrailer] trailers.
	Items []string
}

// Commits lists the commits that a push or a merge would bring, and what they change.
type Commits struct{ repo *gitstore.Repo }

// CommitsOf returns the commits of a repository.
func CommitsOf(repo *gitstore.Repo) Commits { return Commits{repo: repo} }

// Unpushed lists, newest first, the commits of tip that a remote is not known to
// have. theirs is what the remote has in tip's place, and need not exist here.
func (c Commits) Unpushed(ctx context.Context, remote, tip, theirs string) ([]Outgoing, error) {
	known := "--remotes" // A URL has no tracking refs of its own.
	if c.repo.GitConfig(ctx, "remote."+remote+".url") != "" {
		known += "=" + remote
	}
	return c.outgoing(ctx, "--ignore-missing", "--not", known, "--not", "--end-of-options", tip, "^"+theirs)
}

// In lists, newest first, the commits of a range such as "main..HEAD".
func (c Commits) In(ctx context.Context, revisions string) ([]Outgoing, error) {
	commits, err := c.outgoing(ctx, "--end-of-options", revisions)
	if git.Said(err, "bad revision") || git.Said(err, "Invalid revision range") {
		return nil, fmt.Errorf("%s: %w", revisions, ErrBadRange)
	}
	// The commit at which a shallow clone ends would seem to add every file.
	if c.repo.Shallow() && slices.ContainsFunc(commits, func(commit Outgoing) bool { return len(commit.Parents) == 0 }) {
		return nil, fmt.Errorf("%s: %w", revisions, ErrCutOff)
	}
	return commits, err
}

// Rewritten lists the commits that a reflog reaches and no local branch does:
// the earlier forms of what was rebased or amended.
func (c Commits) Rewritten(ctx context.Context) ([]Outgoing, error) {
	return c.outgoing(ctx, "--reflog", "--not", "--branches")
}

func (c Commits) outgoing(ctx context.Context, args ...string) ([]Outgoing, error) {
	const format = "--format=%H %at %ct %P%x00%s%x00%cn%x00%ce%x00%(trailers:key=" + gitstore.ItemTrailer + ",valueonly,unfold,separator=%x00)"
	cmd := c.repo.Git(slices.Concat([]string{"rev-list", "--no-commit-header", format}, args, []string{"--"})...)
	out, err := cmd.Line(ctx)
	if err != nil {
		return nil, err
	}
	var commits []Outgoing
	for line := range strings.Lines(out) {
		fields := strings.Split(strings.TrimSuffix(line, "\n"), "\x00")
		head := strings.Fields(fields[0])
		if len(fields) < 5 || len(head) < 3 {
			return nil, fmt.Errorf("git rev-list printed %q", line)
		}
		commits = append(commits, Outgoing{
			SHA: head[0], Authored: unixTime(head[1]), Committed: unixTime(head[2]), Parents: head[3:],
			Subject: fields[1], CommitterName: fields[2], CommitterEmail: fields[3],
			Items: slices.DeleteFunc(fields[4:], func(id string) bool { return id == "" }),
		})
	}
	return commits, nil
}

func unixTime(seconds string) time.Time {
	n, _ := strconv.ParseInt(seconds, 10, 64) // git too reads a broken date as 0
	return time.Unix(n, 0).UTC()
}

// Touched returns, by SHA, the files in which each commit differs from any of
// its parents.
func (c Commits) Touched(ctx context.Context, commits []Outgoing) (map[string][]string, error) {
	var input strings.Builder
	for _, commit := range commits {
		if len(commit.Parents) == 0 {
			fmt.Fprintln(&input, commit.SHA)
		}
		for _, parent := range commit.Parents {
			fmt.Fprintln(&input, commit.SHA, parent)
		}
	}
	changes, err := objects.New(c.repo.CommonDir, c.repo.Git).ChangesByCommit(ctx, input.String())
	touched := make(map[string][]string, len(changes))
	for sha, files := range changes {
		paths := make([]string, len(files))
		for i, file := range files {
			paths[i] = file.Path
		}
		slices.Sort(paths)
		touched[sha] = slices.Compact(paths)
	}
	return touched, err
}

// ChangedBeyond lists the files in which a commit differs from what merging
// others into its first parent makes by itself.
func (c Commits) ChangedBeyond(ctx context.Context, commit Outgoing, others ...string) (paths []string, err error) {
	err = trial.With(c.repo.CommonDir, c.repo.Git, func(scratch trial.Scratch) error {
		tree, err := scratch.Merge(ctx, commit.SHA+"^", others)
		if err != nil {
			return err
		}
		cmd := scratch.Git("diff-tree", "-r", "--name-only", "-z", "--no-renames", tree, commit.SHA, "--")
		paths, err = cmd.Fields(ctx)
		return err
	})
	return paths, err
}
