package tasktree

import (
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
}

var (
	clauseStart = plan.Pattern(`(?i)(\bnot |n't |\bno |before/)?(?:\b|_)(depends?[ _-](?:up)?on|dependent on|blocked[ _-](?:by|on)|` +
		`(?:depends|dependencies|dependency|deps?)[*_]*:|after|requires)[*_:]*(?:\s+|$)`)
	clauseEnd = plan.Pattern(`[);|·]|\s[-–—]\s|—|\.(?:\s|$)|$`)
	brackets  = plan.Pattern(`\s*\([^()]*\)`)
)

func clauses(text string) []clause {
	const most = 20
	if !plan.HasAny(text, "dep", "after", "blocked", "requires") {
		return nil
	}
	var found []clause
	starts := clauseStart().FindAllStringSubmatchIndex(text, most)
	for i, at := range starts {
		if negated := at[2] >= 0; negated {
			continue
		}
		rest := text[at[1]:]
		if i+1 < len(starts) {
			rest = text[at[1]:starts[i+1][0]]
		}
		// Blanks keep the offsets of what follows a remark in brackets.
		rest = brackets().ReplaceAllStringFunc(rest, func(remark string) string { return strings.Repeat(" ", len(remark)) })
		length := clauseEnd().FindStringIndex(rest)[0]
		word := strings.ToLower(text[at[4]:at[5]])
		c := clause{start: at[0], end: at[1] + length, names: strings.Trim(rest[:length], " ,]_")}
		c.firm = word != "after" && word != "requires" || strings.Contains(text[at[5]:at[1]], ":")
		c.apart = c.isApartIn(text)
		found = append(found, c)
	}
	return found
}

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

// isField reports whether c starts its line, or a cell of it: "Size: M | Deps: T2".
func (c clause) isField(text string) bool {
	before := strings.TrimRight(text[:c.start], " *_")
	return strings.Trim(before, "-*+> ") == "" || strings.Contains(text[c.start:c.end], ":") && (strings.HasSuffix(before, "|") || strings.HasSuffix(before, "·"))
}

// StartsWithBlockers reports whether a line starts as "Depends on T3" does.
func StartsWithBlockers(text string) bool {
	found := clauses(text)
	return len(found) > 0 && found[0].isField(text)
}

// withoutClauses returns the words of a title.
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
			if strings.Count(title, "(") > strings.Count(title, ")") && strings.HasPrefix(text[c.end:], ")") {
				kept += ")"
			}
			from = len(text) - len(strings.TrimLeft(text[c.end:], ")]"))
		}
	}
	return kept + text[from:]
}
