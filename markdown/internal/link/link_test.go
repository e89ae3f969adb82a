package link

import (
	"slices"
	"strings"
	"testing"
)

func TestTargetsLoseAliasesAndAnchors(t *testing.T) {
	got := Targets([]string{"[[a|A]] [[b#top]]", "#7", "org/repo#12 and more", "tasks/c.md#top", "[[]]"})
	if want := []string{"a", "b", "7", "org/repo#12", "tasks/c.md"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestInBodySpansWhatIsWritten(t *testing.T) {
	const above = "[[above]]\n"
	const page = above + "[[a|A]] [x](b%20c.md#top) [y](<d e.md>) `[[code]]` [z](https://a.test/f.md)\n"
	found, err := InBody(page, len(above))
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, l := range found {
		got = append(got, page[l.From:l.To]+" is "+l.Target)
	}
	if want := []string{"a is a", "b%20c.md is b c.md", "d e.md is d e.md"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnEscapedPathReadsBack(t *testing.T) {
	const path = "a (1) 100%#é.md"
	found, err := InBody("[x]("+EscapePath(path, false)+") [y](<"+EscapePath(path, true)+">)", 0)
	if err != nil || len(found) != 2 {
		t.Fatalf("got %v, %v", found, err)
	}
	for _, l := range found {
		if l.Target != path {
			t.Errorf("got %q, want %q", l.Target, path)
		}
	}
}

func TestOnlyLabelsThatDifferClash(t *testing.T) {
	err := CheckLabels("[a]: x\n[b]: y\n", "[A]: z\n[b]: y\n")
	if err == nil || !strings.Contains(err.Error(), "the link [A];") {
		t.Errorf("got %v", err)
	}
}
