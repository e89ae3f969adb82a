package inspect

import (
	"context"
	"errors"
	"slices"

	"pullwork/cmd/internal/plain"
	"pullwork/gitstore/changes"
	"pullwork/selection"
)

// readStack finds where work begins that was built on other work.
func (in *inspection) readStack() (err error) {
	record := selection.Stacked(in.Records)
	if record == nil {
		return nil
	}
	stack := record.Submission.Stack
	in.begunOn = stack.Footings[0].Commit
	if stack.Rebuilt.To == in.Tip {
		in.seenAt = stack.Rebuilt.Fork
	}
	in.fork, err = in.v.Inspector.Fork(record, in.Tip)
	return err
}

// foreseeStack is readStack for a snapshot, whose fork from the target is known.
func (in *inspection) foreseeStack() error {
	record := selection.Stacked(in.Records)
	if record == nil {
		return nil
	}
	stack := record.Submission.Stack
	stand := in.v.Inspector.Stand(record, in.committed)
	if stand.Lost || stand.Commit != stack.Last().Commit {
		return errors.New("its own changes cannot be told apart from the work that it is built on until that is committed")
	}
	in.begunOn = stack.Footings[0].Commit
	in.fork = in.v.Inspector.ForkOrFooting(record, in.committed, in.fork)
	return nil
}

// sinceBegun leaves, of what some commits brought, only what the branch did not have from the start.
// So work may change its blockers' lines, though those landed while it was under way.
func (in *inspection) sinceBegun(ctx context.Context, brought map[string][]changes.File) error {
	if in.begunOn == "" {
		return nil
	}
	var paths []string
	for commit, files := range brought {
		brought[commit] = slices.DeleteFunc(files, func(f changes.File) bool {
			_, changed := in.diff.file(f.Path)
			return !changed
		})
		for _, f := range brought[commit] {
			paths = append(paths, f.Path)
		}
	}
	present, err := in.git.Present(ctx, []string{in.begunOn})
	if err != nil || len(present) == 0 || len(paths) == 0 {
		return err
	}
	entries, err := in.git.At(ctx, in.begunOn, plain.Distinct(paths)...)
	if err != nil {
		return err
	}
	had := map[string]changes.Version{}
	for _, e := range entries {
		had[e.Path] = e.Version
	}
	for commit, files := range brought {
		for at := range files {
			files[at].Old = had[files[at].Path]
		}
		brought[commit] = slices.DeleteFunc(files, func(f changes.File) bool { return f.Old == f.New })
	}
	return nil
}
