package vocabulary

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"pullwork/markdown/internal/neutral"
	"pullwork/markdown/internal/source"
	"pullwork/markdown/internal/wording"
)

// Priorities knows a board's words for the priorities 1 (highest) to 5.
type Priorities struct {
	ranks map[string]int // by folded word
	// own has the words that the board's tool writes, under the digit of their rank.
	own map[string][]string
	// digits is set if the board also takes a digit.
	digits bool
}

// CommonPriorities returns the rank of each word that is a priority on any board.
func CommonPriorities() map[string]int {
	ranks := make(map[string]int, 32)
	for i, words := range neutral.Priorities {
		for word := range strings.FieldsSeq(words) {
			ranks[word] = i + 1
		}
	}
	return ranks
}

// NewPriorities takes the board's own words, listed under "1" to "5". With digits, a
// rank that has no word is written as its digit, and not as the nearest word.
func NewPriorities[Words ~[]string](own map[string]Words, digits bool) (*Priorities, error) {
	p := &Priorities{ranks: CommonPriorities(), own: map[string][]string{}, digits: digits}
	for _, name := range slices.Sorted(maps.Keys(own)) {
		rank, err := strconv.Atoi(name)
		if err != nil || rank < 1 || rank > len(neutral.Priorities) {
			return nil, fmt.Errorf("priorities are listed under 1 (highest) to 5, not %q", name)
		}
		p.own[name] = own[name]
		for _, word := range own[name] {
			p.ranks[wording.Fold(word)] = rank
		}
	}
	return p, nil
}

// Of returns the priority that a person means by a word. The digits 1 to 5 are
// always themselves, even on a board that counts from 0.
func (p *Priorities) Of(word string) (int, bool) {
	word = strings.TrimSpace(word)
	if len(word) == 1 && '1' <= word[0] && word[0] <= '5' {
		return int(word[0] - '0'), true
	}
	return p.OnPage(word)
}

// OnPage returns the priority that a word has in a page.
func (p *Priorities) OnPage(word string) (int, bool) {
	if strings.HasPrefix(word, "-") { // folding would drop the sign
		return 0, false
	}
	if rank, ok := wording.Lookup(p.ranks, strings.TrimSuffix(word, ".0")); ok {
		return rank, true
	}
	// "P1-High" says it twice. The two may be a step apart, and the first counts.
	if words := source.Words(word, 3); len(words) == 2 && !wording.IsDigits(words[1].Text) {
		first, known := wording.Lookup(p.ranks, words[0].Text)
		second, alsoKnown := wording.Lookup(p.ranks, words[1].Text)
		return first, known && alsoKnown && max(first-second, second-first) <= 1
	}
	return 0, false
}

// Spell returns the board's word for the nearest priority that it has.
func (p *Priorities) Spell(word string) (string, error) {
	rank, ok := p.Of(word)
	if !ok {
		return "", UnknownPriority(word)
	}
	for _, step := range []int{0, 1, -1, 2, -2, 3, -3, 4, -4} {
		if own := p.own[strconv.Itoa(rank+step)]; len(own) > 0 {
			same := slices.IndexFunc(own, func(w string) bool { return wording.Fold(w) == wording.Fold(word) })
			return own[max(0, same)], nil
		}
		if p.digits {
			break
		}
	}
	return strconv.Itoa(rank), nil
}

// UnknownPriority is the error for a word that names no priority.
func UnknownPriority(word string) error {
	if _, err := strconv.ParseFloat(word, 64); err == nil {
		return fmt.Errorf("unknown priority %q: use 1 (highest) to 5", wording.Shorten(word))
	}
	return wording.Unknown("priority", word, []string{"1", "2", "3", "4", "5", "critical", "high", "medium", "low"})
}
