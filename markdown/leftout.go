package markdown

import (
	"slices"
	"strings"

	"pullwork/markdown/internal/filename"
	"pullwork/markdown/internal/gsd"
	"pullwork/markdown/internal/neutral"
	"pullwork/markdown/internal/page"
)

// Why a file on the board is no item.
const (
	leftEmpty    = "empty"
	leftTemplate = "a template"
	leftNote     = "a note"
)

// leftOut says why a file is no item, or returns "". A page that cannot be read
// stays on the board as a problem, unless its name tells.
func (r *reading) leftOut(at place, p *page.Page, it *Item, readable bool) string {
	s := &r.d.spec
	switch {
	case !s.findsByName(at):
		return s.notCounted("its name does not start with " + s.IDPrefixes[0])
	case r.has[neutral.KeyBaseSHA] || r.has[neutral.KeyPlannedAt]:
		if s.Name == native {
			return ""
		}
	case s.NeutralWords && filename.IsTemplate(at.path, at.subfolders, it.Title):
		return leftTemplate
	}
	inPhase := s.Name == native && gsd.Phase(at.path) != ""
	switch {
	case readable && strings.TrimSpace(p.Text) == "":
		return leftEmpty
	case inPhase && gsd.IsPlan(at.path):
		return ""
	case inPhase && (gsd.IsRecord(at.path) || !it.Declared):
		return leftNote
	case !readable:
		return ""
	case s.Name != native:
		return r.lacks(p)
	case it.Declared:
		return ""
	case at.byFolder:
		if slices.ContainsFunc(at.subfolders, filename.HoldsNoTasks) {
			return leftNote
		}
	case filename.IsNote(at.path, at.subfolders), it.StatusText == "" && filename.IsShouted(at.path):
		return leftNote
	}
	return ""
}

func (s *spec) notCounted(why string) string { return "not a task for " + s.Name + ": " + why }

// findsByName applies the rule of a tool that finds its pages by a prefix.
func (s *spec) findsByName(at place) bool {
	if !s.NamedByID || len(s.IDPrefixes) == 0 || at.folder == nil {
		return true
	}
	name := strings.ToLower(filename.Base(at.path))
	if at.folder.Status == neutral.Backlog && (strings.HasPrefix(name, "draft-") || strings.HasPrefix(name, "task-")) {
		return true
	}
	return strings.HasPrefix(name, strings.ToLower(s.IDPrefixes[0]))
}

// lacks names what the board's tool needs to see in a page.
func (r *reading) lacks(p *page.Page) string {
	s := &r.d.spec
	if len(p.Matter.Entries) == 0 {
		return s.notCounted("it has no front matter")
	}
	for _, k := range s.Needs {
		if !r.has[k] {
			return s.notCounted("it has no " + k.Name())
		}
	}
	if s.Cards && !r.says("type", "task") && !r.says("workflow", "tasks") {
		return s.notCounted("it has neither `type: task` nor `workflow: tasks`")
	}
	return ""
}

func (r *reading) says(key, value string) bool {
	return slices.ContainsFunc(r.item.Other, func(f Field) bool { return f.Key == key && strings.EqualFold(f.Values[0], value) })
}
