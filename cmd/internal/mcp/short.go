package mcp

import (
	"strings"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/edit"
	"pullwork/cmd/internal/work/kanban"
	"pullwork/selection"
)

// A result goes into a model's context, so its size must not follow the board's
// or the repository's. Each type here is a result of package work with its long
// fields replaced. Where a list is cut, a count gives its whole length.
const (
	longestList = 10
	longestBody = 16 << 10
)

func first[T any](list []T, most int) []T { return list[:min(len(list), most)] }

func shortenBody(body string) (_ string, cut bool) {
	if len(body) <= longestBody {
		return body, false
	}
	return strings.ToValidUTF8(body[:longestBody], ""), true
}

// A brief is an item that the caller is only told of.
type brief struct {
	ID        string                   `json:"id"`
	Path      string                   `json:"path"`
	Title     string                   `json:"title"`
	Priority  int                      `json:"priority"`
	Freshness selection.Classification `json:"freshness_classification,omitempty"`
	Reason    string                   `json:"class_reason,omitempty"`
}

func briefs(items []api.Item) []brief {
	list := make([]brief, len(items))
	for i, item := range items {
		list[i] = brief{ID: item.ID, Path: item.Path, Title: item.Title, Priority: item.Priority, Reason: item.ClassReason}
		if item.Freshness != nil {
			list[i].Freshness = item.Freshness.Classification
		}
	}
	return list
}

type eligibleList struct {
	Items    []brief       `json:"items"`
	Problems []api.Problem `json:"problems"`
}

type shortSelection struct {
	*api.Selection
	Items            []shortSelected `json:"items"`
	Reclaimable      []brief         `json:"reclaimable"`
	ReclaimableCount int             `json:"reclaimable_count,omitempty"`
	WIP              []brief         `json:"wip"`
	Awaiting         []brief         `json:"awaiting"`
	AwaitingCount    int             `json:"awaiting_count,omitempty"`
}

type shortSelected struct {
	api.Selected
	BodyCut bool `json:"body_truncated,omitempty"`
}

func shortenSelection(s *api.Selection) *shortSelection {
	items := make([]shortSelected, len(s.Items))
	for i, item := range s.Items {
		items[i].Selected = item
		items[i].Body, items[i].BodyCut = shortenBody(item.Body)
		items[i].Criteria = first(item.Criteria, 10*longestList)
	}
	for i := range s.Skipped {
		s.Skipped[i].Hint = inTools(s.Skipped[i].Hint)
	}
	return &shortSelection{
		Selection: s, Items: items, WIP: briefs(s.WIP),
		Reclaimable: briefs(first(s.Reclaimable, longestList)), ReclaimableCount: len(s.Reclaimable),
		Awaiting: briefs(first(s.Awaiting, longestList)), AwaitingCount: len(s.Awaiting),
	}
}

type shortStatus struct {
	*kanban.Status
	Reclaimable      []brief `json:"reclaimable"`
	ReclaimableCount int     `json:"reclaimable_count,omitempty"`
	Awaiting         []brief `json:"awaiting"`
	AwaitingCount    int     `json:"awaiting_count,omitempty"`
	Unmerged         []brief `json:"unmerged"`
	UnmergedCount    int     `json:"unmerged_count,omitempty"`
}

func shortenStatus(s *kanban.Status) *shortStatus {
	if s.NoNext != nil {
		s.NoNext.Hint = toolHint(s.NoNext)
	}
	return &shortStatus{
		Status:      s,
		Reclaimable: briefs(first(s.Reclaimable, longestList)), ReclaimableCount: len(s.Reclaimable),
		Awaiting: briefs(first(s.Awaiting, longestList)), AwaitingCount: len(s.Awaiting),
		Unmerged: briefs(first(s.Unmerged, longestList)), UnmergedCount: len(s.Unmerged),
	}
}

type shortDetail struct {
	*backlog.Detail
	UnblocksCount int  `json:"unblocks_count,omitempty"`
	ChildrenCount int  `json:"children_count,omitempty"`
	BodyCut       bool `json:"body_truncated,omitempty"`
}

func shortenDetail(d *backlog.Detail) *shortDetail {
	short := &shortDetail{Detail: d, UnblocksCount: len(d.Unblocks), ChildrenCount: len(d.Children)}
	d.Unblocks = first(d.Unblocks, longestList)
	d.Children = first(d.Children, longestList)
	d.Body, short.BodyCut = shortenBody(d.Body)
	if d.NotOffered != nil {
		d.NotOffered.Hint = inTools(d.NotOffered.Hint)
	}
	return short
}

type shortDrift struct {
	backlog.DriftReport
	ChangedCount      int `json:"changed_files_count"`
	IntersectionCount int `json:"intersections_count"`
}

func shortenDrift(d backlog.DriftReport, longestFiles int) shortDrift {
	short := shortDrift{DriftReport: d, ChangedCount: len(d.ChangedFiles), IntersectionCount: len(d.Intersections)}
	short.ChangedFiles = first(d.ChangedFiles, longestFiles)
	short.Intersections = first(d.Intersections, longestFiles)
	return short
}

type shortReplanned struct {
	*edit.Replanned
	Items []shortDrift `json:"items"`
	Count int          `json:"items_count"`
}

func shortenReplanned(r *edit.Replanned) *shortReplanned {
	short := &shortReplanned{Replanned: r, Items: []shortDrift{}, Count: len(r.Items)}
	const longestPlans, longestFiles = 3, 5
	for _, d := range first(r.Items, longestPlans) {
		short.Items = append(short.Items, shortenDrift(d, longestFiles))
	}
	r.Warnings = first(r.Warnings, longestList)
	return short
}
