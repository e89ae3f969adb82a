package checklist

import (
	"slices"
	"strings"
	"unicode/utf8"

	"pullwork/cmd/internal/importer/plan"
)

// A clause is words such as "depends on T012 and T013".
type clause struct {
	start, end int
	names      string
	// apart means that it is set off from the sentence, as by brackets. Other
	// clauses are often prose: "log out after ten minutes".
	apart bool
	// firm means that its first words can only announce a blocker.
	firm bool
	// inverse means that what it names waits on the task: "blocks T4".
	inverse bool
	// weak means that its first words are mostly prose, as in "needs review". It
	// counts only for what it names by id or whole title, and stays in the title.
	weak bool
}

var (
	clauseStart = plan.Pattern(`(?i)(\bnot |n't |\bno |before/)?\b(depends?[ _-](?:up)?on|dependent on|blocked[ _-](?:by|on)|` +
		`(?:depends|dependencies|dependency|deps?)[*_]*:|after|requires|needs|pre-?req(?:uisite)?s?|wait(?:s|ing)? (?:on|for)|once|(?:un)?blocks|before)[*_:]*(?:\s+|$)`)
	clauseEnd = plan.Pattern(`[);|·]|\s[-–—]\s|—|\.(?:\s|$)|$`)
	brackets  = plan.Pattern(`\s*\([^()]*\)`)
	separator = plan.Pattern(`(?i)\s*(?:,\s*and\s|\sand\s|[,&+、])\s*`)
	allAbove  = plan.Pattern(`(?i)^(?:all|everything)(?: of)?(?: the)? (?:previous|prior|preceding|above)\b`)
	noNames   = plan.Pattern(`(?i)^\W*(?:none|nothing|n/a|no\b.*)?\W*$`)
)

// Every clause has one of these.
var clauseLetters = []string{"dep", "after", "block", "req", "needs", "wait", "once", "before"}

func clauses(text string) []clause {
	const most = 20
	if lower := strings.ToLower(text); !slices.ContainsFunc(clauseLetters, func(word string) bool { return strings.Contains(lower, word) }) {
		return nil // the search below is slow
	}
	var found []clause
	starts := clauseStart().FindAllStringSubmatchIndex(text, most)
	for i, at := range starts {
		if negated := at[2] >= 0; negated {
			continue
		}
		rest := text[at[1]:]
		// "Depends on the once-a-day job" is one clause.
		if next := slices.IndexFunc(starts[i+1:], func(at []int) bool { return !isWeak(text[at[4]:at[5]]) || followsMark(text[:at[0]]) }); next >= 0 {
			rest = text[at[1]:starts[i+1+next][0]]
		}
		// Blanks keep the offsets of what follows a remark in brackets.
		rest = brackets().ReplaceAllStringFunc(rest, func(remark string) string { return strings.Repeat(" ", len(remark)) })
		length := clauseEnd().FindStringIndex(rest)[0]
		word := strings.ToLower(text[at[4]:at[5]])
		c := clause{start: at[0], end: at[1] + length, names: strings.Trim(rest[:length], " ,]")}
		c.inverse = word == "before" || strings.HasSuffix(word, "blocks")
		c.weak = isWeak(word)
		c.firm = !c.weak && (word != "after" && word != "requires" || strings.Contains(text[at[5]:at[1]], ":"))
		c.apart = !c.weak && c.isApartIn(text)
		found = append(found, c)
	}
	return found
}

func isWeak(word string) bool {
	return !slices.ContainsFunc([]string{"dep", "blocked", "after", "requires"}, func(start string) bool { return strings.HasPrefix(strings.ToLower(word), start) })
}

func followsMark(before string) bool { return strings.HasSuffix(strings.TrimRight(before, " *_"), ",") }

func (c clause) isApartIn(text string) bool {
	const mostWords = 6
	switch mark, _ := utf8.DecodeLastRuneInString(" " + strings.TrimRight(text[:c.start], " *_")); {
	case mark == '(' || mark == '[':
		return true
	case !strings.ContainsRune(" -+–—,;.|·", mark):
		return false
	}
	return c.firm || strings.Trim(text[c.end:], " .*_") == "" && len(strings.Fields(c.names)) <= mostWords && !strings.HasSuffix(c.names, ":")
}

// firmClauses leaves out the weak ones, for text that is no task's own.
func firmClauses(text string) []clause {
	return slices.DeleteFunc(clauses(text), func(c clause) bool { return c.weak })
}

func startsWithClause(text string) bool {
	found := firmClauses(text)
	return len(found) > 0 && strings.Trim(text[:found[0].start], "-*+_ ") == ""
}

// withoutClauses returns the words of a title. It does not depend on what the
// clauses name, so adding one never changes a task's id.
func withoutClauses(text string) string {
	kept := ""
	from := 0
	for _, c := range clauses(text) {
		if !c.apart || c.start < from {
			continue
		}
		before := kept + text[from:c.start]
		if title := strings.TrimRight(before, " *_([-–—,;.|·"); title != "" {
			kept = title
			from = len(text) - len(strings.TrimLeft(text[c.end:], ")]"))
		}
	}
	return kept + text[from:]
}

// resolve returns the tasks that a clause names, and the names that are no task's.
func (r *reader) resolve(c clause, from *entry) (found []*entry, ids, words []string) {
	if noNames().MatchString(c.names) {
		return nil, nil, nil
	}
	if from != nil && allAbove().MatchString(c.names) {
		siblings := r.children(from.parent)
		return siblings[:slices.Index(siblings, from)], nil, nil
	}
	if titled := near(r.names.byTitle[plan.Slug(c.names)], from); len(titled) == 1 {
		return titled, nil, nil
	}
	for _, name := range separator().Split(c.names, -1) {
		named, id := r.names.find(name, from)
		if named == nil && id == "" && c.apart && !r.specKit {
			named = r.names.byWords(name, from)
		}
		switch {
		case named != nil:
			found = append(found, named...)
		case id != "":
			ids = append(ids, id)
		case c.apart && plan.Slug(name) != "":
			words = append(words, strings.Trim(name, " *_`\"“”"))
		case !c.apart:
			return found, ids, words // the sentence goes on
		}
	}
	return found, ids, words
}

// readBlockers gives a task the blockers that its own words name.
func (r *reader) readBlockers(e *entry) {
	r.readClauses(e, e.first.number, clauses(e.text))
	for i, l := range e.detail {
		if l.code {
			continue
		}
		if found := blocksLine().FindStringSubmatch(l.text); found != nil {
			r.readClauses(e, l.number, []clause{{names: strings.TrimRight(found[1], "."), apart: true, inverse: true}})
			continue
		}
		found := clauses(l.text)
		if last := len(found) - 1; last >= 0 && found[last].names == "" && strings.Contains(l.text[found[last].start:], ":") {
			r.readListBelow(e, found[last], l, e.detail[i+1:])
		}
		if !startsWithClause(l.text) {
			// Of a task's further text, only a field counts: "Size: M | Deps: T2".
			found = slices.DeleteFunc(found, func(c clause) bool { return !isField(l.text, c) })
		}
		r.readClauses(e, l.number, found)
	}
}

func isField(text string, c clause) bool {
	before := strings.TrimRight(text[:c.start], " *_")
	return strings.Contains(text[c.start:c.end], ":") && (strings.Trim(before, "-*+") == "" || strings.HasSuffix(before, "|") || strings.HasSuffix(before, "·"))
}

// readListBelow reads the list items under a label such as "Depends on:". They
// often name libraries, so one that names no task is only listed.
func (r *reader) readListBelow(e *entry, c clause, label line, below []line) {
	c.firm = false
	for _, l := range below {
		item := listItem().FindStringSubmatch(l.text)
		if item == nil || l.code || l.indent < label.indent || l.indent == label.indent && listItem().MatchString(label.text) {
			return
		}
		c.names = item[2][:clauseEnd().FindStringIndex(item[2])[0]]
		r.readClauses(e, l.number, []clause{c})
	}
}

func (r *reader) readClauses(e *entry, line int, all []clause) {
	for _, c := range all {
		found, ids, words := r.resolve(c, e)
		if len(found) > 1 || !c.apart {
			// A range, a phase or a turn of speech may take in the task itself.
			found = slices.DeleteFunc(slices.Clone(found), func(other *entry) bool { return other == e })
		}
		switch {
		case c.weak:
			r.orderWeakly(e, found, c.inverse)
		case c.inverse:
			for _, other := range found {
				r.wait(other, []*entry{e})
			}
			r.skipNames(line, slices.Concat(ids, words))
		default:
			r.wait(e, found)
			e.task.BlockedBy = append(e.task.BlockedBy, ids...)
			// spec-kit's phases already put a task after what it builds on.
			if c.firm && !r.specKit {
				e.task.BlockedBy = append(e.task.BlockedBy, words...)
			} else if isOpen(e) {
				r.skipNames(line, words)
			}
		}
	}
}

// orderWeakly follows a turn of speech only where it agrees with the order of the
// file, so that it makes no cycle. What is left over is listed as a mention.
func (r *reader) orderWeakly(e *entry, named []*entry, inverse bool) {
	for _, other := range named {
		later := e
		earlier := other
		if inverse {
			later = other
			earlier = e
		}
		if earlier.first.number < later.first.number && !isFamily(e, other) {
			r.wait(later, []*entry{earlier})
		}
	}
}

func (r *reader) skipNames(line int, names []string) {
	if len(names) > 0 {
		r.plan.Skip(line, "%s names no task, so it orders nothing", plan.Quote(strings.Join(names, ", ")))
	}
}

var (
	blocksLine   = plan.Pattern(`(?i)^[-*+_ ]*blocks[*_]*:[*_ ]*(.+)`)
	orderHeading = plan.Pattern(`(?i)dependenc|execution order`)
	precedes     = plan.Pattern(`(?i)\s(?:blocks?|before|→|->)\s`)
)

func isAboutOrder(s *section) bool {
	return len(s.tasks) == 0 && slices.ContainsFunc(s.path(), func(s *section) bool {
		return len(s.tasks) == 0 && orderHeading().MatchString(s.heading.text)
	})
}

// readOrder reads what a section says of the order outside any task: in its
// heading, on a line of its own, or as notes under a heading of "Dependencies".
func (r *reader) readOrder(s *section) {
	if len(s.tasks) > 0 {
		r.orderAfter(s.tasks, s.heading)
	}
	notes := isAboutOrder(s)
	for _, l := range s.prose {
		switch {
		case l.code || l.text == "":
		case notes:
			r.readOrderNote(l)
		case len(s.tasks) > 0 && startsWithClause(l.text):
			r.orderAfter(s.tasks, l)
		}
	}
}

func (r *reader) readOrderNote(l line) {
	text := strings.TrimLeft(l.text, "-*+ ")
	if found := firmClauses(text); len(found) > 0 {
		subject, _, _ := strings.Cut(text[:found[0].start], ":")
		r.orderAfter(r.named(subject), l)
		return
	}
	var earlier []*entry
	for _, part := range precedes().Split(text, -1) {
		later := r.named(part)
		r.order(later, earlier, l.number)
		earlier = later
	}
}

// named returns the tasks that a text starts by naming, in brackets or not.
func (r *reader) named(text string) []*entry {
	found, _, _ := r.resolve(clause{names: brackets().ReplaceAllString(text, "")}, nil)
	if _, inner, ok := strings.Cut(text, "("); ok && found == nil {
		inner, _, _ = strings.Cut(inner, ")")
		found, _, _ = r.resolve(clause{names: inner}, nil)
	}
	return found
}

func (r *reader) orderAfter(later []*entry, l line) {
	for _, c := range firmClauses(l.text) {
		earlier, ids, words := r.resolve(c, nil)
		if len(later) > 0 && len(earlier) == 0 && (len(ids) > 0 || !r.specKit) {
			r.skipNames(l.number, slices.Concat(ids, words))
		}
		r.order(later, earlier, l.number)
	}
}

// mostNotes bounds the notes on groups of tasks, since each costs the groups' size.
const mostNotes = 1000

// order follows a note only where it agrees with the order of the file. Notes
// are prose, and one that was misread must not make a cycle.
func (r *reader) order(later, earlier []*entry, line int) {
	if len(later) == 0 || len(earlier) == 0 {
		return
	}
	if len(later)+len(earlier) > 2 {
		r.notes++
		if r.notes > mostNotes {
			return
		}
	}
	firsts, _ := ends(later)
	_, lasts := ends(earlier)
	if len(firsts) == 0 {
		return
	}
	above := slices.DeleteFunc(slices.Clone(lasts), func(e *entry) bool { return e.first.number >= firsts[0].first.number })
	for _, e := range firsts {
		r.wait(e, above)
	}
	if len(above) < len(lasts) {
		r.plan.Skip(line, "this note goes against the order of the tasks, and is not followed there")
	}
}

// ends returns the open tasks of a group that wait on no other of them, and
// those that no other waits on. Links between the ends order whole groups.
func ends(group []*entry) (firsts, lasts []*entry) {
	open := map[*entry]bool{}
	waiting := map[*entry]bool{}
	awaited := map[*entry]bool{}
	for _, e := range group {
		open[e] = isOpen(e)
	}
	for _, e := range group {
		for _, other := range e.waits {
			if open[e] && open[other] {
				waiting[e] = true
				awaited[other] = true
			}
		}
	}
	for _, e := range group {
		if open[e] && !waiting[e] {
			firsts = append(firsts, e)
		}
		if open[e] && !awaited[e] {
			lasts = append(lasts, e)
		}
	}
	return firsts, lasts
}
