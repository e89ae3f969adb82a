package landing

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"pullwork/gitstore/internal/git"
	"pullwork/gitstore/internal/mergetree"
)

// textDriver is git's plain merge of text, as a merge driver.
const textDriver = "git merge-file --quiet -L ours -L base -L theirs %A %O %B || exit 1"

// A textMerge is what the plain merge of text makes of a file that a driver merged in another way.
type textMerge struct {
	// entry has markers if it conflicts. sides is nil if it does not.
	entry entry
	sides *[3]entry
}

// mergeAsText takes back what drivers, such as union, made of the resolver's files in a merge. They know
// nothing of those files' form, and may keep both values of a key. It returns none if no driver made a difference.
func (w Worktree) mergeAsText(ctx context.Context, onto, commit string, driven mergetree.Result, resolve Resolver) (map[string]textMerge, error) {
	conflicted := readConflicts(driven.Unmerged)
	paths := slices.DeleteFunc(slices.Clone(driven.Merged), func(path string) bool { return !resolve.takes(path) || conflicted[path] != nil })
	if len(paths) == 0 {
		return nil, nil
	}
	settings, err := w.withoutDrivers(ctx)
	if err != nil {
		return nil, err
	}
	plain, err := w.mergeWith(ctx, onto, commit, settings...)
	if err != nil || plain.Tree == driven.Tree {
		return nil, err
	}
	conflicted = readConflicts(plain.Unmerged)
	merges := map[string]textMerge{}
	for _, path := range paths {
		file, err := w.entryIn(ctx, plain.Tree, path)
		if err != nil {
			return nil, err
		}
		if file.isFile() {
			merges[path] = textMerge{file, conflicted[path]}
		}
	}
	return merges, nil
}

// withoutDrivers returns git's options that put the plain merge of text in the place of every driver.
func (w Worktree) withoutDrivers(ctx context.Context) (settings []string, err error) {
	keys, err := w.git("config", "-z", "--name-only", "--get-regexp", `^merge\..+\.driver$`).Fields(ctx)
	if err != nil && !git.Exited(err, 1) { // that is for none
		return nil, err
	}
	for _, key := range append(keys, "merge.union.driver") {
		settings = append(settings, "-c", key+"="+textDriver)
	}
	return settings, nil
}

// mergeFor is mergeTree with no driver for the resolver's files.
func (w Worktree) mergeFor(ctx context.Context, onto, commit string, resolve Resolver) (tree string, found conflicts, err error) {
	driven, err := w.mergeWith(ctx, onto, commit)
	if err != nil {
		return "", nil, err
	}
	found = conflictsOf(driven)
	merges, err := w.mergeAsText(ctx, onto, commit, driven, resolve)
	if err != nil || len(merges) == 0 {
		return driven.Tree, found, err
	}
	entries := map[string]entry{}
	more := conflicts{}
	for path, merge := range merges {
		entries[path] = merge.entry
		if merge.sides != nil {
			more[path] = merge.sides
		}
	}
	if driven.Clean && len(more) > 0 {
		found = more
	} else if len(found) > 0 { // a conflict that no file stands for has to stay one
		maps.Copy(found, more)
	}
	tree, err = w.withEntries(ctx, driven.Tree, entries)
	return tree, found, err
}

// putTextMerges changes a merge that is in progress in the worktree, as if git had made those.
func (w Worktree) putTextMerges(ctx context.Context, merges map[string]textMerge) error {
	for path, merge := range merges {
		if err := w.checkOutEntry(ctx, path, merge.entry); err != nil {
			return err
		}
		if merge.sides == nil {
			continue
		}
		lines := []string{fmt.Sprintf("0 %s 0\t%s\x00", merge.entry.blob, path)}
		for at, side := range merge.sides {
			if side.blob != "" {
				lines = append(lines, fmt.Sprintf("%s %s %d\t%s\x00", side.mode, side.blob, at+1, path))
			}
		}
		update := w.git("update-index", "-z", "--index-info")
		update.Stdin = strings.NewReader(strings.Join(lines, ""))
		if _, err := update.Output(context.WithoutCancel(ctx)); err != nil {
			return err
		}
	}
	return nil
}

// checkOutEntry stages a file, and writes it.
func (w Worktree) checkOutEntry(ctx context.Context, path string, file entry) error {
	if err := w.stage(ctx, path, file); err != nil {
		return err
	}
	return w.whole(ctx, "checkout-index", "--force", "--index", "--", path)
}
