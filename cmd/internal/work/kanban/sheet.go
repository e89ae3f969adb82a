package kanban

import (
	"cmp"
	"context"
	"html"
	"slices"
	"strings"
	"time"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/board"
	"pullwork/cmd/internal/work/briefing"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore/pages"
	"pullwork/markdown"
)

const (
	// sheetLinks bounds each side of an item's links, and sheetHistory its history.
	sheetLinks   = 12
	sheetHistory = 30
)

// A Sheet is all that there is to say about one card.
type Sheet struct {
	Card Card `json:"card"`
	// HTML and HandoffHTML have no markup but markdown's own. The latter is
	// empty for an item that no pass has selected.
	HTML        string `json:"html"`
	HandoffHTML string `json:"handoff_html"`
	// NotesHTML is the progress notes in its holder's copy of the page.
	NotesHTML string `json:"notes_html"`
	// PlanChanges is set if files that its plan relies on have changed, which [ReadChanges] shows.
	PlanChanges bool   `json:"plan_changes"`
	Check       *Check `json:"check,omitempty"`
	Hold        *Hold  `json:"hold,omitempty"`
	Form        *Form  `json:"form"`
	// Host is the machine of the other clone that has the latest work on it, and that work's logs.
	Host string `json:"host,omitempty"`
	// Drift is nil for an item that is finished or unreadable.
	Drift *backlog.DriftReport `json:"drift"`
	// History is the journal's events and the target's commits of the page, newest first.
	History  []Happening `json:"history"`
	WaitsFor Links       `json:"waits_for"`
	Unblocks Links       `json:"unblocks"`
	// Outage is why the board's server could not be asked, if the card is from the clone's copy.
	Outage *api.Error `json:"outage,omitempty"`
}

// A Happening is one entry in an item's history.
type Happening struct {
	At     time.Time `json:"at"`
	Actor  string    `json:"actor"`
	What   string    `json:"what"`
	Detail string    `json:"detail,omitempty"`
	Commit string    `json:"commit,omitempty"`
}

// Links are the first of Total neighbours, open ones first.
type Links struct {
	Total int    `json:"total"`
	Links []Link `json:"links"`
}

// A Link is a neighbour in the graph of waiting.
type Link struct {
	BlockerNode
	// Relation is "child", "parent", or "inherited" for an ancestor's blocker.
	// It is empty for a blocker, and for what the item blocks.
	Relation string `json:"relation,omitempty"`
}

// OpenSheet opens a card.
func OpenSheet(ctx context.Context, ws *workspace.Workspace, name string) (*Sheet, error) {
	return new(Shared).OpenSheet(ctx, ws, name)
}

// OpenSheet is [OpenSheet]. A board on a server is asked for the item, and so is read anew for
// each caller. If that server cannot be asked, the card is as it was last fetched.
func (s *Shared) OpenSheet(ctx context.Context, ws *workspace.Workspace, name string) (*Sheet, error) {
	if _, onServer := ws.Board.(board.Fetched); !onServer {
		return s.openSheet(ctx, ws, name)
	}
	sheet, outage, err := workspace.EvenInOutage(ws, func() (*Sheet, error) {
		if err := backlog.ReadLive(ctx, ws, name); err != nil {
			return nil, err
		}
		return new(Shared).openSheet(ctx, ws, name)
	})
	if outage != nil {
		sheet.Outage = outage
	}
	return sheet, err
}

func (s *Shared) openSheet(ctx context.Context, ws *workspace.Workspace, name string) (*Sheet, error) {
	v, surveyed, err := s.survey(ctx, ws)
	if err != nil {
		return nil, err
	}
	i, err := v.Find(name)
	if err != nil {
		return nil, err
	}
	page := v.Page(i)
	content := v.Content(i)
	only := func(other *pages.Page) bool { return other == page }
	l := newLayout(v, surveyed, api.Filter{}, only, only)
	sheet := &Sheet{
		Card: l.card(i), Form: formOf(v, i), Check: lastCheck(v, i), Hold: HoldOn(v, i),
		HTML: markdown.HTML(content), WaitsFor: firstLinks(waitsFor(v, i)), Unblocks: firstLinks(unblocks(v, i)),
	}
	if h := workplace(v, i); h != nil {
		if ws.InOtherClone(*h) {
			sheet.Host = h.Host
		}
		sheet.NotesHTML = markdown.HTML([]byte(holdersNotes(v, i)))
	}
	if page.Problem == nil && !v.Graph.Finished(i) {
		plan := v.Judge(i)
		sheet.Drift = new(backlog.DriftOf(v, i, plan, content))
		sheet.PlanChanges = len(plan.Intersections)+len(plan.Contracts) > 0
	}
	if note, err := briefing.HandoffOf(v, i); err == nil {
		sheet.HandoffHTML = markdown.HTML([]byte(note.Markdown))
	} else if failure := api.AsError(err); failure.Kind != api.NotFound {
		sheet.HandoffHTML = "<p>It cannot be read: " + html.EscapeString(failure.Error()) + "</p>\n"
	}
	sheet.History, err = happenings(v, i)
	return sheet, err
}

func linksTo(v *backlog.View, items []int, relation string) []Link {
	links := make([]Link, len(items))
	for at, i := range items {
		links[at] = Link{blockerNode(v, i), relation}
	}
	return links
}

func waitsFor(v *backlog.View, i int) []Link {
	var links []Link
	seen := map[int]bool{}
	relation := ""
	for at, ok := i, true; ok && !seen[at]; at, ok = v.Graph.Parent(at) {
		for _, name := range v.Graph.UnknownBlockers(at) {
			links = append(links, Link{BlockerNode{ID: name}, relation})
		}
		links = append(links, linksTo(v, v.Graph.Blockers(at), relation)...)
		seen[at] = true
		relation = "inherited"
	}
	return append(links, linksTo(v, v.Graph.Children(i), "child")...)
}

func unblocks(v *backlog.View, i int) []Link {
	links := linksTo(v, v.Graph.Dependents(i), "")
	if parent, ok := v.Graph.Parent(i); ok {
		links = append(links, Link{blockerNode(v, parent), "parent"})
	}
	return links
}

func firstLinks(links []Link) Links {
	var open, done []Link
	for _, link := range links {
		if link.Column == ColumnDone {
			done = append(done, link)
		} else {
			open = append(open, link)
		}
	}
	return Links{len(links), api.OrEmpty(append(open, done...)[:min(len(links), sheetLinks)])}
}

func happenings(v *backlog.View, i int) ([]Happening, error) {
	path := v.Page(i).Path
	log, err := backlog.ReadJournal(v.Ctx, v.WS, backlog.JournalRequest{Item: path, Limit: 100 * sheetHistory})
	if err != nil {
		return nil, err
	}
	history := []Happening{}
	for at, event := range slices.Backward(log.Events) {
		if event.Event == "merged" && byLanding(log.Events, at) {
			continue
		}
		h := Happening{At: event.At, Actor: event.Actor, What: strings.ReplaceAll(event.Event, "_", " "), Detail: event.Reason}
		if event.Event == "merged" { // its actor is whose work it was
			h.Actor = cmp.Or(v.Target.Branch, "the target")
			h.What = "got the work of " + event.Actor
		}
		if takeover := event.Takeover; takeover != nil {
			h.Detail = takeover.Reason + "; " + takeover.Consequence
		}
		h.Detail = cmp.Or(h.Detail, strings.ReplaceAll(event.Outcome, "_", " "))
		// A long run of renewals would bury all the rest.
		if last := len(history) - 1; h.What != "renewed" || last < 0 || history[last].What != h.What {
			history = append(history, h)
		}
	}
	if v.Target.SHA != "" {
		commits, err := v.WS.History.PageCommits(v.Ctx, v.Target.SHA, path, sheetHistory)
		if err != nil {
			history = append(history, Happening{At: v.Now, Actor: "git", What: "cannot list the page's commits", Detail: err.Error()})
		}
		credited := creditsOf(v, i, log.Events)
		for _, c := range commits {
			history = append(history, credited.happening(c))
		}
	}
	slices.SortStableFunc(history, func(a, b Happening) int { return b.At.Compare(a.At) })
	return history[:min(len(history), sheetHistory)], nil
}

// byLanding reports whether the merge that a sweep noticed in events[at] was a landing's, which has its own event.
func byLanding(events []api.Event, at int) bool {
	for _, event := range slices.Backward(events[:at]) {
		switch event.Event {
		case "landed":
			return true
		case "claimed", "superseded", "merged":
			return false
		}
	}
	return false
}
