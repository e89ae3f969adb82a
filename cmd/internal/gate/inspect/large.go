package inspect

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"pullwork/cmd/internal/config"
	"pullwork/cmd/internal/plain"
	"pullwork/gitstore/changes"
	"pullwork/selection"
)

// largestAddition is the most bytes that the new files may have together without a reason.
const largestAddition = 10 << 20

// tooLarge needs no look at attributes: what git keeps of a file in LFS is small.
func (in *inspection) tooLarge(ctx context.Context) ([]selection.Finding, error) {
	var found evidence
	known := in.diff.oldContents()
	add := func(files []changes.File, sizes changes.Sizes, where string) {
		for _, f := range files {
			if sizes[f.New.ID] > largestFile && sizes[f.Old.ID] <= largestFile && !known[f.New.ID] {
				found.add(f.Path+" ("+mebibytes(sizes[f.New.ID])+where+")", f.Path)
			}
			known[f.New.ID] = true
		}
	}
	add(in.diff.files, in.diff.sizes, "")
	if err := in.addOversized(ctx, &found); err != nil {
		return nil, err
	}
	if added, size := in.diff.newFiles(); size > largestAddition && len(found.files) == 0 {
		found.add(plain.Count(len(added), "new file")+" ("+mebibytes(size)+"), such as "+added[0], added...)
	}
	if len(in.commits) > 1 && in.commands.Style != config.StyleSquash {
		made, err := in.git.MadeBy(ctx, in.commits)
		if err != nil {
			return nil, err
		}
		var earlier []changes.File
		for _, c := range slices.Backward(in.commits) {
			earlier = append(earlier, slices.DeleteFunc(made[c.SHA], func(f changes.File) bool { return known[f.New.ID] })...)
		}
		sizes, err := in.git.Sizes(ctx, changes.VersionsOf(earlier))
		if err != nil {
			return nil, err
		}
		add(earlier, sizes, ", in an earlier commit")
	}
	return found.finding(selection.TooLarge, "it adds large files, which would stay in every clone's history: ",
		"If the project needs it, give that as your reason. If not, it has to go from every commit: run `git reset --soft "+short(in.fork)+
			"` and `git rm --cached FILE`, have git ignore the file, and commit again."), nil
}

// oldContents returns the ids that the changed files had before. A file that only moves has one, and adds nothing.
func (d *diff) oldContents() map[string]bool {
	ids := map[string]bool{}
	for _, f := range d.files {
		ids[f.Old.ID] = true
	}
	return ids
}

// newFiles returns the paths that the work adds, less those of files that only move, and their size.
func (d *diff) newFiles() (paths []string, size int64) {
	known := d.oldContents()
	for _, f := range d.files {
		if !f.Old.Exists() && !known[f.New.ID] {
			paths = append(paths, f.Path)
			size += d.sizes[f.New.ID]
		}
	}
	return paths, size
}

// addOversized adds the files that a snapshot left out, less those that were large already.
func (in *inspection) addOversized(ctx context.Context, found *evidence) error {
	paths := slices.Sorted(maps.Keys(in.oversized))
	paths = paths[:min(len(paths), 10*mostFiles)]
	entries, err := in.git.At(ctx, in.base, paths...)
	if err != nil {
		return err
	}
	old := map[string]changes.Version{}
	for _, e := range entries {
		old[e.Path] = e.Version
	}
	sizes, err := in.git.Sizes(ctx, slices.Collect(maps.Values(old)))
	for _, path := range paths {
		if sizes[old[path].ID] <= largestFile {
			found.add(path+" ("+mebibytes(in.oversized[path])+")", path)
		}
	}
	return err
}

func mebibytes(size int64) string { return fmt.Sprintf("%.1f MiB", float64(size)/(1<<20)) }
