package secret_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pullwork/cmd/internal/secret"
)

func TestATokenIsHiddenWhereverAStreamIsCut(t *testing.T) {
	t.Setenv("GH_TOKEN", "x")
	t.Setenv("GITHUB_TOKEN", "ghp_0123456789")
	t.Setenv("GH_ENTERPRISE_TOKEN", " ghs_abcdefg\n")
	t.Setenv("GITHUB_ENTERPRISE_TOKEN", "")
	const text, want = "x gghp_0123456789ghs_abcdefg ghp_012 gh", "x g[token][token] ghp_012 gh"
	for size := 1; size <= len(text); size++ {
		var got, held string
		for piece := range slices.Chunk([]byte(text), size) {
			var safe string
			safe, held = secret.Split(held + string(piece))
			got += safe
		}
		if got += held; got != want {
			t.Errorf("in pieces of %d: got %q, want %q", size, got, want)
		}
	}
}

func TestHowALearntValueIsHidden(t *testing.T) {
	secret.Learn("short", `say "a<b" & go`, "prefix-1", "prefix-1-and-more", "left-shared", "shared-right")
	for text, want := range map[string]string{
		"short":                            "short",
		`say "a<b" & go!`:                  "@!",
		`"say \"a<b\" & go"`:               `"@"`,
		`"say \"a\u003cb\" \u0026 go"`:     `"@"`,
		"?q=say+%22a%3Cb%22+%26+go":        "?q=@",
		"prefix-1-and-more, prefix-1-and":  "@, @-and",
		"left-shared-right, left-shared-r": "@, @-r",
	} {
		if got := strings.ReplaceAll(secret.Hide(text), secret.Mark, "@"); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestAStreamIsHiddenLikeItsWholeText(t *testing.T) {
	secret.Learn("00001111", "000011112222", "11112222", "22220000", "33333333")
	rapid.Check(t, func(t *rapid.T) {
		parts := rapid.SliceOf(rapid.SampledFrom([]string{"0000", "1111", "2222", "3333", "0", " ", "...", "\x1b[1m", "\x1b"})).Draw(t, "parts")
		text := strings.Join(parts, "")
		var got strings.Builder
		w := secret.Writer{To: &got}
		for piece := range slices.Chunk([]byte(text), rapid.IntRange(1, 13).Draw(t, "size")) {
			_, _ = w.Write(piece) // a builder never fails
		}
		_ = w.Flush()
		if want := secret.Hide(text); got.String() != want {
			t.Fatalf("got %q, want %q", got.String(), want)
		}
	})
}

func TestAValueThatWasCutOrColoured(t *testing.T) {
	secret.Learn("kitchenQ7w8e9r0t1y2u3i4o5p6")
	for text, want := range map[string]string{
		"'kitchenQ7w8e...t1y2u3i4o5p6'":                            "'@'",
		"is kitchenQ7…":                                            "is @",
		"kitchenQ7w8e9r0t1y2 and e9r0t1y2u3i4o5p6":                 "@ and @",
		"kitchen... kitchenQ7":                                     "kitchen... kitchenQ7",
		"k\x1b[01;31m\x1b[Kitchen\x1b[mQ7w8e9r0t1y2u3i4o5p6\x1b[m": "@\x1b[m",
	} {
		if got := strings.ReplaceAll(secret.Hide(text), secret.Mark, "@"); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
