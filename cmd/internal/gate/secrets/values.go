package secrets

import (
	"cmp"
	"math"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// A setting is a name with a value, as in a line of a .env file.
type setting struct{ name, value string }

// assignment matches a setting in the shell, YAML, TOML, JSON and most source code.
var assignment = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`([A-Za-z_][\w.-]*)["'\]]*[ \t]*(?::=|=>|=|:)[ \t]*(?:"([^"\n]*)"|'([^'\n]*)'|([^\s"'{\[]+))`)
})

func settingsIn(line string) (settings []setting) {
	for _, match := range assignment().FindAllStringSubmatch(line, -1) {
		value := match[2] + match[3] + strings.TrimRight(match[4], ",;")
		settings = append(settings, setting{name: match[1], value: strings.TrimSpace(value)})
	}
	return settings
}

const (
	// shortestSecret keeps a value from being found by chance.
	shortestSecret = 8
	// shortestWord is the same for a value of only digits, or of only letters in one case.
	shortestWord = 12
	// shortestRandom is the length from which a value is a secret by its looks alone.
	shortestRandom = 24
)

// secret returns the part of the value that must not be published, or "".
func (s setting) secret() string {
	words := withoutStage(wordsOf(s.name))
	scheme, credential, _ := strings.Cut(s.value, " ")
	isHeader := among(strings.ToLower(scheme), " bearer basic token ") && !strings.Contains(credential, " ")
	switch {
	case strings.Contains(s.value, "://"):
		return cmp.Or(secretOfAddress(s.value), s.secretOfHook())
	case isHeader && namesSecret(words) && couldBeSecret(credential):
		return credential
	case namesPublic(words) || s.isLabel():
		return ""
	case namesSecret(words[len(words)-1:]) && couldBeSecret(s.value):
		return s.value
	case namesSecret(words) && couldBeSecret(s.value) && digitsIn(s.value) >= 3:
		return s.value // as for SECRET_KEY_BASE, and not for TOKEN_ISSUER
	case looksRandom(s.value, shortestRandom):
		return s.value
	}
	return ""
}

// isGuess reports whether only its looks make the value a secret.
func (s setting) isGuess() bool {
	return !namesSecret(wordsOf(s.name)) && !strings.Contains(s.value, "://")
}

// withoutStage drops the last words of a name such as DB_PASSWORD_PROD, which only say where it is used.
func withoutStage(words []string) []string {
	const stages = " prod production live staging stage dev development test qa local ci old new previous current backup value "
	for len(words) > 1 && among(words[len(words)-1], stages) {
		words = words[:len(words)-1]
	}
	return words
}

// isLabel reports whether the value only names something: a file, or in plain words an entry, as for STORAGE_KEY.
func (s setting) isLabel() bool {
	extension := path.Ext(s.value)
	if among(extension, " .json .yml .yaml .toml .xml .ini .txt .key .pem .crt .cer .der .pub .p8 .p12 .pfx .jks .keystore .gpg .asc ") {
		return isPlainWords(strings.TrimSuffix(s.value, extension))
	}
	words := withoutStage(wordsOf(s.name))
	if len(words) < 2 || words[len(words)-1] != "key" || namesSecret(words[:len(words)-1]) {
		return false
	}
	unlocks := func(word string) bool {
		return among(word, " api app access private master admin root signing sign encryption crypto cipher aes hmac jwt session cookie license licence ")
	}
	return !slices.ContainsFunc(words, unlocks) && strings.ContainsAny(s.value, "-_.:") && isPlainWords(s.value)
}

var plainWordsPattern = sync.OnceValue(func() *regexp.Regexp {
	const word = `(?:[A-Za-z][a-z]{0,15}(?:[A-Z][a-z]{2,15})*|v?\d\d?|20\d\d)`
	return regexp.MustCompile(`^` + word + `(?:[-_.:/]` + word + `)*$`)
})

// isPlainWords reports whether a value is only words, small numbers and years, joined by signs.
func isPlainWords(value string) bool { return plainWordsPattern().MatchString(value) }

func namesHook(words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return among(word, " webhook webhooks hook dsn ") })
}

// secretOfHook returns the code in an address that lets anybody post to it, or "".
func (s setting) secretOfHook() string {
	parsed, err := url.Parse(s.value)
	if err != nil || !namesHook(wordsOf(s.name)) {
		return ""
	}
	for _, part := range []string{parsed.User.Username(), path.Base(parsed.Path)} {
		if looksRandom(part, shortestWord) {
			return part
		}
	}
	return ""
}

// harmless reports whether a setting has no secret, not even one that is too short to look for.
func (s setting) harmless() bool {
	words := wordsOf(s.name)
	mayBeSecret := namesSecret(words) && !namesPublic(words)
	return s.secret() == "" && (!mayBeSecret || isPlaceholder(s.value))
}

// secretOfAddress returns a URL's password, or else a part of it that looks like a token, or "".
func secretOfAddress(address string) string {
	parsed, err := url.Parse(address)
	if err == nil && parsed.User != nil {
		_, rest, _ := strings.Cut(address, "://")
		user, _, _ := strings.Cut(rest, "@")
		_, password, _ := strings.Cut(user, ":") // as it is written, with any escapes
		if couldBeSecret(password) {
			return password
		}
	}
	for part := range strings.FieldsFuncSeq(address, func(r rune) bool { return strings.ContainsRune(":/?&=@#.", r) }) {
		if looksRandom(part, shortestRandom) {
			return part
		}
	}
	return ""
}

// wordsOf splits a name such as API_KEY or apiKey2 into words of small letters.
func wordsOf(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if !unicode.IsLetter(r) || unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		if unicode.IsLetter(r) {
			spaced.WriteRune(unicode.ToLower(r))
		}
		previous = r
	}
	return strings.Fields(spaced.String())
}

// among reports whether a word is one of a list, which has a space on each side of every word.
func among(word, list string) bool { return strings.Contains(list, " "+word+" ") }

func namesSecret(words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool {
		endsSo := func(end string) bool { return strings.HasSuffix(word, end) } // as in PGPASSWORD
		return among(word, " key keys pass pw pwd pat auth authorization salt credential credentials secrets ") ||
			slices.ContainsFunc([]string{"token", "secret", "password", "passwd", "passphrase", "apikey"}, endsSo)
	})
}

// namesPublic reports whether a name is that of something to be shown, or of something about a secret.
func namesPublic(words []string) bool {
	const aboutSecret = " id ids name user username email file path dir folder url uri host domain endpoint sock header prefix type" +
		" mode method provider algorithm ttl expiry timeout length version sha hash digest checksum integrity commit fingerprint region bucket" +
		" address addr "
	if len(words) == 0 || among(words[len(words)-1], aboutSecret) {
		return true
	}
	const findsData = " cache-key partition-key project-key sort-key primary-key routing-key "
	if among(strings.Join(words[max(0, len(words)-2):], "-"), findsData) {
		return true
	}
	return slices.ContainsFunc(words, func(word string) bool { return among(word, " public publishable pub anon site ") })
}

// couldBeSecret reports whether the value of a secret's name is worth looking for.
func couldBeSecret(value string) bool {
	if len(value) < shortestSecret || strings.ContainsAny(value, "\r\n") {
		return false
	}
	plainWord := madeOf(value, unicode.IsLower) || madeOf(value, unicode.IsUpper) || madeOf(value, unicode.IsDigit)
	if plainWord && len(value) < shortestWord {
		return false
	}
	return !isPlaceholder(value) && !isPath(value)
}

func madeOf(text string, is func(rune) bool) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !is(r) })
}

func isPath(value string) bool {
	starts := func(start string) bool { return strings.HasPrefix(value, start) }
	return slices.ContainsFunc([]string{"/", "./", "../", "~/"}, starts) && !looksRandom(value, shortestRandom)
}

var placeholderPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\$[{(]|^\$[A-Z_]+$|^<.*>$|^%.*%$|\{\{|\.\.\.|…|\*\*\*|` +
		`(?i:xxxxx|change.?(?:me|this)|replace.?(?:me|this|with)|placeholder|example|redacted|(?:\b|_)your(?:\b|_))`)
})

// isPlaceholder reports whether a value stands for a secret, or is one that everybody uses on a laptop.
func isPlaceholder(value string) bool {
	const everyday = " a access admin api app auth here changeit ci client database db default demo dev development dummy empty fake false" +
		" for guest in insecure is jwt key local localhost minio minioadmin mock my mysql nil no none not null only pass passw password" +
		" postgres production rd real redis root sample secret session set sk some test testing the this todo token true unset user value "
	if placeholderPattern().MatchString(value) {
		return true
	}
	unusual := slices.ContainsFunc(wordsOf(value), func(word string) bool { return !among(word, everyday) })
	return !unusual && digitsIn(value) <= len("123456")
}

func digitsIn(text string) (n int) {
	for _, r := range text {
		if unicode.IsDigit(r) {
			n++
		}
	}
	return n
}

// looksRandom reports whether a value is one word of some length that a machine made. Such
// a word goes from letters to digits and between cases far more often than a name does.
func looksRandom(value string, shortest int) bool {
	if len(value) < shortest || !strings.ContainsAny(value, "0123456789") {
		return false
	}
	changes := 0
	for at := range len(value) {
		if !isWordByte(value[at]) {
			return false
		}
		if at > 0 && startsAnew(rune(value[at-1]), rune(value[at])) {
			changes++
		}
	}
	return changes*4 >= len(value) && entropy(value) >= 3 && !placeholderPattern().MatchString(value)
}

func startsAnew(previous, next rune) bool {
	switch {
	case unicode.IsDigit(previous):
		return unicode.IsLetter(next)
	case unicode.IsLower(previous):
		return unicode.IsDigit(next) || unicode.IsUpper(next)
	}
	return unicode.IsUpper(previous) && unicode.IsDigit(next)
}

// entropy is Shannon's, in bits for each byte.
func entropy(text string) (bits float64) {
	var counts [256]int
	for at := range len(text) {
		counts[text[at]]++
	}
	for _, count := range counts {
		if count > 0 {
			share := float64(count) / float64(len(text))
			bits -= share * math.Log2(share)
		}
	}
	return bits
}
