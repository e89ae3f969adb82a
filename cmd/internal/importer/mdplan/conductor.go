package mdplan

import (
	"strings"

	"pullwork/cmd/internal/importer/plan"
)

var (
	conductorTask = plan.Pattern(`^[-*+]\s+\[.\]\s+[*_]*Task[*_]*:`)
	// conductorWords are "Task:" before a title, and the checkpoint after a finished phase.
	conductorWords = plan.Pattern(`^[*_]*(?i:(?:sub-?)?task)[*_]*:[*_]*\s*|\s+\[checkpoint:[^\]]*\]$`)
	// commitAtEnd is what Conductor adds to a task that is done.
	commitAtEnd = plan.Pattern(`\s+(?:[-–—]\s+)?[\[(\x60]*(?i:(?:commit|sha):?\s*)?\x60?([0-9a-f]{7,40})[\])\x60]*$`)
)

func isConductor(d *document) bool {
	return d.under("conductor/tracks") || d.has("Task", conductorTask().MatchString)
}

// readConductor reads tasks that run in order, though they have no numbers.
func readConductor(r *reader) {
	r.dialect = dialect{begun: "~", steps: true, clean: withoutConductorWords}
	r.Sequence = true
	r.readTasks()
}

// withoutConductorWords leaves a title that is the same before and after its task is done.
func withoutConductorWords(text string) string {
	const shortHash = 7
	text = conductorWords().ReplaceAllString(text, "")
	found := commitAtEnd().FindStringSubmatch(text)
	if found == nil {
		return text
	}
	// A date has only digits, and a word has none.
	if hash := found[1]; !strings.ContainsAny(hash, "0123456789") || len(hash) > shortHash && !strings.ContainsAny(hash, "abcdef") {
		return text
	}
	return strings.TrimSuffix(text, found[0])
}
