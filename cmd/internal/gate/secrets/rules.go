package secrets

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
	gitleaks "github.com/zricethezav/gitleaks/v8/config"
)

// A rule knows one kind of key. Its exported fields are those of gitleaks' format.
type rule struct {
	ID, Regex, Path string
	SecretGroup     int
	Entropy         float64
	// Keywords are in small letters. A text with none of them has no such key.
	Keywords   []string
	Allowlists []struct{ Regexes []string }

	// weak is set if the key has no mark of its own, or is as often made up as real.
	weak bool
	// These are compiled when a keyword is first seen, since all of them would take over 10 ms.
	pattern, allowed func() *regexp.Regexp
}

// Gitleaks builds most of its patterns from these parts.
const (
	// anyName starts the pattern of a key that is known only by the name that it is assigned to.
	anyName = `[\w.-]{0,50}?`
	// keyEnd misses a key at the end of a sentence, in a list or in a tag.
	keyEnd      = `(?:[\x60'"\s;]|\\[nr]|$)`
	widerKeyEnd = `(?:[^\w+/=-]|$)`
)

// agentKeys covers the newer keys of the agents' own providers, which are the likeliest to be at hand.
func agentKeys() *rule {
	return &rule{
		ID: "model-provider-key", Regex: `\bsk-(?:ant-[a-z]+\d\d|proj|svcacct|or-v1)-[\w-]{32,}`, Entropy: 3.5,
		Keywords: []string{"sk-ant-", "sk-proj-", "sk-svcacct-", "sk-or-"},
	}
}

// unused reports whether a rule is left out: it finds what is meant to be published, or
// needs more than one line, or cries wolf. [assignedKeys] and [privateKeys] stand in for two.
func (r *rule) unused() bool {
	const names = " generic-api-key private-key curl-auth-header curl-auth-user algolia-api-key mapbox-api-token new-relic-browser-api-token "
	isPublic := func(part string) bool { return strings.Contains(r.ID, part) }
	return among(r.ID, names) || r.Path != "" || slices.ContainsFunc([]string{"-client-id", "-pub-", "-public-"}, isPublic)
}

// prepare adapts a rule to a gate, where a false finding sends honest work back.
func (r *rule) prepare() {
	// With these keywords, a rule matches a commit's name, a piece of base64 or a call of a method.
	r.Keywords = slices.DeleteFunc(r.Keywords, func(word string) bool { return among(word, " sourcegraph eaaa s. ") })
	r.weak = strings.Contains(r.Regex, anyName) || among(r.ID, " jwt jwt-base64 ")
	r.pattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(strings.NewReplacer(anyName, "", keyEnd, widerKeyEnd).Replace(r.Regex))
	})
	r.allowed = sync.OnceValue(func() *regexp.Regexp {
		patterns := []string{"EXAMPLE", "(?i:xxxxxx)", "0{12}"}
		for _, list := range r.Allowlists {
			patterns = append(patterns, list.Regexes...)
		}
		return regexp.MustCompile("(?:" + strings.Join(patterns, ")|(?:") + ")")
	})
}

// keysIn returns the places of the rule's keys in a text.
func (r *rule) keysIn(text string) (keys []span) {
	for _, match := range r.pattern().FindAllStringSubmatchIndex(text, -1) {
		key := span{match[0], match[1]}
		group := 2 * max(1, r.SecretGroup)
		// In some patterns the first group is only a small part of the key.
		if group < len(match) && match[group+1]-match[group] >= shortestKey {
			key = span{match[group], match[group+1]}
		}
		value := key.of(text)
		randomEnough := entropy(value) > max(r.Entropy, 3) && (!r.weak || looksRandom(value, shortestKey))
		if randomEnough && !r.allowed().MatchString(value) {
			keys = append(keys, key)
		}
	}
	return keys
}

// A ruleSet finds the rules whose keywords a text has.
type ruleSet struct {
	rules []*rule
	// byStart has the keywords by a hash of their first two bytes.
	byStart [1 << 11][]keyword
}

type keyword struct {
	text string
	rule *rule
}

func startOf(text string) int { return (int(text[0])<<5 ^ int(text[1])) & (1<<11 - 1) }

// rules reads the rule set that gitleaks embeds. A test shows that all of it can be read and compiled.
var rules = sync.OnceValue(func() *ruleSet {
	var file struct{ Rules []*rule }
	if err := toml.Unmarshal([]byte(gitleaks.DefaultConfig), &file); err != nil {
		panic(err)
	}
	set := &ruleSet{rules: append(slices.DeleteFunc(file.Rules, (*rule).unused), agentKeys())}
	for _, r := range set.rules {
		r.prepare()
		for _, word := range r.Keywords {
			set.byStart[startOf(word)] = append(set.byStart[startOf(word)], keyword{word, r})
		}
	}
	return set
})

func (set *ruleSet) calledFor(text string) (called []*rule) {
	for rest := strings.ToLower(text); len(rest) > 1; rest = rest[1:] {
		for _, word := range set.byStart[startOf(rest)] {
			if strings.HasPrefix(rest, word.text) && !slices.Contains(called, word.rule) {
				called = append(called, word.rule)
			}
		}
	}
	return called
}
