package markdown

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"pullwork/markdown/internal/neutral"
	"pullwork/markdown/internal/page"
	"pullwork/markdown/internal/source"
	"pullwork/markdown/internal/wording"
)

// Why a file on the board is no item.
const (
	leftEmpty    = "empty"
	leftTemplate = "a template"
	leftNote     = "a note"
)

// Words in the names of files and folders.
const (
	// kindWords say what a template is for.
	kindWords = "task tasks ticket issue story epic bug feature spike prd spec techspec card item page plan new xxx nnn nn"
	// noteNames are the files that people and agents keep beside their tasks.
	noteNames = "agents claude gemini notes status todo tasks backlog board roadmap changelog contributing license " +
		"decisions learnings glossary lessons plan overview summary progress conventions workflow schema prd techspec"
	noteEndings = "summary notes report"
	noteFolders = "notes reports evidence changelog changelogs retros"
)

var placeholder = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(?:[^:—]{1,20}[:—] *)?(?:<|\[|\{\{?)[^\]>}]*\b(?:title|name)\b[^\]>}]*(?:>|\]|\}\}?)$`)
})

// leftOut says why a file is no item, or returns "". A page that cannot be read
// stays on the board as a problem, unless its name tells.
func (r *reading) leftOut(path string, p *page.Page, it *Item, readable bool) string {
	d := r.d
	switch {
	case !d.hasToolsName(path):
		return d.notCounted("its name does not start with " + d.spec.IDPrefixes[0])
	case r.has[neutral.KeyBaseSHA] || r.has[neutral.KeyPlannedAt]:
		if d.spec.Name == native {
			return ""
		}
	case d.spec.NeutralWords && d.isTemplate(path, it.Title):
		return leftTemplate
	}
	switch {
	case !readable:
		return ""
	case strings.TrimSpace(p.Text) == "":
		return leftEmpty
	case d.spec.Name != native:
		return r.lacks(p)
	case !r.has[neutral.KeyStatus] && !r.has[neutral.KeyID] && (d.isNote(path) || it.StatusText == "" && isShouted(path)):
		return leftNote
	}
	return ""
}

func (d *Dialect) notCounted(why string) string { return "no task to " + d.spec.Name + ": " + why }

// hasToolsName applies the rule of a tool that finds its pages by a prefix.
func (d *Dialect) hasToolsName(path string) bool {
	if !d.spec.NamedByID || len(d.spec.IDPrefixes) == 0 {
		return true
	}
	name := strings.ToLower(baseName(path))
	if f := d.folderOf(path); f == nil || f.Status == neutral.Backlog && (strings.HasPrefix(name, "draft-") || strings.HasPrefix(name, "task-")) {
		return true
	}
	return strings.HasPrefix(name, strings.ToLower(d.spec.IDPrefixes[0]))
}

// lacks names what the board's tool needs to see in a page.
func (r *reading) lacks(p *page.Page) string {
	d := r.d
	if len(p.Matter.Entries) == 0 {
		return d.notCounted("it has no front matter")
	}
	for _, k := range d.spec.Needs {
		if !r.has[k] {
			return d.notCounted("it has no " + k.Name())
		}
	}
	if d.spec.Cards && !r.says("type", "task") && !r.says("workflow", "tasks") {
		return d.notCounted("it has neither `type: task` nor `workflow: tasks`")
	}
	return ""
}

func (r *reading) says(key, value string) bool {
	return slices.ContainsFunc(r.item.Other, func(f Field) bool { return f.Key == key && strings.EqualFold(f.Values[0], value) })
}

// isTemplate tells task-template.md from a task named email-template.md.
func (d *Dialect) isTemplate(path, title string) bool {
	if strings.ContainsAny(title, "<[{") && placeholder().MatchString(title) {
		return true
	}
	if !strings.Contains(strings.ToLower(path), "template") {
		return false
	}
	if d.inFolder(path, "templates template") {
		return true
	}
	stem := pageStem(baseName(path))
	words := slices.DeleteFunc(source.Words(stem, 8), func(w source.Excerpt) bool {
		return wording.OneOf(w.Text, kindWords) || strings.Trim(strings.ToLower(w.Text), "t0x") == ""
	})
	return len(words) == 1 && strings.EqualFold(words[0].Text, "template") ||
		strings.HasSuffix(stem, "TEMPLATE") && !strings.ContainsAny(stem, "123456789")
}

func (d *Dialect) isNote(path string) bool {
	stem := pageStem(baseName(path))
	cut := strings.LastIndexAny(stem, "-_ ")
	if ending := stem[cut+1:]; cut > 0 && wording.OneOf(ending, noteEndings) && (ending == strings.ToUpper(ending) || wording.OneOf(stem[:cut], noteNames)) {
		return true
	}
	undated := strings.TrimRight(stem, "0123456789-_. ") // as in changelog-2026-01
	return wording.OneOf(stem, noteNames) || wording.OneOf(undated, "changelog lessons notes") || d.inFolder(path, noteFolders)
}

// isShouted finds names in the manner of README, such as HINTS.md, but not T4.md or A.md.
func isShouted(path string) bool {
	stem := pageStem(baseName(path))
	return len(stem) > 3 && strings.Trim(stem, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_-") == ""
}

func (d *Dialect) inFolder(path, names string) bool {
	return slices.ContainsFunc(d.subfolders(path), func(name string) bool { return wording.OneOf(strings.Trim(name, "_"), names) })
}
