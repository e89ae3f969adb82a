package checklist

import (
	"slices"
	"strings"

	"pullwork/cmd/internal/importer/plan"
	"pullwork/selection"
)

// An entry is a task as the source has it.
type entry struct {
	first   line
	section *section
	parent  *entry

	// label is the id that leads its text, and position its number in a
	// numbered list. Either may be empty.
	label, position string
	parallel        bool
	text            string // its first paragraph, less the above
	detail          []line

	task  plan.Task
	waits []*entry
}

const (
	idShape = `\d{1,3}(?:\.\d{1,3})+[a-z]?|` + twoPartID + `|[A-Z]{1,5}-?\d{1,5}(?:\.\d+)*[A-Za-z]?`
	// twoPartID is DB0-01, P0-T01 or API-AUTH-3.
	twoPartID = `(?:[A-Z]{1,5}\d{1,3}-[A-Z]{0,3}|[A-Z]{2,5}-[A-Z]{1,5}-?)\d{1,5}[a-z]?`
)

var (
	// A label that could be the first word of a title, as S3 or 3 could, has
	// to be set off from it.
	leadingLabel = plan.Pattern(`^[*_\x60]*(?:` +
		`(?i:task\s+)?(T-?\d{1,5}(?:\.\d+)*[A-Za-z]?|\d{1,3}(?:\.\d{1,3})+[a-z]?)[*_\x60]*(?:[.:)]+[*_]*\s|\s|$|(\[))|` +
		`(?i:task)\s+#?(\d{1,5}[a-z]?)\b[*_.:)]*|` +
		`#?(\d{1,5}|` + idShape + `)[*_\x60]*(?:[.:)][*_]*| [-–—])\s|` +
		`\[(` + idShape + `)\]\s|(` + twoPartID + `|[A-Z]{2,5}-\d{1,5})[*_\x60]*\s)`)
	marker       = plan.Pattern(`^[*\x60]*\[((?i:P)|(?:[A-Z]+-)?(?i:US) ?\d+[\w, +/-]*)\][*\x60]*\s*`)
	taskHeading  = plan.Pattern(`^(?:\[([ xX])\]\s*)?\W*((?i:task)\s+\d|T-?\d{3})`)
	step         = plan.Pattern(`(?i)^\W*step\b`)
	criteriaName = plan.Pattern(`(?i)^[\W\d]*(acceptance|(acceptance|success|completion|exit) (criteria|metrics)( \w+)?|definition of done|done when)\W*$`)
	excludedName = plan.Pattern(`(?i)^[\W\d]*(out of scope|non-?goals)\W*$`)
	taskLike     = plan.Pattern(`\[ ?[xX ] ?\]\s|^[☐☑☒]|^(?:[-*+]\s+|\d+\.\s+|\|\s*)?\W*T-?\d{3}\b`)
	// laterParallel finds a [P] that other marks stand before.
	laterParallel = plan.Pattern(`^((?:\[[^\]]{1,20}\]\s*)+)\[P\]\s*`)
	taskTable     = plan.Pattern(`(?i)^\|(?:.*\|)?\W*(?:tasks?|title|id|#)\W*\|(?:.*\|)?\W*(?:status|done)\W*\|`)
)

// setText takes the id and the markers off the start of a task's text.
func (e *entry) setText(text string) {
	if inner, struck := strings.CutPrefix(text, "~~"); struck && strings.Contains(inner, "~~") {
		text = strings.Replace(inner, "~~", "", 1)
		if strings.HasSuffix(inner, "~~") {
			e.task.Status = selection.Cancelled
		}
	}
	text = e.takeMarkers(text)
	if found := leadingLabel().FindStringSubmatch(text); found != nil {
		e.label = found[1] + strings.Join(found[3:], "")
		text = found[2] + text[len(found[0]):]
	}
	e.text = e.takeMarkers(strings.TrimLeft(text, " :–—"))
	e.text = strings.TrimPrefix(e.text, "- ")
	if rest, found := strings.CutSuffix(e.text, " [P]"); found {
		e.text = rest
		e.parallel = true
	}
}

func (e *entry) takeMarkers(text string) string {
	if found := laterParallel().FindStringSubmatch(text); found != nil {
		e.parallel = true
		text = found[1] + text[len(found[0]):]
	}
	for {
		found := marker().FindStringSubmatch(text)
		switch {
		case found == nil:
			return text
		case strings.EqualFold(found[1], "P"):
			e.parallel = true
		default:
			e.task.Labels = append(e.task.Labels, strings.FieldsFunc(strings.Replace(strings.ToUpper(found[1]), "US ", "US", 1), func(r rune) bool {
				return strings.ContainsRune(", +/", r)
			})...)
		}
		text = text[len(found[0]):]
	}
}

// box returns the entry that a line with a checkbox starts, or nil.
func box(l line) (e *entry, mark string) {
	if l.code || !strings.Contains(l.text, "[") {
		return nil, ""
	}
	found := checkbox().FindStringSubmatch(l.text)
	if found == nil {
		return nil, ""
	}
	e = &entry{first: l, position: found[1]}
	mark = strings.TrimSuffix(found[2], "\ufe0f")
	switch mark {
	case "":
		e.task.Status = selection.Todo
	case "x", "X", "✓", "✔", "✅":
		e.task.Status = selection.Done
	default:
		e.task.Status = selection.Backlog
	}
	if found[3] != "" {
		e.task.Labels = []string{"optional"}
	}
	e.setText(found[4])
	return e, mark
}

func (r *reader) add(e *entry, s *section) {
	e.section = s
	e.task.Line = e.first.number
	r.entries = append(r.entries, e)
	for ; s != nil; s = s.parent {
		s.tasks = append(s.tasks, e)
	}
}

// readHeadingTask makes one task of a section such as "Task 3: Add SSO", whose
// checkboxes are only steps or criteria. It returns nil for any other section.
func (r *reader) readHeadingTask(s *section) *entry {
	found := taskHeading().FindStringSubmatch(s.heading.text)
	if found == nil {
		return nil
	}
	e := &entry{first: s.heading, detail: s.lines}
	ticked := 0
	boxes := 0
	// Below the first step, every checkbox is a step or a part of one.
	inner := false
	for _, l := range s.lines {
		inner = inner || criteriaName().MatchString(l.text)
		if b, _ := box(l); b != nil {
			inner = inner || step().MatchString(b.text)
			if b.label != "" || !r.specKit && !inner && l.indent == 0 {
				return nil
			}
			boxes++
			if b.task.Status == selection.Done {
				ticked++
			}
		}
	}
	e.task.Status = selection.Todo
	if strings.EqualFold(found[1], "x") || strings.Contains(s.heading.text, "✅") || boxes > 0 && ticked == boxes {
		e.task.Status = selection.Done
	}
	e.setText(s.heading.text[len(found[0])-len(found[2]):])
	if e.label == "" {
		return nil
	}
	r.add(e, s.parent)
	return e
}

// longestParagraph bounds what is searched for a task's title and blockers.
const longestParagraph = 4 << 10

// A listReader walks the lines of one section.
type listReader struct {
	*reader
	section *section
	// open is the tasks that an indented line could belong to, outermost first.
	open []*entry
	// criteriaBelow is the indentation past which checkboxes are criteria, or -1.
	criteriaBelow int
}

func (r *reader) readLists(s *section) {
	lists := listReader{reader: r, section: s, criteriaBelow: -1}
	for i, l := range s.lines {
		if len(r.entries) > plan.MaxTasks || r.plan.Full() {
			return
		}
		lists.read(l, i > 0 && s.lines[i-1].text != "" && !s.lines[i-1].code)
	}
}

func (r *listReader) read(l line, adjoins bool) {
	e, mark := box(l)
	// A line that only continues a paragraph needs no indentation.
	wraps := adjoins && e == nil && !l.code && l.text != "" && !listItem().MatchString(l.text) &&
		!strings.ContainsAny(l.text[:1], "*|>-") && !taskLike().MatchString(l.text)
	if l.text != "" && !wraps && (!l.code || l.text[0] == '`' || l.text[0] == '~') {
		// One space is a slip, not nesting.
		r.open = slices.DeleteFunc(r.open, func(o *entry) bool { return l.indent < o.first.indent+2 })
		if l.indent < r.criteriaBelow || l.indent == r.criteriaBelow && e == nil {
			r.criteriaBelow = -1
		}
	}
	if len(r.open) == 0 {
		r.criteriaBelow = -1
		r.readOutside(l, e, mark)
		return
	}
	switch owner := r.open[len(r.open)-1]; {
	case e != nil && (r.criteriaBelow >= 0 || r.specKit && !isSpecKitID(e.label)):
		owner.task.Criteria = append(owner.task.Criteria, plan.ListItems(l.text)...)
	case e != nil:
		e.parent = owner
		r.start(e, mark)
	case wraps && len(owner.detail) == 0 && len(owner.text) < longestParagraph && !isLabelled(l.text):
		owner.text += " " + l.text
	default:
		owner.detail = append(owner.detail, l)
		if !l.code && criteriaName().MatchString(l.text) {
			r.criteriaBelow = l.indent
		}
	}
}

var labelled = plan.Pattern(`^\W*\pL+( \pL+)?[*_]*:`)

// isLabelled reports whether a line starts anew, as "Files: a.go" does.
func isLabelled(text string) bool { return labelled().MatchString(text) || startsWithClause(text) }

// readOutside reads a line that is below no task.
func (r *listReader) readOutside(l line, e *entry, mark string) {
	s := r.section
	switch {
	case e == nil:
		s.prose = append(s.prose, l)
		if !l.code && r.looksLikeTask(l) {
			r.plan.Skip(l.number, "%s is no task: a task is a list item that starts with [ ]", plan.Quote(l.text))
		} else if !l.code && strings.HasPrefix(l.text, "|") && taskTable().MatchString(l.text) {
			r.plan.Skip(l.number, "the rows of this table are no tasks: a task is a list item that starts with [ ]")
		}
	case slices.ContainsFunc(s.path(), func(s *section) bool { return excludedName().MatchString(s.heading.text) }):
		r.plan.Skip(l.number, "%s is out of scope", plan.Quote(e.text))
	case e.label == "" && criteriaName().MatchString(s.heading.text):
		r.plan.Skip(l.number, "%s is a criterion, not a task", plan.Quote(e.text))
	case r.specKit && !isSpecKitID(e.label):
		s.prose = append(s.prose, l)
		r.plan.Skip(l.number, "%s has no id such as T001, which every task of spec-kit has", plan.Quote(l.text))
	default:
		r.start(e, mark)
	}
}

// looksLikeTask reports whether the author may have meant a line as a task.
// The notes that end a spec-kit file name tasks, and are none.
func (r *listReader) looksLikeTask(l line) bool {
	if phase := phaseOf(r.section); r.specKit {
		return taskLike().MatchString(l.text) && (isPhase(phase) && phase.parent.level <= 1 || strings.Contains(l.text, "[ ]"))
	}
	return taskLike().MatchString(l.text) || l.indent == 0 && listItem().MatchString(l.text) && !isAboutOrder(r.section)
}

func (r *listReader) start(e *entry, mark string) {
	if plan.Slug(e.text) == "" {
		r.plan.Skip(e.first.number, "the task has no words")
		return
	}
	if e.task.Status == selection.Backlog {
		r.plan.Skip(e.first.number, "the mark [%s] is unknown, so the task goes to the backlog", mark)
	}
	r.add(e, r.section)
	r.open = append(r.open, e)
}
