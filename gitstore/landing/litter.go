package landing

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"pullwork/gitstore/litter"
)

// A Sweep takes the set-up's litter out of the commits of the branch that a worktree has checked out.
type Sweep struct {
	Branch, Tip string
	// Bases are commits whose history is none of the branch's own. The first is the target's.
	Bases []string
	// Wanted reports whether a file is to stay in the commits all the same.
	Wanted func(path string) bool
	// Usual is what the set-up is known to make of some files on the target.
	Usual map[string]litter.Entry
}

// Swept is what came of a [Sweep]. Its lists are in order.
type Swept struct {
	// Tip is the branch's commit now.
	Tip string
	// Removed was taken out of the branch's last commit, and Erased out of earlier ones only.
	Removed, Erased []string
	// Pushed stays in the branch's history.
	Pushed []string
	// Kept stays since it is wanted, and Doubtful since it may follow from the branch's own changes.
	Kept, Doubtful []string
}

// An ownCommit is one of a branch's own.
type ownCommit struct {
	sha string
	// Draft has all that is needed to make it anew.
	Draft
}

// Sweep makes the commits that have litter anew without it. If some have been pushed, it adds one
// commit instead. The working files stay as they are. One that is cut short can be run again.
func (w Worktree) Sweep(ctx context.Context, s Sweep) (Swept, error) {
	swept := Swept{Tip: s.Tip}
	record := litter.Read(ctx, string(w))
	if record == nil {
		return swept, nil
	}
	b := broom{w: w, changes: record.Changes(), files: map[string]map[string]litter.Entry{}}
	maps.DeleteFunc(b.changes, func(_ string, c litter.Change) bool { return c.From == c.To })
	if len(b.changes) == 0 {
		return swept, nil
	}
	commits, err := w.ownCommits(ctx, s.Tip, s.Bases)
	if err != nil {
		return swept, err
	}
	found, err := b.find(ctx, commits)
	if err != nil {
		return swept, err
	}
	swept, err = b.choose(ctx, s, record, found)
	if err != nil || len(swept.Removed)+len(swept.Erased) == 0 {
		return swept, err
	}
	pushed, err := b.pushed(ctx, s, found)
	if err != nil {
		return swept, err
	}
	if pushed {
		swept.Pushed = slices.Sorted(maps.Keys(b.changes))
		swept.Erased = nil
		last := commits[len(commits)-1]
		last.Parents = []string{s.Tip}
		last.Message = "Take out what the set-up changed\n"
		commits = []ownCommit{last}
	}
	tip, err := b.remake(ctx, commits, found)
	if err != nil || tip == "" {
		return swept, err
	}
	ctx = context.WithoutCancel(ctx)
	removed := func(path string) bool {
		_, is := slices.BinarySearch(swept.Removed, path)
		return is
	}
	if err := record.Unstage(ctx, w.git, removed); err != nil {
		return swept, err
	}
	if err := w.whole(ctx, "update-ref", "-m", "pull-work: take out what the set-up changed", branchPrefix+s.Branch, tip, s.Tip); err != nil {
		return swept, err
	}
	swept.Tip = tip
	return swept, nil
}

// ownCommits returns the commits that tip has and the bases lack, each after its parents.
func (w Worktree) ownCommits(ctx context.Context, tip string, bases []string) (commits []ownCommit, err error) {
	args := []string{"log", "-z", "--topo-order", "--reverse", "--no-show-signature", "--encoding=UTF-8", "--format=%H %T %aI %P%n%B", tip, "--not"}
	entries, err := w.git(slices.Concat(args, bases, []string{"--"})...).Fields(ctx)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		header, message, _ := strings.Cut(entry, "\n")
		fields := strings.Fields(header)
		at, err := time.Parse(time.RFC3339, fields[2])
		if err != nil {
			return nil, err
		}
		commits = append(commits, ownCommit{fields[0], Draft{Tree: fields[1], Parents: fields[3:], Message: message, At: at, AuthorOf: fields[0]}})
	}
	return commits, nil
}

// makeWay puts back the set-up's litter where it would keep git from making the change that
// some revisions stand for in `git diff`.
func (w Worktree) makeWay(ctx context.Context, revisions ...string) error {
	record := litter.Read(ctx, string(w))
	if record == nil {
		return nil
	}
	paths, err := w.git(slices.Concat([]string{"diff", "-z", "--name-only", "--no-renames"}, revisions, []string{"--"})...).Fields(ctx)
	if err != nil {
		return err
	}
	return record.MakeWay(ctx, paths)
}
