package secrets

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf16"

	gitleaks "github.com/zricethezav/gitleaks/v8/config"
	"pgregory.net/rapid"

	"pullwork/cmd/internal/secret"
	"pullwork/cmd/internal/testkit"
)

const (
	upper  = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	alnum  = upper + "abcdefghijklmnopqrstuvwxyz0123456789"
	hex    = "0123456789abcdef"
	base64 = alnum + "+/"
)

// random makes the keys of these tests, so that no scanner finds one in this repository.
func random(seed uint64, alphabet string, length int) string {
	source := rand.New(rand.NewPCG(seed, uint64(length)))
	word := make([]byte, length)
	for at := range word {
		word[at] = alphabet[source.IntN(len(alphabet))]
	}
	return string(word)
}

func githubKey(seed uint64) string { return "ghp" + "_" + random(seed, alnum, 36) }

// privateKey has the same first line for every seed, as real ones have.
func privateKey(seed uint64) string {
	title := "OPENSSH PRIVATE" + " KEY-----\n"
	return "-----BEGIN " + title + random(0, base64, 70) + "\n" + random(seed, base64, 70) + "\n-----END " + title
}

func inUTF16(text string, bigEndian bool) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
		if bigEndian {
			data = append(data, byte(unit>>8), byte(unit))
		} else {
			data = append(data, byte(unit), byte(unit>>8))
		}
	}
	return string(data)
}

func firstKind(file, content string) string {
	for found := range (search{sample: hasSamples(file)}).keysIn(readable([]byte(content))) {
		if !found.allowed {
			return found.kind
		}
	}
	return ""
}

func TestKeysAreFound(t *testing.T) {
	aws := "AK" + "IA" + random(1, upper+"234567", 16)
	stripe := "sk" + "_live_" + random(1, alnum, 24)
	for name, c := range map[string]struct{ file, text, kind string }{
		"in code":          {"a.go", `token := "` + githubKey(1) + `"`, "github-pat"},
		"in a test":        {"a_test.go", githubKey(1), "github-pat"},
		"in a URL":         {"go.sum", "https://" + githubKey(1) + "@example.com/a", "github-pat"},
		"ending a phrase":  {"README.md", "Use " + stripe + ".", "stripe-access-token"},
		"in a tag":         {"a.xml", "<key>" + stripe + "</key>", "stripe-access-token"},
		"in a program":     {"a.bin", "\x7fELF\x00\x00\x01name\x00" + aws + "\x00next\x00", "aws-access-token"},
		"in UTF-16":        {"a.ps1", inUTF16("$id = '"+aws+"'\r\n", false), "aws-access-token"},
		"in UTF-16BE":      {"a.ps1", inUTF16(aws, true), "aws-access-token"},
		"an agent's own":   {"a.sh", "sk-" + "ant-oat01-" + random(1, alnum, 95), "model-provider-key"},
		"a private key":    {"deploy/id", privateKey(1), "private key"},
		"one in JSON":      {"sa.json", `{"k": "` + strings.ReplaceAll(privateKey(1), "\n", `\n`) + `"}`, "private key"},
		"by service":       {"a.py", `datadog_key = "` + random(1, hex, 40) + `"`, "datadog-access-token"},
		"by name":          {"a.py", `AWS_SECRET_ACCESS_KEY = "` + random(1, base64, 40) + `"`, "random value of AWS_SECRET_ACCESS_KEY"},
		"in a template":    {".env.example", "CLIENT_SECRET=" + random(1, hex, 32), "random value of CLIENT_SECRET"},
		"a URL's password": {"a.yml", "db: postgres://app:" + random(1, alnum, 20) + "@db.internal/app", "password in a URL"},
		"marked elsewhere": {"a.go", "// " + allowMarker + "\n" + githubKey(1), "github-pat"},
	} {
		testkit.Same(t, name, firstKind(c.file, c.text), c.kind)
	}
}

func TestLookalikesAreNoKeys(t *testing.T) {
	token := "eyJ" + random(1, alnum, 30) + ".eyJ" + random(2, alnum, 60) + "." + random(3, alnum, 43)
	for name, c := range map[string]struct{ file, text string }{
		"a placeholder":      {"a.go", "ghp" + "_" + strings.Repeat("x", 36)},
		"AWS's example":      {"a.go", "AK" + "IAIOSFODNN7EXAMPLE"},
		"typed for a test":   {"a_test.go", "ghp" + "_1234567890" + random(1, alnum, 26)},
		"marked":             {"a.go", githubKey(1) + " // " + allowMarker},
		"marked above":       {"testdata/id", "# " + allowMarker + "\n" + privateKey(1)},
		"a lock file":        {"package-lock.json", `"js-tokens": "sha512-` + random(1, base64, 86) + `=="`},
		"a commit":           {"a.yml", "uses: sourcegraph/scip@" + random(1, hex, 40) + "\n"},
		"a cache's key":      {"a.yml", "key: " + random(1, hex, 40)},
		"a public key":       {"a.js", `publicApiKey: "` + random(1, alnum, 32) + `"`},
		"a name":             {"a.js", "clientSecret: process.env.OAUTH2_PROVIDER_CLIENT_SECRET"},
		"a fixture":          {"tests/a.py", `api_key = "` + random(1, alnum, 32) + `"`},
		"a token in a guide": {"docs/a.md", token},
		"an image":           {"a.css", "url(data:image/png;base64," + random(1, base64, 1<<20) + ")"},
		"code about keys":    {"a.go", `cut("-----BEGIN PRIVATE` + ` KEY-----")` + strings.Repeat("\nmore()", 20) + `"-----END PRIVATE KEY-----"`},
	} {
		testkit.Same(t, name, firstKind(c.file, c.text), "")
	}
}

// An upgrade of gitleaks may change what this package relies on.
func TestEveryRuleCompiles(t *testing.T) {
	if len(rules().rules) < 150 || !strings.Contains(gitleaks.DefaultConfig, keyEnd) || !strings.Contains(gitleaks.DefaultConfig, anyName) {
		t.Error("the rule set has changed its form")
	}
	for _, r := range rules().rules {
		if len(r.Keywords) == 0 || r.pattern().MatchString("") || r.allowed().MatchString("") {
			t.Errorf("the rule %s never matches, or always", r.ID)
		}
	}
}

func TestWhichSettingsAreSecret(t *testing.T) {
	word := random(1, alnum, 32)
	for line, want := range map[string]string{
		"API_KEY=made-up-0123456789":                  "made-up-0123456789",
		`export DB_PASS="blue horse 7" # ours`:        "blue horse 7",
		`  "clientSecret": "tr0ub4dor&3",`:            "tr0ub4dor&3",
		"//registry.test/:_authToken=open-sesame":     "open-sesame",
		"DATABASE_URL=postgres://app:p%40ss-w9@db/x":  "p%40ss-w9",
		"HOOK=https://chat.test/hooks/" + word:        word,
		"STRIPE=" + word:                              word,
		"CLIENT_ID=" + word:                           "",
		"NEXT_PUBLIC_MAPS_KEY=" + word:                "",
		"DATABASE_URL=postgres://app:postgres@db/app": "",
		"TOKEN_URL=https://login.test/oauth2/token":   "",
		"SSH_KEY=~/.ssh/id_ed25519":                   "",
		"API_KEY=your-key-here":                       "",
		"API_KEY=<paste it>":                          "",
		"API_KEY=${OTHER_KEY}":                        "",
		"JWT_SECRET=dev-secret-123":                   "",
		"PASSWORD=changeme":                           "",
		"PASSWORD=hunter2":                            "",
		"AUTH_SCOPE='openid profile'":                 "",
		"SECRET_KEY_BASE=made-up-123":                 "made-up-123",
		"AUTH=disabled":                               "",
		"APP_TITLE=Some-Long-Name-For-The-App-2":      "",
	} {
		got := ""
		for _, found := range settingsIn(line) {
			got += found.secret()
		}
		testkit.Same(t, line, got, want)
	}
}

func TestHiddenTextLosesOnlyItsSecrets(t *testing.T) {
	known := &supplies{values: map[string]string{"made-up-0123456789": "a file", "up-0123456789-too": "another"}}
	secrets := []string{githubKey(1), githubKey(2), "made-up-0123456789", "made-up-0123456789-too"}
	words := []string{"the", "key", "é", "TestLogin2FactorWorksAgain", random(1, hex, 40), allowMarker}
	rapid.Check(t, func(t *rapid.T) {
		var text, want string
		for range rapid.IntRange(0, 20).Draw(t, "words") {
			gap := rapid.SampledFrom([]string{" ", "\n", ", ", "` ", ") "}).Draw(t, "gap")
			if rapid.Bool().Draw(t, "secret") {
				text += rapid.SampledFrom(secrets).Draw(t, "value") + gap
				want += secret.Mark + gap
				continue
			}
			word := rapid.SampledFrom(words).Draw(t, "word")
			text += word + gap
			want += word + gap
		}
		if got := known.hide(text); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}
