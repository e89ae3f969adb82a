package landing

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"pullwork/gitstore/internal/git"
)

// A Resolver may merge a file that both sides changed and git could not merge. It
// returns nil to leave the conflict.
type Resolver func(path string, base, ours, theirs []byte) []byte

// conflicts are by path. The sides are the base, ours and theirs.
type conflicts map[string]*[3]entry

// readConflicts reads entries as `git ls-files --unmerged` prints them, up to an empty one.
func readConflicts(entries []string) conflicts {
	found := conflicts{}
	for _, line := range entries {
		info, path, _ := strings.Cut(line, "\t")
		fields := strings.Fields(info)
		if len(fields) != 3 {
			break
		}
		if found[path] == nil {
			found[path] = &[3]entry{}
		}
		found[path][fields[2][0]-'1'] = entry{fields[0], fields[1]}
	}
	return found
}

// assumeBases gives a base to each file that both sides added, if one side has it just as
// the other once did. That is so of a file that was copied from one branch to the other.
func (w Worktree) assumeBases(ctx context.Context, found conflicts, ours, theirs string) {
	onceHad := func(commit, path string, version entry) bool {
		hit, _ := w.git("log", "-1", "--format=%H", "--find-object="+version.blob, commit, "--", path).Line(ctx)
		return hit != "" // where git cannot tell, the conflict stays
	}
	for path, sides := range found {
		bothAdded := sides[0].blob == "" && sides[1].blob != "" && sides[2].blob != ""
		switch {
		case !bothAdded:
		case onceHad(theirs, path, sides[1]):
			sides[0] = sides[1]
		case onceHad(ours, path, sides[2]):
			sides[0] = sides[2]
		}
	}
}

// resolveAll returns the content of each file that resolve merges, and the others' paths.
func (w Worktree) resolveAll(ctx context.Context, found conflicts, resolve Resolver) (resolved map[string][]byte, left []string, err error) {
	resolved = map[string][]byte{}
	for _, path := range slices.Sorted(maps.Keys(found)) {
		var sides [][]byte
		for _, side := range found[path] {
			if side.mode == regularFile {
				data, err := w.git("cat-file", "blob", side.blob).Output(ctx)
				if err != nil {
					return nil, nil, err
				}
				sides = append(sides, data)
			}
		}
		if len(sides) == 3 {
			if merged := resolve(path, sides[0], sides[1], sides[2]); merged != nil {
				resolved[path] = merged
				continue
			}
		}
		left = append(left, path)
	}
	return resolved, left, nil
}

// Merge returns the tree that merging commit into onto gives or, if that leaves
// conflicts, their files. It touches no worktree and no ref.
func (w Worktree) Merge(ctx context.Context, onto, commit string, resolve Resolver) (tree string, conflicted []string, err error) {
	tree, found, err := w.mergeTree(ctx, onto, commit)
	if err != nil || found == nil {
		return tree, nil, err
	}
	if len(found) == 0 {
		return "", []string{"."}, nil // git has conflicts, as over a renamed folder, that no one file stands for
	}
	w.assumeBases(ctx, found, onto, commit)
	resolved, left, err := w.resolveAll(ctx, found, resolve)
	if err != nil || len(left) > 0 {
		return "", left, err
	}
	tree, err = w.Replace(ctx, tree, resolved)
	return tree, nil, err
}

// A Draft is a commit to make.
type Draft struct {
	// Tree and Parents are full SHAs.
	Tree    string
	Parents []string
	Message string
	// At is the date of both the author and the committer.
	At time.Time
	// AuthorOf, if it is set, is the commit whose author this one gets.
	AuthorOf string
}

// CommitTree makes a commit that no ref points to, signed if git's config asks for that.
func (w Worktree) CommitTree(ctx context.Context, d Draft) (string, error) {
	args := append(w.identity(ctx), "commit-tree", d.Tree)
	for _, parent := range d.Parents {
		args = append(args, "-p", parent)
	}
	if w.config(ctx, "--type=bool", "commit.gpgSign") == "true" {
		args = append(args, "--gpg-sign")
	}
	cmd := w.git(args...)
	date := d.At.Local().Format(time.RFC3339)
	cmd.Stdin = strings.NewReader(d.Message)
	cmd.Env = []string{"GIT_AUTHOR_DATE=" + date, "GIT_COMMITTER_DATE=" + date}
	if d.AuthorOf != "" {
		author, err := w.git("log", "-1", "--no-show-signature", "--format=%an%n%ae", d.AuthorOf, "--").Line(ctx)
		if err != nil {
			return "", err
		}
		if name, email, _ := strings.Cut(author, "\n"); name != "" {
			cmd.Env = append(cmd.Env, "GIT_AUTHOR_NAME="+name, "GIT_AUTHOR_EMAIL="+email)
		}
	}
	return cmd.Line(ctx)
}

// CatchUp merges commit into the worktree's branch. If that conflicts, or an
// earlier merge is still in progress, the merge is left so, and the files that
// conflict are returned. It fails, with nothing changed, where uncommitted edits
// are in the way.
func (w Worktree) CatchUp(ctx context.Context, commit, message string, resolve Resolver) (merging bool, conflicted []string, err error) {
	underWay := func() bool {
		_, err := w.git("rev-parse", "--quiet", "--verify", "MERGE_HEAD").Output(ctx)
		return err == nil
	}
	earlier := underWay()
	if !earlier {
		err := w.whole(ctx, append(w.identity(ctx), "merge", "--quiet", "--ff", "--commit", "--no-squash", "--no-edit", "--no-verify",
			"--no-autostash", "--no-overwrite-ignore", "--no-verify-signatures", "-m", message, commit)...)
		if err == nil || !underWay() {
			return false, nil, err
		}
	}
	entries, err := w.git("ls-files", "--unmerged", "-z").Fields(ctx)
	if err != nil || earlier {
		return true, slices.Sorted(maps.Keys(readConflicts(entries))), err
	}
	found := readConflicts(entries)
	w.assumeBases(ctx, found, "HEAD", commit)
	resolved, left, err := w.resolveAll(ctx, found, resolve)
	for path, data := range resolved {
		blob, storeErr := w.store(ctx, data)
		err = errors.Join(err, storeErr,
			w.whole(ctx, "update-index", "--cacheinfo", regularFile, blob, path), w.whole(ctx, "checkout-index", "--force", "--index", "--", path))
	}
	if err != nil || len(left) > 0 {
		return true, left, err
	}
	err = w.whole(ctx, append(w.identity(ctx), "commit", "--quiet", "--no-verify", "-m", message)...)
	return err != nil, nil, err
}

// MergeLines merges two changes to a text. Lines that both add at one place are
// all kept, ours first. It returns nil if both changed the same lines, or git fails.
func (w Worktree) MergeLines(ctx context.Context, base, ours, theirs []byte) []byte {
	folder, err := os.MkdirTemp("", "pull-work-merge-")
	if err != nil {
		return nil
	}
	defer os.RemoveAll(folder)
	const markerSize = 71 // longer than any in the texts themselves
	args := []string{"merge-file", "--stdout", "--diff3", "--marker-size=" + strconv.Itoa(markerSize)}
	for i, side := range [][]byte{ours, base, theirs} {
		args = append(args, filepath.Join(folder, strconv.Itoa(i)))
		if os.WriteFile(args[len(args)-1], side, 0o600) != nil {
			return nil
		}
	}
	out, err := w.git(args...).Output(ctx)
	// Its status counts the conflicts. A git that was killed has printed only a part.
	failure, ran := errors.AsType[*git.Error](err)
	conflicted := ran && failure.Code >= 1 && failure.Code <= 127
	if err != nil && (!conflicted || len(out) == 0) {
		return nil
	}
	merged := []byte{}
	part := -1
	var sides [3][]string
	for line := range strings.Lines(string(out)) {
		switch marker := strings.IndexByte("<|=>", line[0]); {
		case marker < 0 || !strings.HasPrefix(line, strings.Repeat(line[:1], markerSize)):
			if part < 0 {
				merged = append(merged, line...)
			} else {
				sides[part] = append(sides[part], line)
			}
		case marker < len(sides):
			part = marker
		case len(sides[1]) > 0:
			return nil
		default:
			merged = append(merged, strings.Join(bothAdded(sides[0], sides[2]), "")...)
			part = -1
			sides = [3][]string{}
		}
	}
	return merged
}

// bothAdded joins two runs of new lines. What they both start or end with, such
// as a heading, stands once.
func bothAdded(ours, theirs []string) []string {
	start := 0
	end := 0
	for start < min(len(ours), len(theirs)) && ours[start] == theirs[start] {
		start++
	}
	for start+end < min(len(ours), len(theirs)) && ours[len(ours)-1-end] == theirs[len(theirs)-1-end] {
		end++
	}
	return slices.Concat(ours[:len(ours)-end], theirs[start:])
}

// TryMerge returns the files that merging commit into onto would change cleanly, and those
// in which it would conflict. It touches no worktree and no ref.
func (w Worktree) TryMerge(ctx context.Context, onto, commit string) (clean, conflicted []string, err error) {
	tree, found, err := w.mergeTree(ctx, onto, commit)
	if err != nil {
		return nil, nil, err
	}
	changed, err := w.Changed(ctx, onto, tree)
	clean = slices.DeleteFunc(changed, func(path string) bool { return found[path] != nil })
	return clean, slices.Sorted(maps.Keys(found)), err
}

// mergeTree returns the tree of a merge, with markers where it conflicts. found is nil if it does not.
func (w Worktree) mergeTree(ctx context.Context, onto, commit string) (tree string, found conflicts, err error) {
	cmd := w.git(git.AsCloned, "merge-tree", "--write-tree", "-z", "--no-messages", onto, commit)
	cmd.Network = true // a partial clone may lack some of the files
	fields, err := cmd.Fields(ctx)
	switch {
	case err == nil:
		return fields[0], nil, nil
	case !git.Exited(err, 1) || len(fields) == 0:
		return "", nil, err
	}
	return fields[0], readConflicts(fields[1:]), nil
}
