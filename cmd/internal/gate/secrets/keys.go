package secrets

import (
	"iter"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A key is a part of a text that looks like a secret.
type key struct {
	span
	// kind names it for a reader.
	kind string
	// allowed is set if its line opts out.
	allowed bool
}

const allowMarker = "gitleaks:allow"

// A search says how a text is searched for keys.
type search struct {
	// sample is set for a text that is expected to have made-up keys. Only a key with a mark of its own counts there.
	sample bool
	// earlier is a version of the text whose keys are old.
	earlier string
}

var samplePath = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(?:^|[/._-])(?:tests?|testing|testdata|specs?|e2e|fixtures?|mocks?|snap|snapshots?|golden|cassettes?|stories` +
		`|docs?|examples?|samples?|vendor|third_party|node_modules|lock)(?:$|[/._-])|(?-i:Tests?[./])|\.(?:md|mdx|rst|adoc|sum|map|min\.js)$`)
})

// hasSamples reports whether a file is a test, a document or another's code. A template of
// settings is none of these, whatever its name: it is where real ones get pasted.
func hasSamples(file string) bool {
	return samplePath().MatchString(file) && (!isEnvName(path.Base(file)) || samplePath().MatchString(path.Dir(file)))
}

// keysIn yields the keys of a text. One key may come several times.
func (s search) keysIn(text string) iter.Seq[key] {
	return func(yield func(key) bool) {
		for _, found := range privateKeys(text) {
			if !yield(found) {
				return
			}
		}
		old := sync.OnceValue(s.earlierPassages)
		for word := range longWords(text) {
			passage := word.around(text, reach)
			if old()[passage.of(text)] {
				continue
			}
			for _, found := range s.keysAt(text, word, passage) {
				found.allowed = strings.Contains(found.around(text, longestKey).of(text), allowMarker)
				if !yield(found) {
					return
				}
			}
		}
	}
}

func (s search) earlierPassages() map[string]bool {
	passages := map[string]bool{}
	for word := range longWords(s.earlier) {
		passages[word.around(s.earlier, reach).of(s.earlier)] = true
	}
	return passages
}

// keysAt returns the keys that end in a word, which is in a passage of the text.
func (s search) keysAt(text string, word, passage span) (keys []key) {
	for _, r := range rules().calledFor(passage.of(text)) {
		if r.weak && s.sample {
			continue
		}
		for _, at := range r.keysIn(passage.of(text)) {
			at = span{passage.start + at.start, passage.start + at.end}
			inWord := at.end > word.start && at.start < word.end
			if inWord && !s.madeUp(at.of(text)) && !isChance(at.of(text), word.of(text)) {
				keys = append(keys, key{span: at, kind: r.ID})
			}
		}
	}
	if len(keys) > 0 || s.sample {
		return keys
	}
	return assignedKeys(text, word, passage)
}

// madeUp reports whether a sample has a key that somebody typed, or one for a service's test mode.
func (s search) madeUp(value string) bool {
	lower := strings.ToLower(value)
	has := func(part string) bool { return strings.Contains(lower, part) }
	return s.sample && slices.ContainsFunc([]string{"abcdefg", "1234567", "test", "fake", "dummy", "example", "sample"}, has)
}

// isChance reports whether a key is only some letters and digits of a longer run of base64.
func isChance(value, word string) bool {
	return len(word) > len(value)+reach/2 && !strings.ContainsAny(value, "_-.~/")
}

// assignedKeys finds a key of no known kind: a random word that is given a secret's name, or is a URL's password.
func assignedKeys(text string, word, passage span) (keys []key) {
	before := strings.ToLower(text[passage.start:word.end])
	has := func(part string) bool { return strings.Contains(before, part) }
	if !slices.ContainsFunc([]string{"secret", "token", "passw", "key", "://"}, has) {
		return nil
	}
	isPassword := has("://") && strings.HasSuffix(text[:word.start], ":") && strings.HasPrefix(text[word.end:], "@")
	if isPassword && looksRandom(word.of(text), shortestKey) {
		return []key{{span: word, kind: "password in a URL"}}
	}
	for _, s := range settingsIn(passage.of(text)) {
		at := strings.Index(word.of(text), s.value)
		if at >= 0 && namesKey(wordsOf(s.name)) && looksRandom(s.value, shortestRandom) {
			keys = append(keys, key{span: span{word.start + at, word.start + at + len(s.value)}, kind: "random value of " + s.name})
		}
	}
	return keys
}

// namesKey is a narrower [namesSecret], for source code. There a key is mostly a map's, and a token often a parser's.
func namesKey(words []string) bool {
	name := strings.Join(words, "")
	endsSo := func(end string) bool { return strings.HasSuffix(name, end) }
	ends := []string{"secret", "password", "passwd", "apikey", "secretkey", "accesskey", "privatekey", "signingkey", "encryptionkey",
		"apitoken", "authtoken", "accesstoken", "refreshtoken", "bottoken"}
	return slices.ContainsFunc(ends, endsSo) && !namesPublic(words)
}

// privateKeys returns each line of the private keys in a text. Keys of one type share their
// first line, so no single line tells whether a key is new.
func privateKeys(text string) (keys []key) {
	const (
		longestBody = 16 << 10
		// The body may follow headers, as for an encrypted key.
		longestHeaders = 300
	)
	for at := 0; ; {
		next := strings.Index(text[at:], "PRIVATE KEY")
		if next < 0 {
			return keys
		}
		title := span{at + next, at + next + len("PRIVATE KEY")}
		at = title.end
		if !strings.Contains(text[max(0, title.start-len("BEGIN SSH2 ENCRYPTED ")):title.start], "BEGIN ") {
			continue
		}
		body, _, _ := strings.Cut(text[at:min(len(text), at+longestBody)], "PRIVATE KEY")
		allowed := strings.Contains(withLineAbove(text, title), allowMarker)
		end := 0
		for _, line := range base64Line().FindAllStringIndex(body, -1) {
			if line[0]-end > longestHeaders {
				break
			}
			if found := (span{at + line[0], at + line[1]}); looksRandom(found.of(text), shortestKey) {
				keys = append(keys, key{span: found, kind: "private key", allowed: allowed})
			}
			end = line[1]
		}
	}
}

var base64Line = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[A-Za-z0-9+/]{44,}`) })

// withLineAbove is where a private key's marker may be, since its own lines can hold no comment.
func withLineAbove(text string, s span) string {
	line := s.around(text, longestKey)
	line.start = max(0, line.start-1)
	return line.around(text, longestKey).of(text)
}
