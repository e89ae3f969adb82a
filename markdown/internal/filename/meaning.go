package filename

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"pullwork/markdown/internal/source"
	"pullwork/markdown/internal/wording"
)

// Words in the names of files and folders.
const (
	// kindWords say what a template is for.
	kindWords       = "task tasks ticket issue story epic bug feature spike prd spec techspec card item page plan new xxx nnn nn"
	templateFolders = "templates template"
	// noteNames are the files that people and agents keep beside their tasks.
	noteNames = "agents claude gemini notes status todo tasks backlog board roadmap changelog contributing license " +
		"decisions learnings glossary lessons plan overview summary progress conventions workflow schema prd techspec"
	noteEndings = "summary notes report"
	noteFolders = "notes reports evidence changelog changelogs retros"
	// indexNames are the files in which people list their tasks.
	indexNames = "readme index _index todo tasks status board backlog roadmap progress plan overview"
)

// IsIndex reports whether a file has a name under which people list their tasks.
func IsIndex(path string) bool { return wording.OneOf(Stem(path), indexNames) }

var placeholder = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(?:[^:—]{1,20}[:—] *)?(?:<|\[|\{\{?)[^\]>}]*\b(?:title|name)\b[^\]>}]*(?:>|\]|\}\}?)$`)
})

// IsTemplate tells task-template.md from a task named email-template.md. The folders
// are those between the board's own and the file.
func IsTemplate(path string, folders []string, title string) bool {
	if strings.ContainsAny(title, "<[{") && placeholder().MatchString(title) {
		return true
	}
	if !strings.Contains(strings.ToLower(path), "template") {
		return false
	}
	if anyNamed(folders, templateFolders) {
		return true
	}
	stem := Stem(path)
	words := slices.DeleteFunc(source.Words(stem, 8), func(w source.Excerpt) bool {
		return wording.OneOf(w.Text, kindWords) || strings.Trim(strings.ToLower(w.Text), "t0x") == ""
	})
	saysNothingElse := len(words) == 1 && strings.EqualFold(words[0].Text, "template")
	inCapitals := strings.HasSuffix(stem, "TEMPLATE") && !strings.ContainsAny(stem, "123456789")
	return saysNothingElse || inCapitals
}

// IsNote finds the files that people and agents keep beside their tasks. The folders
// are as for [IsTemplate].
func IsNote(path string, folders []string) bool {
	stem := Stem(path)
	cut := strings.LastIndexAny(stem, "-_ ")
	ending := stem[cut+1:]
	endsAsNote := cut > 0 && wording.OneOf(ending, noteEndings)
	if endsAsNote && (ending == strings.ToUpper(ending) || wording.OneOf(stem[:cut], noteNames)) {
		return true
	}
	undated := strings.TrimRight(stem, "0123456789-_. ") // as in changelog-2026-01
	return wording.OneOf(stem, noteNames) || wording.OneOf(undated, "changelog lessons notes") || anyNamed(folders, noteFolders)
}

func anyNamed(folders []string, names string) bool {
	return slices.ContainsFunc(folders, func(name string) bool { return wording.OneOf(strings.Trim(name, "_"), names) })
}

// IsShouted finds names in the manner of README, such as HINTS.md, but not T4.md or A.md.
func IsShouted(path string) bool {
	stem := Stem(path)
	return len(stem) > 3 && strings.Trim(stem, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_-") == ""
}

// markedDone finds the marks with which people tick off a title or a file's name.
var markedDone = sync.OnceValue(func() (p struct{ title, name *regexp.Regexp }) {
	const word, mark = `(?:DONE|COMPLETED?)`, `(?:✅|\[(?i:done|completed?)\]|\((?i:done|completed?)\))`
	p.title = regexp.MustCompile(`^(?:` + mark + `|` + word + `(?::| [-—]))|(?:` + mark + `|(?:✅|[-—:]) ` + word + `)$`)
	p.name = regexp.MustCompile(`^(?:` + mark + `|` + word + `[-_ .])|(?:` + mark + `|[-_ .]` + word + `|\.done)$`)
	return p
})

// IsMarkedDone reports whether a page's name or title is ticked off, as in DONE-login.md.
func IsMarkedDone(path, title string) bool {
	stem := Stem(path)
	// Most pages are spared the patterns.
	lower := strings.ToLower(title + stem)
	mayBeMarked := strings.Contains(lower, "done") || strings.Contains(lower, "complete") || strings.Contains(lower, "✅")
	return mayBeMarked && (markedDone().title.MatchString(title) || markedDone().name.MatchString(stem))
}
