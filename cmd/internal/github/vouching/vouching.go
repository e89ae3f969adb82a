// Package vouching says, from the history of a stranger's issue, whether somebody
// with write access answers for its text. It does no I/O.
package vouching

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// EditingLabel is on a stranger's issue while this tool changes it. GitHub credits those changes to
// the token's user, who may be a person, so only the label's events show that nobody read the text for them.
const EditingLabel = "agent:editing"

// keptEdits is how many versions of a body GitHub keeps: the first, and the latest.
const keptEdits = 100

// NoMark is the doubt about an issue whose history has no event that made it ready.
const NoMark = "GitHub shows nobody with write access marking it ready"

// A Rule says whether somebody with write access answers for the text of a stranger's issue.
type Rule struct {
	// Ready reports whether a label, or with a Project its status, makes an issue work.
	Ready func(name string) bool
	// Project is the number of Owner's Project, or zero.
	Project int
	Owner   string
	// Writes reports whether a person has write access.
	Writes func(login string) bool
}

// A deed is a change to an issue.
type deed struct {
	// by is empty for an account that was deleted.
	by, what string
	at       time.Time
	// automated marks a workflow of the Project, which acts in the name of whoever set it up.
	automated bool
}

func (d deed) String() string {
	who := cmp.Or(d.by, "a deleted account")
	if d.automated {
		who = "the Project's automation"
	}
	return who + " " + d.what + " at " + d.at.UTC().Format(time.RFC3339)
}

// A toolEdit is a time in which an issue had the [EditingLabel]. until is zero while it still has.
type toolEdit struct {
	by          string
	from, until time.Time
}

// A replay goes through an issue's events in order.
type replay struct {
	Rule
	// mark is the last deed that made the issue ready, other than the tool's own. It may be nil.
	mark *deed
	// standing has the ready labels, or the ready status, that the issue has, oldest first.
	standing []standingMark
	// changes are the renamings, and reopened the last reopening, other than the tool's own.
	changes   []deed
	reopened  *deed
	toolEdits []toolEdit
}

type standingMark struct {
	name string
	mark *deed
}

// Doubt says who did what so that nobody answers for the text, or is "". isReady says whether the issue is marked ready now.
func (rule Rule) Doubt(h *History, isReady bool) string {
	if h.Incomplete() {
		return "its history is too long to read"
	}
	r := &replay{Rule: rule}
	for _, event := range h.TimelineItems.Nodes {
		r.follow(event)
	}
	switch {
	case r.mark == nil, isReady && len(r.standing) == 0:
		return NoMark
	case r.mark.automated:
		return r.mark.String() + ", which does not count"
	case !r.Writes(r.mark.by):
		return r.mark.String() + ", and is not a person with write access"
	}
	if change := r.lastChangeByStranger(h); change != nil {
		return change.String() + ", after " + r.mark.String()
	}
	if r.mayHaveLostEdits(h.UserContentEdits.Nodes) {
		return "GitHub no longer has every edit since " + r.mark.String()
	}
	return ""
}

func (r *replay) follow(event Event) {
	d := deed{by: event.Actor.RESTLogin(), at: event.CreatedAt, automated: event.WasAutomated}
	label := strings.ToLower(event.Label.Name)
	switch {
	case label == EditingLabel:
		r.followEditingLabel(event.Kind, d)
	case event.Kind == Renamed && !r.byTool(d):
		d.what = "changed its title"
		r.changes = append(r.changes, d)
	case event.Kind == Reopened && !r.byTool(d):
		d.what = "reopened it"
		r.reopened = &d
	case event.Kind == StatusChanged && r.isOurs(event):
		r.standing = nil
		if r.Ready(event.Status) {
			r.addMark(event.Status, d)
		}
	case r.Project != 0: // its labels say nothing of the status
	case event.Kind == Labeled && r.Ready(label):
		r.addMark(label, d)
	case event.Kind == Unlabeled:
		r.removeMark(label)
	}
}

func (r *replay) isOurs(event Event) bool {
	return event.Project.Number == r.Project && strings.EqualFold(event.Project.Owner.Login, r.Owner)
}

// openEdit returns the tool's edit that is under way, or nil.
func (r *replay) openEdit() *toolEdit {
	if last := len(r.toolEdits) - 1; last >= 0 && r.toolEdits[last].until.IsZero() {
		return &r.toolEdits[last]
	}
	return nil
}

func (r *replay) followEditingLabel(kind EventKind, d deed) {
	if open := r.openEdit(); open != nil {
		open.until = d.at
	}
	if kind == Labeled && (IsApp(d.by) || r.Writes(d.by)) {
		r.toolEdits = append(r.toolEdits, toolEdit{by: d.by, from: d.at})
	}
}

// byTool reports whether a deed is part of an edit by the tool. Another writer's may be too,
// since a label that is there already makes no event.
func (r *replay) byTool(d deed) bool {
	open := r.openEdit()
	return open != nil && !d.automated && (open.by == d.by || r.Writes(d.by))
}

// addMark lets the tool only put back the mark that the issue had before.
func (r *replay) addMark(name string, d deed) {
	if !r.byTool(d) {
		d.what = "marked it ready"
		r.mark = &d
	}
	r.standing = append(r.standing, standingMark{name, r.mark})
}

// removeMark goes back to an older ready label that is still there, which is then what makes the issue ready.
func (r *replay) removeMark(name string) {
	r.standing = slices.DeleteFunc(r.standing, func(s standingMark) bool { return s.name == name })
	if len(r.standing) > 0 {
		r.mark = r.standing[len(r.standing)-1].mark
	}
}

// lastChangeByStranger returns the last one since the mark, or nil. GitHub's times
// are whole seconds, so a change in the mark's own second may have followed it.
func (r *replay) lastChangeByStranger(h *History) *deed {
	changes := slices.Clone(r.changes)
	if r.reopened != nil {
		changes = append(changes, *r.reopened)
	}
	for _, edit := range append(slices.Clone(h.UserContentEdits.Nodes), BodyEdit{h.LastEditedAt, h.Editor}) {
		d := deed{by: edit.Editor.RESTLogin(), what: "changed its text", at: edit.EditedAt}
		if !slices.ContainsFunc(r.toolEdits, d.isPartOf) {
			changes = append(changes, d)
		}
	}
	slices.SortStableFunc(changes, func(a, b deed) int { return b.at.Compare(a.at) })
	at := slices.IndexFunc(changes, func(d deed) bool { return !d.at.Before(r.mark.at) && !r.Writes(d.by) })
	if at < 0 {
		return nil
	}
	return &changes[at]
}

func (d deed) isPartOf(edit toolEdit) bool {
	return d.by == edit.by && !d.at.Before(edit.from) && (edit.until.IsZero() || !d.at.After(edit.until))
}

// mayHaveLostEdits reports whether GitHub may have dropped an edit that followed the mark.
func (r *replay) mayHaveLostEdits(edits []BodyEdit) bool {
	earlier := 0
	for _, edit := range edits {
		if edit.EditedAt.Before(r.mark.at) {
			earlier++
		}
	}
	return len(edits) >= keptEdits && earlier <= 1
}
