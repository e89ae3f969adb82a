package kanban

import (
	"pullwork/cmd/internal/gate/testimony"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/selection"
)

// A Hold is why the gate has left an item's work for a person, with all that was said of that work.
type Hold struct {
	// Tag changes with the commit and with the findings. An approval has to have it.
	Tag      string              `json:"tag"`
	Commit   string              `json:"commit"`
	Message  string              `json:"message"`
	Findings []selection.Finding `json:"findings"`
	// Unreviewed is set if it waits only because its review came to no verdict.
	Unreviewed bool `json:"unreviewed"`
	selection.Account
	// Review is the latest verdict. ReviewOutdated is set if that was of an earlier commit.
	Review         *testimony.Review `json:"review,omitempty"`
	ReviewOutdated bool              `json:"review_outdated,omitempty"`
}

// HoldOn is nil unless the gate holds the work on item i as that now is.
func HoldOn(v *backlog.View, i int) *Hold {
	if !awaitsLanding(v, i) {
		return nil
	}
	said := v.Records[i].Submission
	held := said.HeldAt(v.Inspector.Tip(v.State(i).Unlanded.Holder))
	if held == nil {
		return nil
	}
	hold := &Hold{
		Tag: tagOf(*held), Commit: held.Commit, Message: held.Message,
		Findings: api.OrEmpty(held.Findings), Unreviewed: held.Unreviewed, Account: said.Account,
	}
	if last := said.Review; last != nil {
		hold.Review = &testimony.Review{Verdict: last.Verdict, By: last.By, Text: last.Text}
		hold.ReviewOutdated = last.Commit != held.Commit
	}
	return hold
}
