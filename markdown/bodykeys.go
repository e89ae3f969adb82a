package markdown

import (
	"regexp"
	"strings"
	"sync"

	"pullwork/markdown/internal/outline"
	"pullwork/markdown/internal/source"
	"pullwork/markdown/internal/wording"
)

// A bodyKey is a status, a priority or a list of links that a page states in
// its text, as in "**Status:** Done".
type bodyKey struct {
	key key
	// values are what follows the label or, with below set, the lines under it.
	values []excerpt
	below  bool
	about  subject
	// loose is set where a list may name libraries and the like beside items.
	loose bool
}

// An excerpt is a piece of one line, and where it starts in the page's text.
type excerpt struct {
	text string
	at   int
}

func (e excerpt) end() int                 { return e.at + len(e.text) }
func (e excerpt) cut(from, to int) excerpt { return excerpt{e.text[from:to], e.at + from} }

func (e excerpt) trim(cutset string) excerpt {
	rest := strings.TrimLeft(e.text, cutset)
	return excerpt{strings.TrimRight(rest, cutset), e.end() - len(rest)}
}

// subject says what a section of the body is about.
type subject uint8

const (
	aboutPage    subject = iota // the text under the title, or a section of facts
	aboutTopic                  // any other section, which may be about either
	aboutPart                   // "Phase 2", or a subsection
	aboutNothing                // notes and criteria, whose text anybody may have written
)

const (
	blanks   = " \t\u00a0"
	emphasis = blanks + "*_`"
)

// bodyLabels are the labels that only a body has, beside the names of the keys.
var bodyLabels = map[string]key{
	"currentstatus": keyStatus, "taskstatus": keyStatus, "overallstatus": keyStatus,
	"estado": keyStatus, "statut": keyStatus, "stato": keyStatus, "статус": keyStatus,
	"状态": keyStatus, "狀態": keyStatus, "状態": keyStatus, "ステータス": keyStatus, "상태": keyStatus,
	"dependency": keyBlockedBy, "dependsupon": keyBlockedBy, "blockedon": keyBlockedBy,
	"blocker": keyBlockedBy, "prerequisites": keyBlockedBy, "prerequisite": keyBlockedBy, "requires": keyBlockedBy,
	"dependencias": keyBlockedBy, "dependências": keyBlockedBy, "dependede": keyBlockedBy, "dépendances": keyBlockedBy, "dipendenze": keyBlockedBy, //nolint:misspell // Spanish
	"abhängigkeiten": keyBlockedBy, "zależności": keyBlockedBy, "зависимости": keyBlockedBy,
	"前置依赖": keyBlockedBy, "依赖": keyBlockedBy, "依賴": keyBlockedBy, "依存": keyBlockedBy, "依存関係": keyBlockedBy, "의존성": keyBlockedBy,
}

// isLabel refuses a sentence, code, a checkbox and a quotation.
func isLabel(text string) bool { return len(text) <= 48 && !strings.ContainsAny(text, "`[\"") }

// labelKey returns the key that a label names, if a body may state it.
func (d *Dialect) labelKey(label string) key {
	label, _, _ = strings.Cut(label, "(")
	if !isLabel(label) {
		return keyOther
	}
	label = strings.TrimLeft(label, "0123456789.")
	switch k := d.keyOf(label); k {
	case keyStatus, keyPriority, keyBlockedBy, keyBlocks:
		return k
	case keyOther:
		k, _ = wording.Lookup(bodyLabels, label)
		return k
	default:
		return keyOther
	}
}

// bodyScanner goes through a body line by line, since every page is scanned and
// a markdown parser takes many times as long.
type bodyScanner struct {
	d    *Dialect
	text string
	keys []bodyKey

	about  subject
	level  int // of the heading that decided about
	titled bool
	// merged is set below the heading under which Merge put another page.
	merged bool
	// open is set while the last key gathers the lines below it.
	open bool
}

// bodyKeys returns the keys that a page states in its text. Other tools read
// only front matter, so on their boards there are none.
func (d *Dialect) bodyKeys(p *page) []bodyKey {
	if !d.spec.NeutralWords {
		return nil
	}
	s := bodyScanner{d: d, text: p.text}
	inComment := false
	for start, text := range outline.OutsideFences(p.text, p.body) {
		inComment = inComment || strings.HasPrefix(strings.TrimLeft(text, blanks), "<!--")
		if inComment {
			inComment = !strings.Contains(text, "-->")
		} else if text != "" {
			s.line(excerpt{text, start})
		}
	}
	return s.keys
}

func (s *bodyScanner) line(line excerpt) {
	content := line.trim(blanks + ">")
	indented := strings.HasPrefix(line.text, "  ") || line.text[0] == '\t'
	bare := withoutBullet(content)
	switch level := len(content.text) - len(strings.TrimLeft(content.text, "#")); {
	case content.text == "":
	case indented && (s.open || !isBold(bare.text)):
		s.gather(bare)
	case level > 0 && strings.HasPrefix(strings.ReplaceAll(content.text[level:], "\u00a0", " "), " "):
		s.heading(level, content.trim(blanks+"#"))
	case isRule(content.text):
		s.open = s.open && len(s.keys[len(s.keys)-1].values) == 0
		if !s.open && s.about > aboutTopic {
			s.about = aboutTopic
		}
	case s.about == aboutNothing:
	case content.text[0] == '|':
		s.row(content)
	case s.labelled(bare):
	case bare == content && isRule(s.lineAfter(line).text):
		s.heading(2-strings.Count(s.lineAfter(line).text[:1], "="), content)
	default:
		s.gather(bare)
	}
}

func (s *bodyScanner) lineAfter(line excerpt) excerpt {
	_, start := source.Line(s.text, line.at)
	text, _ := source.Line(s.text, start)
	return excerpt{text, start}
}

func isRule(line string) bool {
	return len(line) >= 3 && (strings.Trim(line, "-") == "" || strings.Trim(line, "=") == "")
}

func isBold(s string) bool { return strings.HasPrefix(s, "**") || strings.HasPrefix(s, "__") }

func withoutBullet(line excerpt) excerpt {
	marker := line.text[:max(strings.IndexAny(line.text, blanks), 0)]
	if numbered := wording.IsDigits(strings.TrimRight(marker, ".)")) && !wording.IsDigits(marker); numbered || marker == "-" || marker == "*" || marker == "+" || marker == "•" {
		return line.cut(len(marker), len(line.text)).trim(blanks)
	}
	return line
}

func (s *bodyScanner) heading(level int, title excerpt) {
	first := !s.titled
	s.open = false
	if first && level == 1 {
		s.titled = true
		return
	}
	nested := s.about > aboutPage && level > s.level
	if nested && s.about == aboutNothing {
		return
	}
	label, value, _ := cutLabel(title)
	k := s.d.labelKey(label)
	about := sectionSubject(title.text)
	if k != keyOther || first && about != aboutNothing {
		about = aboutPage
	} else if nested && about == aboutTopic {
		about = aboutPart
	}
	s.titled = s.titled || k == keyOther
	if !nested || about > s.about {
		s.about = about
		s.level = level
	}
	s.merged = s.merged || strings.HasPrefix(title.text, mergedFrom)
	if k != keyOther {
		s.add(k, label, value)
	}
	if k == keyBlockedBy && !nested {
		s.about = aboutTopic
		s.level = level
	}
}

func sectionSubject(title string) subject {
	name := strings.TrimLeft(wording.Fold(title), "0123456789")
	switch strings.TrimPrefix(strings.TrimPrefix(name, "task"), "ticket") {
	case "metadata", "meta", "info", "information", "details", "overview", "summary", "properties":
		return aboutPage
	}
	switch {
	case outline.IsNotesTitle(title) || outline.IsCriteriaTitle(title):
		return aboutNothing
	case strings.ContainsAny(name, "0123456789"):
		return aboutPart
	case strings.HasSuffix(name, "status"):
		return aboutPage
	}
	return aboutTopic
}

// cutLabel splits "Label: value". With no colon, all is label.
func cutLabel(e excerpt) (label string, value excerpt, found bool) {
	for _, colon := range [...]string{":", "："} {
		if i := strings.Index(e.text, colon); i >= 0 {
			return e.text[:i], e.cut(i+len(colon), len(e.text)), true
		}
	}
	return e.text, excerpt{at: e.end()}, false
}

// nextLabel finds where a line goes on to another label.
var nextLabel = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\s*(?:[|·•]|<br\s*/?>)\s*([*_]*\pL[\pL ]{0,24}[*_]*:)|[\s,;]+(\*\*\pL[\pL ]{0,24}(?::\*\*|\*\*:))`)
})

// labelled reads a line of one or more labels, and reports whether it had a key.
func (s *bodyScanner) labelled(line excerpt) (found bool) {
	label, _, hasColon := cutLabel(line)
	if !hasColon && !isBold(label) {
		return false
	}
	if isBold(label) && s.open && s.keys[len(s.keys)-1].key != keyBlockedBy && hasColon {
		s.open = false
	}
	const mostLabels = 12
	for n := 0; line.text != "" && n < mostLabels; n++ {
		field := line
		rest := excerpt{}
		if strings.Count(line.text, ":") > 1 && (strings.ContainsAny(line.text, "|·•<") || strings.Count(line.text, "**") > 2) {
			if at := nextLabel().FindStringSubmatchIndex(line.text); at != nil && at[0] > 0 {
				field = line.cut(0, at[0])
				rest = line.cut(max(at[2], at[4]), len(line.text))
			}
		}
		label, value, _ := cutLabel(field)
		if k := s.d.labelKey(label); k != keyOther && s.means(k, label, value) {
			s.add(k, label, value)
			found = true
		} else {
			s.addPartStatus(label, value)
		}
		line = rest
	}
	return found
}

// means tells a key from the "Status: 404" that a section on some topic may have.
func (s *bodyScanner) means(k key, label string, value excerpt) bool {
	if k != keyStatus || s.about == aboutPage {
		return true
	}
	words := wordsOf(value, 1)
	return isBold(label) && (words == nil || !wording.IsDigits(words[0].text))
}

func (s *bodyScanner) add(k key, label string, value excerpt) {
	s.open = false
	if s.merged && !keyTable[k].list {
		return
	}
	value = value.trim(blanks)
	found := bodyKey{key: k, about: s.about, below: value.trim(emphasis).text == ""}
	s.open = found.below
	if !found.below {
		found.values = []excerpt{withoutStrayMarks(label, value)}
	}
	name := wording.Fold(label)
	plain := strings.Contains(name, "blockedby") || strings.Contains(name, "dependson")
	found.loose = s.merged || !plain && (found.below || s.about != aboutPage || strings.Contains(name, "requi")) || s.about == aboutPart
	s.keys = append(s.keys, found)
}

// withoutStrayMarks leaves out of a value the marks that close its label's emphasis.
func withoutStrayMarks(label string, value excerpt) excerpt {
	marks := label[:len(label)-len(strings.TrimLeft(label, "*_"))]
	if i := strings.Index(value.text, marks); marks != "" && !strings.Contains(label[len(marks):], marks) && i >= 0 {
		if i == 0 {
			return value.cut(len(marks), len(value.text)).trim(blanks)
		}
		return value.cut(0, i).trim(blanks)
	}
	return value
}

// gather gives a line to the label above it. Only a list takes more than one.
func (s *bodyScanner) gather(line excerpt) {
	if !s.open {
		return
	}
	last := &s.keys[len(s.keys)-1]
	last.values = append(last.values, line)
	s.open = keyTable[last.key].list
}

// row reads "| Status | Done |", and under the title a table with labels over a single row.
func (s *bodyScanner) row(line excerpt) {
	if s.open && keyTable[s.keys[len(s.keys)-1].key].list {
		s.gather(line)
		return
	}
	s.open = false
	labels := cells(line)
	ruler := s.lineAfter(line)
	header := strings.Contains(ruler.text, "-") && strings.Trim(ruler.text, blanks+"|:-") == ""
	if len(labels) == 2 && (!header || s.d.leadingStatus(labels[1].text) != "") {
		s.addCell(labels[0], labels[1])
		return
	}
	if data := s.lineAfter(ruler); header && s.level == 0 && !strings.HasPrefix(s.lineAfter(data).text, "|") {
		if values := cells(data); len(values) == len(labels) {
			for i, label := range labels {
				s.addCell(label, values[i])
			}
		}
	}
}

func (s *bodyScanner) addCell(label, value excerpt) {
	if k := s.d.labelKey(label.text); k != keyOther && value.trim(emphasis).text != "" && s.means(k, label.text, value) {
		s.add(k, label.text, value)
	} else {
		s.addPartStatus(label.text, value)
	}
}

// addPartStatus takes "Design status: Done", or a plain "Status: Done" in a section
// on some topic, for the status of a part of the work.
func (s *bodyScanner) addPartStatus(label string, value excerpt) {
	if s.merged || !isLabel(label) || !strings.HasSuffix(wording.Fold(label), "status") {
		return
	}
	if status := s.d.leadingStatus(value.text); status != "" && !isStartable(status) {
		s.keys = append(s.keys, bodyKey{key: keyStatus, values: []excerpt{value.trim(blanks)}, about: aboutPart})
		s.open = false
	}
}

func cells(row excerpt) []excerpt {
	var found []excerpt
	row = row.trim(blanks + "|")
	for {
		i := strings.IndexByte(row.text, '|')
		if i < 0 {
			return append(found, row.trim(blanks))
		}
		found = append(found, row.cut(0, i).trim(blanks))
		row = row.cut(i+1, len(row.text))
	}
}
