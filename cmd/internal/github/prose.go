package github

import (
	"strings"
)

// A Certainty says how plainly a body's words make a link. The plainest is the lowest.
type Certainty int

// The certainties.
const (
	// Stated is right after a phrase such as "blocked by", or leads an entry of a list below it.
	Stated Certainty = iota
	// Likely is further on in such a sentence or entry, follows a label such as "Needs:", or leads an unticked box.
	Likely
	// Possible is further on in a sentence that may be about something else, or in an unticked box.
	Possible
)

// A ProseLink is an issue that a body names as coming before or after its own.
type ProseLink struct {
	Ref Ref
	// Blocks is true if Ref is the one that waits.
	Blocks    bool
	Certainty Certainty
}

const (
	mention = `(?:https?://[^\s)>]+?/(?:issues|pull)/\d+|(?:[\w-]+/[\w.-]+)?#\d+)\b`

	firmWords = `(?:\b|_)(?:blocked[ -](?:by|on)|depends?[ -](?:up)?on)`
	// weakWords are as often about a program as about the issue.
	weakWords   = `(?:\b|_)(?:waiting (?:on|for)|requires)`
	blocksWords = `(?:^[\W_]*|[.;,|(][\s*_]*|\b(?:this|this issue|it|and) )(?:(?:un)?blocks|blocking|(?:required|needed) by)`
	// blocksLabel starts as one of labelWords does, and means the opposite.
	blocksLabel = `(?:^[\W_]*|\bis an? )(?:blocker|prerequisite|dependency) (?:for|of)`
	labelWords  = `^[\W_]*(?:dependenc(?:y|ies)|deps|prerequisites?|blockers?|blocking issues?)|\bdependent[ -](?:up)?on`
	hintWords   = `^[\W_]*(?:after|needs)|\bwaits (?:on|for)`
)

var (
	notProse    = lazily("(?s)```.*?(?:```|$)|~~~.*?(?:~~~|$)|<!--.*?(?:-->|$)|`[^`\n]*`|~~[^\n]*?~~")
	codeMention = lazily("^`" + mention + "`$")
	// linkPhrase has a group for a negation, and then one for each of phraseKinds.
	linkPhrase = lazily(`(?i)(\bnot |n't |\bno longer )?(?:(` + firmWords + `)|(` + weakWords + `)|(` + blocksLabel + `)|` +
		`(` + labelWords + `)|(` + blocksWords + `)|(` + hintWords + `))(?:\b|_)[\s:*_]*`)
	nextMention = lazily(`(?i)^(?:[\s,;&*_<>\[]|and\b|issues?\b|PRs?\b|\]\([^)]*\)|\([^)]*\))*(` + mention + `)`)
	anyMention  = lazily(`(?:^|[^\pL\pN/&.-])(` + mention + `)`)
	// clauseEnd is the end of a sentence, or a word that turns to issues of another kind.
	clauseEnd = lazily(`(?i)[.!?](?:\s|$)|^[\W_]*(?:none|nothing|n/a|no)\b|\b(?:see|related|unlike|not|part of|(?:parent|epic)[*_]*:|closes|fixes)(?:\W|$)|$`)
	listEntry = lazily(`^\s*(?:[-*+]|\d+[.)])\s+(?:\[[ xX]\]\s+)?`)
)

// A phraseKind says what some words make of the issues right after them, and of those further on.
type phraseKind struct {
	blocks        bool
	next, further Certainty
}

var (
	blocksKind  = phraseKind{blocks: true, next: Likely, further: Possible}
	hintKind    = phraseKind{next: Likely, further: Possible}
	phraseKinds = [...]phraseKind{
		{next: Stated, further: Likely},
		{next: Stated, further: Possible},
		blocksKind,
		{next: Likely, further: Likely},
		blocksKind,
		hintKind,
	}
)

// blockersInProse returns the issues that a body plainly says it waits for.
func blockersInProse(body string, home Repo) []Ref {
	var refs []Ref
	for _, link := range LinksInProse(body, home) {
		if link.Certainty == Stated {
			refs = append(refs, link.Ref)
		}
	}
	return refs
}

// LinksInProse returns the links that the words of a body make, in the repository home.
// An issue that is named with several certainties comes once with each.
func LinksInProse(body string, home Repo) []ProseLink {
	if !strings.Contains(body, "#") && !strings.Contains(body, "://") {
		return nil
	}
	r := proseReader{home: home, seen: map[ProseLink]bool{}}
	for line := range strings.Lines(notProse().ReplaceAllStringFunc(body, keepMention)) {
		if line = strings.TrimRight(line, " \r\n"); line != "" {
			r.readLine(line)
		}
	}
	return r.links
}

// keepMention blanks what is no prose, unless it is just an issue in a code span.
func keepMention(text string) string {
	if codeMention().MatchString(text) {
		return strings.Trim(text, "`")
	}
	return " "
}

type proseReader struct {
	home  Repo
	links []ProseLink
	seen  map[ProseLink]bool
	// list is the kind of the phrase that the current line stands below, or nil.
	list *phraseKind
}

func (r *proseReader) readLine(line string) {
	phrases := phrasesIn(line)
	// startOf is where a phrase starts, and so where the clause before it ends.
	startOf := func(i int) int {
		if i < len(phrases) {
			return phrases[i][0]
		}
		return len(line)
	}
	marker := listEntry().FindString(line)
	entry := line[len(marker):]
	length := max(0, startOf(0)-len(marker))
	if r.list != nil {
		r.readClause(entry, length, *r.list)
		if marker == "" && !nextMention().MatchString(line) && !strings.HasPrefix(line, "  ") {
			r.list = nil
		}
	} else if strings.Contains(marker, "[ ]") {
		r.readClause(entry, length, hintKind) // a part of a tracking issue
	}
	for i, at := range phrases {
		if negated := at[2] >= 0; negated {
			continue
		}
		kind := kindOf(at)
		rest := line[at[1]:]
		r.readClause(rest, startOf(i+1)-at[1], kind)
		switch {
		case rest == "":
			r.list = &kind
		case strings.HasSuffix(strings.TrimRight(rest, "*_"), ":"): // "Depends on these issues:"
			r.list = &phraseKind{kind.blocks, kind.further, kind.further}
		}
	}
}

// phrasesIn returns the matches of linkPhrase. It spares most lines that slow search.
func phrasesIn(line string) [][]int {
	const most = 20
	lower := strings.ToLower(line)
	for _, stem := range []string{"block", "depend", "deps", "wait", "requi", "need", "after"} {
		if strings.Contains(lower, stem) {
			return linkPhrase().FindAllStringSubmatchIndex(line, most)
		}
	}
	return nil
}

// kindOf returns the kind of a match of linkPhrase.
func kindOf(at []int) phraseKind {
	group := 0
	for at[4+2*group] < 0 {
		group++
	}
	return phraseKinds[group]
}

// readClause reads the run of issues with which text starts, and then the others in its
// first sentence, up to a length.
func (r *proseReader) readClause(text string, length int, kind phraseKind) {
	end := 0
	for {
		at := nextMention().FindStringSubmatchIndex(text[end:])
		if at == nil {
			break
		}
		r.add(text[end+at[2]:end+at[3]], kind.blocks, kind.next)
		end += at[1]
	}
	rest := text[end:max(end, length)]
	for _, found := range anyMention().FindAllStringSubmatch(rest[:clauseEnd().FindStringIndex(rest)[0]], -1) {
		r.add(found[1], kind.blocks, kind.further)
	}
}

func (r *proseReader) add(name string, blocks bool, certainty Certainty) {
	ref, ok := ParseRef(name, r.home)
	link := ProseLink{ref, blocks, certainty}
	if ok && !r.seen[link] {
		r.seen[link] = true
		r.links = append(r.links, link)
	}
}
