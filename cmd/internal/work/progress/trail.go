package progress

import (
	"slices"
	"strings"
	"time"

	"pullwork/gitstore/landing"
	"pullwork/selection"
)

// mostCommits bounds how much of a line of commits is searched for the one that closed a page.
const mostCommits = 10000

// A trail is what commits show of one item's work, however it was merged.
type trail struct {
	in     *Inspector
	record *selection.Record
}

// OnlyTicked reports whether a record's page is closed on the target with no sign of work: no
// commit there names the item, and none that closed the page has code.
func (in *Inspector) OnlyTicked(r *selection.Record) bool {
	if in.copies == nil || in.target.SHA == "" {
		return false
	}
	t := trail{in, r}
	commits, err := in.git().Log(in.ctx, "", in.target.SHA, time.Time{}, mostCommits)
	return err == nil && !slices.ContainsFunc(commits, func(c landing.Commit) bool { return t.names(c) || t.closesWithCode(c) })
}

// hasCommitted reports whether the target has the item's code that is committed at tip.
func (t trail) hasCommitted(merge selection.Merge, tip string) bool {
	in := t.in
	if in.contains(tip) {
		return true
	}
	fork, err := in.ws.Repo.MergeBase(in.ctx, tip, in.target.SHA)
	if err != nil || fork == "" {
		return false
	}
	code, err := t.codeBetween(fork, tip)
	if err != nil {
		return false
	}
	return len(code) == 0 || t.mergedByHand(fork, tip, code) || t.wentOnAfterMerge(merge, fork, tip)
}

func (t trail) isCode(file string) bool { return !t.in.ws.Board.IsPage(file) }

// codeBetween returns the files other than pages that differ between two commits or trees.
func (t trail) codeBetween(from, to string) ([]string, error) {
	files, err := t.in.git().Changed(t.in.ctx, from, to)
	return slices.DeleteFunc(files, t.in.ws.Board.IsPage), err
}

// closings returns the commits that changed the page, on the first-parent line from base
// to tip, newest first. Where git cannot tell, there are none.
func (t trail) closings(base, tip string) []landing.Commit {
	commits, _ := t.in.git().Log(t.in.ctx, base, tip, time.Time{}, mostCommits)
	return slices.DeleteFunc(commits, func(c landing.Commit) bool { return !slices.Contains(c.Files, t.record.Path) })
}

// names reports whether a commit says by its trailer that it is the work on the item.
func (t trail) names(c landing.Commit) bool {
	return slices.ContainsFunc(c.Items, func(id string) bool { return t.in.ws.Board.Key(strings.TrimSpace(id)) == t.record.Item })
}

// closesWithCode reports whether a commit looks like the merge of the item's work.
func (t trail) closesWithCode(c landing.Commit) bool {
	unclaimed := len(c.Items) == 0 && slices.ContainsFunc(c.Files, t.isCode)
	if !slices.Contains(c.Files, t.record.Path) || !unclaimed && !t.names(c) {
		return false
	}
	return t.in.StatusAt(t.record, c.SHA).Delivered()
}

// closedWithCode reports whether the page reached the target, after base, in such a commit.
// That is all there is to go by without the branch.
func (t trail) closedWithCode(base string) bool {
	return base != "" && slices.ContainsFunc(t.closings(base, t.in.target.SHA), t.closesWithCode)
}

// closedByItsWork reports whether the page reached the target, after base, in a commit that
// says it is the item's, as a landing's does.
func (t trail) closedByItsWork(base string) bool {
	return base != "" && slices.ContainsFunc(t.closings(base, t.in.target.SHA), func(c landing.Commit) bool {
		return t.names(c) && t.closesWithCode(c)
	})
}

// mergedByHand reports whether the code came into the target in a form that git does not
// know for it: with another page, or altered in the commit that closed the page. A conflict
// alone proves nothing, since any edit of a neighbouring line gives one.
func (t trail) mergedByHand(fork, tip string, code []string) bool {
	if adds, conflicts := t.tryMerge(t.in.target.SHA, tip, code); !adds && !conflicts {
		return true
	}
	return slices.ContainsFunc(t.closings(fork, t.in.target.SHA), func(c landing.Commit) bool {
		adds, conflicts := t.tryMerge(c.SHA, tip, code)
		if adds || !conflicts {
			return !adds
		}
		touchesCode := len(selection.Intersect(c.Files, code)) > 0
		return touchesCode && (t.names(c) || t.quotes(c, tip) || t.bringsMostLines(c.SHA+"^", c.SHA, fork, tip, code))
	})
}

// quotes reports whether a commit's message has the id of another, as the one that git writes for a squash does.
func (t trail) quotes(c landing.Commit, other string) bool {
	messages, _ := t.in.git().Messages(t.in.ctx, c.SHA, c.SHA+"^") // one that cannot be read has nothing
	return strings.Contains(strings.Join(messages, "\n"), other)
}

// tryMerge reports whether merging tip into onto would add any of its code cleanly, and
// whether any of it conflicts. In doubt it adds some.
func (t trail) tryMerge(onto, tip string, code []string) (adds, conflicts bool) {
	if differ, err := t.codeBetween(onto, tip); err == nil && len(selection.Intersect(code, differ)) == 0 {
		return false, false
	}
	clean, conflicted, err := t.in.git().TryMerge(t.in.ctx, onto, tip)
	return err != nil || slices.ContainsFunc(clean, t.isCode), slices.ContainsFunc(conflicted, t.isCode)
}

// wentOnAfterMerge reports whether the item was merged as it was finished, so that what the
// target lacks of the branch is later work. Returned work was finished more than once, and
// only all of it counts.
func (t trail) wentOnAfterMerge(merge selection.Merge, fork, tip string) bool {
	if t.record.Return != nil {
		return false
	}
	if merge.ShownBy(t.in.StatusAt(t.record, fork)) {
		return t.closedWithCode(merge.Tip)
	}
	for _, c := range slices.Backward(t.closings(fork, tip)) {
		if merge.ShownBy(t.in.StatusAt(t.record, c.SHA)) {
			code, err := t.codeBetween(fork, c.SHA)
			return err == nil && len(code) > 0 && t.in.contains(c.SHA)
		}
	}
	return false
}
