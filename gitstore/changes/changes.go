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
	"pullwork/gitstore/internal/objects"
	"pullwork/gitstore/internal/refs"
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
	if refs.IsNull(id) {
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
	if changes, ok := objects.SessionOf(ctx).Between(from, to); ok {
		return inOrder(filesOf(changes)), nil
	}
	fields, err := r.content(nil, slices.Concat(rawDiff, []string{"--end-of-options", from, to, "--"})...).Fields(ctx)
	return inOrder(readRaw(fields)[""]), err
}

func inOrder(files []File) []File {
	slices.SortFunc(files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	return files
}

func filesOf(changes []objects.Difference) (files []File) {
	for _, c := range changes {
		files = append(files, File{Path: c.Path, Old: Version(c.Old), New: Version(c.New)})
	}
	return files
}

// once is the output of a command that reads only the objects that revisions name. The next
// inspection of a round asks much the same of the target.
func once(ctx context.Context, cmd git.Cmd, revisions ...string) ([]byte, error) {
	if slices.ContainsFunc(revisions, func(name string) bool { return !objects.IsID(name) }) {
		return cmd.Output(ctx) // a name can move
	}
	return objects.SessionOf(ctx).Once(ctx, cmd)
}

// MadeBy returns, by commit, the files that each changed. Those of a merge are the ones
// that differ from all its parents.
func (r *Reader) MadeBy(ctx context.Context, commits []Commit) (map[string][]File, error) {
	shas := shasOf(commits)
	if made, ok := objects.SessionOf(ctx).MadeBy(shas); ok {
		return byCommit(shas, made), nil
	}
	return r.diffEach(ctx, shas, "-c")
}

// BroughtBy returns, by commit, the files in which each differs from its first parent.
func (r *Reader) BroughtBy(ctx context.Context, commits []Commit) (map[string][]File, error) {
	lines := shasOf(commits)
	if brought, ok := objects.SessionOf(ctx).BroughtBy(lines); ok {
		return byCommit(lines, brought), nil
	}
	for i, c := range commits {
		if len(c.Parents) > 0 {
			lines[i] += " " + c.Parents[0]
		}
	}
	return r.diffEach(ctx, lines)
}

func shasOf(commits []Commit) []string {
	shas := make([]string, len(commits))
	for i, c := range commits {
		shas[i] = c.SHA
	}
	return shas
}

// byCommit leaves out the commits with no changes, as git does.
func byCommit(shas []string, changes [][]objects.Difference) map[string][]File {
	files := map[string][]File{}
	for i, sha := range shas {
		if len(changes[i]) > 0 {
			files[sha] = filesOf(changes[i])
		}
	}
	return files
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
