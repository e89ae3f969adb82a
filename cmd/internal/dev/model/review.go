package model

import (
	"regexp"
	"slices"
	"strings"
	"time"
)

// In what a reviewer says, each of these is given that review's token, and so becomes a verdict.
const (
	Approve = "VERDICT " + Token + " APPROVE"
	Reject  = "VERDICT " + Token + " REJECT"
	Token   = "{token}"
)

// Approval is what a reviewer says that has no script.
const Approval = "The criterion is met."

// A Review is the script of one review.
type Review struct {
	// Limited is how many requests are first turned away with a usage limit, which is said to end at once.
	Limited int
	// Calls are made in turn, and Says is then the final message. [Token] is filled in in both.
	Calls []Call
	Says  string
}

// A Hearing is what the model has seen of one review.
type Hearing struct {
	// Request is the path and the body of the latest request, and Results are what the client answered to each call.
	Request string
	Results []string
	// TurnedAway counts the requests that met a usage limit.
	TurnedAway int

	token string
}

// PlayReviews sets the scripts of the first reviews. The last one is also for any that follow.
func (m *Model) PlayReviews(reviews ...Review) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.reviews = reviews
}

// Hearings returns the reviews so far, oldest first.
func (m *Model) Hearings() []Hearing {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.hearings)
}

var bothVerdicts = regexp.MustCompile(`VERDICT \w+ APPROVE\\nVERDICT (\w+) REJECT`)

// reviewToken returns the token in a reviewer's request, or "" for a worker's. The prompt gives it after all data.
func reviewToken(request string) string {
	matches := bothVerdicts.FindAllStringSubmatch(request, -1)
	if len(matches) == 0 {
		return ""
	}
	return matches[len(matches)-1][1]
}

func (m *Model) review(token string, t turn, request string) reply {
	number := slices.IndexFunc(m.hearings, func(h Hearing) bool { return h.token == token })
	if number < 0 {
		number = len(m.hearings)
		m.hearings = append(m.hearings, Hearing{token: token})
	}
	hearing := &m.hearings[number]
	hearing.Request = t.path + "\n" + request
	hearing.Results = t.results
	script := Review{Says: Approval + "\n\n" + Approve}
	if len(m.reviews) > 0 {
		script = m.reviews[min(number, len(m.reviews)-1)]
	}
	if hearing.TurnedAway < script.Limited {
		hearing.TurnedAway++
		return reply{limit: UsageLimit, resetsIn: time.Second}
	}
	if call := t.callOf(script.Calls); call != nil {
		filled := *call
		filled.Input = strings.ReplaceAll(call.Input, Token, token)
		return reply{call: &filled}
	}
	return reply{text: strings.ReplaceAll(script.Says, Token, token)}
}
