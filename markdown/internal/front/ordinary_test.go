package front

import (
	"testing"

	"pgregory.net/rapid"
)

func TestAnOrdinaryTextReadsBackWithoutQuotes(t *testing.T) {
	special := rapid.SampledFrom([]string{"false", "False", "null", "Infinity", "false ", "e12345", "a - b ", "a: bcde", "abcd #e", "a, bcde"})
	texts := rapid.OneOf(special, rapid.StringMatching(`[a-fxN0-9 ./_-]{4,12}`), rapid.StringMatching(`[a-c][ -~]{5,7}`))
	rapid.Check(t, func(t *rapid.T) {
		text := texts.Draw(t, "text")
		if isOrdinary(text) && !readsBack(text, rapid.Bool().Draw(t, "typed"), rapid.Bool().Draw(t, "flow")) {
			t.Fatalf("%q needs quotes", text)
		}
	})
}
