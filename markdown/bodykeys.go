package markdown

import (
	"regexp"
	"strings"
	"sync"

	"pullwork/markdown/internal/neutral"
	"pullwork/markdown/internal/outline"
	"pullwork/markdown/internal/page"
	"pullwork/markdown/internal/source"
	"pullwork/markdown/internal/wording"
)

// A bodyKey is a status, a priority or a list of links that a page states in
// its text, as in "**Status:** Done".
type bodyKey struct {
	key neutral.Key
	// values are what follows the label or, with below set, the lines under it.
	values []source.Excerpt
	below  bool
	about  subject
	// loose is set where a list may name libraries and the like beside items.
	loose bool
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
var bodyLabels = map[string]neutral.Key{
	"currentstatus": neutral.KeyStatus, "taskstatus": neutral.KeyStatus, "overallstatus": neutral.KeyStatus,
	"estado": neutral.KeyStatus, "statut": neutral.KeyStatus, "stato": neutral.KeyStatus, "статус": neutral.KeyStatus,
	"状态": neutral.KeyStatus, "狀態": neutral.KeyStatus, "状態": neutral.KeyStatus, "ステータス": neutral.KeyStatus, "상태": neutral.KeyStatus,
	"dependency": neutral.KeyBlockedBy, "dependsupon": neutral.KeyBlockedBy, "blockedon": neutral.KeyBlockedBy,
	"blocker": neutral.KeyBlockedBy, "prerequisites": neutral.KeyBlockedBy, "prerequisite": neutral.KeyBlockedBy, "requires": neutral.KeyBlockedBy,
	"dependencias": neutral.KeyBlockedBy, "dependências": neutral.KeyBlockedBy, "dependede": neutral.KeyBlockedBy, "dépendances": neutral.KeyBlockedBy, "dipendenze": neutral.KeyBlockedBy, //nolint:misspell // Spanish
	"abhängigkeiten": neutral.KeyBlockedBy, "zależności": neutral.KeyBlockedBy, "зависимости": neutral.KeyBlockedBy,
	"前置依赖": neutral.KeyBlockedBy, "依赖": neutral.KeyBlockedBy, "依賴": neutral.KeyBlockedBy, "依存": neutral.KeyBlockedBy, "依存関係": neutral.KeyBlockedBy, "의존성": neutral.KeyBlockedBy,
}

// isLabel refuses a sentence, code, a checkbox and a quotation.
func isLabel(text string) bool { return len(text) <= 48 && !strings.ContainsAny(text, "`[\"") }

// labelKey returns the key that a label names, if a body may state it.
func (d *Dialect) labelKey(label string) neutral.Key {
	label, _, _ = strings.Cut(label, "(")
	if !isLabel(label) {
		return neutral.KeyOther
	}
	label = strings.TrimLeft(label, "0123456789.")
	switch k := d.keys.Of(label); k {
	case neutral.KeyStatus, neutral.KeyPriority, neutral.KeyBlockedBy, neutral.KeyBlocks:
		return k
	case neutral.KeyOther:
		k, _ = wording.Lookup(bodyLabels, label)
		return k
	default:
		return neutral.KeyOther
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
func (d *Dialect) bodyKeys(p *page.Page) []bodyKey {
	if !d.spec.NeutralWords {
		return nil
	}
	s := bodyScanner{d: d, text: p.Text}
	inComment := false
	for start, text := range outline.OutsideFences(p.Text, p.Body) {
		inComment = inComment || strings.HasPrefix(strings.TrimLeft(text, blanks), "<!--")
		if inComment {
			inComment = !strings.Contains(text, "-->")
		} else if text != "" {
			s.line(source.Excerpt{Text: text, At: start})
		}
	}
	return s.keys
}

func (s *bodyScanner) line(line source.Excerpt) {
	content := line.Trim(blanks + ">")
	indented := strings.HasPrefix(line.Text, "  ") || line.Text[0] == '\t'
	bare := withoutBullet(content)
	switch level := len(content.Text) - len(strings.TrimLeft(content.Text, "#")); {
	case content.Text == "":
	case indented && (s.open || !isBold(bare.Text)):
		s.gather(bare)
	case level > 0 && strings.HasPrefix(strings.ReplaceAll(content.Text[level:], "\u00a0", " "), " "):
		s.heading(level, content.Trim(blanks+"#"))
	case isRule(content.Text):
		s.open = s.open && len(s.keys[len(s.keys)-1].values) == 0
		if !s.open && s.about > aboutTopic {
			s.about = aboutTopic
		}
	case s.about == aboutNothing:
	case content.Text[0] == '|':
		s.row(content)
	case s.labelled(bare):
	case bare == content && isRule(s.lineAfter(line).Text):
		s.heading(2-strings.Count(s.lineAfter(line).Text[:1], "="), content)
	default:
		s.gather(bare)
	}
}

func (s *bodyScanner) lineAfter(line source.Excerpt) source.Excerpt {
	_, start := source.Line(s.text, line.At)
	text, _ := source.Line(s.text, start)
	return source.Excerpt{Text: text, At: start}
}

func isRule(line string) bool {
	return len(line) >= 3 && (strings.Trim(line, "-") == "" || strings.Trim(line, "=") == "")
}

func isBold(s string) bool { return strings.HasPrefix(s, "**") || strings.HasPrefix(s, "__") }

func withoutBullet(line source.Excerpt) source.Excerpt {
	marker := line.Text[:max(strings.IndexAny(line.Text, blanks), 0)]
	if numbered := wording.IsDigits(strings.TrimRight(marker, ".)")) && !wording.IsDigits(marker); numbered || marker == "-" || marker == "*" || marker == "+" || marker == "•" {
		return line.Cut(len(marker), len(line.Text)).Trim(blanks)
	}
	return line
}

func (s *bodyScanner) heading(level int, title source.Excerpt) {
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
	about := sectionSubject(title.Text)
	if k != neutral.KeyOther || first && about != aboutNothing {
		about = aboutPage
	} else if nested && about == aboutTopic {
		about = aboutPart
	}
	s.titled = s.titled || k == neutral.KeyOther
	if !nested || about > s.about {
		s.about = about
		s.level = level
	}
	s.merged = s.merged || strings.HasPrefix(title.Text, mergedFrom)
	if k != neutral.KeyOther {
		s.add(k, label, value)
	}
	if k == neutral.KeyBlockedBy && !nested {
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
func cutLabel(e source.Excerpt) (label string, value source.Excerpt, found bool) {
	for _, colon := range [...]string{":", "："} {
		if i := strings.Index(e.Text, colon); i >= 0 {
			return e.Text[:i], e.Cut(i+len(colon), len(e.Text)), true
		}
	}
	return e.Text, source.Excerpt{At: e.End()}, false
}

// nextLabel finds where a line goes on to another label.
var nextLabel = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\s*(?:[|·•]|<br\s*/?>)\s*([*_]*\pL[\pL ]{0,24}[*_]*:)|[\s,;]+(\*\*\pL[\pL ]{0,24}(?::\*\*|\*\*:))`)
})

// labelled reads a line of one or more labels, and reports whether it had a key.
func (s *bodyScanner) labelled(line source.Excerpt) (found bool) {
	label, _, hasColon := cutLabel(line)
	if !hasColon && !isBold(label) {
		return false
	}
	if isBold(label) && s.open && s.keys[len(s.keys)-1].key != neutral.KeyBlockedBy && hasColon {
		s.open = false
	}
	const mostLabels = 12
	for n := 0; line.Text != "" && n < mostLabels; n++ {
		field := line
		rest := source.Excerpt{}
		if strings.Count(line.Text, ":") > 1 && (strings.ContainsAny(line.Text, "|·•<") || strings.Count(line.Text, "**") > 2) {
			if at := nextLabel().FindStringSubmatchIndex(line.Text); at != nil && at[0] > 0 {
				field = line.Cut(0, at[0])
				rest = line.Cut(max(at[2], at[4]), len(line.Text))
			}
		}
		label, value, _ := cutLabel(field)
		if k := s.d.labelKey(label); k != neutral.KeyOther && s.means(k, label, value) {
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
func (s *bodyScanner) means(k neutral.Key, label string, value source.Excerpt) bool {
	if k != neutral.KeyStatus || s.about == aboutPage {
		return true
	}
	words := source.Words(value.Text, 1)
	return isBold(label) && (words == nil || !wording.IsDigits(words[0].Text))
}

func (s *bodyScanner) add(k neutral.Key, label string, value source.Excerpt) {
	s.open = false
	if s.merged && !k.IsList() {
		return
	}
	value = value.Trim(blanks)
	found := bodyKey{key: k, about: s.about, below: value.Trim(emphasis).Text == ""}
	s.open = found.below
	if !found.below {
		found.values = []source.Excerpt{withoutStrayMarks(label, value)}
	}
	name := wording.Fold(label)
	plain := strings.Contains(name, "blockedby") || strings.Contains(name, "dependson")
	found.loose = s.merged || !plain && (found.below || s.about != aboutPage || strings.Contains(name, "requi")) || s.about == aboutPart
	s.keys = append(s.keys, found)
}

// withoutStrayMarks leaves out of a value the marks that close its label's emphasis.
func withoutStrayMarks(label string, value source.Excerpt) source.Excerpt {
	marks := label[:len(label)-len(strings.TrimLeft(label, "*_"))]
	if i := strings.Index(value.Text, marks); marks != "" && !strings.Contains(label[len(marks):], marks) && i >= 0 {
		if i == 0 {
			return value.Cut(len(marks), len(value.Text)).Trim(blanks)
		}
		return value.Cut(0, i).Trim(blanks)
	}
	return value
}

// gather gives a line to the label above it. Only a list takes more than one.
func (s *bodyScanner) gather(line source.Excerpt) {
	if !s.open {
		return
	}
	last := &s.keys[len(s.keys)-1]
	last.values = append(last.values, line)
	s.open = last.key.IsList()
}

// row reads "| Status | Done |", and under the title a table with labels over a single row.
func (s *bodyScanner) row(line source.Excerpt) {
	if s.open && s.keys[len(s.keys)-1].key.IsList() {
		s.gather(line)
		return
	}
	s.open = false
	labels := cells(line)
	ruler := s.lineAfter(line)
	header := strings.Contains(ruler.Text, "-") && strings.Trim(ruler.Text, blanks+"|:-") == ""
	if len(labels) == 2 && (!header || s.d.leadingStatus(labels[1].Text) != "") {
		s.addCell(labels[0], labels[1])
		return
	}
	if data := s.lineAfter(ruler); header && s.level == 0 && !strings.HasPrefix(s.lineAfter(data).Text, "|") {
		if values := cells(data); len(values) == len(labels) {
			for i, label := range labels {
				s.addCell(label, values[i])
			}
		}
	}
}

func (s *bodyScanner) addCell(label, value source.Excerpt) {
	if k := s.d.labelKey(label.Text); k != neutral.KeyOther && value.Trim(emphasis).Text != "" && s.means(k, label.Text, value) {
		s.add(k, label.Text, value)
	} else {
		s.addPartStatus(label.Text, value)
	}
}

// addPartStatus takes "Design status: Done", or a plain "Status: Done" in a section
// on some topic, for the status of a part of the work.
func (s *bodyScanner) addPartStatus(label string, value source.Excerpt) {
	if s.merged || !isLabel(label) || !strings.HasSuffix(wording.Fold(label), "status") {
		return
	}
	if status := s.d.leadingStatus(value.Text); status != "" && !neutral.IsStartable(status) {
		s.keys = append(s.keys, bodyKey{key: neutral.KeyStatus, values: []source.Excerpt{value.Trim(blanks)}, about: aboutPart})
		s.open = false
	}
}

func cells(row source.Excerpt) []source.Excerpt {
	var found []source.Excerpt
	row = row.Trim(blanks + "|")
	for {
		i := strings.IndexByte(row.Text, '|')
		if i < 0 {
			return append(found, row.Trim(blanks))
		}
		found = append(found, row.Cut(0, i).Trim(blanks))
		row = row.Cut(i+1, len(row.Text))
	}
}
