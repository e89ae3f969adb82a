package lease

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"pullwork/cmd/internal/config"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/board"
	"pullwork/cmd/internal/work/progress"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
	"pullwork/gitstore/state"
	"pullwork/selection"
)

// Claimed is the answer to a direct claim.
type Claimed struct {
	api.Claim
	Renewed  bool          `json:"renewed"`
	Previous *api.Previous `json:"previous,omitempty"`
	Warnings api.Warnings  `json:"warnings"`
}

// Term reads a lease's duration. Empty means the default.
func Term(text string) (time.Duration, error) {
	const hint = "give a duration of at most 24h, such as 45m or 2h"
	text = strings.TrimSpace(text)
	if text == "" {
		return selection.Term(0)
	}
	asked, err := config.ParseDuration(text)
	if err != nil || asked < 0 {
		return 0, api.Fail(api.Invalid, api.ReasonBadDuration, fmt.Sprintf("the lease %q is not a duration", text), hint)
	}
	term, err := selection.Term(max(asked, time.Nanosecond))
	if err != nil {
		return 0, api.Fail(api.Invalid, api.ReasonBadDuration, fmt.Sprintf("the lease %s is too long: %v", text, err), hint)
	}
	return term, nil
}

// Claim leases a file or an item for the duration lease. It is only the lease:
// what selection would refuse, it warns about.
func Claim(ctx context.Context, ws *workspace.Workspace, pathOrItem, lease string) (*Claimed, error) {
	term, err := Term(lease)
	if err != nil {
		return nil, err
	}
	h, err := ws.Holder(ctx)
	if err != nil {
		return nil, err
	}
	about, err := backlog.SubjectOf(ctx, ws, pathOrItem)
	if err != nil {
		return nil, err
	}
	result, record, err := Grant(ctx, ws, about.Key, h, term)
	if err != nil {
		return nil, err
	}
	if err := confirmPresent(ctx, ws, about, result); err != nil {
		return nil, err
	}
	if about.Page != nil {
		warnAboutItem(ctx, ws, &result.Warnings, about, &record, h.Actor)
	}
	return result, nil
}

// Grant takes or renews h's lease, and returns the record as it then is.
func Grant(ctx context.Context, ws *workspace.Workspace, key gitstore.Key, h selection.Holder, term time.Duration) (*Claimed, selection.Record, error) {
	var result *Claimed
	var before, after selection.Record
	err := ws.Leases.Update(ctx, key.Query(), func(ledger *gitstore.Ledger) error {
		record := ledger.Open(key)
		now := ws.Now()
		before = record.Clone()
		renewed, previous, err := record.Claim(h, now, term)
		if err != nil {
			return api.AlreadyClaimed(record, now, errors.Is(err, selection.ErrElsewhere))
		}
		name := "renewed"
		if !renewed {
			name = "claimed"
			record.Describe(selection.Grant{Path: key.Path, ID: key.ID, Item: key.Item, Advisory: ws.Advisory()})
		}
		ledger.Log(Event(name, record, h.Actor, now))
		result = &Claimed{Claim: *api.ClaimOf(record), Renewed: renewed, Previous: api.PreviousOf(previous), Warnings: api.Warnings{}}
		if result.Advisory {
			ws.WarnAdvisory(&result.Warnings)
		}
		after = record.Clone()
		return nil
	})
	if err == nil {
		err = announce(ctx, ws, &before, &after, &result.Warnings)
	}
	return result, after, err
}

func warnAboutItem(ctx context.Context, ws *workspace.Workspace, w *api.Warnings, about backlog.Subject, record *selection.Record, actor string) {
	item := &about.Page.Item
	if problem := about.Page.Problem; problem != nil {
		w.Add(api.ReasonPageUnreadable, api.At(about.Page.Path, problem.Line)+": "+problem.Message)
	}
	status := selection.Status(item.Status)
	if tip, err := ws.Target(ctx); err == nil && tip.SHA != "" && ws.Board.Copies(ctx) != nil {
		in := progress.Inspect(ctx, ws, tip)
		if _, head, err := ws.Repo.Head(ctx); err == nil && head != tip.SHA {
			if theirs := in.StatusAt(record, tip.SHA); theirs.Finished() {
				status = theirs
			}
		}
		facts := selection.Facts{Page: selection.PageFacts{Listed: true, Status: status, Closed: status.Finished()}, Record: record, Repo: in}
		if st := ws.Policy.State(facts, actor, ws.Now()); st.Awaiting != nil {
			w.Add(api.ReasonAwaitingMerge, item.ID+" was finished by "+st.Awaiting.Actor+" and awaits its merge")
		}
	}
	if status.Finished() {
		w.Add(api.ReasonFinished, item.ID+" is already "+string(status))
	}
	if len(item.Assignees) > 0 && !ws.Policy.Among(actor, item.Assignees) {
		w.Add(api.ReasonAssigned, item.ID+" is assigned to "+strings.Join(item.Assignees, ", "))
	}
	if ws.Now().Before(item.ClaimedUntil) && !ws.Policy.Same(actor, item.ClaimedBy) {
		w.Add(api.ReasonBoardClaim, item.ID+" is claimed on the board by "+item.ClaimedBy)
	}
}

// Event is the journal's line for a change to a record's lease.
func Event(event string, record *selection.Record, actor string, now time.Time) state.Event {
	line := state.Event{At: now, Event: event, Actor: actor, Path: record.Path, ID: record.ID}
	if lease := record.Lease; lease != nil {
		line.Branch = lease.Branch
		line.Worktree = lease.Worktree
		line.ExpiresAt = lease.ExpiresAt
	}
	return line
}

// ClaimList is the leases that have not expired.
type ClaimList struct {
	Claims []api.Claim `json:"claims"`
	// Problems are leases on the claims remote that cannot be read.
	Problems []api.Problem `json:"problems,omitempty"`
}

// List lists the live leases, by path.
func List(ctx context.Context, ws *workspace.Workspace) (*ClaimList, error) {
	ledger, err := ws.Leases.Read(ctx, gitstore.Query{All: true})
	if err != nil {
		return nil, err
	}
	if err := ws.RequireLive(); err != nil {
		return nil, err
	}
	list := &ClaimList{Claims: []api.Claim{}, Problems: backlog.RemoteProblems(ledger)}
	now := ws.Now()
	for _, record := range ledger.Records() {
		if record.Lease.Live(now) && record.Lease.Problem == "" {
			list.Claims = append(list.Claims, *api.ClaimOf(record))
		}
	}
	SortClaims(list.Claims)
	return list, nil
}

// SortClaims orders claims by path.
func SortClaims(claims []api.Claim) {
	slices.SortFunc(claims, func(a, b api.Claim) int { return strings.Compare(a.Path, b.Path) })
}

// confirmPresent ends a new lease on a file that was moved while the claim
// waited for the lock.
func confirmPresent(ctx context.Context, ws *workspace.Workspace, about backlog.Subject, claimed *Claimed) error {
	if claimed.Renewed || stillPresent(ctx, ws, about) {
		return nil
	}
	err := ws.Leases.Update(ctx, about.Key.Query(), func(ledger *gitstore.Ledger) error {
		return ledger.Open(about.Key).Release(claimed.ClaimedBy, ws.Now(), false, "")
	})
	return errors.Join(api.WriteFailure(about.Key.Path, fs.ErrNotExist), err)
}

func stillPresent(ctx context.Context, ws *workspace.Workspace, about backlog.Subject) bool {
	if about.Page == nil {
		return board.Exists(ws.Repo.Root, about.Key.Path)
	}
	if ws.Mirror() != nil {
		return true // the claim has just been read back from the item
	}
	_, err := ws.Board.Get(ctx, about.Key.Path)
	return about.Page.Missing || !errors.Is(err, board.ErrNoItem)
}
