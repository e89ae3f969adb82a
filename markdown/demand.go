package markdown

import (
	"embed"
	"regexp"
	"slices"
	"strings"
	"sync"

	"pullwork/markdown/internal/notes"
	"pullwork/markdown/internal/outline"
	"pullwork/markdown/internal/page"
	"pullwork/markdown/internal/prose"
	"pullwork/markdown/internal/source"
	"pullwork/markdown/internal/wording"
)

// A Demand is what a page's text asks for. It stays the same while the page is kept up: when
// it gets a status, a tick or a note, when its links follow a move, and when it is wrapped anew.
type Demand struct {
	// Words are those of the whole text, criteria included.
	Words []string
	// Criteria are the acceptance criteria, and Ticked and Open those with a full and an empty checkbox.
	Criteria, Ticked, Open []string
	// Merged are the ids of the pages that were merged into this one.
	Merged []string
}

var upkeep = sync.OnceValue(func() (p struct{ box, emptyBox, bullet, note, marker *regexp.Regexp }) {
	p.box = regexp.MustCompile(`(?m)^([ \t>]*(?:[-*+•]|\d+[.)])[ \t]+)\[[ xX]?\](?:[ \t]+#\d+)?(?:[ \t]|$)`)
	p.emptyBox = regexp.MustCompile(`\[ ?\]`)
	p.bullet = regexp.MustCompile(`(?m)^[ \t]*[-*+•][ \t]`)
	p.note = regexp.MustCompile(`^\s*(?:- |### )\d{4}-\d\d-\d\dT[\d:]+Z `)
	p.marker = regexp.MustCompile(`<!-- [A-Z:_]+:(?:BEGIN|END) -->`)
	return p
})

// anyBoard reads what a body states in the words that all boards share.
var anyBoard = sync.OnceValue(func() *Dialect {
	d, _ := compile(embed.FS{}, builtins()[0], Options{}) // a built-in dialect compiles
	return d
})

// DemandOf reads a page of any board. A page that cannot be decoded demands nothing.
func DemandOf(data []byte) Demand {
	p, _ := page.Open(data, anyBoard().keys) // the text of a page with faulty keys still counts
	text := withoutLinkTargets(strings.ReplaceAll(p.Prose(), "\r\n", "\n"))
	text = withoutRecords(withoutStatements(text))
	var demand Demand
	// The blank front matter keeps a rule at the top of the text from being read as one.
	const start = "---\n---\n"
	allTicked := Criteria([]byte(start + upkeep().emptyBox.ReplaceAllString(text, "[x]")))
	for i, c := range Criteria([]byte(start + text)) {
		c.Text = strings.Join(strings.Fields(c.Text), " ")
		demand.Criteria = append(demand.Criteria, c.Text)
		if c.Done {
			demand.Ticked = append(demand.Ticked, c.Text)
		} else if i < len(allTicked) && allTicked[i].Done {
			demand.Open = append(demand.Open, c.Text)
		}
	}
	for _, h := range outline.Headings(text) {
		if id, ok := strings.CutPrefix(h.Text, prose.MergedFrom); ok {
			demand.Merged = append(demand.Merged, id)
		}
	}
	text = upkeep().marker.ReplaceAllString(upkeep().box.ReplaceAllString(text, "$1"), "")
	demand.Words = strings.Fields(upkeep().bullet.ReplaceAllString(text, ""))
	demand.Words = slices.DeleteFunc(demand.Words, func(word string) bool { return strings.Trim(word, "#") == "" })
	return demand
}

func withoutLinkTargets(text string) string {
	links, _ := bodyLinks(text, 0) // those that cannot be read stay as they are
	slices.SortFunc(links, func(a, b foundLink) int { return a.from - b.from })
	var splices []source.Splice
	end := 0
	for _, l := range links {
		if l.from >= end {
			splices = append(splices, source.Splice{From: l.from, To: l.to, With: "…"})
			end = l.to
		}
	}
	return source.SpliceAll(text, splices)
}

// withoutStatements drops the lines that state a status, a priority or blockers.
func withoutStatements(text string) string {
	var splices []source.Splice
	end := 0
	for _, value := range anyBoard().prose.Scan(&page.Page{Text: text}).Values() {
		if value.At < end {
			continue
		}
		start := strings.LastIndexByte(text[:value.At], '\n') + 1
		_, end = source.Line(text, start)
		splices = append(splices, source.Splice{From: start, To: end})
	}
	return source.SpliceAll(text, splices)
}

// withoutRecords drops the sections in which work is recorded.
func withoutRecords(text string) string {
	if before, rest, found := strings.Cut(text, notes.Begin); found {
		_, after, _ := strings.Cut(rest, notes.End)
		text = before + after
	}
	var kept strings.Builder
	from := 0
	level := 0 // of the section that is being dropped
	for i, h := range outline.Headings(text) {
		start := strings.LastIndexByte(text[:h.Start], '\n') + 1
		if level > 0 && (h.Level <= level || outline.IsCriteriaTitle(h.Text)) {
			level = 0
			from = start
		}
		_, below := source.Line(text, h.Start)
		isTitle := i == 0 && h.Level == 1
		isRecord := isRecordTitle(h.Text) || upkeep().note.MatchString(text[below:])
		if level == 0 && isRecord && !isTitle {
			kept.WriteString(text[from:start])
			level = h.Level
		}
	}
	if level == 0 {
		kept.WriteString(text[from:])
	}
	return kept.String()
}

func isRecordTitle(title string) bool {
	return outline.IsNotesTitle(title) || slices.Contains([]string{"comments", "finalsummary", "summaryofchanges", "worklog"}, wording.Fold(title))
}
