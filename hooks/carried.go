package hooks

import (
	"context"
	"errors"
	"slices"
	"sync"

	"pullwork/gitstore/githooks"
	"pullwork/gitstore/patch"
	"pullwork/selection"
)

// A heldFile is a file under another's lease that audited commits have touched. Each
// of its facts is read when it is first wanted, for all of those commits at once.
type heldFile struct {
	// edits are by commit.
	edits func() (map[string]patch.Edit, error)
	// early has the edits from before the lease whose commits have been rewritten since.
	early func() (map[datedEdit]bool, error)
	// tip is that of the holder's branch, and lines those of the file there.
	tip   func() (string, error)
	lines func() (map[string]bool, error)
}

type datedEdit struct {
	authored int64
	edit     patch.Edit
}

func (a audit) heldFile(ctx context.Context, path string, lease *selection.Lease) *heldFile {
	if a.files[path] == nil {
		file := patch.FileHistory{Root: a.Repo.Root, Path: path}
		f := &heldFile{}
		f.edits = sync.OnceValues(func() (map[string]patch.Edit, error) { return file.Edits(ctx, shasOf(a.suspects[path])) })
		f.early = sync.OnceValues(func() (map[datedEdit]bool, error) { return a.earlyEdits(ctx, file, lease) })
		f.tip = sync.OnceValues(func() (string, error) { return a.Repo.BranchTip(ctx, lease.Branch) })
		f.lines = sync.OnceValues(func() (map[string]bool, error) {
			tip, _ := f.tip() // it has been read
			return file.Lines(ctx, tip)
		})
		a.files[path] = f
	}
	return a.files[path]
}

func shasOf(commits []githooks.Outgoing) []string {
	shas := make([]string, len(commits))
	for i, commit := range commits {
		shas[i] = commit.SHA
	}
	return shas
}

func (a audit) earlyEdits(ctx context.Context, file patch.FileHistory, lease *selection.Lease) (map[datedEdit]bool, error) {
	originals, err := a.rewritten()
	if err != nil {
		return nil, err
	}
	authored := map[int64]bool{}
	for _, commit := range a.suspects[file.Path] {
		authored[commit.Authored.Unix()] = true
	}
	originals = slices.DeleteFunc(slices.Clone(originals), func(c githooks.Outgoing) bool {
		return !authored[c.Authored.Unix()] || !c.Committed.Before(lease.ClaimedAt)
	})
	edits, err := file.Edits(ctx, shasOf(originals))
	early := map[datedEdit]bool{}
	for _, original := range originals {
		early[datedEdit{original.Authored.Unix(), edits[original.SHA]}] = true
	}
	return early, err
}

// carried reports whether a commit only repeats an edit that was allowed.
func (a audit) carried(ctx context.Context, commit githooks.Outgoing, path string, record *selection.Record) (bool, error) {
	if rebased, err := a.rebased(ctx, commit, path, record.Lease); rebased || err != nil {
		return rebased, err
	}
	return a.squashed(ctx, commit, path, record)
}

// rebased reports whether the edit is from before the lease, in a commit that
// has been rewritten since. The author date alone would also pass a new edit
// amended into an old commit.
func (a audit) rebased(ctx context.Context, commit githooks.Outgoing, path string, lease *selection.Lease) (bool, error) {
	if early := commit.Authored.Before(lease.ClaimedAt); !early || a.rewritten == nil {
		return early, nil
	}
	file := a.heldFile(ctx, path, lease)
	early, err := file.early()
	if len(early) == 0 || err != nil {
		return false, err
	}
	edits, err := file.edits()
	return err == nil && early[datedEdit{commit.Authored.Unix(), edits[commit.SHA]}], err
}

// squashed reports whether the edit is what merging the holder's branch gives.
func (a audit) squashed(ctx context.Context, commit githooks.Outgoing, path string, record *selection.Record) (bool, error) {
	lease := record.Lease
	if len(commit.Parents) != 1 || !a.thisClone(lease.Holder) {
		return false, nil
	}
	file := a.heldFile(ctx, path, lease)
	tip, err := file.tip()
	if tip == "" {
		return false, err
	}
	if onIt, err := a.reaches(ctx, tip, commit.SHA); onIt || err != nil {
		return false, err
	}
	if foreign, err := file.bringsForeignLine(commit.SHA); foreign || err != nil {
		return false, err
	}
	if !lease.Linked {
		// Anyone commits in the main worktree, so the branch must have a commit of the holder's.
		work, err := githooks.CommitsOf(a.Repo).In(ctx, commit.SHA+".."+tip)
		if !slices.ContainsFunc(work, func(c githooks.Outgoing) bool { return a.madeByHolder(c, record) }) {
			return false, err
		}
	}
	own, err := githooks.CommitsOf(a.Repo).ChangedBeyond(ctx, commit, tip)
	return err == nil && !slices.Contains(own, path), err
}

// bringsForeignLine reports whether a commit brings in a line that the holder's copy
// lacks. No merge of that copy does, so most edits need no trial merge.
func (f *heldFile) bringsForeignLine(commit string) (bool, error) {
	edits, editsErr := f.edits()
	lines, linesErr := f.lines()
	foreign := slices.ContainsFunc(edits[commit].Gained(), func(line string) bool { return !lines[line] })
	return foreign && lines != nil, errors.Join(editsErr, linesErr)
}

// reaches is [gitstore.Repo.Reaches] for an audited commit.
func (a audit) reaches(ctx context.Context, tip, commit string) (bool, error) {
	if _, known := a.beyond[tip]; !known {
		a.beyond[tip] = a.lackedBy(ctx, tip)
	}
	if beyond := a.beyond[tip]; beyond != nil {
		return !beyond[commit], nil
	}
	return a.Repo.Reaches(ctx, tip, commit)
}

// lackedBy is nil where the commits cannot be listed, as in some shallow clones.
func (a audit) lackedBy(ctx context.Context, tip string) map[string]bool {
	lacked := map[string]bool{}
	for _, head := range a.heads {
		commits, err := githooks.CommitsOf(a.Repo).In(ctx, tip+".."+head)
		if err != nil {
			return nil
		}
		for _, commit := range commits {
			lacked[commit.SHA] = true
		}
	}
	return lacked
}
