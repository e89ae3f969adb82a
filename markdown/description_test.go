package markdown

import "testing"

func TestBareTextBecomesABacklogTasksDescription(t *testing.T) {
	const (
		head     = "---\nid: TASK-1\ntitle: A\nstatus: To Do\n---\n"
		wrapped  = "\n## Description\n\n<!-- SECTION:DESCRIPTION:BEGIN -->\nNew\n<!-- SECTION:DESCRIPTION:END -->\n"
		criteria = "## Acceptance Criteria\n<!-- AC:BEGIN -->\n- [ ] #1 a\n<!-- AC:END -->\n"
	)
	for text, want := range map[string]string{
		"New":                wrapped,
		"New\n\n" + criteria: wrapped + "\n" + criteria,
		wrapped:              wrapped,
		criteria:             criteria,
		"Unchanged\n":        "Unchanged\n",
		"":                   "",
	} {
		after, err := dialect(t, "backlog-md").SetBody("backlog/tasks/task-1 - A.md", []byte(head+"Unchanged\n"), text)
		equal(t, err, nil)
		equal(t, string(after), head+want)
	}
}
