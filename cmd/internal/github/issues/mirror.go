package issues

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"pullwork/cmd/internal/flowagents"
	"pullwork/cmd/internal/github"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/board"
	"pullwork/selection"
)

// rewriteAfter is the least time between two edits of a claim that is only renewed.
const rewriteAfter = 15 * time.Minute

// Announce implements [board.Mirror]. The comment comes first: GitHub puts comments
// in one order for everybody, so of two claimants the later always sees the earlier.
func (b *Board) Announce(ctx context.Context, path string, lease selection.Lease, takeover bool, w *api.Warnings) error {
	if b.options.Offline() {
		w.Add(api.ReasonAdvisoryClaim, "the claim is not on GitHub yet, so another clone may hold "+path+" too; `git pull-work renew` puts it there")
		return nil
	}
	issue, err := b.store.recent(ctx, path)
	if err != nil {
		return err
	}
	b.lock = cmp.Or(b.lock, b.options.Lock(ctx))
	before := b.marksOn(ctx, issue)
	if rival := before.rival(); rival != nil && before.live(rival) && !takeover {
		return &board.Outbid{By: holderName(rival)}
	}
	claim := b.newClaim(path, lease, before)
	comment, err := b.tracker.Comment(ctx, issue.Number, claim.Comment())
	if err != nil {
		return Failure(err)
	}
	after := *issue
	err = b.readBack(ctx, &after, comment, before)
	if err == nil {
		err = b.takeOver(ctx, &after, comment, &claim, w)
	}
	if err != nil {
		b.withdraw(context.WithoutCancel(ctx), path, comment, before)
		return Failure(err)
	}
	return nil
}

func (b *Board) newClaim(path string, lease selection.Lease, m marks) flowagents.Claim {
	host, _ := os.Hostname() // it only helps people find the clone
	actor := flowagents.NamedActor(lease.Actor, host)
	if selection.IsPerson(lease.Actor) {
		actor.Human = strings.TrimPrefix(lease.Actor, "human:")
	}
	claim := flowagents.NewClaim(path, actor, lease.Branch, lease.ClaimedAt, shownUntil(lease, m.now))
	claim.Lease = &flowagents.Lease{Version: 1, Actor: lease.Actor, Lock: m.lock, WrittenAt: m.now, Assignees: m.assignees()}
	return claim
}

// shownUntil outlasts a short lease, since the comment is not edited at each renewal.
func shownUntil(lease selection.Lease, now time.Time) time.Time {
	if least := now.Add(flowagents.DefaultTerm); least.After(lease.ExpiresAt) {
		return least
	}
	return lease.ExpiresAt
}

// readBack fails unless the new comment is a claim that counts, and no unseen one outranks it.
func (b *Board) readBack(ctx context.Context, issue *github.Issue, own github.Comment, before marks) error {
	if err := b.tracker.ReadComments(ctx, issue); err != nil {
		return err
	}
	m := b.marksOn(ctx, issue)
	if rival := m.rival(); rival != nil && rival.ID > own.ID && m.live(rival) {
		return &board.Outbid{By: holderName(rival)}
	}
	for _, other := range m.standing() {
		if other.ID == own.ID {
			return nil
		}
		seen := slices.ContainsFunc(before.standing(), func(old *github.ClaimComment) bool {
			return old.ID == other.ID && old.Claim.ActorKey == other.Claim.ActorKey && before.live(old) == m.live(other)
		})
		if !seen && !m.ours(other) && m.live(other) {
			return &board.Outbid{By: holderName(other)}
		}
	}
	return api.Fail(api.Unverified, api.ReasonBoardUnreadable, "the claim that "+own.Author+" posted on #"+strconv.Itoa(issue.Number)+" does not count when it is read back",
		"give "+own.Author+" write access to "+b.Dir())
}

// takeOver marks the issue as claimed, and ends the claims that came before.
func (b *Board) takeOver(ctx context.Context, issue *github.Issue, own github.Comment, claim *flowagents.Claim, w *api.Warnings) error {
	wasClosed := issue.Closed
	if err := b.mark(ctx, issue, own.Author); err != nil {
		return err
	}
	if issue.Closed && !wasClosed {
		return &board.Outbid{By: "somebody who has closed it"}
	}
	if !plain.ContainsFold(issue.Assignees, own.Author) {
		w.Add(api.ReasonNotMirrored, "GitHub did not assign #"+strconv.Itoa(issue.Number)+" to "+own.Author+"; the claim stands by its comment and its label")
	}
	for _, old := range b.marksOn(ctx, issue).standing() {
		if old.ID >= own.ID {
			break
		}
		old.Claim.End(b.options.Now(), &claim.Actor, "")
		if err := b.tracker.EditComment(ctx, old.ID, old.Claim.Comment()); err != nil && !github.Gone(err) {
			return err
		}
		if !strings.EqualFold(old.Author, own.Author) {
			if err := b.unassign(ctx, issue, old); err != nil {
				return err
			}
		}
	}
	b.store.remember(ctx, issue)
	return nil
}

// mark adds the label and the assignee, and brings the issue up to date with the answer.
func (b *Board) mark(ctx context.Context, issue *github.Issue, login string) error {
	if err := b.tracker.AddLabels(ctx, issue.Number, flowagents.ClaimLabel); err != nil {
		return err
	}
	now, err := b.tracker.Assign(ctx, issue.Number, login)
	if e, ok := errors.AsType[*github.Error](err); ok && !e.Passing {
		now, err = b.tracker.Issue(ctx, issue.Number) // an app cannot be assigned
	}
	if err == nil {
		issue.Closed = now.Closed
		issue.Labels = now.Labels
		issue.Assignees = now.Assignees
		issue.Updated = now.Updated
	}
	return err
}

func (b *Board) unassign(ctx context.Context, issue *github.Issue, comment *github.ClaimComment) error {
	if !plain.ContainsFold(issue.Assignees, comment.Author) || !assigned(comment, comment.Author) {
		return nil
	}
	issue.Assignees = without(issue.Assignees, []string{comment.Author})
	return b.tracker.Unassign(ctx, issue.Number, comment.Author)
}

// unmark removes what a claim put on the issue, less what another claim needs.
func (b *Board) unmark(ctx context.Context, issue *github.Issue, ended *github.ClaimComment) error {
	others := slices.DeleteFunc(b.marksOn(ctx, issue).standing(), func(c *github.ClaimComment) bool { return c.ID == ended.ID })
	if !slices.ContainsFunc(others, func(c *github.ClaimComment) bool { return strings.EqualFold(c.Author, ended.Author) }) {
		if err := b.unassign(ctx, issue, ended); err != nil {
			return err
		}
	}
	if len(others) > 0 || !issue.HasLabel(flowagents.ClaimLabel) {
		return nil
	}
	issue.Labels = without(issue.Labels, []string{flowagents.ClaimLabel})
	return b.tracker.RemoveLabel(ctx, issue.Number, flowagents.ClaimLabel)
}

// withdraw takes back a claim that lost, or could not be completed. flow-agents
// goes by the newest comment, so it is deleted. If that fails, it lapses.
func (b *Board) withdraw(ctx context.Context, path string, own github.Comment, before marks) {
	if b.tracker.DeleteComment(ctx, own.ID) != nil {
		return
	}
	if issue, err := b.store.read(ctx, path); err == nil {
		claim := flowagents.Claim{Lease: &flowagents.Lease{Assignees: before.assignees()}}
		if b.unmark(ctx, issue, &github.ClaimComment{ID: own.ID, Author: own.Author, Claim: claim}) == nil {
			b.store.remember(ctx, issue)
		}
	}
}

// Renew implements [board.Mirror].
func (b *Board) Renew(ctx context.Context, path string, lease selection.Lease, w *api.Warnings) error {
	if b.options.Offline() {
		return nil
	}
	issue, err := b.store.read(ctx, path)
	if err != nil {
		return err
	}
	m := b.marksOn(ctx, issue)
	standing := m.standing()
	at := slices.IndexFunc(standing, func(c *github.ClaimComment) bool { return m.ours(c) && c.Claim.Lease.Actor == lease.Actor })
	if at < 0 {
		return b.restore(ctx, path, lease, m, w)
	}
	own := standing[at]
	if rival := m.rival(); rival != nil && m.live(rival) {
		b.withdraw(ctx, path, github.Comment{ID: own.ID, Author: own.Author}, m)
		return &board.Outbid{By: holderName(rival)}
	}
	if m.now.Sub(own.Claim.Lease.WrittenAt) < rewriteAfter {
		return nil
	}
	own.Claim.Extend(shownUntil(lease, m.now))
	own.Claim.Branch = lease.Branch
	own.Claim.Lease.WrittenAt = m.now
	err = b.tracker.EditComment(ctx, own.ID, own.Claim.Comment())
	if err == nil && !issue.HasLabel(flowagents.ClaimLabel) {
		err = b.mark(ctx, issue, own.Author)
	}
	if err == nil {
		b.store.remember(ctx, issue)
	}
	return Failure(err)
}

// restore announces a lease that the issue does not show, unless it was taken over.
func (b *Board) restore(ctx context.Context, path string, lease selection.Lease, m marks, w *api.Warnings) error {
	if n := len(m.issue.Claims); n > 0 {
		last := &m.issue.Claims[n-1]
		replaced := slices.ContainsFunc(m.issue.Claims, func(c github.ClaimComment) bool {
			return m.ours(&c) && c.Claim.Status == flowagents.Superseded && c.Claim.ClaimedAt.Equal(lease.ClaimedAt) && c.Claim.Lease.Actor == lease.Actor
		})
		if replaced && !m.ours(last) {
			return &board.Outbid{By: holderName(last)}
		}
	}
	return b.Announce(ctx, path, lease, false, w)
}

// End implements [board.Mirror].
func (b *Board) End(ctx context.Context, path string, end board.Ending) error {
	if known := b.store.lastRead(path); known != nil && !b.marksOn(ctx, known).showOurs() {
		return nil
	}
	if b.options.Offline() {
		return offline("cannot be changed from here")
	}
	issue, err := b.store.read(ctx, path)
	if errors.Is(err, board.ErrNoItem) || err != nil && b.knownUnclaimed(ctx, path) {
		return nil
	} else if err != nil {
		return err
	}
	m := b.marksOn(ctx, issue)
	for _, own := range m.standing() {
		// A claim that somebody else has made since, through the same leases, is theirs to end.
		if !m.ours(own) || own.Claim.Lease.Actor != end.Actor && own.Claim.Lease.Waiting == "" && m.live(own) {
			continue
		}
		own.Claim.Lease.WrittenAt = m.now
		if end.Waiting != "" {
			own.Claim.Lease.Waiting = end.Waiting
			own.Claim.Extend(m.now.Add(b.options.Config.MergeWait))
		} else {
			// Without its comment an assignee would pass for a person, so that goes first.
			if err := b.unmark(ctx, issue, own); err != nil {
				return Failure(err)
			}
			own.Claim.End(m.now, nil, "")
		}
		if err := b.tracker.EditComment(ctx, own.ID, own.Claim.Comment()); err != nil {
			return Failure(err)
		}
		b.store.remember(ctx, issue)
	}
	return nil
}

// knownUnclaimed reports whether the copy, which is told of each claim that this clone posts, shows none.
func (b *Board) knownUnclaimed(ctx context.Context, path string) bool {
	issue := b.store.listed(path)
	return issue != nil && !b.marksOn(ctx, issue).showOurs()
}

// Lapsed implements [board.Mirror].
func (b *Board) Lapsed(ctx context.Context) []string {
	var paths []string
	if b.store.snapshot == nil {
		return nil
	}
	for number, issue := range b.store.snapshot.Issues {
		m := b.marksOn(ctx, issue)
		if slices.ContainsFunc(m.standing(), func(c *github.ClaimComment) bool { return m.ours(c) && !m.live(c) }) {
			paths = append(paths, b.store.path(number))
		}
	}
	return paths
}

// Assignment returns who the issue says has it, as this board last read or wrote that.
func (b *Board) Assignment(ctx context.Context, path string) (flowagents.Issue, bool) {
	issue := b.store.lastRead(path)
	if issue == nil {
		return flowagents.Issue{}, false
	}
	m := b.marksOn(ctx, issue)
	holder := m.holder()
	if holder == nil || !m.ours(holder) || !plain.ContainsFold(issue.Assignees, holder.Author) || !issue.HasLabel(flowagents.ClaimLabel) {
		return flowagents.Issue{}, false
	}
	return flowagents.Issue{Owner: b.tracker.Repo.Owner, Name: b.tracker.Repo.Name, Number: issue.Number, Assignee: holder.Author, CommentID: holder.ID}, true
}
