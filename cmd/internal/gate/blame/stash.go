package blame

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"pullwork/gitstore/footprints"
)

// An Entry is one stay of a commit in the stash.
type Entry struct {
	footprints.Stashed
	Made time.Time `json:"made"`
	// Gone is when it was first missed, or zero.
	Gone time.Time `json:"gone,omitzero"`
}

// A Stash is all that the stash has had while some attempts ran.
type Stash struct {
	// Entries are oldest first.
	Entries []Entry `json:"entries,omitempty"`
	// Listed is when it was last looked at.
	Listed time.Time `json:"listed"`
}

// A Taking is an agent's use of an entry that is not its own.
type Taking struct {
	Entry Entry
	By    footprints.Command
	// Applied is set if the entry's changes may be in the agent's work, and Removed if it left the stash.
	Applied, Removed bool
}

// A use is a command that takes entries, and the attempt that ran it.
type use struct {
	footprints.Command
	attempt int
	// all is set for `git stash clear`. Otherwise the entry is the one with sha, or else the one at depth from the top.
	all              bool
	sha              string
	depth            int
	applies, removes bool
}

// UsesStash reports whether the agent ran any command that takes an entry.
func (a Attempt) UsesStash() bool { return len(usesOf([]Attempt{a})) > 0 }

// Taken returns what the agent of the first attempt took from others. Git does not say which entry a command took,
// so the commands of all the attempts are played again on the stash as it was.
func (s Stash) Taken(attempts []Attempt) (taken []Taking) {
	type take struct {
		use
		entry int
	}
	var takes []take
	removed := map[int]bool{}
	for _, u := range usesOf(attempts) {
		for _, at := range s.pick(u, removed) {
			removed[at] = u.removes
			takes = append(takes, take{u, at})
		}
	}
	a := attempts[0]
	for _, t := range takes {
		entry := s.Entries[t.entry]
		// It may have failed because a person had just emptied the stash.
		tooLate := t.Failed && !removed[t.entry] && missedBy(entry, t.Ended.Add(time.Second))
		if t.attempt != 0 || tooLate || a.owns(entry, t.Command) {
			continue
		}
		if own := s.ownInstead(a, t.use, entry, removed); own >= 0 {
			removed[own] = true
			continue
		}
		taken = append(taken, Taking{Entry: entry, By: t.Command, Applied: t.applies, Removed: t.removes})
	}
	return taken
}

func missedBy(e Entry, t time.Time) bool { return !e.Gone.IsZero() && e.Gone.Before(t) }

// pick returns the places of the entries that a use took.
func (s Stash) pick(u use, removed map[int]bool) (places []int) {
	for at, e := range slices.Backward(s.Entries) {
		if !removed[at] && !e.Made.After(u.Began) && !missedBy(e, u.Began) {
			places = append(places, at)
		}
	}
	switch {
	case u.sha != "":
		places = slices.DeleteFunc(places, func(at int) bool { return !strings.HasPrefix(s.Entries[at].SHA, u.sha) })
	case !u.all:
		places = places[min(len(places), u.depth):]
	}
	if u.removes && !u.Ended.IsZero() && u.Ended.Before(s.Listed) { // what it removed has been missed since
		places = slices.DeleteFunc(places, func(at int) bool { return s.Entries[at].Gone.IsZero() })
	}
	if u.all {
		slices.Reverse(places)
		return places
	}
	return places[:min(len(places), 1)]
}

// ownInstead finds an entry of the agent's own that went at the same time as the one that it seems to have removed, and that no
// agent removed. The other was then a person's, who had taken it back just before. It is -1 if there is none.
func (s Stash) ownInstead(a Attempt, u use, seeming Entry, removed map[int]bool) int {
	if !u.removes || u.all {
		return -1
	}
	for at, e := range slices.Backward(s.Entries) {
		wentWithIt := !removed[at] && e.Gone.Equal(seeming.Gone) && !e.Made.After(u.Began)
		if wentWithIt && a.owns(e, u.Command) {
			return at
		}
	}
	return -1
}

// owns reports whether a command takes back what the agent stashed itself, in the same worktree.
func (a Attempt) owns(e Entry, taker footprints.Command) bool {
	if e.Branch() != "" && e.Branch() == a.Branch {
		return true
	}
	if e.Branch() != "" && taker.Dir == a.Worktree && !a.visited(e.Branch()) {
		return false
	}
	return slices.ContainsFunc(a.Trace.Commands, func(c footprints.Command) bool {
		stashes := c.Verb == "stash" && slices.Contains([]string{"push", "save", "create", "store"}, stashAction(c))
		return stashes && c.Dir == taker.Dir && a.spanOf(c).meets(e.Made, e.Made)
	})
}

// visited reports whether the agent may have had a branch checked out in its own worktree.
func (a Attempt) visited(branch string) bool {
	return slices.ContainsFunc(a.Trace.Commands, func(c footprints.Command) bool {
		switches := slices.Contains([]string{"checkout", "switch", "branch"}, c.Verb)
		return switches && c.Dir == a.Worktree && has(c, branch)
	})
}

// usesOf returns the attempts' uses in the order of time.
func usesOf(attempts []Attempt) (uses []use) {
	for at, a := range attempts {
		for _, c := range a.Trace.Commands {
			if u := useOf(c); u.applies || u.removes {
				u.attempt = at
				uses = append(uses, u)
			}
		}
	}
	slices.SortStableFunc(uses, func(a, b use) int { return a.Began.Compare(b.Began) })
	return uses
}

func useOf(c footprints.Command) use {
	u := use{Command: c}
	names := operands(c)
	if c.Verb != "stash" {
		for _, name := range append(names, c.Args...) {
			name = strings.TrimPrefix(strings.TrimPrefix(name, "--source="), "refs/")
			if name == "stash" || strings.HasPrefix(name, "stash@{") {
				u.applies = !c.Failed && slices.Contains([]string{"checkout", "restore", "merge", "cherry-pick"}, c.Verb)
				u.depth, _ = depthOf(name)
			}
		}
		return u
	}
	action := stashAction(c)
	// One that fails may have left a conflict, and keeps the entry.
	u.applies = slices.Contains([]string{"pop", "apply", "branch"}, action)
	u.removes = !c.Failed && slices.Contains([]string{"pop", "drop", "clear", "branch"}, action)
	u.all = action == "clear"
	before := 1 // the action
	if action == "branch" {
		before++
	}
	if len(names) > before {
		var isDepth bool
		u.depth, isDepth = depthOf(names[before])
		if !isDepth {
			u.sha = names[before]
		}
	}
	return u
}

// depthOf reads "2", "stash@{2}" and "stash".
func depthOf(name string) (int, bool) {
	name = strings.TrimPrefix(name, "refs/")
	if name == "stash" {
		return 0, true
	}
	depth, err := strconv.ParseUint(strings.TrimSuffix(strings.TrimPrefix(name, "stash@{"), "}"), 10, 16)
	return int(depth), err == nil
}
