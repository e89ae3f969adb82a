package litter

import (
	"context"
	"path"

	"pullwork/gitstore/internal/git"
)

// Unstage takes the litter out of the index on which run works, and leaves the files. Paths for
// which only is false stay.
func (r *Record) Unstage(ctx context.Context, run func(args ...string) git.Cmd, only func(path string) bool) error {
	staged, err := index(run).entries(ctx)
	if err != nil {
		return err
	}
	earlier := map[string]Entry{}
	for name, made := range r.Made {
		if staged[name] == made.To && made.From != made.To && only(name) {
			earlier[name] = made.From
		}
	}
	return index(run).put(ctx, earlier)
}

// MakeWay lets git merge or check out a change to some paths. It unstages all litter, and puts back
// what is in the way of those paths. The record is then [Record.Undone].
func (r *Record) MakeWay(ctx context.Context, paths []string) error {
	files, litter, err := r.sort(ctx, nil)
	if err != nil {
		return err
	}
	collides := collidesWith(paths)
	staged := map[string]Entry{}
	inTheWay := map[string]Entry{}
	for name, made := range litter {
		if files[name].index != made.From {
			staged[name] = made.From
		}
		if collides(name) && !made.Stamp.Folder {
			inTheWay[name] = made.From
		}
	}
	if err := ownIndex(r.root).put(ctx, staged); err != nil || len(inTheWay) == 0 {
		return err
	}
	if !r.Running { // to write that record would move its last beat
		r.Outdated = true
		if err := r.write(); err != nil {
			return err
		}
	}
	if err := r.restore(ctx, inTheWay); err != nil {
		return err
	}
	_, _ = ownIndex(r.root)("update-index", "-q", "--refresh").Output(ctx) // the next git says what is wrong
	return nil
}

// collidesWith returns a test for whether a file is one of some paths, or lies above or below one.
func collidesWith(paths []string) func(name string) bool {
	files := map[string]bool{}
	folders := map[string]bool{}
	for _, name := range paths {
		files[name] = true
		for above := path.Dir(name); above != "." && !folders[above]; above = path.Dir(above) {
			folders[above] = true
		}
	}
	return func(name string) bool {
		found := folders[name]
		for ; !found && name != "."; name = path.Dir(name) {
			found = files[name]
		}
		return found
	}
}
