package checklist

import (
	"slices"
	"strings"

	"pullwork/cmd/internal/importer/plan"
	"pullwork/cmd/internal/plain"
)

var (
	mention = plan.Pattern(`\b(?:` + twoPartID + `|[A-Z]{1,5}-?\d{1,5}(?:\.\d+)*[a-z]?)\b`)
	// stageHeading names a part of the work, and not a topic.
	stageHeading = plan.Pattern(`(?i)^\W*(?:phase|stage|step|milestone|sprint|wave) ?\d`)
)

// listMentions lists the open tasks that name another's id with no order between
// the two. That is how a blocker looks in words or a language that no clause knows.
func (r *reader) listMentions() {
	for _, e := range r.entries {
		if !isOpen(e) {
			continue
		}
		for _, l := range append([]line{{number: e.first.number, text: e.text}}, e.detail...) {
			if l.code || !strings.ContainsAny(l.text, "0123456789") {
				continue
			}
			var loose []string
			for _, id := range mention().FindAllString(l.text, 20) {
				if other := r.names.byLabel[labelKey(id)]; len(other) == 1 && isOpen(other[0]) && !r.areOrdered(e, other[0]) {
					loose = append(loose, id)
				}
			}
			if r.steps >= mostSteps {
				r.plan.Skip(l.number, "the plan is too large to check the ids that tasks name from here on; only their blockers order them")
				return
			} else if loose != nil {
				r.plan.Skip(l.number, "%s is named here, and the two tasks may run side by side; to order them, write \"(after %s)\"", plain.Some(loose, 5), loose[0])
			}
		}
	}
}

func isFamily(a, b *entry) bool {
	above := func(e, ancestor *entry) bool {
		for e != nil && e != ancestor {
			e = e.parent
		}
		return e != nil
	}
	return above(a, b) || above(b, a)
}

// mostSteps bounds the search for an order, over a whole plan.
const mostSteps = 2_000_000

func (r *reader) areOrdered(a, b *entry) bool {
	return isFamily(a, b) || r.waitsOn(a, b) || r.waitsOn(b, a)
}

// waitsOn follows blockers as a board does: a task waits on its children, and on
// its parent's blockers.
func (r *reader) waitsOn(from, goal *entry) bool {
	seen := map[*entry]bool{from: true}
	for queue := []*entry{from}; len(queue) > 0 && r.steps < mostSteps; queue = queue[1:] {
		next := slices.Clone(r.children(queue[0]))
		for e := queue[0]; e != nil; e = e.parent {
			next = append(next, e.waits...)
		}
		r.steps += len(next) + 1
		for _, e := range next {
			if e == goal {
				return true
			} else if !seen[e] {
				seen[e] = true
				queue = append(queue, e)
			}
		}
	}
	return false
}

// listEmptyPhases lists the parts of the work that are described, but have no checkbox.
func (r *reader) listEmptyPhases(sections []*section) {
	for _, s := range sections {
		described := slices.ContainsFunc(s.prose, func(l line) bool { return l.text != "" })
		if len(s.tasks) == 0 && described && !r.specKit && stageHeading().MatchString(s.heading.text) && !isAboutOrder(s) {
			r.plan.Skip(s.heading.number, "%s has no tasks: a task is a list item that starts with [ ]", plan.Quote(s.heading.text))
		}
	}
}

// isUnordered reports whether a plan counts its tasks or phases, as one that is to
// be read from the top does, and yet none waits on another.
func (r *reader) isUnordered(sections []*section) bool {
	numbered := 0
	phases := 0
	for _, e := range r.entries {
		if len(e.waits)+len(e.task.BlockedBy) > 0 {
			return false
		} else if isOpen(e) && e.label+e.position != "" {
			numbered++
		}
	}
	for _, s := range sections {
		if stageHeading().MatchString(s.heading.text) && slices.ContainsFunc(s.tasks, isOpen) {
			phases++
		}
	}
	return !r.specKit && (numbered > 1 || phases > 1)
}
