package secrets

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// These rules find what to hide in settings of any syntax: what follows a secret's name, and what a machine made.

var namePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[A-Za-z_][\w.-]*`) })

// following matches from the end of a name to the end of its value. It has one group for each form of value.
var following = sync.OnceValue(func() *regexp.Regexp {
	const (
		quoted = `"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`
		sign   = `[ \t]*(?:=>|:=|[=:>]|\s+value[=:])[ \t]*`
	)
	return regexp.MustCompile(`(?s)^["'\]]*(?:` +
		`(?:` + sign + `|,\s*)(` + quoted + `)|` +
		sign + `\[((?:\s*(?:` + quoted + `),?)+)|` +
		sign + `((?:\r?\n[ \t]*- [^\n]*)+)|` +
		sign + `([^\s"'<;,&]+))`)
})

// longestValue bounds the search for the end of a value.
const longestValue = 4 << 10

// suspectNamed notes what follows each name of a secret.
func (s *supplies) suspectNamed(text string) {
	seen := 0
	for _, at := range namePattern().FindAllStringIndex(text, -1) {
		name := text[at[0]:at[1]]
		if seen >= mostValues || !namesSecret(wordsOf(name)) {
			continue
		}
		seen++
		for _, value := range valuesAtStartOf(text[at[1]:min(len(text), at[1]+longestValue)]) {
			s.suspectSetting(setting{name, value})
			s.suspectSetting(setting{name, strings.NewReplacer(`\"`, `"`, `\'`, `'`, `\\`, `\`).Replace(value)})
		}
	}
}

// valuesAtStartOf takes the text after a name, and returns each line or entry of its value.
func valuesAtStartOf(text string) (values []string) {
	match := following().FindStringSubmatch(text)
	if match == nil {
		return nil
	}
	entries := strings.ReplaceAll(match[2], ",", "\n")
	for line := range strings.Lines(match[1] + entries + match[3] + match[4]) {
		line = strings.TrimPrefix(strings.TrimSpace(line), "- ")
		values = append(values, strings.Trim(line, ` "'`))
	}
	return values
}

// suspectSetting is wider than [setting.secret]: a name such as DB_PASSWORD_EU counts for any word with a digit.
func (s *supplies) suspectSetting(found setting) {
	s.suspect(found.secret())
	words := wordsOf(found.name)
	isSure := func(word string) bool { return among(word, " password passwd passphrase secret token apikey ") }
	isCode := digitsIn(found.value) > 0 && !strings.ContainsAny(found.value, " :") && !isPlainWords(found.value)
	if isCode && slices.ContainsFunc(words, isSure) && !namesPublic(words) {
		s.suspect(found.value)
	}
}

// suspectRandom notes each word that a machine made, unless the word before it names something public.
func (s *supplies) suspectRandom(text string) {
	limit := len(s.suspects) + mostValues
	var before string
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !isBase64(r) && r != '_' && r != '-' || r == '=' || r == '/' }) {
		if len(s.suspects) < limit && looksRandom(word, shortestWord) {
			name := wordsOf(before)
			if len(name) == 0 || !namesPublic(name) && !slices.ContainsFunc(name, namesOrdinary) {
				s.suspects = append(s.suspects, word)
			}
		}
		before = word
	}
}

func namesOrdinary(word string) bool {
	return among(word, " model image tag branch date time zone locale env queue topic ")
}
