package blame

import (
	"slices"

	"pullwork/gitstore/footprints"
	"pullwork/selection"
)

// A Ground is why a change is put down to an agent.
type Ground int

// The grounds, the surest first.
const (
	// ByCommand is for a change that was made while a git command of the agent's wrote in the checkout.
	ByCommand Ground = iota
	// ByTool is for one that was made as a tool of its client was used on the file.
	ByTool
	// Twin is for a file that is now as the agent's work has it.
	Twin
	// Staged is for a change after which the agent tried to stage or commit there.
	Staged
	// Missing is for a file that the item is to change, and its work does not.
	Missing
	// Idle is for any change in the scope of an item whose work has none.
	Idle
)

// An Edit is what an agent did to one file. Its Before is the latest content of a person's that it replaced,
// and its After what the file has now.
type Edit struct {
	Change
	Ground Ground
	// Command and Tool are set for the grounds that have one.
	Command footprints.Command
	Tool    string
	// Others name more copies of what the file has had, which may be a person's.
	Others []string
	// Undoable is set if the content before can be written back with nothing lost.
	Undoable bool
}

// NeedsLook reports whether [Attempt.Edited] could blame the agent for a file that its work neither has nor lacks by name.
func (a Attempt) NeedsLook(w Work) bool {
	return len(a.WritesInCheckout())+len(a.Calls) > 0 || w.idle()
}

// Edited reports whether the agent changed a file, given the file's changes, oldest first. People edit pages
// as a run goes on, so only the surest grounds count for one. To take away what an agent left is no change.
func (a Attempt) Edited(changes []Change, w Work, isPage bool) (Edit, bool) {
	newest := changes[len(changes)-1]
	changes = slices.DeleteFunc(slices.Clone(changes), func(c Change) bool { return !a.Spans(c.From, c.To) })
	if edit, found := a.seenEditing(changes, newest); found {
		return edit, true
	}
	if len(changes) == 0 || isPage || !Lasting(changes) {
		return Edit{}, false
	}
	return a.likelyEditing(changes, w)
}

// Made reports whether a command or a tool of the agent's made a change, and which.
func (a Attempt) Made(change Change) (Edit, bool) {
	for _, c := range a.WritesInCheckout() {
		if a.spanOf(c).meets(change.From, change.To) {
			return Edit{Change: change, Ground: ByCommand, Command: c}, true
		}
	}
	if at := slices.IndexFunc(a.Calls, func(call Call) bool { return call.made(change) }); at >= 0 {
		return Edit{Change: change, Ground: ByTool, Tool: a.Calls[at].Tool}, true
	}
	return Edit{}, false
}

// seenEditing sums up the changes that the agent is known to have made.
func (a Attempt) seenEditing(changes []Change, newest Change) (edit Edit, found bool) {
	var first int
	var lost []Change
	var written []string
	for at, change := range changes {
		made, isAgents := a.Made(change)
		if !isAgents {
			continue
		}
		if !found {
			first = at
		}
		found = true
		edit = made
		isSpared := change.Before != "" && (change.Before == newest.After || slices.Contains(written, change.Before))
		if change.WasDirty && !change.WasAgents && !isSpared {
			lost = append(lost, change)
		}
		if made.Ground == ByTool {
			written = append(written, change.After)
		}
	}
	if !found {
		return Edit{}, false
	}
	last := changes[len(changes)-1]
	leftAsGitHasIt := edit.Change == newest && !newest.Dirty && !newest.Committed
	edit.Dirty = last.Dirty && (edit.Dirty || a.stagingAfter(last).Verb != "")
	edit.After = last.After
	edit.WasDirty = len(lost) > 0
	edit.Before = ""
	if len(lost) == 0 {
		return edit, edit.Dirty && !last.Committed && Lasting(changes[first:])
	}
	edit.Before = lost[len(lost)-1].Before
	edit.Base = lost[len(lost)-1].Base
	edit.Others = copiesIn(lost, edit.Before)
	edit.Undoable = leftAsGitHasIt && edit.Before != ""
	return edit, true
}

// likelyEditing goes by what else the agent did, and left undone.
func (a Attempt) likelyEditing(changes []Change, w Work) (Edit, bool) {
	last := changes[len(changes)-1]
	path := string(last.Path)
	inScope := len(w.Scope) == 0 || len(selection.Intersect(w.Scope, []string{path})) > 0
	edit := Edit{Change: last, Command: a.stagingAfter(last)}
	switch {
	case !last.Dirty || last.Committed:
		return Edit{}, false // a person has stashed, dropped or committed their own edit, for all that is known
	case slices.Contains(w.Twins, path):
		edit.Ground = Twin
	case edit.Command.Verb != "":
		edit.Ground = Staged
	case slices.Contains(w.Lacking(), path):
		edit.Ground = Missing
	case w.idle() && inScope:
		edit.Ground = Idle
	default:
		return Edit{}, false
	}
	edit.WasDirty = changes[0].WasDirty && !changes[0].WasAgents
	edit.Before = ""
	if edit.WasDirty {
		edit.Before = changes[0].Before
		edit.Base = changes[0].Base
	}
	edit.Others = copiesIn(changes, edit.Before)
	return edit, true
}

// copiesIn returns the copies of what some changes replaced, but for one, and for what is an agent's.
func copiesIn(changes []Change, except string) (names []string) {
	for _, c := range changes {
		isNew := c.Before != except && !slices.Contains(names, c.Before)
		if isNew && c.HasCopy() && !c.WasAgents {
			names = append(names, c.Before)
		}
	}
	return names
}

// stagingAfter returns a command with which the agent tried to stage or commit in the checkout after a change, or the zero Command.
func (a Attempt) stagingAfter(change Change) footprints.Command {
	for _, c := range a.WritesInCheckout() {
		if (c.Verb == "add" || c.Verb == "commit") && change.From.Before(c.Began) {
			return c
		}
	}
	return footprints.Command{}
}
