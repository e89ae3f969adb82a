package wording

import "testing"

func TestSpellingsOfAWordFoldAlike(t *testing.T) {
	for word, want := range map[string]string{"To Do": "todo", "to-do": "todo", "ｔｏ＿ＤＯ２": "todo2", "✅ Été": "été", "✅": "✅"} {
		if got := Fold(word); got != want {
			t.Errorf("%q folds to %q, want %q", word, got, want)
		}
	}
}

func TestOneLineHoldsNothingThatMovesText(t *testing.T) {
	for text, want := range map[string]string{" a  b ": "a  b", "a\r\n b": "a b", "a\u202eb\u2066c\u0085d\x7f": "a b c d", "a\u00a0é": "a\u00a0é"} {
		if got := OneLine(text); got != want {
			t.Errorf("%q becomes %q, want %q", text, got, want)
		}
	}
}

func TestUnknownSuggestsOnlyANearWord(t *testing.T) {
	for word, want := range map[string]string{
		"hihg":     `unknown risk "hihg": did you mean "high"?`,
		"enormous": `unknown risk "enormous": use one of low, high`,
	} {
		if got := Unknown("risk", word, []string{"low", "high"}).Error(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
