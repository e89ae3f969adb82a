package prose

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"pullwork/markdown/internal/link"
	"pullwork/markdown/internal/neutral"
	"pullwork/markdown/internal/source"
	"pullwork/markdown/internal/wording"
)

// An itemName is a place where a list of blockers in a body may name an item.
type itemName struct {
	source.Excerpt
	target string
	// linked is set for a wiki link or a markdown link, and sure if the name can
	// be nothing but a blocker.
	linked, sure bool
	// alone is set if no other word is beside it.
	alone bool
}

var namePatterns = sync.OnceValue(func() (p struct{ token, none, otherWay *regexp.Regexp }) {
	p.token = regexp.MustCompile(`(\[\[[^\]\[]+\]\])|\[[^\]\[]*\]\(<?([^)>\[]+)>?\)|((?i:task|ticket|issue) #?\d[\r.]*\b|#?[\pL\pN](?:[\pL\pN_./#–-]*[\pL\pN])?)|[,;&+()]`)
	p.none = regexp.MustCompile(`(?i)^[^\pL\pN]*(?:(?:none|nothing|n/?a|nil|no|ningun[oa]|nenhuma?|aucune?|nessuna|keine|brak|нет|无|無|なし|없음)(?:$|[^\pL\pN_-])|$)`)
	p.otherWay = regexp.MustCompile(`(?i)^[^\pL\pN]*(?:related|see also|enables|unblocks|blocks|required by|needed by|dependents?|follow-?ups?)(?:$|[^\pL\pN_-])`)
	return p
})

// Names returns the items that the lists of a key name for sure, and what else in
// them may be one.
func (all Statements) Names(k neutral.Key) (sure, maybe []string) {
	seen := map[string]bool{}
	for _, list := range all.of(k) {
		for _, name := range list.names() {
			target := strings.Clone(name.target)
			if name.sure && !seen[target] {
				sure = append(sure, target)
				seen[target] = true
			} else if !name.sure {
				maybe = append(maybe, target)
			}
		}
	}
	return sure, maybe
}

// A BareName is a name in a list that is written as no link.
type BareName struct {
	source.Excerpt
	// Alone is set if no other word is beside it.
	Alone bool
}

// BareNames returns the bare names of all lists, so that they too can follow an item
// that is renamed.
func (all Statements) BareNames() []BareName {
	var bare []BareName
	for _, list := range all {
		if !list.key.IsList() {
			continue
		}
		for _, name := range list.names() {
			if !name.linked && name.target == name.Text && !strings.Contains(name.Text, " ") {
				bare = append(bare, BareName{Excerpt: name.Excerpt, Alone: name.alone})
			}
		}
	}
	return bare
}

// Respell returns a bare name's new target in a form that reads as a name where it stands.
func Respell(target string, alone bool) string {
	names := namesIn(source.Excerpt{Text: target})
	isOneName := len(names) == 1 && names[0].Text == target
	if isOneName && (alone || looksLikeID(target)) {
		return target
	}
	return "[[" + target + "]]"
}

// names reads a list of blockers. A line that is sure to be a blocker and names
// no item, such as "legal approval", is a name as a whole, and so holds the item back.
func (b statement) names() []itemName {
	var all []itemName
	for i, value := range b.values {
		if namePatterns().none.MatchString(value.Text) || b.below && namePatterns().otherWay.MatchString(value.Text) {
			continue
		}
		found := namesIn(value)
		if len(found) == 0 && i == 0 {
			whole := value.Trim(emphasis + ".")
			found = []itemName{{Excerpt: whole, target: wording.Shorten(wording.OneLine(whole.Text)), sure: true}}
		}
		for _, name := range found {
			name.sure = name.sure && !b.loose
			all = append(all, name)
		}
	}
	return all
}

// namesIn splits a line at commas and the like. A word that stands alone between
// them is a name. Among other words, only a link or what looks like an id is.
func namesIn(line source.Excerpt) []itemName {
	var names, phrase []itemName
	depth := 0 // of parentheses, which hold remarks
	endPhrase := func() {
		for _, word := range phrase {
			word.alone = len(phrase) == 1 && depth == 0
			standsOut := word.linked || looksLikeID(word.target)
			word.sure = depth == 0 && (word.alone || standsOut)
			if word.sure || standsOut || strings.ContainsAny(word.target, "-_") {
				names = append(names, word)
			}
		}
		phrase = nil
	}
	line = withoutBox(line)
	for _, at := range namePatterns().token.FindAllStringSubmatchIndex(line.Text, -1) {
		switch token := line.Cut(at[0], at[1]); {
		case at[2] >= 0:
			phrase = append(phrase, itemName{Excerpt: token, target: link.Target(token.Text), linked: true})
		case at[4] >= 0:
			phrase = append(phrase, itemName{Excerpt: token, target: link.Path(line.Text[at[4]:at[5]]), linked: true})
		case at[6] >= 0 && !strings.EqualFold(token.Text, "and"):
			phrase = append(phrase, itemName{Excerpt: token, target: token.Text})
		default:
			endPhrase()
			depth = max(0, depth+strings.Count(token.Text, "(")-strings.Count(token.Text, ")"))
		}
	}
	endPhrase()
	return names
}

// looksLikeID accepts T4, task-12 and #7, but no plain number.
func looksLikeID(word string) bool {
	return strings.ContainsFunc(word, unicode.IsDigit) && (word[0] == '#' || strings.ContainsFunc(word, unicode.IsLetter))
}
