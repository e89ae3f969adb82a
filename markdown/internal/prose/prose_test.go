package prose

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	"pullwork/markdown/internal/neutral"
	"pullwork/markdown/internal/page"
	"pullwork/markdown/internal/source"
	"pullwork/markdown/internal/vocabulary"
	"pullwork/markdown/internal/wording"
)

// nativeReader knows the words of a board that has none of its own.
func nativeReader(t *testing.T, bodiesCount bool) *Reader {
	t.Helper()
	var none map[string][]string
	keys, keysErr := vocabulary.NewKeys(none)
	statuses, statusesErr := vocabulary.NewStatuses(vocabulary.Workflow{NeutralWords: true}, none, nil)
	priorities, prioritiesErr := vocabulary.NewPriorities(none, true)
	if err := errors.Join(keysErr, statusesErr, prioritiesErr); err != nil {
		t.Fatal(err)
	}
	return NewReader(keys, statuses, priorities, bodiesCount)
}

// Below front matter that has a status, a body is scanned only if MayState says so.
func TestEveryLabelIsReadBelowFrontMatter(t *testing.T) {
	r := nativeReader(t, true)
	labels := maps.Clone(bodyLabels)
	for k := range neutral.KeyCount {
		for name := range strings.FieldsSeq(k.Spellings()) {
			labels[wording.Fold(name)] = k
		}
	}
	for label, k := range labels {
		if k != neutral.KeyPriority && k != neutral.KeyBlockedBy && k != neutral.KeyBlocks {
			continue
		}
		for _, spelled := range []string{label, strings.ToUpper(label), caseLike(label, "Aa")} {
			body := spelled + ": P0\n"
			stated := r.Scan(&page.Page{Text: body})
			rank, _ := r.Priority(stated)
			sure, maybe := stated.Names(k)
			isRead := rank == 1 || len(sure)+len(maybe) > 0
			if !r.MayState(body, true) || !isRead {
				t.Errorf("%s is not read", spelled)
			}
		}
	}
}

func TestAnotherToolsBodiesStateNothing(t *testing.T) {
	if stated := nativeReader(t, false).Scan(&page.Page{Text: "Status: done\n"}); stated != nil {
		t.Errorf("got %v", stated)
	}
}

func TestAStatusCountsOnlyIfTheRestKeepsItsMeaning(t *testing.T) {
	r := nativeReader(t, true)
	for body, want := range map[string]string{
		"**Status:** Done in May":                   "done",
		"**Status:** Done except the docs":          "",
		"**Status:** Ready to start":                "ready",
		"**Status:** Ready for review":              "",
		"| Status | In progress |":                  "in_progress",
		"# T\n## Phase 1\n**Status:** Done":         "",
		"# T\nStatus: open\n## Notes\nStatus: done": "todo",
	} {
		got, _, stated := r.Status(r.Scan(&page.Page{Text: body}))
		if got != want || !stated {
			t.Errorf("%q: got %q, want %q", body, got, want)
		}
	}
}

func TestOnlyAPlainLabelMakesBlockersSure(t *testing.T) {
	r := nativeReader(t, true)
	for body, want := range map[string]string{
		"Blocked by: T1, [[b]] (after T9)": "T1 b / T9",
		"Requires: left-pad, T1":           " / left-pad T1",
		"Depends on: none":                 " / ",
	} {
		sure, maybe := r.Scan(&page.Page{Text: body}).Names(neutral.KeyBlockedBy)
		if got := strings.Join(sure, " ") + " / " + strings.Join(maybe, " "); got != want {
			t.Errorf("%q: got %q, want %q", body, got, want)
		}
	}
}

func TestReplaceWritesAsTheAuthorDid(t *testing.T) {
	r := nativeReader(t, true)
	for _, c := range []struct {
		body  string
		key   neutral.Key
		value string
		want  string // "" if the body has no place for it
	}{
		{"Status: **Open**", neutral.KeyStatus, "in_progress", "Status: **In progress**"},
		{"Priority: LOW", neutral.KeyPriority, "2", "Priority: HIGH"},
		{"Priority: P3", neutral.KeyPriority, "1", "Priority: P0"},
		{"Status: open\nStatus: todo", neutral.KeyStatus, "done", ""},
		{"## Dependencies\n- T1 must ship first", neutral.KeyBlockedBy, "T2", ""},
	} {
		got := ""
		if splice, ok := r.Replace(&page.Page{Text: c.body}, c.key, []string{c.value}); ok {
			got = source.SpliceAll(c.body, []source.Splice{splice})
		}
		if got != c.want {
			t.Errorf("%q: got %q, want %q", c.body, got, c.want)
		}
	}
}

func TestIndexTakesStatusesFromBoxesAndHeadings(t *testing.T) {
	var got []string
	for _, row := range nativeReader(t, true).Index(&page.Page{Text: "- [x] [A](a.md)\n- T0\n## In progress\n- T2 is next\n"}) {
		got = append(got, row.Names[0]+" "+row.Status)
	}
	if want := []string{"a.md done", "T2 in_progress"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
