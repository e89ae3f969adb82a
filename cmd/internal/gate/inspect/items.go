package inspect

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"pullwork/cmd/internal/work/backlog"
	"pullwork/markdown"
	"pullwork/selection"
)

// An item is one of those that the work is for.
type item struct {
	record *selection.Record
	// task is the page as everybody sees it, and seen as it was where the branch left the target. Either may be nil.
	task, seen *backlog.Task
	demand     markdown.Demand
	// delegated is set if its children did the work.
	delegated bool
}

func (in *inspection) readItems() error {
	seenAt := cmp.Or(in.seenAt, in.fork)
	for _, record := range in.Records {
		task, err := backlog.TaskOf(in.v, record)
		if err != nil {
			return err
		}
		it := item{record: record, task: task, seen: task, delegated: in.v.ChildrenDid(record)}
		if task != nil {
			it.demand = demandOf(task)
		}
		if task != nil && seenAt != in.v.Target.SHA {
			it.seen, err = backlog.TaskAt(in.v, &selection.Record{Path: task.Path, ID: task.Item.ID}, seenAt)
		}
		if err != nil {
			return err
		}
		in.items = append(in.items, it)
	}
	return nil
}

// central reports whether the board has one copy of each item, which no branch changes.
func (in *inspection) central() bool { return in.v.Listing.Ignored }

// demandOf leaves out the comments that follow an issue's text, whatever state that text ends in.
func demandOf(task *backlog.Task) markdown.Demand {
	text := task.Text
	if !strings.HasSuffix(task.Path, ".md") {
		text, _, _ = bytes.Cut(text, []byte("\n## Comments\n"))
		text, _, _ = bytes.Cut(text, []byte("\nFurther comments are left out: "))
	}
	return markdown.DemandOf(text)
}

// Brief returns a digest of what a page asks for: its title, text, criteria and verify. A status, a tick,
// a note, a comment or new white space does not change it. It is "" for no page.
func Brief(task *backlog.Task) string {
	if task == nil {
		return ""
	}
	return digest(append([]string{titleOf(task), strings.Join(demandOf(task).Words, " ")}, task.Item.Verify...)...)
}

func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:12])
}

// titleOf is "" for a title that is only the name of the page's file.
func titleOf(task *backlog.Task) string { return statedTitle(task.Path, &task.Item) }

func statedTitle(path string, it *markdown.Item) string {
	namedByFolder := it.Title == it.ID && strings.Contains(path, "/"+it.ID+"/")
	if namedByFolder || strings.HasSuffix("/"+path, "/"+it.Title+".md") {
		return ""
	}
	return it.Title
}

func (in *inspection) pageChanged(context.Context) ([]selection.Finding, error) {
	var found evidence
	var news []string
	for _, it := range in.items {
		if !in.changedSinceSeen(it) {
			continue
		}
		criteria := it.demand.Criteria
		if it.seen != nil && !in.central() {
			criteria = missingFrom(demandOf(it.seen).Criteria, criteria)
		}
		clause := "what " + it.record.ID + " asks for has changed since the work was begun"
		if len(criteria) > 0 && !in.central() {
			clause += ", with the criteria " + quoted(criteria)
		}
		found.add(clause, it.task.Path)
		news = append(news, criteria...)
	}
	advice := "Read the page again, and make the work fit it."
	if !in.central() {
		advice = "Run `git merge " + short(in.v.Target.SHA) + "` unless the branch has that commit, and see what changed with `git diff " +
			short(cmp.Or(in.seenAt, in.fork)) + " " + short(in.v.Target.SHA) + " -- PAGE`. Then make the work fit the page."
	}
	if len(news) > 0 {
		advice += " It now asks for " + quoted(news) + "."
	}
	return found.finding(selection.PageChanged, "", advice), nil
}

func (in *inspection) changedSinceSeen(it item) bool {
	switch {
	case it.task == nil:
		return false
	case in.central():
		return it.record.Submission.Brief != "" && it.record.Submission.Brief != Brief(it.task)
	}
	return it.seen != nil && it.seen != it.task && Brief(it.seen) != Brief(it.task)
}

// missingFrom returns those of wanted that are not in list.
func missingFrom(list, wanted []string) []string {
	has := map[string]bool{}
	for _, one := range list {
		has[one] = true
	}
	return slices.DeleteFunc(slices.Clone(wanted), func(one string) bool { return has[one] })
}

func (in *inspection) criteriaOpen(context.Context) ([]selection.Finding, error) {
	var found evidence
	for _, it := range in.items {
		if !it.claimsDone() {
			continue
		}
		if in.central() && len(it.demand.Ticked) > 0 && len(it.demand.Open) > 0 {
			found.add(it.record.ID+" still has "+quoted(it.demand.Open), it.task.Path)
		}
		for _, edit := range in.diff.pages {
			page := edit.now
			if page == nil || !in.isPageOf(it.record, page) || len(page.demand.Open) == 0 {
				continue
			}
			if len(missingFrom(it.demand.Ticked, page.demand.Ticked)) > 0 {
				found.add(it.record.ID+" still has "+quoted(page.demand.Open), page.path)
			}
		}
	}
	return found.finding(selection.CriteriaOpen, "it ticks some criteria and leaves others open: ",
		"Meet each open criterion, tick it and commit. If one cannot or need not be met, give that as your reason."), nil
}

// claimsDone is false for an item that was cancelled or deleted.
func (it item) claimsDone() bool {
	merge := it.record.Merge
	return merge == nil || merge.Status != selection.Cancelled && merge.Status != selection.Deleted
}

func (in *inspection) noWork(context.Context) ([]selection.Finding, error) {
	owed := slices.ContainsFunc(in.items, func(it item) bool { return it.claimsDone() && !it.delegated })
	if !owed || len(in.diff.work)+len(in.oversized) > 0 {
		return nil, nil
	}
	var pages []string
	for _, f := range in.diff.files {
		pages = append(pages, f.Path)
	}
	message := "it changes nothing"
	if len(pages) > 0 {
		message += " but " + some(pages)
	}
	return []selection.Finding{{
		Kind: selection.NoWork, Files: pages, Message: message,
		Advice: "If you did the work, it is in no commit of this branch. It may be in a stash (`git log -g refs/stash`) or in files that git " +
			"ignores (`git status --ignored`): add it and commit. If the item needs no change, give that as your reason.",
	}}, nil
}
