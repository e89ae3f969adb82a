package checklist

import (
	"slices"
	"strings"

	"pullwork/cmd/internal/importer/plan"
)

var (
	specKitID     = plan.Pattern(`^T-?\d`)
	specKitTask   = plan.Pattern(`(?m)^[^\pL\n]*[xX]?[^\pL\n]*T-?(?:\d{3}|\d+\W*\[P\])`)
	specKitMarks  = plan.Pattern(`(?im)^#*\W*phase\b|\[(?:P|US\d+)\]`)
	phaseHeading  = plan.Pattern(`(?i)^\W*(?:final )?phase\b`)
	storyHeading  = plan.Pattern(`(?i)\buser story\b|\bUS ?\d`)
	sharedHeading = plan.Pattern(`(?i)\b(?:set-?up|foundation(?:al)?|polish)\b`)
	storyPriority = plan.Pattern(`(?i)\bpriority\W*(P\d)\b`)
	featureFolder = plan.Pattern(`specs/(\d[^/\s]*)/`)
)

func isSpecKit(text string) bool {
	return specKitTask().MatchString(text) && specKitMarks().MatchString(text)
}

func isSpecKitID(label string) bool { return specKitID().MatchString(label) }

func isPhase(s *section) bool { return s.level > 0 && phaseHeading().MatchString(s.heading.text) }

// phaseOf returns the phase around a section, or else its outermost heading
// below the title.
func phaseOf(s *section) *section {
	path := s.path()
	if at := slices.IndexFunc(path, func(s *section) bool { return s.level > 1 && isPhase(s) }); at >= 0 {
		return path[at]
	}
	if at := slices.IndexFunc(path, func(s *section) bool { return s.level > 1 }); at >= 0 {
		return path[at]
	}
	return s
}

func isStory(phase *section, tasks []*entry) bool {
	if storyHeading().MatchString(phase.heading.text) {
		return true
	}
	return !sharedHeading().MatchString(phase.heading.text) && !slices.ContainsFunc(tasks, func(e *entry) bool {
		return !slices.ContainsFunc(e.task.Labels, func(label string) bool { return strings.Contains(label, "US") })
	})
}

// orderPhases makes each phase wait on the one before it, except that a run of
// user stories goes side by side.
func (r *reader) orderPhases() {
	var shared, stories []*entry // what the last other phase, and the stories since, end with
	for _, tasks := range runs(r.children(nil), func(a, b *entry) bool { return phaseOf(a.section) == phaseOf(b.section) }) {
		phase := phaseOf(tasks[0].section)
		if found := storyPriority().FindStringSubmatch(phase.heading.text); found != nil {
			for _, e := range phase.tasks {
				e.task.Priority = min(2+int(found[1][1])-'1', 5)
			}
		}
		switch {
		case isStory(phase, tasks):
			stories = append(stories, r.chain(shared, tasks)...)
		case stories != nil:
			shared = r.chain(stories, tasks)
			stories = nil
		default:
			shared = r.chain(shared, tasks)
		}
	}
}

// chain puts tasks in order, behind those in front, and returns what the next
// would wait on. Neighbours that are marked [P] under one heading share a place.
func (r *reader) chain(front, tasks []*entry) []*entry {
	for _, group := range runs(tasks, func(a, b *entry) bool { return a.parallel && b.parallel && a.section == b.section }) {
		for _, e := range group {
			r.wait(e, front)
			r.chain(nil, r.children(e))
		}
		if slices.ContainsFunc(group, isOpen) {
			front = group
		} else {
			// A finished task holds nothing back, so the open ones before it have to.
			front = append(slices.DeleteFunc(slices.Clone(front), func(e *entry) bool { return !isOpen(e) }), group...)
		}
	}
	return front
}

func isOpen(e *entry) bool { return !e.task.Status.Finished() }

// runs splits entries wherever two neighbours do not belong together.
func runs(entries []*entry, together func(a, b *entry) bool) [][]*entry {
	var all [][]*entry
	start := 0
	for i := range entries {
		if i+1 == len(entries) || !together(entries[i], entries[i+1]) {
			all = append(all, entries[start:i+1])
			start = i + 1
		}
	}
	return all
}
