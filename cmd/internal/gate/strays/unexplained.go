package strays

import (
	"maps"
	"slices"
	"time"

	"pullwork/cmd/internal/gate/blame"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/workspace"
)

// Unexplained words the changes in the main checkout since a time that an agent may have made, though nothing
// shows that one did. It also returns the time of the latest. The text is "" if there are none.
func Unexplained(ws *workspace.Workspace, since time.Time) (text string, latest time.Time) {
	s := store{ws.Repo}
	changed := s.lastSurvey().Changed
	var files, during, copies []string
	for _, name := range slices.Sorted(maps.Keys(changed)) {
		h := changed[name]
		changes := slices.DeleteFunc(slices.Clone(h.Changes[min(h.Blamed, len(h.Changes)):]), func(c blame.Change) bool { return c.To.Before(since) })
		if len(changes) == 0 || isOfBoard(ws, string(name)) {
			continue
		}
		if h.last().Committed || !blame.Lasting(changes) {
			continue
		}
		files = append(files, string(name))
		during = append(during, h.During...)
		latest = slices.MaxFunc([]time.Time{latest, h.last().To}, time.Time.Compare)
		if before := changes[0].Before; before != "" {
			copies = append(copies, "the earlier "+plain.Line(string(name))+" is in "+plain.Arg(s.copyFile(before)))
		}
	}
	if len(files) == 0 {
		return "", latest
	}
	text = plain.Line(plain.Some(files, 10)) + " changed in the main checkout during the work on " + some(slices.Compact(slices.Sorted(slices.Values(during)))) +
		"; if that was not you, it was an agent"
	if len(copies) > 0 {
		text += "; " + plain.Some(copies, 10)
	}
	return text, latest
}
