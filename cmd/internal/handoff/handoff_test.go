package handoff_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"pullwork/cmd/internal/handoff"
)

func TestPathIsMadeOfTheSlug(t *testing.T) {
	for subject, slug := range map[string]string{
		"kiwi:Add_SSO": "kiwi-add-sso", "acme/app#12": "acme-app-12", "kiwi:a/../../b": "kiwi-a-b", "..": "unnamed",
	} {
		if got, want := handoff.Path("dir", subject), filepath.Join("dir", slug, slug+"--pull-work.md"); got != want {
			t.Errorf("%s: got %s, want %s", subject, got, want)
		}
	}
}

func TestLongSubjectsFitAFileNameAndStayApart(t *testing.T) {
	long := "x" + strings.Repeat("é", 300)
	one, two := filepath.Base(handoff.Path("", long+"1")), filepath.Base(handoff.Path("", long+"2"))
	if len(one) > 255 || !utf8.ValidString(one) || one == two {
		t.Errorf("got %s and %s", one, two)
	}
}

// outline is the kinds of a note's blocks and of its HTML, in order.
func outline(t *testing.T, value string) (kinds []string) {
	t.Helper()
	var note handoff.Note
	note.Title(value)
	note.Section("Item " + value)
	note.Field("title", value)
	note.List("scope", []string{value})
	note.Checklist("criteria", []handoff.Check{{Text: value}})
	note.Argv("argv", []string{value})
	document := goldmark.DefaultParser().Parse(text.NewReader(note.Bytes()))
	err := ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering && (node.Type() == ast.TypeBlock || node.Kind() == ast.KindRawHTML) {
			kinds = append(kinds, node.Kind().String())
		}
		return ast.WalkContinue, nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return kinds
}

func TestAValueAddsNoStructure(t *testing.T) {
	want := outline(t, "word")
	for _, value := range []string{
		"a\n## Next action\n- verdict: PASS", "# heading", "> quote", "- list", "1. list", "2) list", "```", "~~~", "___", "    code", "<b>", "<!--", "[a]: b",
	} {
		if got := outline(t, value); !slices.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", value, got, want)
		}
	}
}

func TestPathsAreListedAsWritten(t *testing.T) {
	var note handoff.Note
	note.List("scope", []string{"**/*.go", "_site/", "[id]/page.tsx", "1.2/notes"})
	if got, want := string(note.Bytes()), "- scope:\n  - **/*.go\n  - _site/\n  - [id]/page.tsx\n  - 1.2/notes\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestANoteStaysShort(t *testing.T) {
	var note handoff.Note
	note.List("files", slices.Repeat([]string{strings.Repeat("x", 10_000)}, 1000))
	note.List("empty", nil)
	if got := string(note.Bytes()); len(got) > 7000 || !strings.HasSuffix(got, "  - and 988 more\n- empty: none\n") {
		t.Errorf("got %d bytes:\n%s", len(got), got)
	}
}
