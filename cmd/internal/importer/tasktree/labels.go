package tasktree

import (
	"cmp"
	"strconv"
	"strings"

	"pullwork/cmd/internal/importer/plan"
	"pullwork/cmd/internal/plain"
	"pullwork/selection"
)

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
	storyMark = plan.Pattern(`^[*\x60]*\[((?:[A-Z]+-)?(?i:US) ?\d+[\w, +/-]*)\][*\x60]*\s*`)
	// parallelMark may stand behind other marks, or at the end.
	parallelMark = plan.Pattern(`^((?:\[[^\]]{1,20}\]\s*)*?)[*\x60]*(?:\[[Pp]\]|\(P\))[*\x60]*\s*|` +
		`\s[*_]*[\[(](?:P|(?i:(?:can run )?(?:in )?parallel))[\])][*_]*$`)
	// leadingDate says when a task was last touched, and is no part of its title.
	leadingDate   = plan.Pattern(`^\(\d{4}-\d\d-\d\d[^)]{0,20}\)\s+`)
	givesReason   = plan.Pattern(`^[*_ ]*(?:[-–—:(\[]\s*[^>\s]|$)`)
	starredNumber = plan.Pattern(`^(\d+(?:\.\d+)*\.?)\\?\*\s`)
)

// SetText takes the id and the marks off the start of a task's text.
func (n *Node) SetText(text string) {
	text = n.takeStrike(text)
	if found := starredNumber().FindStringSubmatch(text); found != nil {
		n.SetOptional()
		text = found[1] + " " + text[len(found[0]):]
	}
	text = n.takeMarks(leadingDate().ReplaceAllString(text, ""))
	if found := leadingLabel().FindStringSubmatch(text); found != nil && n.Label == "" {
		n.Label = found[1] + strings.Join(found[3:], "")
		text = found[2] + text[len(found[0]):]
	}
	n.Text = n.takeStrike(strings.TrimPrefix(n.takeMarks(strings.TrimLeft(text, " :–—")), "- "))
}

// takeStrike cancels a task that is struck out. "~~Old~~ New" is only a correction, and
// "~~Old~~ - moved" gives the reason.
func (n *Node) takeStrike(text string) string {
	inner, struck := strings.CutPrefix(text, "~~")
	old, after, closed := strings.Cut(inner, "~~")
	if !struck || !closed {
		return text
	}
	if strings.HasSuffix(inner, "~~") || givesReason().MatchString(after) {
		n.Task.Status = selection.Cancelled
	}
	return old + after
}

// SetHeading gives a group its text. "(parallel)" there is said of what is under it.
func (n *Node) SetHeading(text string) {
	n.Text = text
	n.sideBySide = parallelMark().MatchString(text)
}

func (n *Node) takeMarks(text string) string {
	if !strings.ContainsAny(text, "[(") {
		return text
	}
	if parallelMark().MatchString(text) {
		n.Parallel = true
		text = parallelMark().ReplaceAllString(text, "$1")
	}
	for {
		found := storyMark().FindStringSubmatch(text)
		if found == nil {
			return text
		}
		n.Task.Labels = append(n.Task.Labels, strings.FieldsFunc(strings.Replace(strings.ToUpper(found[1]), "US ", "US", 1), func(r rune) bool {
			return strings.ContainsRune(", +/", r)
		})...)
		text = text[len(found[0]):]
	}
}

// title is the text less its blockers. It does not depend on what they name, so
// adding one never changes a task's id.
func (n *Node) title() string {
	const longest = 120
	return plain.Clip(plan.OneLine(strings.ReplaceAll(withoutClauses(n.Text), "**", "")), longest)
}

// giveIDs names a task by its label or else its title. Where several share a
// name, what each is under tells them apart.
func (t *Tree) giveIDs() {
	tasks := t.Root.Tasks()
	count := map[string]int{}
	for _, n := range tasks {
		n.Task.Title = cmp.Or(n.title(), n.Label)
		n.Task.ID = cmp.Or(plan.Slug(n.Label), plan.ShortSlug(n.Task.Title))
		count[n.Task.ID]++
	}
	used := map[string]bool{}
	tries := map[string]int{}
	for _, n := range tasks {
		id := n.Task.ID
		if under := plan.ShortSlug(cmp.Or(n.Parent.Task.ID, n.Parent.Text)); count[id] > 1 && under != "" && !t.OwnIDs {
			id = under + "-" + id
		}
		for n.Task.ID = id; used[n.Task.ID]; tries[id]++ {
			n.Task.ID = id + "-" + strconv.Itoa(tries[id]+2)
		}
		if t.OwnIDs && n.Task.ID != id {
			t.Plan.Skip(n.Line, "another task has the id %s too, so this one is %s", id, n.Task.ID)
		}
		used[n.Task.ID] = true
	}
}
