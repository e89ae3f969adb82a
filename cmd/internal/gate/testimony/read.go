package testimony

import (
	"strconv"
	"strings"

	"pullwork/selection"
)

var verdictHeadings = map[selection.Verdict]string{selection.Approved: approvedBy, selection.Disapproved: rejectedBy}

// Read returns the testimony in a commit's message, which is empty if it has none. Parts that
// only a later version knows are passed over. A finding's files are not in a message.
func Read(message string) (t Testimony) {
	key, _, _ := strings.Cut(formatTrailer, " ")
	message = strings.ReplaceAll(message, "\r\n", "\n")
	if !strings.Contains(message, "\n"+key+" ") {
		return t
	}
	var heading string
	var body []string
	for line := range strings.SplitSeq(message, "\n") {
		text, indented := strings.CutPrefix(line, indent)
		if indented || line == "" {
			body = append(body, text)
			continue
		}
		t.take(heading, strings.TrimSpace(strings.Join(body, "\n")))
		heading = line
		body = nil
	}
	return t
}

// take adds one part of a message.
func (t *Testimony) take(heading, text string) {
	heading, isHeading := strings.CutSuffix(heading, ":")
	if !isHeading || text == "" {
		return
	}
	for start, add := range t.readers(text) {
		if name, found := strings.CutPrefix(heading, start); found {
			add(name)
		}
	}
}

// readers has, by the start of its heading, how to add a part with that text.
func (t *Testimony) readers(text string) map[string]func(name string) {
	review := func(verdict selection.Verdict) func(string) {
		return func(name string) {
			t.Review = &Review{Verdict: verdict, By: name, Text: strings.TrimPrefix(text, noWords)}
		}
	}
	return map[string]func(string){
		summaryOf: func(id string) { t.item(id).Summary = text },
		reasonFor: func(id string) { t.item(id).Explanation = text },
		attemptsAt: func(id string) {
			if count, err := strconv.Atoi(text); err == nil {
				t.item(id).Attempts = count
			}
		},
		questionOn: func(id string) {
			item := t.item(id)
			item.Answers = append(item.Answers, Answer{Question: text})
		},
		answerBy: func(name string) { t.answer(name, text) },
		inspection: func(kind string) {
			t.Findings = append(t.Findings, selection.Finding{Kind: selection.FindingKind(kind), Message: text})
		},
		approvedBy:   review(selection.Approved),
		rejectedBy:   review(selection.Disapproved),
		overriddenBy: func(name string) { t.OverriddenBy = name },
	}
}

// item returns the item with an id to be filled in. The parts about one item stand together.
func (t *Testimony) item(id string) *Item {
	if len(t.Items) == 0 || t.Items[len(t.Items)-1].ID != id {
		t.Items = append(t.Items, Item{ID: id, Attempts: 1})
	}
	return &t.Items[len(t.Items)-1]
}

// answer completes the last question.
func (t *Testimony) answer(by, text string) {
	if len(t.Items) == 0 {
		return
	}
	answers := t.Items[len(t.Items)-1].Answers
	if len(answers) > 0 {
		answers[len(answers)-1].By = by
		answers[len(answers)-1].Text = text
	}
}
