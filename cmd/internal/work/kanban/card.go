package kanban

import (
	"cmp"
	"slices"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/board"
	"pullwork/selection"
)

// A Card is an item as the Kanban board shows it.
type Card struct {
	api.Item
	Column ColumnID `json:"column"`
	// Why is what earned a ready item its rank, or what keeps an item from being offered.
	Why   string   `json:"why,omitempty"`
	Stuck *Trouble `json:"stuck,omitempty"`
	// Need is why it needs a person.
	Need *Trouble `json:"need,omitempty"`
	// ReopensIn are the columns to which a move would offer finished work again.
	ReopensIn []ColumnID `json:"reopens_in,omitempty"`
	// ETag is that of the working file that the caller would change, if there is one. A move has to match it.
	ETag string `json:"etag,omitempty"`
	// LeaseTag changes when the item changes hands. A move can be made conditional on it too.
	LeaseTag string             `json:"lease_tag"`
	Actions  []selection.Action `json:"actions"`
	// Caution is a problem that a claim does not mend.
	Caution string `json:"caution,omitempty"`
	// Model is that of the agent which a run of this clone has on it, if that is known.
	Model string `json:"model,omitempty"`
	// Progress is the last note in its holder's copy of the page.
	Progress string `json:"progress,omitempty"`
	// OpenPull is the address of its pull request, while that is open. A landing then only follows it.
	OpenPull string `json:"open_pull_request,omitempty"`
	// Commit is the last of its finished work. A landing can be made conditional on it.
	Commit string `json:"commit,omitempty"`
	// Stack is set where Commit is.
	Stack *Stack `json:"stack,omitempty"`
	// Uncommitted is set if the page was changed in this worktree, and not committed.
	Uncommitted *Uncommitted `json:"uncommitted,omitempty"`
}

func (l *layout) cards(items []int, limit int) Cards {
	cards := Cards{Total: len(items), Cards: make([]Card, min(len(items), limit))}
	for at := range cards.Cards {
		cards.Cards[at] = l.card(items[at])
	}
	return cards
}

// byKind lists the cards of each kind that has some.
func (l *layout) byKind(kinds []kindName, items map[TroubleKind][]int) []Stuck {
	found := []Stuck{}
	for _, name := range kinds {
		if items := items[name.kind]; len(items) == 1 {
			found = append(found, Stuck{name.kind, name.one, l.cards(items, glanceCards)})
		} else if len(items) > 1 {
			found = append(found, Stuck{name.kind, name.many, l.cards(items, glanceCards)})
		}
	}
	return found
}

// revision is that of the copy of item i that the caller would change. It is empty for an item that cannot be read.
func (l *layout) revision(i int) string {
	b := l.view.WS.Board
	path := l.view.Page(i).Path
	if fetched, ok := b.(board.Fetched); ok {
		return fetched.Revision(path)
	}
	now, _, err := l.view.CopyToChange(i)
	if err != nil {
		now, err = b.Get(l.view.Ctx, path) // a change will say why it cannot be made
	}
	if err == nil {
		return now.Revision
	}
	return ""
}

// card describes item i, once however many lists show it.
func (l *layout) card(i int) Card {
	if l.described[i] == nil {
		card := l.unranked(i)
		card.Why = cmp.Or(card.Why, l.whyRanked(i, card.Column))
		l.described[i] = &card
	}
	return *l.described[i]
}

// unranked is item i's card with no word on its rank. That much is the same for all callers whom it does not concern.
func (l *layout) unranked(i int) Card {
	if l.concerned[i] {
		return l.describe(i)
	}
	if l.commonCards[i] == nil {
		l.commonCards[i] = new(l.describe(i))
	}
	return *l.commonCards[i]
}

// whyRanked says what earned a candidate its rank, or why it is passed over. It is "" for any other item.
func (l *layout) whyRanked(i int, column ColumnID) string {
	offered := column == ColumnReady || i == l.outlook.Next
	if l.rankOf[i] == 0 || !offered || column == ColumnBlocked {
		return ""
	}
	candidate := l.outlook.Ranked[l.rankOf[i]-1]
	if _, skip := backlog.Consider(l.view, candidate, &api.NextRequest{}); skip != nil {
		return skip.Message
	}
	return l.view.Graph.Rationale(candidate)
}

func (l *layout) describe(i int) Card {
	st := l.view.State(i)
	card := Card{Item: l.view.Item(i), Column: columnOf(l.view, i, st), Stuck: l.troubles[i], Need: l.needs[i]}
	card.LeaseTag = l.view.LeaseTag(i)
	card.Actions = l.actionsOn(i, st, cmp.Or(card.Need, card.Stuck))
	card.Caution = caution(l.view, i, st, card.Stuck)
	switch l.supervision[i] {
	case supervised:
		card.Model = modelOf(l.view, i)
	case runKilled:
		card.Claim = nil // nobody works under it
	case unsupervised:
	}
	if card.Column != ColumnDone {
		card.Progress = lastNote(holdersNotes(l.view, i))
		card.OpenPull = l.openPull(i)
	}
	if card.OpenPull == "" && slices.Contains(card.Actions, selection.Land) {
		card.Commit = l.view.Inspector.Tip(st.Awaiting.Holder)
		card.Stack = StackOf(l.report.Queue, l.view.ID(i))
	}
	if l.isUncommitted(i) {
		card.Uncommitted = l.uncommitted.only(card.Path).describe(l.view)
	}
	if page := l.view.Page(i); page.Problem == nil && !page.Missing {
		card.ETag = l.revision(i)
	}
	for _, column := range columnSpecs {
		if reopens(st, column) {
			card.ReopensIn = append(card.ReopensIn, column.id)
		}
	}
	if card.Column == ColumnBlocked {
		card.Why = backlog.Explain(l.view, i)
	}
	return card
}
