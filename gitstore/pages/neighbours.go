package pages

import (
	"context"
	"os"
	"slices"
	"strings"

	"pullwork/markdown"
)

// OwnersAmong returns the folders in which further files would be notes on some of these pages.
func OwnersAmong(d *markdown.Dialect, pages []Page) *markdown.Owners {
	owners := d.Owners()
	for i := range pages {
		if pages[i].Item.LeftOut == "" {
			owners.Add(pages[i].Path)
		}
	}
	return owners
}

// leaveOutNotes marks the pages that are only notes in the folder of some task.
func leaveOutNotes(d *markdown.Dialect, pages []Page) {
	owners := OwnersAmong(d, pages)
	for i := range pages {
		if pages[i].Problem == nil {
			owners.LeaveOut(pages[i].Path, &pages[i].Item)
		}
	}
}

// readPhases gives the plans of phases the status that their summaries show, and their order.
func (b *Board) readPhases(d *markdown.Dialect) {
	var plans []markdown.Listed
	for i := range b.Pages {
		page := &b.Pages[i]
		path := d.SummaryOf(page.Path)
		if path == "" {
			continue
		}
		plans = append(plans, markdown.Listed{Path: page.Path, Item: &page.Item})
		if at, found := slices.BinarySearchFunc(b.LeftOut, path, func(p Page, path string) int { return strings.Compare(p.Path, path) }); found {
			page.takeListedSummary(&b.LeftOut[at])
		}
	}
	if len(plans) == 0 {
		return
	}
	after := markdown.OrderPhases(plans)
	unplanned := d.AwaitPlanning(os.DirFS(b.Root), plans)
	for i := range b.Pages {
		b.Pages[i].After = after[b.Pages[i].Path]
		b.Pages[i].Unplanned = unplanned[b.Pages[i].Path]
	}
}

// takeListedSummary counts a summary that only one side has as that side's change of the
// plan. Otherwise work that is only summed up here would look as if the target had it.
func (p *Page) takeListedSummary(summary *Page) {
	if p.Theirs != nil && summary.OnTarget {
		p.Theirs.takeSummary(summary)
	}
	if p.Source == Behind && !summary.OnTarget {
		return
	}
	if p.takeSummary(summary) && p.Source == Same && summary.Source != Both {
		p.Source = summary.Source
	}
}

func (p *Page) takeSummary(summary *Page) bool {
	if p.Problem != nil || !p.Item.TakeSummary(&summary.Item) {
		return false
	}
	p.IndexFile = summary.Path
	return true
}

// takeWorkingSummary looks for the page's summary in the worktree at root.
func (p *Page) takeWorkingSummary(d *markdown.Dialect, root string) {
	if path := d.SummaryOf(p.Path); path != "" {
		if summary, _, found := ReadPage(d, root, path); found {
			p.takeSummary(&summary)
		}
	}
}

// takeCommittedSummary looks for the page's summary in a commit.
func (h *History) takeCommittedSummary(ctx context.Context, p *Page, commit string) error {
	path := h.dialect.SummaryOf(p.Path)
	if path == "" {
		return nil
	}
	summary, found, err := h.PageAt(ctx, commit, path, "")
	if found {
		p.takeSummary(&summary)
	}
	return err
}
