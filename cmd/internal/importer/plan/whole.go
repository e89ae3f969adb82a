package plan

import "strings"

// AskAnAgent is the way out for a source that no reader understands.
const AskAnAgent = "have an agent read it, with `git pull-work plan FILE --agent NAME`"

// ShareQuoted makes a document, which starts on a line, the shared text of the
// plan's tasks. It is quoted, so that none of its fields and checkboxes is taken
// for an item's own. Every page has a copy, so a long one is cut and listed.
func (p *Plan) ShareQuoted(line int, document string) {
	const longest = 64 << 10
	room := min(longest, MaxBytes/max(1, len(p.Tasks)))
	var quoted strings.Builder
	for text := range strings.Lines(strings.TrimSpace(document)) {
		text = Quotation(text)
		if quoted.Len()+len(text) > room {
			p.Skip(line, "what the plan says of all tasks is over %d KiB, so the items have only its start; keep the plan in the repository, where agents can read the rest", room>>10)
			quoted.WriteString("\nThe plan goes on. Read the rest in its file.\n")
			break
		}
		quoted.WriteString(text)
	}
	p.Shared = quoted.String()
}
