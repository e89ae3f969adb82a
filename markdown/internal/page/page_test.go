package page

import (
	"testing"

	"pullwork/markdown/internal/neutral"
	"pullwork/markdown/internal/vocabulary"
)

func open(t *testing.T, text string) (Page, *vocabulary.Keys) {
	t.Helper()
	keys, err := vocabulary.NewKeys(map[string][]string{})
	if err != nil {
		t.Fatal(err)
	}
	p, err := Open([]byte(text), keys)
	if err != nil {
		t.Fatal(err)
	}
	return p, keys
}

func TestOpenFindsTheParts(t *testing.T) {
	p, keys := open(t, "\n---\ndeps: a\nteam: b\nDepends On: c\n...\n# T\n<!-- pull-work v1\nrisk: low\n-->\ntext\n")
	if got := p.KeyLines(); got != "deps: a\nteam: b\nDepends On: c\nrisk: low\n" {
		t.Errorf("the keys are %q", got)
	}
	if got := p.Prose(); got != "# T\ntext\n" {
		t.Errorf("the prose is %q", got)
	}
	if found := p.Matter.Find(keys, neutral.KeyBlockedBy, ""); len(found) != 2 || found[1].Line != 5 {
		t.Errorf("the blockers are %v", found)
	}
}

func TestEditsKeepTheEncodingAndLineEnds(t *testing.T) {
	bare, _ := open(t, "\ufeff# T\r\n")
	full, _ := open(t, "---\r\na: b\r\n---\r\n<!-- pull-work v1\r\nrisk: low\r\n-->\r\n```\r\nopen")
	for name, c := range map[string]struct {
		got  []byte
		want string
	}{
		"new front matter": {bare.Rewrite(&bare.Matter, "a: b\r\n"), "\ufeff---\r\na: b\r\n---\r\n# T\r\n"},
		"new comment":      {bare.Rewrite(&bare.Comment, "a: b\r\n"), "\ufeff<!-- pull-work v1\r\na: b\r\n-->\r\n# T\r\n"},
		"emptied comment":  {full.Rewrite(&full.Comment, ""), "---\r\na: b\r\n---\r\n```\r\nopen"},
		"title":            {bare.Retitle("New"), "\ufeff# New\r\n"},
		"section":          {full.AppendSection("S", "", "x\n"), full.Text + "\r\n```\r\n\r\n## S\r\n\r\nx\r\n"},
	} {
		if string(c.got) != c.want {
			t.Errorf("%s: got %q, want %q", name, c.got, c.want)
		}
	}
}
