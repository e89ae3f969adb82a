package edit

import (
	"context"
	"errors"
	"strings"
	"time"

	"pullwork/cmd/internal/fleet/slots"
	"pullwork/cmd/internal/fleet/steer"
	"pullwork/cmd/internal/gate/strays"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/board"
	"pullwork/cmd/internal/work/feedback"
	"pullwork/cmd/internal/work/lease"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
	"pullwork/gitstore/state"
	"pullwork/selection"
)

// Ask ends the caller's lease, keeps its work, and holds the item back until the
// question is answered. With no name, it is the one item that the caller holds.
func Ask(ctx context.Context, ws *workspace.Workspace, name, text string) (*Edited, error) {
	return recordEvenInOutage(ws, "the question", func() (*Edited, error) { return ask(ctx, ws, name, text) })
}

// recordEvenInOutage makes a change that is kept with the lease, and so need not wait for the board's server.
func recordEvenInOutage(ws *workspace.Workspace, what string, change func() (*Edited, error)) (*Edited, error) {
	edited, outage, err := workspace.EvenInOutage(ws, change)
	if outage != nil {
		edited.Warnings.Add(api.ReasonNotMirrored, what+" is recorded, although the board could not be read: "+outage.Error())
	}
	return edited, err
}

func ask(ctx context.Context, ws *workspace.Workspace, name, text string) (*Edited, error) {
	if strings.TrimSpace(text) == "" {
		return nil, api.Usage("the question is empty", "give its text, as in %s", api.Run("ask", "Which provider?"))
	}
	asker, err := ws.Holder(ctx)
	if err != nil {
		return nil, err
	}
	v, err := backlog.Read(ctx, ws)
	if err != nil {
		return nil, err
	}
	i, err := v.FindOrCurrent(name)
	if err != nil {
		return nil, err
	}
	key := v.Key(i)
	if name == "" && (text == key.ID || text == key.Path) {
		return nil, api.Usage("the question is missing", "give its text, as in %s", api.Run("ask", key.ID, "Which provider?"))
	}
	text, _ = feedback.Fit(ws, key.Item, "question", text)
	err = changeRecord(v, i, func(ledger *gitstore.Ledger, record *selection.Record, now time.Time) error {
		switch {
		case record.Question != nil && record.Question.Text == text:
			return nil // a repeat
		case record.Excludes(asker.Actor, now):
			return api.HeldByAnother(record, now)
		case !record.HeldBy(asker.Actor):
			return api.Fail(api.NotFound, api.ReasonNoClaim, "you hold no lease on "+record.Path+", so there is no work to put aside",
				"take it first with %s", api.Run("next", key.ID))
		}
		place := record.Lease.Holder
		if !place.Linked {
			place = asker // it may have branched off since it claimed
		}
		asked := text // this function may run again, so text stays as it is
		if open := record.Question; open != nil {
			asked, _ = feedback.Fit(ws, key.Item, "question", open.Text+"\n\n"+text)
		}
		lease.TellEnded(ws, record, asker.Actor)
		ledger.Log(state.Event{At: now, Event: "asked", Actor: asker.Actor, Path: key.Path, ID: key.ID, Reason: asked, Branch: place.Branch, Worktree: place.Worktree})
		return record.Ask(selection.Question{Holder: place, Text: asked, At: now, Commit: v.Inspector.Unlanded(place)})
	})
	if err != nil {
		return nil, err
	}
	return exchangeAndDescribe(v, i)
}

// Answer returns an item that a question holds back, with the answer. Unless tag is
// empty, it is that of the question which the answer is for.
func Answer(ctx context.Context, ws *workspace.Workspace, name, tag, text string) (*Edited, error) {
	if err := lease.RefuseSupervised(ctx, ws, "answer a question"); err != nil {
		return nil, err
	}
	if err := ws.LearnLeases(ctx); err != nil {
		return nil, err
	}
	feedback.Exchange(ctx, ws) // an answer on the board came first, and must not be lost
	v, i, back, err := beginReturn(ctx, ws, name, selection.Answered, text)
	if err != nil {
		return nil, err
	}
	if tag != "" && repeats(v.Records[i], back) {
		return exchangeAndDescribe(v, i)
	}
	if v.State(i).Phase == selection.PhaseClosed {
		return nil, api.Fail(api.Refused, api.ReasonNoQuestion, v.ID(i)+" is closed, so nobody waits for an answer about it", "%s", backlog.DoAgain(v, i))
	}
	if record := v.Records[i]; record != nil && record.Question != nil {
		back.Commit = feedback.CommitAskedAbout(ws, v.Inspector, record.Question)
	}
	var answered selection.Record
	err = changeRecord(v, i, func(ledger *gitstore.Ledger, record *selection.Record, _ time.Time) error {
		answeredBefore := record.Returned() != nil && record.Return.Reason == selection.Answered
		switch q := record.Question; {
		case tag != "" && q == nil:
			return api.Fail(api.Refused, api.ReasonLeaseChanged, "that question about "+v.ID(i)+" was answered or dropped meanwhile",
				"see what became of it with %s; nothing was changed", api.Run("show", v.ID(i)))
		case tag != "" && tag != backlog.QuestionTag(q):
			return api.Fail(api.Refused, api.ReasonLeaseChanged, v.ID(i)+" now has another question: "+plain.Clip(plain.Line(q.Text), 200),
				"read it, and answer that one; nothing was changed")
		case q != nil:
			back.Question = q.Text
			back.Holder = q.Holder
		case answeredBefore && record.Lease == nil:
			back.Question = record.Return.Question
			back.Holder = record.Return.Holder
			back.Commit = record.Return.Commit // nobody has read the first yet
		default:
			return nothingToAnswer(v, i)
		}
		answered = record.Clone()
		if record.ThreadQuestion() != nil {
			feedback.AddAnswer(ws, ledger, record, back)
		} else {
			feedback.ReturnIn(ledger, record, back)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	feedback.QueueAnswer(ws, &answered, back.Feedback)
	return exchangeAndDescribe(v, i)
}

// repeats reports whether record, which may be nil, was last returned with these very words,
// and has been neither finished nor asked about since. Their sender did not hear that they arrived.
func repeats(record *selection.Record, back selection.Return) bool {
	last := record.Returned()
	if last == nil || record.Question != nil {
		return false
	}
	return last.Reason == back.Reason && last.By == back.By && last.Text == back.Text
}

// nothingToAnswer says why item i has no question that this clone could answer.
func nothingToAnswer(v *backlog.View, i int) *api.Error {
	page := v.Page(i)
	if fetched, ok := v.WS.Board.(board.Fetched); ok && strings.Contains(page.Item.ClaimedBy, board.AwaitingAnswer) {
		return api.Fail(api.Refused, api.ReasonNoQuestion, "the question about "+v.ID(i)+" was asked in another clone, which shares no leases with this one",
			"to answer it, comment on %s", api.Text(fetched.URL(page.Path)))
	}
	return api.Fail(api.Refused, api.ReasonNoQuestion, "nobody waits for an answer about "+v.ID(i),
		"to leave a remark on its page, run %s", api.Run("note", v.ID(i), "TEXT"))
}

// Reject returns finished work that has not landed, or work that was abandoned, to be
// mended on its branch. If a run of this clone has an agent on the item, that is stopped first.
// It fails if a landing came first. A repeat with the same lease tag changes nothing, and succeeds.
func Reject(ctx context.Context, ws *workspace.Workspace, item Subject, text string) (*Edited, error) {
	edited, refusal := reject(ctx, ws, item, text)
	if refusal == nil || api.AsError(refusal).Reason != api.ReasonLeaseChanged {
		return edited, refusal
	}
	v, i, back, err := beginReturn(ctx, ws, item.Name, selection.Rejected, text)
	if err != nil || !repeats(v.Records[i], back) {
		return nil, refusal
	}
	return describe(ctx, ws, v.Page(i).Path, api.Warnings{})
}

func reject(ctx context.Context, ws *workspace.Workspace, item Subject, text string) (*Edited, error) {
	if edited, err := redirect(ctx, ws, item, text); edited != nil || err != nil {
		return edited, err
	}
	if err := learnLandings(ctx, ws); err != nil {
		return nil, err
	}
	unlock, err := ws.Repo.State().LockVerdict(ctx)
	if errors.Is(err, state.ErrLockTimeout) {
		return nil, api.Fail(api.Refused, api.ReasonConflict, "a landing is moving the target, so "+item.Name+" was not rejected",
			"try again; if it has landed by then, take it back with %s", api.Run("undo", item.Name))
	}
	if err != nil {
		return nil, err
	}
	defer unlock()
	v, i, back, err := beginReturn(ctx, ws, item.Name, selection.Rejected, text)
	if err != nil {
		return nil, err
	}
	record := v.Records[i]
	id := v.ID(i)
	if item.LeaseTag != "" && item.LeaseTag != v.LeaseTag(i) {
		return nil, backlog.LeaseChanged(id)
	}
	holder := v.State(i).Rejectable()
	if holder == nil {
		return nil, nothingToReject(v, i)
	}
	if err := refuseIfLanding(v, record); err != nil {
		return nil, err
	}
	back.Holder = *holder
	if returned := record.Returned(); returned != nil {
		back.Files = returned.Files
	}
	if err := v.Inspector.Fetch(back.Holder); err != nil { // so that it is on record which commit was rejected
		return nil, err
	}
	switch err := lease.SendBack(v, record, back); {
	case errors.Is(err, lease.ErrChanged):
		return nil, api.Fail(api.Refused, api.ReasonConflict, id+" changed meanwhile, so it was not rejected", "look at it again with %s", api.Run("show", id))
	case err != nil:
		return nil, err
	}
	warnings := api.Warnings{}
	if lease.Supervision(ctx, ws) == nil { // an agent cannot excuse another
		if err := strays.Reject(ws.Repo, record.Item); err != nil {
			warnings.Add(api.ReasonStrayed, id+" will be held again for what its agent did outside its worktree: "+api.AsError(err).Error())
		}
	}
	if ws.Mirror() != nil && selection.Status(v.Page(i).Item.Status).Finished() {
		warnings.Add(api.ReasonItemClosed, id+" was closed, and has been reopened")
	}
	keepFromMerging(ctx, ws, record, &warnings)
	return describe(ctx, ws, v.Page(i).Path, warnings)
}

// refuseIfLanding fails if another clone has begun to move the target to a record's work.
func refuseIfLanding(v *backlog.View, record *selection.Record) error {
	landing := record.Landing
	if !landing.Stands(v.Now) || !v.WS.InOtherClone(selection.Holder{Clone: landing.Clone}) {
		return nil
	}
	undo := api.Run("undo", record.ID)
	if landing.Until.IsZero() {
		return api.Fail(api.Refused, api.ReasonNothingToReject, record.ID+" has landed in a clone on "+landing.Host+", which has not pushed "+v.Target.Branch+" yet",
			"in that clone, take it back with %s", undo)
	}
	return api.Fail(api.Refused, api.ReasonConflict, record.ID+" is landing on "+landing.Host+" just now, so it was not rejected",
		"try again; if it has landed by then, take it back with %s", undo)
}

// learnLandings fetches the target if other clones share the leases, since one of them may have landed the work.
func learnLandings(ctx context.Context, ws *workspace.Workspace) error {
	if ws.Remote == nil || ws.Options.Offline {
		return nil
	}
	tip, err := ws.CommittedTarget(ctx)
	if err != nil {
		return err
	}
	if err := ws.Repo.Fetch(ctx, tip, ws.Now(), 0); err != nil {
		return api.FetchFailure(tip.Remote, err)
	}
	return nil
}

// redirect rejects an item that is running. It returns nil for any other.
func redirect(ctx context.Context, ws *workspace.Workspace, item Subject, text string) (*Edited, error) {
	if strings.TrimSpace(text) == "" || len(slots.Attempts(ws.Repo)) == 0 {
		return nil, nil
	}
	halted, err := steer.Redirect(ctx, ws, item.Name, item.LeaseTag, text)
	if halted == nil {
		return nil, err
	}
	v, i, err := backlog.ReadItem(ctx, ws, item.Name)
	if err != nil {
		return nil, err
	}
	warnings := halted.Warnings()
	keepFromMerging(ctx, ws, v.Records[i], &warnings)
	return &Edited{Item: v.Item(i), Warnings: warnings, Interrupted: halted.Actor}, nil
}

// nothingToReject says why item i has no work to send back.
func nothingToReject(v *backlog.View, i int) *api.Error {
	id := v.ID(i)
	switch st := v.State(i); {
	case st.Leased():
		return steer.Unsupervised(v, i, api.ReasonNothingToReject)
	case st.Stranded != nil:
		return api.Fail(api.Refused, api.ReasonItemClosed, id+" was "+backlog.ClosedWord(st.Stranded.ClosedAs)+", so no agent would fix its work",
			"drop the work with %s, or run %s and then reject it", api.Run("set", id, "status=cancelled"), api.Run("set", id, "status=todo"))
	case st.Awaiting != nil || v.Status(i).Delivered():
		return api.Fail(api.Refused, api.ReasonNothingToReject, "the work on "+id+" is in "+v.Target.Ref+" already", "%s", backlog.DoAgain(v, i))
	}
	return api.Fail(api.Refused, api.ReasonNothingToReject, id+" has no finished work", "to leave a remark on its page, run %s", api.Run("note", id, "TEXT"))
}

func beginReturn(ctx context.Context, ws *workspace.Workspace, name string, reason selection.ReturnReason, text string) (*backlog.View, int, selection.Return, error) {
	var back selection.Return
	if strings.TrimSpace(text) == "" {
		return nil, 0, back, api.Usage("the text is empty", "say what the next agent has to know")
	}
	if err := feedback.RefusePlaceholder(text); err != nil {
		return nil, 0, back, err
	}
	who, err := ws.Identity(ctx)
	if err == nil {
		err = ws.LearnLeases(ctx)
	}
	if err == nil {
		err = lease.ObeyForDead(ctx, ws)
	}
	if err != nil {
		return nil, 0, back, err
	}
	v, i, err := backlog.ReadItem(ctx, ws, name)
	if err != nil {
		return nil, 0, back, err
	}
	back.Reason = reason
	back.By = who.Actor
	back.At = ws.Now()
	back.Text, back.Log = feedback.Fit(ws, v.Key(i).Item, string(reason), text)
	return v, i, back, nil
}

// changeRecord changes item i's record and not its page.
func changeRecord(v *backlog.View, i int, change func(*gitstore.Ledger, *selection.Record, time.Time) error) error {
	key := v.Key(i)
	return v.WS.Leases.Update(v.Ctx, key.Query(), func(ledger *gitstore.Ledger) error { return change(ledger, ledger.Open(key), v.WS.Now()) })
}

// exchangeAndDescribe has the board show what was just said of item i, and describes the item.
func exchangeAndDescribe(v *backlog.View, i int) (*Edited, error) {
	feedback.Exchange(v.Ctx, v.WS)
	feedback.WarnIfOffline(v.WS, v.Page(i).Path)
	return describe(v.Ctx, v.WS, v.Page(i).Path, api.Warnings{})
}
