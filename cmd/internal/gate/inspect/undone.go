package inspect

import (
	"context"
	"slices"

	"pullwork/cmd/internal/gate/checkfiles"
	"pullwork/cmd/internal/gate/signs"
	"pullwork/gitstore/changes"
	"pullwork/selection"
)

// Bounds on the landed changes to single files that are compared line by line, the newest first. One
// that is taken back whole is found beyond them.
const (
	mostComparisons = 400
	largestCompared = 512 << 10
)

// A loss is what the work takes back of one commit's change to one file.
type loss struct {
	commit changes.Commit
	landed changes.File
	// lines are the dropped ones. There are none if the whole change is taken back.
	lines []string
}

func (in *inspection) workUndone(ctx context.Context) ([]selection.Finding, error) {
	if in.fork == "" || len(in.diff.work) == 0 {
		return nil, nil
	}
	landed, err := in.meanwhile(ctx)
	if err != nil {
		return nil, err
	}
	reverted, err := in.revertedWithPage(ctx)
	if err != nil {
		return nil, err
	}
	known := shasOf(landed)
	landed = append(landed, slices.DeleteFunc(reverted, func(c changes.Commit) bool { return known[c.SHA] })...)
	losses, err := in.losses(ctx, landed)
	if err != nil || len(losses) == 0 {
		return nil, err
	}
	var found evidence
	for _, c := range landed {
		var files []string
		for _, l := range losses {
			if l.commit.SHA == c.SHA {
				files = append(files, l.landed.Path)
			}
		}
		if len(files) > 0 {
			found.add(whoseWork(c)+" in "+some(files), files...)
		}
	}
	return found.finding(selection.WorkUndone, "it removes work that landed while it was under way: ",
		"See what landed with `git show -m --first-parent "+short(losses[0].commit.SHA)+"`, put it back beside your own change, and commit. "+
			"A file that you did not mean to change comes back with "+in.restoreAdvice()+". If the item needs it gone, give that as your reason."), nil
}

func whoseWork(c changes.Commit) string {
	if len(c.Items) > 0 {
		return "the work of " + some(c.Items) + " (" + short(c.SHA) + ")"
	}
	return "commit " + short(c.SHA) + " " + quoted([]string{c.Subject})
}

// revertedWithPage returns the recent landings whose page the work puts back as it was. That shows a
// branch to be older than they are, when nothing else is left of its past.
func (in *inspection) revertedWithPage(ctx context.Context) ([]changes.Commit, error) {
	reopens := slices.ContainsFunc(in.diff.pages, func(e pageEdit) bool { return e.old != nil && e.old.status().Finished() })
	// A central board has no such page, so there all of a landing has to be taken back.
	blind := in.central() && len(in.moves) == 0
	if !reopens && !blind {
		return nil, nil
	}
	recent, err := in.git.Line(ctx, in.fork, nil, recentLandings)
	if err != nil {
		return nil, err
	}
	brought, err := in.git.BroughtBy(ctx, recent)
	return slices.DeleteFunc(in.ofOthers(recent), func(c changes.Commit) bool {
		if blind {
			return len(c.Items) == 0 || slices.ContainsFunc(brought[c.SHA], func(f changes.File) bool { return !in.reverts(f) })
		}
		return !slices.ContainsFunc(brought[c.SHA], func(f changes.File) bool { return in.v.WS.Board.IsPage(f.Path) && in.reverts(f) })
	}), err
}

// reverts reports whether the work leaves a file exactly as it was before a change.
func (in *inspection) reverts(landed changes.File) bool {
	now, changed := in.diff.file(landed.Path)
	return changed && now.New == landed.Old
}

func (in *inspection) losses(ctx context.Context, landed []changes.Commit) ([]loss, error) {
	brought, err := in.git.BroughtBy(ctx, landed)
	if err == nil {
		err = in.sinceBegun(ctx, brought)
	}
	if err != nil {
		return nil, err
	}
	arrived := map[string]bool{}
	for _, f := range in.diff.files {
		arrived[f.New.ID] = f.New.Exists()
	}
	var whole, partial []loss
	for _, c := range landed {
		for _, f := range brought[c.SHA] {
			now, changed := in.diff.file(f.Path)
			derived := in.v.WS.Board.IsPage(f.Path) || checkfiles.IsLock(f.Path)
			mayHaveMoved := !f.Old.Exists() && checkfiles.IsSource(f.Path) && in.diff.sizes[f.New.ID] <= largestCompared
			switch {
			case !changed || derived || arrived[now.Old.ID]:
			case in.reverts(f) && !mayHaveMoved:
				whole = append(whole, loss{commit: c, landed: f})
			case len(partial) < mostComparisons:
				partial = append(partial, loss{commit: c, landed: f})
			}
		}
	}
	partial, err = in.withDroppedLines(ctx, partial)
	if err != nil {
		return nil, err
	}
	partial, err = in.lessMoved(ctx, partial)
	return append(whole, partial...), err
}

// withDroppedLines fills in the lines, and leaves out the changes that lose none.
func (in *inspection) withDroppedLines(ctx context.Context, candidates []loss) (losses []loss, err error) {
	own, err := in.ownVersions(ctx, candidates)
	if err != nil {
		return nil, err
	}
	var files []changes.File
	for at, l := range candidates {
		now, _ := in.diff.file(l.landed.Path)
		files = append(files, l.landed, now, changes.File{Path: l.landed.Path, New: own[at]})
	}
	var three []signs.Edit
	err = in.git.ReadAll(ctx, files, largestCompared, func(text changes.Text) {
		three = append(three, signs.Edit{Before: text.Before, After: text.After})
		if len(three) < 3 {
			return
		}
		l := candidates[0]
		l.lines = signs.Dropped(three[0], three[1], three[2].After)
		if len(l.lines) > 0 {
			losses = append(losses, l)
		}
		candidates = candidates[1:]
		three = nil
	})
	return losses, err
}

// lessMoved leaves out the losses whose lines have mostly gone to another file.
func (in *inspection) lessMoved(ctx context.Context, losses []loss) ([]loss, error) {
	if len(losses) == 0 {
		return nil, nil
	}
	moved := map[string]bool{}
	for _, l := range losses {
		for _, line := range l.lines {
			moved[line] = false
		}
	}
	err := in.git.Read(ctx, in.diff.files, in.diff.sizes, largestFile, func(text changes.Text) {
		for _, line := range signs.Gained(text.Before, text.After) {
			if _, wanted := moved[line]; wanted {
				moved[line] = true
			}
		}
	})
	return slices.DeleteFunc(losses, func(l loss) bool {
		// By length, so that a closing brace counts for little.
		balance := 0
		for _, line := range l.lines {
			if moved[line] {
				balance += len(line)
			} else {
				balance -= len(line)
			}
		}
		return balance > 0
	}), err
}
