package kanban

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pullwork/cmd/internal/work/edit"
	"pullwork/gitstore/landing"
)

// A scribe changes values at random. Each word that it writes is new, so that it can be traced.
type scribe struct {
	*rand.Rand
	written int
}

func (s *scribe) word() string {
	s.written++
	return fmt.Sprintf("w%d", s.written)
}

func (s *scribe) change(v Values) Values {
	fields := slices.Clone(v.Fields)
	lines := strings.Fields(*v.Text)
	for range s.IntN(3) {
		at := s.IntN(len(lines) + 1)
		switch kind := s.IntN(6); {
		case kind < 2:
			fields[s.IntN(len(fields))].Value = s.word()
		case at == len(lines) || kind == 2:
			lines = slices.Insert(lines, at, s.word())
		case kind == 3:
			lines = slices.Delete(lines, at, at+1)
		default:
			lines[at] = s.word()
		}
	}
	// GitHub leaves the last line open, and a page ends it.
	return Values{fields, new(strings.Join(lines, "\n") + strings.Repeat("\n", s.IntN(2)))}
}

// changesOf is what a form sends: the values that differ from its base.
func changesOf(base, typed Values) (changes Values) {
	for _, field := range typed.Fields {
		if field.Value != base.field(field.Key) {
			changes.Fields = append(changes.Fields, field)
		}
	}
	if !slices.Equal(strings.Fields(*typed.Text), strings.Fields(*base.Text)) {
		changes.Text = typed.Text
	}
	return changes
}

func withChanges(base, changes Values) Values {
	fields := slices.Clone(base.Fields)
	for at, field := range fields {
		if value := changes.field(field.Key); value != "" {
			fields[at].Value = value
		}
	}
	if changes.Text != nil {
		return Values{fields, changes.Text}
	}
	return Values{fields, base.Text}
}

func wordsOf(v Values, key string) []string {
	if key == textKey {
		return strings.Fields(*v.Text)
	}
	return []string{v.field(key)}
}

// honours reports whether result has each word that a side added, and none that it took out.
func honours(result, before, after []string) bool {
	for _, word := range slices.Concat(before, after) {
		wanted := slices.Contains(after, word)
		if slices.Contains(before, word) != wanted && slices.Contains(result, word) != wanted {
			return false
		}
	}
	return true
}

// added returns the words of after that before lacks.
func added(before, after []string) []string {
	return slices.DeleteFunc(slices.Clone(after), func(word string) bool { return slices.Contains(before, word) })
}

func withLine(v Values, line string) Values {
	return Values{v.Fields, new(wholeLines(v.Text) + line + "\n")}
}

func TestWhatTheyAddedNextToMyLinesIsKept(t *testing.T) {
	for _, c := range []struct{ base, mine, theirs, want, shown string }{
		{"a\n", "mine\n", "a\nnote\n", "mine\nnote\n", ""},
		{"a\n", "mine\n", "note\na\n", "note\nmine\n", ""},
		{"a\n", "mine\n", "theirs\n\nnote\n", "mine\n\nnote\n", "theirs"},
		{"", "mine\n", "begin\nmine\nend\n", "", ""}, // a save has arrived, and the board has wrapped it
	} {
		draft := Draft{Base: Values{Text: &c.base}, Changes: Values{Text: &c.mine}}
		r := draft.rebase(t.Context(), landing.Worktree(t.TempDir()), &Form{Values: Values{Text: &c.theirs}})
		if got := wholeLines(r.Changes.Text); got != c.want || strings.Join(r.TheirLines, "\n") != c.shown {
			t.Errorf("over %q: got %q, and showed %q", c.theirs, got, r.TheirLines)
		}
	}
}

func TestADraftLosesNothingOfItsOwnAndKeepsOrShowsAllElse(t *testing.T) {
	git := landing.Worktree(t.TempDir())
	clashes, merges := 0, 0
	for seed := range uint64(150) {
		s := &scribe{Rand: rand.New(rand.NewPCG(seed, 0))}
		base := Values{[]edit.Field{{Key: "title", Value: "t"}, {Key: "labels", Value: "l"}}, new("a\nb\nc\nd\ne\nf\n")}
		typed := base
		for round := range 5 {
			typed = s.change(typed)
			page := s.change(base)
			arrived := s.IntN(6) == 0
			if arrived {
				page = typed // a save arrived, and its answer did not
			}
			// Each round's texts end in a line that neither side touches, and theirs in a note after it.
			end, note := s.word(), s.word()
			base, typed, page = withLine(base, end), withLine(typed, end), withLine(page, end)
			if !arrived {
				page = withLine(page, note)
			}
			r := Draft{Base: base, Changes: changesOf(base, typed)}.rebase(t.Context(), git, &Form{Values: page})
			saved := withChanges(page, r.Changes)
			for _, key := range []string{"title", "labels", textKey} {
				was, mine, theirs, result := wordsOf(base, key), wordsOf(typed, key), wordsOf(page, key), wordsOf(saved, key)
				shown := slices.Contains(r.Clashes, key)
				bothChanged := !slices.Equal(was, mine) && !slices.Equal(was, theirs) && !slices.Equal(mine, theirs)
				var fault string
				switch {
				case !honours(result, was, mine):
					fault = "my change is lost"
				case !shown && !honours(result, was, theirs):
					fault = "their change is neither kept nor shown"
				case key == textKey && !honours(slices.Concat(result, r.TheirLines), nil, added(was, theirs)):
					fault = "a line of theirs is neither kept nor shown"
				case key == textKey && len(added(theirs, r.TheirLines)) > 0:
					fault = "a line is shown that is not theirs"
				case key == textKey && slices.Contains(theirs, note) && !slices.Contains(result, note):
					fault = "their note is replaced, though it is far from the clash"
				case shown && !bothChanged:
					fault = "the clash is needless"
				case !slices.Equal(result, mine) && !slices.Equal(result, theirs) && !r.TextMerged:
					fault = "a text that nobody has seen would be saved"
				default:
					continue
				}
				t.Fatalf("seed %d, round %d, %s: %s\nbase %v\nmine %v\ntheirs %v\nsaved %v", seed, round, key, fault, was, mine, theirs, result)
			}
			clashes += len(r.Clashes)
			if r.TextMerged {
				merges++
			}
			base = page
			typed = saved
		}
	}
	if clashes < 50 || merges < 50 {
		t.Errorf("only %d clashes and %d merges were tried", clashes, merges)
	}
}

func TestATextThatIsTypedBackAfterALostAnswerIsNotDropped(t *testing.T) {
	first := Values{Text: new("First\n")}
	r := Draft{Base: first, Changes: first}.rebase(t.Context(), landing.Worktree(t.TempDir()), &Form{Values: Values{Text: new("Second\n")}})
	if r.Changes.Text == nil || !slices.Contains(r.Clashes, textKey) {
		t.Errorf("got %+v", r)
	}
}
