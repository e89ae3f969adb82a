// Package lineage tells the follow-ups that agents file during a run from the work that people planned.
//
// What was on the board as the run began is planned, but for the follow-ups that an earlier run left. A later item is a follow-up if an agent made it with
// `new`, or if an item's work brought its page to the target. Where agents write the board in place, a page
// of unknown origin that appears while they run is taken for theirs.
package lineage

import (
	"slices"
	"strings"
	"time"

	"pullwork/cmd/internal/work/backlog"
	"pullwork/gitstore/landing"
)

// mostCommits bounds how much of the target's history is read for a new page.
const mostCommits = 10000

// A Tracker follows the board for one run. It is not safe for concurrent use.
type Tracker struct {
	// InWorktrees is set if each agent has a worktree of its own.
	InWorktrees bool
	// Named are the ids of the items that the run was asked for. They are planned, whoever filed them.
	Named []string

	// trespassed is set once an agent has committed on the target, so that a commit there no longer shows a person.
	trespassed bool
	// base is the target's commit as the run began.
	base string
	// floors has each item seen, by its id. It is zero for planned work, and for a follow-up the priority of its filer.
	floors    map[string]int
	followUps []string
	// running are the items whose attempts are under way, and recent those of all attempts since the last look.
	running, recent []string
}

// Began notes the start of an attempt.
func (t *Tracker) Began(id string) {
	t.running = append(t.running, id)
	t.recent = append(t.recent, id)
}

// Ended notes the end of one. movedTarget is set if its agent put commits there by itself.
func (t *Tracker) Ended(id string, movedTarget bool) {
	t.trespassed = t.trespassed || movedTarget
	t.running = slices.DeleteFunc(t.running, func(other string) bool { return other == id })
}

// FollowUps returns the ids of those seen so far, oldest first.
func (t *Tracker) FollowUps() []string { return slices.Clone(t.followUps) }

// Mark tells a view which of its items are follow-ups.
func (t *Tracker) Mark(v *backlog.View) error {
	if t.floors == nil {
		t.base = v.Target.SHA
		t.floors = make(map[string]int, len(v.Listing.Pages))
		for i := range v.Listing.Pages {
			t.floors[strings.Clone(v.ID(i))] = 0
		}
		t.inherit(v)
	}
	var fresh []int
	for i := range v.Listing.Pages {
		if _, seen := t.floors[v.ID(i)]; !seen && t.mayBeTaken(v, i) {
			fresh = append(fresh, i)
		}
	}
	if err := t.trace(v, fresh); err != nil {
		return err
	}
	t.recent = slices.Clone(t.running)
	v.FollowUps = map[int]int{}
	for _, id := range t.followUps {
		for _, i := range v.Graph.WithID(id) {
			v.FollowUps[i] = t.floors[id]
		}
	}
	return nil
}

// inherit takes in the follow-ups of earlier runs on which nobody has begun.
func (t *Tracker) inherit(v *backlog.View) {
	born := births(v.WS.Repo).All()
	if len(born) == 0 {
		return
	}
	named := v.WithDescendants(t.Named)
	for i := range v.Listing.Pages {
		untouched := v.Records[i] == nil && !v.Status(i).Finished()
		if !untouched || slices.Contains(named, i) {
			continue
		}
		if filers := born[v.Key(i).Item].Filers; len(filers) > 0 {
			t.note(v, i, filers)
		}
	}
}

// note records who filed item i. With no filers it is planned work.
func (t *Tracker) note(v *backlog.View, i int, filers []string) {
	id := strings.Clone(v.ID(i))
	t.floors[id] = t.floorOf(v, filers)
	if len(filers) > 0 {
		t.followUps = append(t.followUps, id)
		_ = births(v.WS.Repo).Put(v.Key(i).Item, birth{Filers: filers}) // without it only this run knows
	}
}

// onBranches reports whether the agents' pages reach the board only through the target.
func (t *Tracker) onBranches(v *backlog.View) bool { return t.InWorktrees && !v.Listing.Ignored }

func (t *Tracker) mayBeTaken(v *backlog.View, i int) bool {
	return !t.onBranches(v) || v.Page(i).OnTarget
}

// trace finds out who filed each of some new items.
func (t *Tracker) trace(v *backlog.View, fresh []int) error {
	if len(fresh) == 0 {
		return nil
	}
	brought, err := t.brought(v)
	if err != nil {
		return err
	}
	for _, i := range fresh {
		var filers []string
		switch birth, known := births(v.WS.Repo).Get(v.Key(i).Item); {
		case known:
			filers = birth.Filers
		case len(brought[v.Page(i).Path]) > 0:
			filers = brought[v.Page(i).Path]
		case (t.trespassed || !t.onBranches(v)) && v.WS.Mirror() == nil:
			filers = t.recent
		}
		t.note(v, i, filers)
	}
	return nil
}

// brought returns, for each file that has been added to the target since the run began, the items whose work did that.
func (t *Tracker) brought(v *backlog.View) (map[string][]string, error) {
	if v.Listing.Ignored || v.Target.SHA == t.base {
		return nil, nil
	}
	commits, err := landing.Worktree(v.WS.Repo.Root).Log(v.Ctx, t.base, v.Target.SHA, time.Time{}, mostCommits)
	brought := map[string][]string{}
	for _, commit := range commits {
		for _, path := range commit.Files {
			if v.WS.Board.IsPage(path) {
				brought[path] = append(brought[path], commit.Items...)
			}
		}
	}
	return brought, err
}

// floorOf is the lowest priority of some items, or zero if there are none. A follow-up has its own filer's at best.
func (t *Tracker) floorOf(v *backlog.View, filers []string) (floor int) {
	const usualPriority = 3
	for _, id := range filers {
		priority := usualPriority // its page has gone
		if found := v.Graph.WithID(id); len(found) > 0 {
			priority = max(v.Page(found[0]).Item.Priority, t.floors[v.ID(found[0])], 1)
		}
		floor = max(floor, priority)
	}
	return floor
}
