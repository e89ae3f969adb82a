package kanban

import (
	"regexp"
	"strings"
	"sync"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/board"
	"pullwork/gitstore/pages"
)

// holdersNotes returns the progress notes in the copy of item i's page that is
// being worked on: in its worktree, or else on its branch.
func holdersNotes(v *backlog.View, i int) string {
	files, ok := v.WS.Board.(board.Files)
	h := workplace(v, i)
	path := v.Page(i).Path
	switch record := v.Records[i]; {
	case !ok || record == nil:
		return ""
	case h == nil || v.Listing.Ignored:
		return files.Dialect().Notes(v.Content(i))
	}
	if tree := v.Inspector.Locate(*h).Worktree; tree.Path != "" {
		_, data, _ := pages.ReadPage(files.Dialect(), tree.Path, path)
		return files.Dialect().Notes(data)
	}
	tip := v.Inspector.Tip(*h)
	if tip == "" {
		return ""
	}
	data, _, _ := v.WS.History.File(v.Ctx, tip, path) // a page that cannot be read has no notes
	return files.Dialect().Notes(data)
}

// signature is the date and the name that lead a note.
var signature = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\d{4}-\d\d-\d\dT\S+ \S+: `) })

// lastNote is the last list item of notes, as one short line.
func lastNote(notes string) string {
	notes = "\n" + notes
	start := strings.LastIndex(notes, "\n- ")
	if start < 0 {
		return ""
	}
	note := signature().ReplaceAllString(notes[start+len("\n- "):], "")
	return plain.Line(strings.Join(strings.Fields(plain.Clip(note, 200)), " "))
}
