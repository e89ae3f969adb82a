package cursor

import (
	"strings"

	"pullwork/cmd/internal/importer/plan"
)

var (
	idComment    = plan.Pattern(`\A\s*<!--(?: +[0-9a-f]{8}[0-9a-f-]*)+ +-->`)
	todosHeading = plan.Pattern(`(?i)^### +To-dos\s*$`)
	checkbox     = plan.Pattern(`^[-*] \[(.)\] +(\S.*)`)
)

// readChecklist moves the to-dos of an older plan out of its body. The checkboxes
// under any other heading are the plan's own steps and criteria.
func (d *document) readChecklist() {
	if !strings.Contains(strings.ToLower(d.body), "to-dos") {
		return
	}
	var body strings.Builder
	var fence plan.Fence
	var details [][]string
	inList := false
	number := d.bodyLine - 1
	for line := range strings.Lines(d.body) {
		number++
		isCode := fence.Step(line)
		if !isCode && strings.HasPrefix(line, "#") {
			inList = todosHeading().MatchString(line)
			if inList {
				continue
			}
		}
		switch {
		case len(d.todos) > plan.MaxTasks:
			return
		case inList && !isCode && checkbox().MatchString(line):
			found := checkbox().FindStringSubmatch(line)
			d.todos = append(d.todos, todo{line: number, content: strings.TrimSpace(found[2]), status: statusOf(found[1])})
			details = append(details, nil)
		case inList && len(details) > 0 && indentOf(line) > 0:
			last := len(details) - 1
			details[last] = append(details[last], strings.TrimPrefix(line, "  "))
		default:
			body.WriteString(line)
		}
	}
	for i, lines := range details {
		d.todos[i].detail = strings.Join(lines, "")
	}
	d.body = idComment().ReplaceAllString(body.String(), "")
}

// statusOf returns the word for the mark in a checkbox.
func statusOf(mark string) string {
	switch mark {
	case " ":
		return "pending"
	case "x", "X":
		return "completed"
	}
	return "marked [" + mark + "]"
}
