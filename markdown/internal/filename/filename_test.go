package filename

import (
	"strings"
	"testing"
)

func TestStem(t *testing.T) {
	for path, want := range map[string]string{"a/b.c.MD": "b.c", "b.markdown": "b", "a.md/b": "", "a/.md": "", "a/b.txt": ""} {
		if got := Stem(path); got != want {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
}

func TestSlug(t *testing.T) {
	for title, want := range map[string]string{
		"Don’t ../ break":                "dont-break",
		"Cafe\u0301 ✔\ufe0f":             "cafe\u0301",
		"?!":                             "item",
		strings.Repeat("a", 58) + " bcd": strings.Repeat("a", 58),
	} {
		if got := Slug(title, false); got != want {
			t.Errorf("%q: got %q, want %q", title, got, want)
		}
	}
}

func TestWhatANameMeans(t *testing.T) {
	for path, want := range map[string]string{
		"task-template.md": "template", "_templates/bug.md": "template", "email-template.md": "",
		"login-SUMMARY.md": "note", "changelog-2026-01.md": "note", "reports/q3.md": "note", "weekly-report.md": "",
		"DONE-login.md": "done", "login.done.md": "done", "undone.md": "",
		"Aux.md": "device", "com1.md": "device", "comb.md": "",
	} {
		parts := strings.Split(path, "/")
		folders := parts[:len(parts)-1]
		got := ""
		for meaning, holds := range map[string]bool{
			"template": IsTemplate(path, folders, ""), "note": IsNote(path, folders), "done": IsMarkedDone(path, ""), "device": IsDevice(path),
		} {
			if holds {
				got += meaning
			}
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
}
