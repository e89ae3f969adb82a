package github

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"pullwork/cmd/internal/github/vouching"
	"pullwork/cmd/internal/github/wire"
)

// Marks are how a board's labels, or its Project's statuses, make an issue work.
type Marks struct {
	// Fingerprint changes whenever the functions would answer differently.
	Fingerprint string
	// Ready reports whether a label or a status makes an issue work.
	Ready func(name string) bool
	// Marked reports whether an issue, were it open, would be anywhere but in the backlog.
	Marked func(*Issue) bool
}

// A Vouching says whether somebody with write access answers for the text of a stranger's issue.
type Vouching struct {
	// Doubt says who did what, and when, if nobody does.
	Doubt string `json:"doubt,omitempty"`
	// Unchecked means that GitHub could not say.
	Unchecked bool `json:"unchecked,omitempty"`
	// Passing marks an outage as the reason for that, and Limited a rate limit.
	Passing bool `json:"passing,omitempty"`
	Limited bool `json:"limited,omitempty"`
	// Of is the issue's [Issue.fingerprint] at the time. It is empty if the answer may change though the issue does not.
	Of string `json:"of,omitempty"`
}

// Doubt says why an issue's text may reach no agent, and is nil if it may.
func (i *Issue) Doubt() *Vouching {
	switch {
	case i.Insider:
		return nil
	case i.Vouching == nil:
		return &Vouching{Doubt: "it is not known yet whether " + i.Author + " has write access", Unchecked: true}
	case i.Vouching.Doubt == "":
		return nil
	}
	return i.Vouching
}

func (i *Issue) cardStatus() string {
	if i.Card == nil {
		return ""
	}
	return i.Card.Status
}

// fingerprint has more than the time of the last change, which is in whole seconds and leaves out the card.
func (i *Issue) fingerprint() string {
	state := fmt.Appendf(nil, "%d %q %q %q %q %t", i.Updated.Unix(), i.Title, i.Body, i.Labels, i.cardStatus(), i.Closed)
	return fmt.Sprintf("%.12x", sha256.Sum256(state))
}

// upToDate reports whether the issue has not changed since its Vouching was found.
func (i *Issue) upToDate() bool { return i.Vouching != nil && i.Vouching.Of == i.fingerprint() }

// inherit takes over what was found out about an earlier version, which may be nil. An inquiry then keeps what still holds.
func (i *Issue) inherit(earlier *Issue) {
	if earlier != nil {
		i.Insider = earlier.Insider
		i.Vouching = earlier.Vouching
		i.inheritCloser(earlier)
	}
}

// An inquiry finds out who answers for the text of some issues.
type inquiry struct {
	tracker *Tracker
	// known has who was found earlier to have write access, or not to. It may be nil.
	known map[string]bool
	// failure is the first in asking about access. Nobody is asked about after that.
	failure error
}

// inquire fills in Insider and Vouching, where the issues have changed. It takes known's word for who has write access.
// What GitHub refuses to say holds back only the issues that it is about.
func (t *Tracker) inquire(ctx context.Context, issues []*Issue, known map[string]bool) error {
	q := &inquiry{tracker: t, known: known}
	q.ruleOutAuthors(ctx, issues)
	var marked []*Issue
	for _, issue := range issues {
		q.judgeCloser(ctx, issue)
		if q.needsHistory(ctx, issue) {
			marked = append(marked, issue)
		}
	}
	if isPassing(q.failure) {
		return q.failure
	}
	var err error
	for batch := range slices.Chunk(marked, historiesAtOnce) {
		var histories map[int]*vouching.History
		if err == nil {
			histories, err = t.histories(ctx, batch)
		}
		for _, issue := range batch {
			issue.Vouching = q.judge(ctx, issue, histories[issue.Number], err)
		}
	}
	return ctx.Err()
}

// ruleOutAuthors spares a request for each of many strangers.
func (q *inquiry) ruleOutAuthors(ctx context.Context, issues []*Issue) {
	const few = 20
	unknown := map[string]bool{}
	for _, issue := range issues {
		if _, known := q.known[issue.Author]; !known && !vouching.IsApp(issue.Author) {
			unknown[issue.Author] = true
		}
	}
	if len(unknown) > few {
		q.tracker.ruleOutWriters(ctx, unknown)
	}
}

// writes reports whether a login is a person's who has write access. It is false once q has a failure.
func (q *inquiry) writes(ctx context.Context, login string) bool {
	if writes, known := q.known[login]; known {
		return writes
	}
	if q.failure != nil || vouching.IsApp(login) {
		return false
	}
	writes, err := q.tracker.CanWrite(ctx, login)
	q.failure = err
	return writes
}

// needsHistory settles an issue if its author or its lack of a mark does, and otherwise returns true.
func (q *inquiry) needsHistory(ctx context.Context, issue *Issue) bool {
	switch {
	case !vouching.IsApp(issue.Author):
		issue.Insider = q.writes(ctx, issue.Author)
	case !issue.Insider && !issue.upToDate() && q.failure == nil:
		var ofFleet bool
		ofFleet, q.failure = q.tracker.runsFleet(ctx, issue.Author)
		if ofFleet && issue.Author == actionsLogin && issue.HasLabel(ActionsLabel) {
			return true // which says who added the label
		}
		issue.Insider = ofFleet && issue.Author != actionsLogin
	}
	switch {
	case issue.Insider:
		issue.Vouching = nil
	case issue.upToDate():
	case q.failure != nil:
		issue.Vouching = unchecked(q.failure)
	case q.tracker.Marks.Marked(issue):
		return true
	default:
		issue.Vouching = &Vouching{Doubt: issue.Author + " opened it without write access, and nobody has marked it ready", Of: issue.fingerprint()}
	}
	return false
}

func unchecked(err error) *Vouching {
	found := &Vouching{Doubt: "GitHub cannot say who wrote or approved its text: " + err.Error(), Unchecked: true}
	e, ok := errors.AsType[*wire.Error](err)
	if !ok {
		return found
	}
	found.Passing = e.Passing
	found.Limited = e.Limited
	if e.Hint != "" {
		found.Doubt += " (" + e.Hint + ")"
	}
	return found
}

// judge gives an issue the text that came with its history, and says who answers for that. h is nil if there was none, as after err.
func (q *inquiry) judge(ctx context.Context, issue *Issue, h *vouching.History, err error) *Vouching {
	if err != nil {
		return unchecked(err)
	}
	if h == nil {
		return unchecked(errors.New("it changed while its history was read"))
	}
	t := q.tracker
	issue.Title = h.Title
	issue.Body = h.Body
	issue.Mentioned = blockersInProse(h.Body, t.Repo)
	if issue.Author == actionsLogin && slices.ContainsFunc(h.TimelineItems.Nodes, isAdoption) {
		issue.Insider = true
		return nil
	}
	isReady := slices.ContainsFunc(issue.Labels, t.Marks.Ready)
	if t.Project != 0 {
		isReady = t.Marks.Ready(issue.cardStatus())
	}
	rule := vouching.Rule{Ready: t.Marks.Ready, Project: t.Project, Owner: t.Repo.Owner, Writes: func(login string) bool { return q.writes(ctx, login) }}
	doubt := rule.Doubt(h, isReady)
	if q.failure != nil {
		return unchecked(q.failure)
	}
	// An event may show late, and a card can leave its status and come back with no change to the issue.
	mayMend := isReady && (doubt == vouching.NoMark || doubt != "" && t.Project != 0)
	if mayMend {
		return &Vouching{Doubt: doubt}
	}
	return &Vouching{Doubt: doubt, Of: issue.fingerprint()}
}
