// Package changes reads what a branch changes, for a caller that judges it. It hands out
// whole files and no patches, so no attribute, diff driver or config can hide a line, and it
// heeds neither replace refs nor grafts.
package changes

import (
	"context"
	"os"
	"slices"
	"strings"

	"pullwork/gitstore"
	"pullwork/gitstore/internal/git"
)

// A Reader reads one repository. It is safe for concurrent use.
type Reader struct {
	repo    *gitstore.Repo
	prepare git.Prepare
}

// In returns the Reader of a repository.
func In(repo *gitstore.Repo) *Reader { return &Reader{repo: repo, prepare: repo.Git} }

func (r *Reader) git(args ...string) git.Cmd {
	cmd := r.prepare(args...)
	cmd.Env = slices.Concat(cmd.Env, []string{"GIT_NO_REPLACE_OBJECTS=1", "GIT_GRAFT_FILE=" + os.DevNull, "GIT_FLUSH=0"})
	return cmd
}

// content is git for a question about trees or files, which a partial clone may have to fetch.
func (r *Reader) content(lines []string, args ...string) git.Cmd {
	cmd := r.git(args...)
	cmd.Network = true
	if lines != nil {
		cmd.Stdin = strings.NewReader(strings.Join(lines, "\n") + "\n")
	}
	return cmd
}

// A Version is what a tree has at some path. It is zero if there is nothing.
type Version struct{ Mode, ID string }

// Exists reports whether there is anything.
func (v Version) Exists() bool { return v.ID != "" }

// IsFile reports whether it is a regular file.
func (v Version) IsFile() bool { return strings.HasPrefix(v.Mode, "100") }

// IsSymlink reports whether it is a symbolic link, whose content is where it leads.
func (v Version) IsSymlink() bool { return v.Mode == "120000" }

// IsGitlink reports whether it is a commit of another repository.
func (v Version) IsGitlink() bool { return v.Mode == "160000" }

func versionOf(mode, id string) Version {
	if strings.Trim(id, "0") == "" {
		return Version{}
	}
	return Version{Mode: mode, ID: id}
}

// A File is a path that differs. A rename is two of them.
type File struct {
	Path     string
	Old, New Version
}

var rawDiff = []string{"diff-tree", "-r", "-z", "--raw", "--no-abbrev", "--no-renames", "--ignore-submodules=none"}

// Between returns the files that differ between two commits or trees, in the order of their paths.
func (r *Reader) Between(ctx context.Context, from, to string) ([]File, error) {
	fields, err := r.content(nil, slices.Concat(rawDiff, []string{"--end-of-options", from, to, "--"})...).Fields(ctx)
	files := readRaw(fields)[""]
	slices.SortFunc(files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	return files, err
}

// MadeBy returns, by commit, the files that each changed. Those of a merge are the ones
// that differ from all its parents.
func (r *Reader) MadeBy(ctx context.Context, commits []Commit) (map[string][]File, error) {
	lines := make([]string, len(commits))
	for i, c := range commits {
		lines[i] = c.SHA
	}
	return r.diffEach(ctx, lines, "-c")
}

// BroughtBy returns, by commit, the files in which each differs from its first parent.
func (r *Reader) BroughtBy(ctx context.Context, commits []Commit) (map[string][]File, error) {
	lines := make([]string, len(commits))
	for i, c := range commits {
		lines[i] = c.SHA
		if len(c.Parents) > 0 {
			lines[i] += " " + c.Parents[0]
		}
	}
	return r.diffEach(ctx, lines)
}

func (r *Reader) diffEach(ctx context.Context, lines []string, flags ...string) (map[string][]File, error) {
	if len(lines) == 0 {
		return nil, nil
	}
	fields, err := r.content(lines, slices.Concat(rawDiff, []string{"--stdin", "--root"}, flags)...).Fields(ctx)
	return readRaw(fields), err
}

// readRaw reads git's raw format, by the commit that precedes the files. A file's status has
// a colon, a mode and an object for each parent, then the result's, and its path follows.
func readRaw(fields []string) map[string][]File {
	files := map[string][]File{}
	commit := ""
	for i := 0; i < len(fields); i++ {
		status := strings.Fields(strings.TrimLeft(fields[i], ":"))
		if len(status) < 5 || i+1 == len(fields) {
			commit = fields[i]
			continue
		}
		i++
		sides := len(status) / 2
		files[commit] = append(files[commit], File{
			Path: fields[i],
			Old:  versionOf(status[0], status[sides]),
			New:  versionOf(status[sides-1], status[2*sides-1]),
		})
	}
	return files
}
