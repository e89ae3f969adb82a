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
	// Seen is the time of the look before, and Base the checkout's HEAD then.
	Seen time.Time `json:"seen,omitzero"`
	Base string    `json:"base,omitempty"`
	// WasAgents is set if what it had before is known to be no person's.
	WasAgents bool `json:"was_agents,omitempty"`
}

// Deleted takes the place of a copy's name for a file that is committed, and absent.
const Deleted = "deleted"

// HasCopy reports whether there is a copy of some content that the change replaced.
func (c Change) HasCopy() bool { return c.Before != "" && c.Before != Deleted }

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

// made reports whether a call wrote a file. Some clients tell of a call before they make it, and some after.
func (c Call) made(change Change) bool {
	const leeway = 3 * time.Second
	return c.names(string(change.Path)) && span{c.At.Add(-leeway), c.At.Add(leeway)}.meets(change.From, change.To)
}

func (c Call) names(path string) bool {
	return strings.Contains(c.Subject, path) || strings.Contains(c.Subject, filepath.FromSlash(path))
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
