package ralph

import (
	"strings"

	"pullwork/cmd/internal/importer/jsonat"
)

// labelled returns a field as a paragraph, or nothing if it is empty. The name is
// in a code span, so that a board does not take it for a field of its own.
func labelled(name string, part jsonat.Value) string {
	if part.IsEmpty() {
		return ""
	}
	return "`" + name + "`:\n" + text(part)
}

// text returns a string or a number as it is, and anything else as a markdown list.
func text(value jsonat.Value) string {
	if !value.IsArray() && !value.IsObject() {
		return scalar(value)
	}
	var list strings.Builder
	writeList(&list, value, "")
	return strings.TrimSpace(list.String())
}

func writeList(list *strings.Builder, value jsonat.Value, indent string) {
	const deepest = len("      ")
	for name, part := range value.Parts() {
		if part.IsEmpty() {
			continue
		}
		list.WriteString(indent + "- ")
		if name != "" {
			list.WriteString("`" + name + "`: ")
		}
		if (part.IsArray() || part.IsObject()) && len(indent) < deepest {
			list.WriteString("\n")
			writeList(list, part, indent+"  ")
		} else {
			list.WriteString(scalar(part) + "\n")
		}
	}
}

// scalar returns what is neither a string, a number nor null as it is written.
func scalar(value jsonat.Value) string {
	word, err := jsonat.Decode[jsonat.Word](value)
	if err != nil {
		return value.Text
	}
	return string(word)
}
