package prose

import (
	"strings"

	"pullwork/markdown/internal/neutral"
	"pullwork/markdown/internal/outline"
	"pullwork/markdown/internal/source"
	"pullwork/markdown/internal/wording"
)

// scanner goes through a body line by line, since every page is scanned and
// a markdown parser takes many times as long.
type scanner struct {
	reader *Reader
	text   string
	found  Statements

	about  subject
	level  int // of the heading that decided about
	titled bool
	// merged is set below the heading under which another page was merged in.
	merged bool
	// open is set while the last statement gathers the lines below it.
	open bool
}

func (s *scanner) line(line source.Excerpt) {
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
		s.open = s.open && len(s.last().values) == 0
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

func (s *scanner) last() *statement { return &s.found[len(s.found)-1] }

func (s *scanner) lineAfter(line source.Excerpt) source.Excerpt {
	_, start := source.Line(s.text, line.At)
	text, _ := source.Line(s.text, start)
	return source.Excerpt{Text: text, At: start}
}

func (s *scanner) heading(level int, title source.Excerpt) {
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
	k := s.reader.labelKey(label)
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
	s.merged = s.merged || strings.HasPrefix(title.Text, MergedFrom)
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

// labelled reads a line of one or more labels, and reports whether it had a key.
func (s *scanner) labelled(line source.Excerpt) (found bool) {
	label, _, hasColon := cutLabel(line)
	if !hasColon && !isBold(label) {
		return false
	}
	isBoldLabel := isBold(label) && hasColon
	if isBoldLabel && s.open && s.last().key != neutral.KeyBlockedBy {
		s.open = false
	}
	const mostLabels = 12
	for n := 0; line.Text != "" && n < mostLabels; n++ {
		field := line
		rest := source.Excerpt{}
		if hasSeveralLabels(line.Text) {
			if at := nextLabel().FindStringSubmatchIndex(line.Text); at != nil && at[0] > 0 {
				field = line.Cut(0, at[0])
				rest = line.Cut(max(at[2], at[4]), len(line.Text))
			}
		}
		label, value, _ := cutLabel(field)
		if k := s.reader.labelKey(label); k != neutral.KeyOther && s.means(k, label, value) {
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
func (s *scanner) means(k neutral.Key, label string, value source.Excerpt) bool {
	if k != neutral.KeyStatus || s.about == aboutPage {
		return true
	}
	words := source.Words(value.Text, 1)
	return isBold(label) && (words == nil || !wording.IsDigits(words[0].Text))
}

func (s *scanner) add(k neutral.Key, label string, value source.Excerpt) {
	s.open = false
	if s.merged && !k.IsList() {
		return
	}
	value = value.Trim(blanks)
	found := statement{key: k, about: s.about, below: value.Trim(emphasis).Text == ""}
	s.open = found.below
	if !found.below {
		found.values = []source.Excerpt{withoutStrayMarks(label, value)}
	}
	found.loose = s.isLoose(label, found.below)
	s.found = append(s.found, found)
}

// isLoose reports whether the list under a label may name other things than items.
func (s *scanner) isLoose(label string, below bool) bool {
	if s.merged || s.about == aboutPart {
		return true
	}
	name := wording.Fold(label)
	if strings.Contains(name, "blockedby") || strings.Contains(name, "dependson") {
		return false
	}
	return below || s.about != aboutPage || strings.Contains(name, "requi")
}

// gather gives a line to the label above it. Only a list takes more than one.
func (s *scanner) gather(line source.Excerpt) {
	if !s.open {
		return
	}
	last := s.last()
	last.values = append(last.values, line)
	s.open = last.key.IsList()
}

// row reads "| Status | Done |", and under the title a table with labels over a single row.
func (s *scanner) row(line source.Excerpt) {
	if s.open && s.last().key.IsList() {
		s.gather(line)
		return
	}
	s.open = false
	labels := cells(line)
	ruler := s.lineAfter(line)
	header := strings.Contains(ruler.Text, "-") && strings.Trim(ruler.Text, blanks+"|:-") == ""
	if len(labels) == 2 && (!header || s.reader.leadingStatus(labels[1].Text) != "") {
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

func (s *scanner) addCell(label, value source.Excerpt) {
	if k := s.reader.labelKey(label.Text); k != neutral.KeyOther && value.Trim(emphasis).Text != "" && s.means(k, label.Text, value) {
		s.add(k, label.Text, value)
	} else {
		s.addPartStatus(label.Text, value)
	}
}

// addPartStatus takes "Design status: Done", or a plain "Status: Done" in a section
// on some topic, for the status of a part of the work.
func (s *scanner) addPartStatus(label string, value source.Excerpt) {
	if s.merged || !isLabel(label) || !strings.HasSuffix(wording.Fold(label), "status") {
		return
	}
	if status := s.reader.leadingStatus(value.Text); status != "" && !neutral.IsStartable(status) {
		s.found = append(s.found, statement{key: neutral.KeyStatus, values: []source.Excerpt{value.Trim(blanks)}, about: aboutPart})
		s.open = false
	}
}
