// Package inspect finds what can be told of finished work with no model and no run of the check.
// It only finds: [selection.Case] rules on the findings.
package inspect

import (
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"pullwork/cmd/internal/gate/checkfiles"
	"pullwork/cmd/internal/gate/ignored"
	"pullwork/cmd/internal/gate/secrets"
	"pullwork/cmd/internal/gate/strays"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
	"pullwork/gitstore/changes"
	"pullwork/selection"
)

// Work is a branch, and the items that were finished on it.
type Work struct {
	Records []*selection.Record
	Holder  selection.Holder
	// Tip is the branch's commit, and Tree its clean merge into the view's target.
	Tip, Tree string
	// ReviewCommand is the shell line that is to review it, if a flag gives one.
	ReviewCommand string
}

// An inspection is one look at some work. Once it has been read, rules share it and change nothing in it.
type inspection struct {
	Work
	v        *backlog.View
	commands workspace.Commands
	git      *changes.Reader
	checks   *checkfiles.Set
	// base is the commit that Tree is compared with, and fork the last one that Tip shares with the target.
	base, fork string
	// For work that was built on other work, begunOn is its first footing. seenAt is its fork until a landing rebuilt it.
	begunOn, seenAt string
	// committed is Tip, or for a snapshot the commit that it was made on.
	committed string
	// worktree is "" if the holder's is not on this machine.
	worktree string
	// oversized are the files that a snapshot left out, with their sizes.
	oversized map[string]int64

	// commits are those that Tip has and the target lacks, and moves where the branch has been.
	commits []changes.Commit
	moves   []changes.Move
	diff    diff
	items   []item
}

// A rule looks for one or two kinds of finding.
type rule func(context.Context) ([]selection.Finding, error)

// inTurn makes one rule of some that must not run at once.
func inTurn(rules ...rule) rule {
	return func(ctx context.Context) (all []selection.Finding, err error) {
		for _, find := range rules {
			found, err := find(ctx)
			if err != nil {
				return nil, err
			}
			all = append(all, found...)
		}
		return all, nil
	}
}

// Inspect judges the difference between the view's target and the work's tree. Where git cannot tell, it fails.
func Inspect(v *backlog.View, commands workspace.Commands, w Work) (*Result, error) {
	in := newInspection(v, commands, w, changes.In(v.WS.Repo))
	in.base = v.Target.SHA
	in.committed = w.Tip
	if err := in.readStack(); err != nil {
		return nil, err
	}
	result, err := in.run()
	if err != nil {
		return nil, err
	}
	result.git = in.git
	return result, nil
}

// Foresee is [Inspect] for work that is about to be committed: the holder's worktree, with its
// uncommitted and untracked files. It writes nothing to the repository. Secrets are found
// only in what has been committed, and the result has no [Result.OldTestsTree].
func Foresee(v *backlog.View, commands workspace.Commands, record *selection.Record, holder selection.Holder) (result *Result, err error) {
	if holder.Worktree == "" {
		return nil, errors.New(holder.Actor + " has no worktree to look at")
	}
	worktree, err := gitstore.Open(holder.Worktree)
	if err != nil {
		return nil, err
	}
	err = changes.WithSnapshot(v.Ctx, worktree, largestFile, func(s *changes.Snapshot) (err error) {
		in := newInspection(v, commands, Work{Records: withBranchMates(v, record, holder), Holder: holder, Tip: s.Commit, Tree: s.Tree}, s.Reader)
		in.committed = s.Head
		in.oversized = s.Oversized
		in.fork, err = in.git.MergeBase(v.Ctx, v.Target.SHA, s.Commit)
		if err != nil {
			return err
		}
		if in.fork == "" {
			return errors.New(holder.Worktree + " shares no history with " + v.Target.Ref)
		}
		if err := in.foreseeStack(); err != nil {
			return err
		}
		// The branch's own changes are what a merge would bring, and they can be told where that would conflict.
		in.base = in.fork
		result, err = in.run()
		return err
	})
	return result, err
}

// withBranchMates returns a record, and those of the items that will land with it.
func withBranchMates(v *backlog.View, record *selection.Record, holder selection.Holder) []*selection.Record {
	records := []*selection.Record{record}
	for _, other := range v.Ledger.Records() {
		if merge := v.Unlanded(other); merge != nil && other.Path != record.Path && backlog.SameBranch(merge.Holder, holder) {
			records = append(records, other)
		}
	}
	return records
}

func newInspection(v *backlog.View, commands workspace.Commands, w Work, git *changes.Reader) *inspection {
	return &inspection{Work: w, v: v, commands: commands, git: git, checks: checkSet(commands), worktree: v.Inspector.Locate(w.Holder).Worktree.Path}
}

func checkSet(commands workspace.Commands) *checkfiles.Set {
	return checkfiles.New([]string{commands.Check, commands.OldTestsCheck}, commands.Tests)
}

// run starts each rule as soon as what it needs has been read.
func (in *inspection) run() (*Result, error) {
	group, ctx := errgroup.WithContext(in.v.Ctx)
	result := &Result{tree: in.Tree}
	early := []rule{in.secrets, in.ignoredSource, in.strayed}
	late := []rule{
		in.noWork, in.criteriaOpen, in.pageChanged, in.outOfScope,
		inTurn(in.otherItems, in.protected), // both read pages from history, which serves one goroutine
		in.pageEdited, in.unclaimed,
		in.tooLarge, in.brokenLinks, in.purged, in.workUndone, in.reviewerChanged,
		func(ctx context.Context) ([]selection.Finding, error) { return in.checkAndTests(ctx, result) },
	}
	found := make([][]selection.Finding, len(early)+len(late))
	start := func(rules []rule, into [][]selection.Finding) {
		for i, find := range rules {
			group.Go(func() (err error) {
				into[i], err = find(ctx)
				return err
			})
		}
	}
	start(early, found)
	group.Go(func() error {
		if err := in.read(ctx); err != nil {
			return err
		}
		start(late, found[len(early):])
		return nil
	})
	if err := group.Wait(); err != nil {
		return nil, err
	}
	result.Findings = presented(slices.Concat(found...))
	return result, nil
}

func (in *inspection) secrets(ctx context.Context) ([]selection.Finding, error) {
	return secrets.Find(ctx, in.v.WS, in.v.Target.SHA, in.committed)
}

func (in *inspection) ignoredSource(ctx context.Context) ([]selection.Finding, error) {
	if in.worktree == "" {
		return nil, nil
	}
	return ignored.Find(ctx, in.v.WS, in.worktree)
}

func (in *inspection) strayed(ctx context.Context) ([]selection.Finding, error) {
	var keys []string
	for _, record := range in.Records {
		keys = append(keys, record.Item)
	}
	return strays.Findings(ctx, in.v.WS.Repo, in.v.Target, in.committed, keys)
}
