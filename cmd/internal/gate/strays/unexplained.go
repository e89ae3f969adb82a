package strays

import (
	"maps"
	"slices"
	"strings"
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
		last := h.last()
		isGone := last.HasCopy() && !last.Dirty
		switch {
		case last.Committed, last.WasAgents && !last.Dirty:
			continue
		case !isGone && !blame.Lasting(changes):
			continue
		}
		files = append(files, string(name))
		during = append(during, h.During...)
		latest = slices.MaxFunc([]time.Time{latest, last.To}, time.Time.Compare)
		var earlier []string
		for _, change := range []blame.Change{changes[0], *last} {
			if change.HasCopy() {
				earlier = append(earlier, plain.Arg(s.copyFile(change.Before)))
			}
		}
		if len(earlier) > 0 {
			copies = append(copies, "the earlier "+plain.Line(string(name))+" is in "+strings.Join(slices.Compact(earlier), " and "))
		}
	}
	if len(files) == 0 {
		return "", latest
	}
	text = "somebody changed " + many(files) + " in the main checkout; if it was not you, it was an agent that worked on " +
		some(slices.Compact(slices.Sorted(slices.Values(during))))
	if len(copies) > 0 {
		text += "; " + plain.Some(copies, 10)
	}
	return text, latest
}
