package blame

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pullwork/gitstore/footprints"
	"pullwork/selection"
)

// A Change is how one file of the main checkout differed between two looks.
type Change struct {
	Path footprints.Name `json:"path"`
	// It happened between From and To. They are equal unless the file was deleted.
	From time.Time `json:"from"`
	To   time.Time `json:"to"`
	// WasDirty and Dirty are set if it differed from HEAD before and after.
	WasDirty bool `json:"was_dirty,omitempty"`
	Dirty    bool `json:"dirty,omitempty"`
	// Before and After name copies of that uncommitted content, where there is one.
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
	// Committed is set if the file has become as a new HEAD has it, then or since.
	Committed bool `json:"committed,omitempty"`
}

// Lasting reports whether the changes of one file, oldest first, leave it other than it was.
func Lasting(changes []Change) bool {
	first := changes[0]
	last := changes[len(changes)-1]
	if !first.WasDirty {
		return last.Dirty && !last.Committed
	}
	return first.Before == "" || first.Before != last.After
}

// Work is what an agent has to show for an item that it has finished. It is zero for any other.
type Work struct {
	Finished bool
	// Explained is set if the agent gave a reason for whatever inspection may find.
	Explained bool
	Scope     []string
	// Files are those that it changes, without pages, sorted.
	Files []string
	// Twins are those of them that have the same content in the main checkout.
	Twins []string
}

// idle reports whether the work changes nothing that it was meant to, and gives no reason.
func (w Work) idle() bool {
	inScope := w.Files
	if len(w.Scope) > 0 {
		inScope = selection.Intersect(w.Scope, w.Files)
	}
	return w.Finished && len(inScope) == 0 && !w.Explained
}

// Lacking returns the entries of the scope that match none of the work's files. Those that name a file may have been edited elsewhere.
func (w Work) Lacking() (entries []string) {
	for _, entry := range w.Scope {
		if len(selection.Intersect([]string{entry}, w.Files)) == 0 {
			entries = append(entries, entry)
		}
	}
	return entries
}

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

// An Edit is a change that is put down to an agent.
type Edit struct {
	Change
	Ground Ground
	// Command and Tool are set for the grounds that have one.
	Command footprints.Command
	Tool    string
	// Undoable is set if the content before can be written back with nothing lost, and is in no stash entry.
	Undoable bool
}

// NeedsLook reports whether [Attempt.Edited] could blame the agent for a file that its work neither has nor lacks by name.
func (a Attempt) NeedsLook(w Work) bool {
	return len(a.WritesInCheckout())+len(a.Calls) > 0 || w.idle()
}

// Edited reports whether the agent changed a file, given the file's changes, oldest first. People edit pages
// as a run goes on, so only the surest grounds count for one.
func (a Attempt) Edited(changes []Change, w Work, isPage bool) (Edit, bool) {
	newest := changes[len(changes)-1]
	changes = slices.DeleteFunc(slices.Clone(changes), func(c Change) bool { return !a.Spans(c.From, c.To) })
	if len(changes) == 0 || !Lasting(changes) {
		return Edit{}, false
	}
	for _, change := range changes {
		for _, c := range a.WritesInCheckout() {
			if a.spanOf(c).meets(change.From, change.To) {
				wiped := change.Before != "" && !change.Dirty && !change.Committed
				return Edit{Change: change, Ground: ByCommand, Command: c, Undoable: wiped && change == newest && c.Verb != "stash"}, true
			}
		}
		if at := slices.IndexFunc(a.Calls, func(call Call) bool { return call.made(change) }); at >= 0 {
			return Edit{Change: change, Ground: ByTool, Tool: a.Calls[at].Tool}, true
		}
	}
	last := changes[len(changes)-1]
	if isPage || last.Committed {
		return Edit{}, false
	}
	edit := Edit{Change: last}
	edit.Before = changes[0].Before
	path := string(last.Path)
	inScope := len(w.Scope) == 0 || len(selection.Intersect(w.Scope, []string{path})) > 0
	edit.Command = a.stagingAfter(last)
	switch {
	case !last.Dirty:
		return Edit{}, false // a person has stashed or dropped their own edit, for all that is known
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
	return edit, true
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

// made reports whether a call wrote a file. Some clients tell of a call before they make it, and some after.
func (c Call) made(change Change) bool {
	const leeway = 3 * time.Second
	path := string(change.Path)
	names := strings.Contains(c.Subject, path) || strings.Contains(c.Subject, filepath.FromSlash(path))
	return names && span{c.At.Add(-leeway), c.At.Add(leeway)}.meets(change.From, change.To)
}

// CallIn reads a line of a transcript, such as "> Edit /repo/a.go". It reports whether that is a call which names
// the checkout, and which may write.
func CallIn(line, checkout string, at time.Time) (Call, bool) {
	rest, isCall := strings.CutPrefix(line, "> ")
	tool, subject, _ := strings.Cut(strings.TrimSpace(rest), " ")
	call := Call{Tool: tool, Subject: subject, At: at}
	for _, after := range strings.Split(subject, checkout)[1:] {
		// The folder of the worktrees has a name that begins with the checkout's.
		if after == "" || strings.ContainsAny(after[:1], `/\ '";&`) {
			return call, isCall && call.mayWrite()
		}
	}
	return call, false
}

func (c Call) mayWrite() bool {
	tool := strings.ToLower(c.Tool)
	if strings.Contains(tool, "shell") || tool == "bash" {
		subject := strings.NewReplacer("2>&1", "", "2>/dev/null", "", `"`, " ", "'", " ").Replace(c.Subject)
		writers := []string{"tee", "cp", "mv", "rm", "touch", "patch", "-i", "-w", "--write", "--fix"}
		return strings.Contains(subject, ">") || slices.ContainsFunc(strings.Fields(subject), func(word string) bool { return slices.Contains(writers, word) })
	}
	return slices.ContainsFunc([]string{"edit", "write", "replace", "patch", "add", "update", "delete"}, func(word string) bool { return strings.Contains(tool, word) })
}
