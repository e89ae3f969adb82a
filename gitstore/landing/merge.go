package landing

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"pullwork/gitstore/internal/git"
	"pullwork/gitstore/internal/keep"
	"pullwork/gitstore/internal/mergetree"
	"pullwork/gitstore/internal/objects"
)

// A Resolver may merge files that both sides changed and git could not merge. The zero one merges none.
// No merge driver has the last word on the files that it takes.
type Resolver struct {
	// Takes reports whether it may merge a file. No other is read, since a conflict may have thousands.
	Takes func(path string) bool
	// Merge returns nil to leave the conflict.
	Merge func(path string, base, ours, theirs []byte) []byte
}

func (r Resolver) takes(path string) bool { return r.Takes != nil && r.Takes(path) }

// conflicts are by path. The sides are the base, ours and theirs.
type conflicts map[string]*[3]entry

// readConflicts reads entries as `git ls-files --unmerged` prints them.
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
func (w Worktree) assumeBases(ctx context.Context, found conflicts, ours, theirs string, resolve Resolver) {
	onceHad := func(commit, path string, version entry) bool {
		hit, _ := w.git("log", "-1", "--format=%H", "--find-object="+version.blob, commit, "--", path).Line(ctx)
		return hit != "" // where git cannot tell, the conflict stays
	}
	for path, sides := range found {
		bothAdded := sides[0].blob == "" && sides[1].blob != "" && sides[2].blob != ""
		var original string
		switch {
		case !bothAdded || !resolve.takes(path):
		case onceHad(theirs, path, sides[1]):
			sides[0] = sides[1]
			original = theirs
		case onceHad(ours, path, sides[2]):
			sides[0] = sides[2]
			original = ours
		}
		if original != "" && sides[1].mode != sides[2].mode {
			sides[0].mode = w.firstMode(ctx, original, path)
		}
	}
}

// firstMode returns the mode with which a commit's history added a file, or "" if git cannot tell.
func (w Worktree) firstMode(ctx context.Context, commit, path string) string {
	added, _ := w.git("log", "-1", "--no-show-signature", "--no-follow", "--format=%H", "--diff-filter=A", commit, "--", path).Line(ctx)
	first, _ := w.entryIn(ctx, added, path)
	return first.mode
}

// resolveAll returns an entry for each file that resolve merges, and the others' paths.
func (w Worktree) resolveAll(ctx context.Context, found conflicts, resolve Resolver) (resolved map[string]entry, left []string, err error) {
	resolved = map[string]entry{}
	for _, path := range slices.Sorted(maps.Keys(found)) {
		if !resolve.takes(path) {
			left = append(left, path)
			continue
		}
		merged, err := w.resolveOne(ctx, path, *found[path], resolve)
		if err != nil {
			return nil, nil, err
		}
		if merged.blob == "" {
			left = append(left, path)
		} else {
			resolved[path] = merged
		}
	}
	return resolved, left, nil
}

// resolveOne returns the zero entry for a conflict that stays. A side that changed the file's mode has its way.
func (w Worktree) resolveOne(ctx context.Context, path string, sides [3]entry, resolve Resolver) (merged entry, err error) {
	if slices.ContainsFunc(sides[:], func(side entry) bool { return !side.isFile() }) {
		return entry{}, nil
	}
	texts, err := w.blobs(ctx, sides[0].blob, sides[1].blob, sides[2].blob)
	if err != nil {
		return entry{}, err
	}
	text := resolve.Merge(path, texts[0], texts[1], texts[2])
	if text == nil {
		return entry{}, nil
	}
	merged.mode = sides[1].mode
	if merged.mode == sides[0].mode {
		merged.mode = sides[2].mode
	}
	merged.blob, err = w.store(ctx, text)
	return merged, err
}

// Merge returns the tree that merging commit into onto gives or, if that leaves
// conflicts, their files. It goes by the .gitattributes of onto, and touches no worktree and no ref.
func (w Worktree) Merge(ctx context.Context, onto, commit string, resolve Resolver) (tree string, conflicted []string, err error) {
	tree, found, err := w.mergeFor(ctx, onto, commit, resolve)
	if err != nil || found == nil {
		return tree, nil, err
	}
	if len(found) == 0 {
		return "", []string{"."}, nil // git has conflicts, as over a renamed folder, that no one file stands for
	}
	w.assumeBases(ctx, found, onto, commit, resolve)
	resolved, left, err := w.resolveAll(ctx, found, resolve)
	if err != nil || len(left) > 0 {
		return "", left, err
	}
	tree, err = w.withEntries(ctx, tree, resolved)
	return tree, nil, err
}

// CatchUp merges commit into the worktree's branch. If that conflicts, or an
// earlier merge is still in progress, the merge is left so, and the files that
// conflict are returned. It fails, with nothing changed, where uncommitted edits
// are in the way. What the set-up changed is never in the way.
func (w Worktree) CatchUp(ctx context.Context, commit, message string, resolve Resolver) (merging bool, conflicted []string, err error) {
	underWay := func() bool {
		_, err := w.git("rev-parse", "--quiet", "--verify", "MERGE_HEAD").Output(ctx)
		return err == nil
	}
	earlier := underWay()
	if !earlier {
		if err := w.makeWay(ctx, "HEAD..."+commit); err != nil {
			return false, nil, err
		}
		driven, err := w.mergeWith(ctx, "HEAD", commit)
		if err != nil {
			return false, nil, err
		}
		merges, err := w.mergeAsText(ctx, "HEAD", commit, driven, resolve)
		if err != nil {
			return false, nil, err
		}
		ending := "--commit"
		if len(merges) > 0 {
			ending = "--no-commit"
		}
		err = w.whole(ctx, append(w.identity(ctx), "merge", "--quiet", "--ff", ending, "--no-squash", "--no-edit", "--no-verify",
			"--no-autostash", "--no-overwrite-ignore", "--no-verify-signatures", "-m", message, commit)...)
		committed := err == nil && len(merges) == 0
		if committed || !underWay() {
			return false, nil, err
		}
		if err := w.putTextMerges(ctx, merges); err != nil {
			return true, nil, err
		}
	}
	entries, err := w.git("ls-files", "--unmerged", "-z").Fields(ctx)
	if err != nil || earlier {
		return true, slices.Sorted(maps.Keys(readConflicts(entries))), err
	}
	found := readConflicts(entries)
	w.assumeBases(ctx, found, "HEAD", commit, resolve)
	resolved, left, err := w.resolveAll(ctx, found, resolve)
	for path, merged := range resolved {
		err = errors.Join(err, w.checkOutEntry(ctx, path, merged))
	}
	if err != nil || len(left) > 0 {
		return true, left, err
	}
	err = w.whole(ctx, append(w.identity(ctx), "commit", "--quiet", "--no-verify", "-m", message)...)
	return err != nil, nil, err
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
	result, err := w.mergeWith(ctx, onto, commit)
	return result.Tree, conflictsOf(result), err
}

// conflictsOf is nil for a clean merge.
func conflictsOf(result mergetree.Result) conflicts {
	if result.Clean {
		return nil
	}
	return readConflicts(result.Unmerged)
}

// mergeWith makes a merge with some more options for git itself.
func (w Worktree) mergeWith(ctx context.Context, onto, commit string, settings ...string) (mergetree.Result, error) {
	session := objects.SessionOf(ctx)
	if tree, ok := session.Tree(commit); ok && session.SurelyReaches(commit, onto) {
		keep.Add(ctx, tree)
		return mergetree.Result{Tree: tree, Clean: true}, nil
	}
	command := func(args ...string) git.Cmd {
		cmd := w.git(slices.Concat([]string{git.AsCloned}, settings, args)...)
		cmd.Network = true // a partial clone may lack some of the files
		return cmd
	}
	result, err := mergetree.Merge(ctx, command, onto, commit)
	if err == nil {
		keep.Add(ctx, result.Tree)
	}
	return result, err
}
