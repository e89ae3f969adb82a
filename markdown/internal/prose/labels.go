package prose

import (
	"regexp"
	"strings"
	"sync"

	"pullwork/markdown/internal/neutral"
	"pullwork/markdown/internal/source"
	"pullwork/markdown/internal/wording"
)

// bodyLabels are the labels that only a body has, beside the names of the keys.
var bodyLabels = map[string]neutral.Key{
	"currentstatus": neutral.KeyStatus, "taskstatus": neutral.KeyStatus, "overallstatus": neutral.KeyStatus,
	"estado": neutral.KeyStatus, "statut": neutral.KeyStatus, "stato": neutral.KeyStatus, "статус": neutral.KeyStatus,
	"状态": neutral.KeyStatus, "狀態": neutral.KeyStatus, "状態": neutral.KeyStatus, "ステータス": neutral.KeyStatus, "상태": neutral.KeyStatus,
	"dependency": neutral.KeyBlockedBy, "dependsupon": neutral.KeyBlockedBy, "blockedon": neutral.KeyBlockedBy,
	"blocker": neutral.KeyBlockedBy, "prerequisites": neutral.KeyBlockedBy, "prerequisite": neutral.KeyBlockedBy, "requires": neutral.KeyBlockedBy,
	"dependencias": neutral.KeyBlockedBy, "dependências": neutral.KeyBlockedBy, "dependede": neutral.KeyBlockedBy, //nolint:misspell // Spanish
	"dépendances": neutral.KeyBlockedBy, "dipendenze": neutral.KeyBlockedBy,
	"abhängigkeiten": neutral.KeyBlockedBy, "zależności": neutral.KeyBlockedBy, "зависимости": neutral.KeyBlockedBy,
	"前置依赖": neutral.KeyBlockedBy, "依赖": neutral.KeyBlockedBy, "依賴": neutral.KeyBlockedBy, "依存": neutral.KeyBlockedBy, "依存関係": neutral.KeyBlockedBy, "의존성": neutral.KeyBlockedBy,
}

// isLabel refuses a sentence, code, a checkbox and a quotation.
func isLabel(text string) bool { return len(text) <= 48 && !strings.ContainsAny(text, "`[\"") }

// labelKey returns the key that a label names, if a body may state it.
func (r *Reader) labelKey(label string) neutral.Key {
	label, _, _ = strings.Cut(label, "(")
	if !isLabel(label) {
		return neutral.KeyOther
	}
	label = strings.TrimLeft(label, "0123456789.")
	switch k := r.keys.Of(label); k {
	case neutral.KeyStatus, neutral.KeyPriority, neutral.KeyBlockedBy, neutral.KeyBlocks:
		return k
	case neutral.KeyOther:
		k, _ = wording.Lookup(bodyLabels, label)
		return k
	default:
		return neutral.KeyOther
	}
}

// cutLabel splits "Label: value". With no colon, all is label.
func cutLabel(e source.Excerpt) (label string, value source.Excerpt, found bool) {
	for _, colon := range [...]string{":", "："} {
		if i := strings.Index(e.Text, colon); i >= 0 {
			return e.Text[:i], e.Cut(i+len(colon), len(e.Text)), true
		}
	}
	return e.Text, source.Excerpt{At: e.End()}, false
}

// nextLabel finds where a line goes on to another label.
var nextLabel = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\s*(?:[|·•]|<br\s*/?>)\s*([*_]*\pL[\pL ]{0,24}[*_]*:)|[\s,;]+(\*\*\pL[\pL ]{0,24}(?::\*\*|\*\*:))`)
})

// withoutStrayMarks leaves out of a value the marks that close its label's emphasis.
func withoutStrayMarks(label string, value source.Excerpt) source.Excerpt {
	marks := label[:len(label)-len(strings.TrimLeft(label, "*_"))]
	if i := strings.Index(value.Text, marks); marks != "" && !strings.Contains(label[len(marks):], marks) && i >= 0 {
		if i == 0 {
			return value.Cut(len(marks), len(value.Text)).Trim(blanks)
		}
		return value.Cut(0, i).Trim(blanks)
	}
	return value
}

// hasSeveralLabels spares most lines the pattern of nextLabel.
func hasSeveralLabels(line string) bool {
	if strings.Count(line, ":") <= 1 {
		return false
	}
	return strings.ContainsAny(line, "|·•<") || strings.Count(line, "**") > 2
}
