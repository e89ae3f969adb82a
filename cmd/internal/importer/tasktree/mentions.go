package tasktree

import (
	"slices"
	"strings"
	"unicode"

	"pullwork/cmd/internal/importer/outline"
	"pullwork/cmd/internal/importer/plan"
)

// A mention is two tasks of which one names the other, in whatever words or language.
// The cautious reading is that the later one waits.
type mention struct{ earlier, later *Node }

// needs before a name says which of the two waits.
var needs = plan.Pattern(`(?i)\b(?:needs|once|wait(?:s|ing)? (?:on|for)|pre-?req(?:uisite)?s?)[*_:]*\s+([^;()]+)`)

// readMentions returns the mentions between open tasks. Those that say which task
// needs the other are stated at once.
func (t *Tree) readMentions() []mention {
	if t.Statements == ReplaceOrder {
		return nil
	}
	titles := t.titlesByFirstWords()
	var all []mention
	for _, n := range t.nodes {
		if !n.Open() {
			continue
		}
		if found := needs().FindStringSubmatch(n.Text); found != nil {
			needed := t.resolve(clause{names: found[1]}, n).found
			t.stateFor(n, slices.DeleteFunc(slices.Clone(needed), func(other *Node) bool { return related(n, other) }))
		}
		for i, l := range append([]outline.Line{{Text: n.Text}}, n.Detail...) {
			// Kiro's "Requirements: 1.2" are not its tasks.
			if l.Code || plan.HasAny(l.Text, "requirements:", "requirements ") || isSaidToBeFree(l.Text) {
				continue
			}
			words := l.Text
			if i == 0 { // "Fix login on phones" only starts as "Fix login" does
				_, words, _ = strings.Cut(words, " ")
			}
			for _, other := range slices.Concat(t.mentionedByID(l.Text, n), titles.in(words)) {
				switch {
				case other.host != nil || !other.Holds() || related(n, other):
				case other.index < n.index:
					all = append(all, mention{other, n})
				case n.Holds():
					all = append(all, mention{n, other})
				}
			}
		}
	}
	return append(all, t.mentionsInNotes()...)
}

func isSaidToBeFree(text string) bool {
	return plan.HasAny(text, "parallel", "independent", "beside", "alongside", "concurrent", "not depend", "no depend", "n't depend", "并行", "不依赖", "並行", "並列")
}

// mentionedByID returns the tasks that a text names as "T3", "2.1" or "task 2".
func (t *Tree) mentionedByID(text string, from *Node) []*Node {
	if !strings.ContainsAny(text, "0123456789") {
		return nil
	}
	var found []*Node
	before := ""
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !isInID(r) }) {
		word = strings.Trim(word, ".-")
		kind := strings.TrimSuffix(strings.ToLower(before), "s")
		before = word
		switch {
		case !strings.ContainsAny(word, "0123456789"):
		case kind == from.Lead.Word && kind != "": // and not a step of its own
			found = append(found, t.names.withLead(word, kind, from)...)
		case kind == "task" || strings.Contains(word, ".") || 'A' <= word[0] && word[0] <= 'Z':
			found = append(found, first(t.names.withID(word, from))...)
		}
	}
	return found
}

func isInID(r rune) bool {
	return r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r) || r == '.' || r == '-')
}

// A titleIndex has the titles of two words or more, as slugs, by their first two words.
type titleIndex map[[2]string]map[string]*Node

func (t *Tree) titlesByFirstWords() titleIndex {
	index := titleIndex{}
	for title, nodes := range t.names.byTitle {
		if words := strings.SplitN(title, "-", 3); len(words) > 1 && len(nodes) == 1 {
			key := [2]string(words)
			if index[key] == nil {
				index[key] = map[string]*Node{}
			}
			index[key][title] = nodes[0]
		}
	}
	return index
}

// in returns the tasks whose whole titles are in a text.
func (x titleIndex) in(text string) []*Node {
	const mostWords = 12
	var found []*Node
	words := strings.Split(plan.Slug(text), "-")
	for i := 0; i+1 < len(words); i++ {
		titles := x[[2]string(words[i:])]
		for end := i + 2; titles != nil && end <= min(len(words), i+mostWords); end++ {
			if n := titles[strings.Join(words[i:end], "-")]; n != nil {
				found = append(found, n)
			}
		}
	}
	return found
}

func (t *Tree) orderByMention(all []mention) {
	for _, m := range all {
		if m.earlier.reach < m.later.index && !inOrder(m.earlier, m.later) {
			t.wait(m.later, m.earlier)
		}
	}
}
