package backup

import (
	"errors"
	"fmt"
	"slices"

	"pullwork/cmd/internal/gate/secrets"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/gitstore"
	"pullwork/gitstore/landing"
	"pullwork/selection"
)

var errSecret = errors.New("it has a secret")

// A branch is one of this clone's, with the items whose work is on it.
type branch struct {
	v       *backlog.View
	holder  selection.Holder
	records []*selection.Record
}

func (b *branch) git() landing.Worktree { return landing.Worktree(b.v.WS.Repo.Root) }

func (b *branch) last() selection.Backup { return b.records[0].BackupOf(b.holder.Branch) }

func (b *branch) onlyHere(why string) string {
	return "the latest work on " + b.records[0].ID + " is only in this clone, on " + b.holder.Branch + ": " + why
}

// push gives the remote the branch's commits, and one more with the uncommitted files of its worktree.
// If those files cannot go, the commits still do.
func (b *branch) push(req Request, result *Result) error {
	place := b.v.Inspector.Locate(b.holder)
	if place.Commit == "" || place.Pushed || b.v.Inspector.WorkAt(place) == "" {
		return nil
	}
	snapshot, err := b.snapshot(place.Commit, place.Worktree)
	if err == nil && snapshot != "" {
		err = b.send(place.Commit, snapshot, result)
		if err == nil {
			return nil
		}
	}
	if err != nil && req.Last {
		result.Warnings.Add(api.ReasonBranchNotPushed, "the uncommitted files of "+b.records[0].ID+" are only in "+place.Worktree.Path+": "+err.Error())
	}
	err = b.send(place.Commit, place.Commit, result)
	if !errors.Is(err, errSecret) {
		return err
	}
	if !req.Last {
		return nil // its agent may yet take the secret out
	}
	withheld := b.last()
	withheld.Branch = b.holder.Branch
	withheld.HasSecret = true
	return errors.Join(err, b.note(func(*selection.Record) selection.Backup { return withheld }))
}

// snapshot returns a child of tip that has the worktree's uncommitted files, or "" if there are none.
// Finished work has no use for them.
func (b *branch) snapshot(tip string, tree gitstore.Worktree) (string, error) {
	ctx := b.v.Ctx
	finished := slices.ContainsFunc(b.records, func(r *selection.Record) bool { return r.Merge != nil })
	if finished || tree.Main || tree.Branch != b.holder.Branch {
		return "", nil
	}
	dirty, err := b.v.WS.Repo.Dirty(ctx, tree.Path)
	if err != nil || len(dirty) == 0 {
		return "", err
	}
	worktree := landing.Worktree(tree.Path)
	files, err := worktree.Snapshot(ctx, tip, dirty)
	if err != nil {
		return "", err
	}
	if last := b.last(); last.Tip == tip && last.Commit != tip {
		pushed, err := b.git().TreeOf(ctx, last.Commit)
		if err == nil && pushed == files {
			return last.Commit, nil
		}
	}
	draft := landing.Draft{Tree: files, Parents: []string{tip}, At: b.v.WS.Now(), Message: "Keep the uncommitted work on " + b.records[0].ID + "\n"}
	if merging := worktree.Merging(ctx); merging != "" {
		draft.Parents = append(draft.Parents, merging)
		draft.Message += "\nA merge was under way, so files may still have conflict markers.\n"
	}
	return b.git().CommitTree(ctx, draft)
}

// send sets the remote's branch to commit, and puts that on record.
func (b *branch) send(tip, commit string, result *Result) error {
	if b.last().Commit != commit {
		if err := b.setRemote(commit); err != nil {
			return err
		}
		result.Branches = append(result.Branches, b.holder.Branch)
	}
	return b.note(func(record *selection.Record) selection.Backup {
		backup := selection.Backup{Branch: b.holder.Branch, Commit: commit, Tip: tip, At: b.v.WS.Now()}
		if record.Merge != nil {
			backup.Finish = record.Merge.At
		}
		return backup
	})
}

// setRemote overwrites nothing but the last backup, and commits that the new one has.
func (b *branch) setRemote(commit string) error {
	v := b.v
	remote := v.Target.Remote
	if remote == "" {
		return fmt.Errorf("%s has no upstream", v.Target.Branch)
	}
	// The target's own unpushed commits would go out too, so they are searched as well.
	leaks, err := secrets.Find(v.Ctx, v.WS, v.Target.UpstreamSHA, commit)
	if err != nil {
		return err
	}
	if len(leaks) > 0 {
		return errSecret
	}
	theirs := b.last().Commit
	refusal := b.git().Push(v.Ctx, remote, b.holder.Branch, theirs, commit)
	if refusal == nil {
		return nil
	}
	// Somebody may have pushed or deleted the branch, or only the answer was lost.
	now, err := v.WS.Repo.FetchBranch(v.Ctx, remote, b.holder.Branch)
	switch {
	case err != nil || now == theirs:
		return refusal
	case now == commit:
		return nil
	case now != "" && !v.Inspector.Reaches(commit, now):
		return fmt.Errorf("%s has other commits on that branch", remote)
	}
	return b.git().Push(v.Ctx, remote, b.holder.Branch, now, commit)
}

// note puts each item's backup on its record, unless nothing but the time is new.
func (b *branch) note(backupOf func(*selection.Record) selection.Backup) error {
	var query gitstore.Query
	news := map[*selection.Record]selection.Backup{}
	for _, record := range b.records {
		backup := backupOf(record)
		last := record.BackupOf(backup.Branch)
		sameWork := last.Commit == backup.Commit && last.Finish.Equal(backup.Finish)
		if !sameWork || last.HasSecret != backup.HasSecret {
			query.Add(record.Path, record.Item)
			news[record] = backup
		}
	}
	if len(news) == 0 {
		return nil
	}
	return b.v.WS.Leases.Update(b.v.Ctx, query, func(ledger *gitstore.Ledger) error {
		for seen, backup := range news {
			if record := ledger.Find(backlog.KeyOf(seen)); record != nil {
				record.NoteBackup(backup)
			}
		}
		return nil
	})
}

// Drop deletes the backups of an item whose work has landed, as commit on a branch. It keeps a backup
// of other work, as from before a reopen, and one that somebody has pushed to.
func Drop(v *backlog.View, record *selection.Record, branch, commit string) {
	git := landing.Worktree(v.WS.Repo.Root)
	for _, backup := range record.Backups {
		replaced := backup.Branch == branch || v.Inspector.Reaches(commit, backup.Commit)
		if backup.Commit != "" && replaced {
			_ = git.Push(v.Ctx, v.Target.Remote, backup.Branch, backup.Commit, "") // a branch that stays does no harm
		}
	}
}
