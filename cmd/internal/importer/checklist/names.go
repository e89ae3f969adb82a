package checklist

import (
	"slices"
	"strings"

	"pullwork/cmd/internal/importer/plan"
)

// names finds tasks by the ways in which a plan speaks of them.
type names struct {
	entries []*entry
	titles  []string // as slugs, with a hyphen at each end

	byLabel, byPosition, byTitle map[string][]*entry
	// bySection has the tasks under a heading, by its text and by its lead,
	// such as "Phase 2" or "US1".
	bySection map[string][]*entry
	// stems are the letters that lead the plan's ids.
	stems map[string]bool
}

const rangeEnd = twoPartID + `|(?:[A-Za-z]+-?)?\d[\d.]*`

var (
	sectionLead = plan.Pattern(`(?i)\b(phase|stage|milestone|sprint|step|task|user story|story|US) ?-?(\d+(?:\.\d+)*[a-z]?)\b`)
	leadingName = plan.Pattern(`^(?i:tasks?|steps?|items?)? ?(#)?([A-Z]{1,5}\d{1,3}-[A-Z]{0,3}|[A-Z]{2,5}-[A-Z]{1,5}-?|[A-Za-z]{0,5}-?)(\d{1,5}(?:\.\d+)*[A-Za-z]?)\b\s*(.*)$`)
	nameRange   = plan.Pattern(`^(?i:tasks )?(` + rangeEnd + `) ?(?:-|–|\.\.+|to|through) ?(` + rangeEnd + `)\b`)
	finishWords = plan.Pattern(`(?i)(?:^|\s+)(?:(?:is|are|has|have|being)\s+)?(?:done|completed?|completes|completion|finished|merged|lands|landed)$`)
	headingLead = plan.Pattern(`(?i)^(?:\w+ )?\d+(?:\.\d+)*\W+|\s*\(.*`)
)

func newNames(entries []*entry, sections []*section) *names {
	n := &names{
		entries: entries, stems: map[string]bool{},
		byLabel: map[string][]*entry{}, byPosition: map[string][]*entry{}, byTitle: map[string][]*entry{}, bySection: map[string][]*entry{},
	}
	for _, e := range entries {
		title := plan.Slug(withoutClauses(e.text))
		n.titles = append(n.titles, "-"+title+"-")
		n.byTitle[title] = append(n.byTitle[title], e)
		if found := leadingName().FindStringSubmatch(e.label); found != nil {
			key := labelKey(e.label)
			n.byLabel[key] = append(n.byLabel[key], e)
			n.stems[strings.ToLower(found[2])] = true
		} else if e.position != "" {
			n.byPosition[e.position] = append(n.byPosition[e.position], e)
			n.stems[""] = true
		}
	}
	for _, s := range sections {
		heading := withoutClauses(s.heading.text)
		keys := append(sectionKeys(heading), plan.Slug(heading), plan.Slug(headingLead().ReplaceAllString(heading, "")))
		for _, key := range keys {
			if _, taken := n.bySection[key]; !taken && key != "" && len(s.tasks) > 0 {
				n.bySection[key] = s.tasks
			}
		}
	}
	return n
}

var zeros = plan.Pattern(`^([a-z]*)-?0*(\d)`)

// labelKey makes T7, T-7 and T007 agree.
func labelKey(label string) string {
	return zeros().ReplaceAllString(strings.ToLower(label), "$1$2")
}

func sectionKeys(text string) []string {
	var keys []string
	for _, found := range sectionLead().FindAllStringSubmatch(text, -1) {
		kind := strings.ToLower(found[1])
		if strings.HasSuffix(kind, "story") {
			kind = "us"
		}
		keys = append(keys, kind+" "+strings.ToLower(found[2]))
	}
	return keys
}

// find returns the tasks that a name means to the task from, which may be nil.
// If there are none, id is the name's id where it has the shape of the plan's.
func (n *names) find(name string, from *entry) (found []*entry, id string) {
	name = finishWords().ReplaceAllString(strings.Trim(name, " *_`\"“”'[]:."), "")
	slug := plan.Slug(name)
	if titled := near(n.byTitle[slug], from); len(titled) == 1 {
		return titled, ""
	}
	if ends := nameRange().FindStringSubmatch(name); ends != nil {
		found = n.between(n.withID(ends[1], from), n.withID(ends[2], from))
		if found != nil {
			return found, ""
		}
	}
	if at := sectionLead().FindStringIndex(name); at != nil && at[0] == 0 {
		found = n.bySection[sectionKeys(name)[0]]
		if found != nil {
			return found, ""
		}
	}
	if lead := leadingName().FindStringSubmatch(name); lead != nil {
		id = lead[2] + lead[3]
		// A bare number that leads other words counts something: 5 seconds.
		counts := lead[4] != "" && strings.HasPrefix(name, lead[3])
		if !counts && (n.stems[strings.ToLower(lead[2])] || lead[2] == "T" || lead[1] != "") {
			return n.withID(id, from), id
		}
	}
	return n.bySection[strings.TrimSuffix(slug, "-phase")], ""
}

func (n *names) withID(id string, from *entry) []*entry {
	found := n.byLabel[labelKey(id)]
	if found == nil {
		found = n.byPosition[id]
	}
	if found == nil {
		found = n.byLabel["t"+labelKey(id)]
	}
	return near(found, from)
}

// near narrows several tasks with one name to those beside from, if any are.
func near(found []*entry, from *entry) []*entry {
	if len(found) < 2 || from == nil {
		return found
	}
	for _, beside := range []func(e *entry) bool{
		func(e *entry) bool { return e.section == from.section && e.parent == from.parent },
		func(e *entry) bool { return e.section == from.section },
	} {
		if kept := slices.DeleteFunc(slices.Clone(found), func(e *entry) bool { return e == from || !beside(e) }); len(kept) > 0 {
			return kept
		}
	}
	return found
}

func (n *names) between(first, last []*entry) []*entry {
	if len(first) == 0 || len(last) == 0 {
		return nil
	}
	if from, to := slices.Index(n.entries, first[0]), slices.Index(n.entries, last[0]); from <= to {
		return n.entries[from : to+1]
	}
	return nil
}

// byWords returns the one other task whose title has the words of a name.
func (n *names) byWords(name string, from *entry) []*entry {
	words := "-" + strings.TrimPrefix(plan.Slug(finishWords().ReplaceAllString(name, "")), "the-") + "-"
	var found []*entry
	for i, title := range n.titles {
		if n.entries[i] != from && strings.Contains(title, words) {
			found = append(found, n.entries[i])
			if len(found) > 1 {
				return nil
			}
		}
	}
	return found
}
