package land

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"pullwork/cmd/internal/config"
	"pullwork/cmd/internal/github"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
	"pullwork/gitstore/state"
	"pullwork/selection"
)

const isOpen = "is open"

// pull is the pull request that the work is on record with, or nil.
func (w *work) pull() *selection.PullRequest {
	for _, it := range w.items {
		if it.record.Pull != nil {
			return it.record.Pull
		}
	}
	return nil
}

// declined reports whether the pull request was closed with the work as it is now.
func (w *work) declined() bool { return w.pull() != nil && w.pull().Declined == w.tip && w.tip != "" }

// pullEntry is what the record says of the work's pull request, or nil if it has none.
func (w *work) pullEntry() *Entry {
	pull := w.pull()
	id := w.items[0].record.ID
	switch {
	case pull == nil:
		return nil
	case w.declined() && pull.Into != "":
		e := waits(api.ReasonPullClosed, pull.URL+" was merged into "+pull.Into+", and the target lacks that merge",
			"bring it into the target, open another with %s, or drop the work with %s", api.Run("land", id).With("pr"), api.Run("set", id, "status=cancelled"))
		e.Pull = pull.URL
		return e
	case w.declined():
		e := waits(api.ReasonPullClosed, pull.URL+" was closed without a merge", "reopen it on GitHub, return the work with %s, or drop it with %s",
			api.Run("reject", id).Set("feedback", "TEXT"), api.Run("set", id, "status=cancelled"))
		e.Pull = pull.URL
		return e
	}
	return inReview(pull.URL, isOpen)
}

func inReview(url, state string) *Entry {
	return &Entry{Outcome: InReview, Pull: url, Message: url + " " + state, Hint: api.Advise("review and merge it on GitHub; %s follows it", api.Run("land").With("pr"))}
}

// hubFor returns a client for the repository that the target's remote is.
func hubFor(ctx context.Context, ws *workspace.Workspace, tip gitstore.Target) (*github.Client, error) {
	repo, onGitHub := ws.RemoteRepo(ctx)
	switch {
	case ws.Options.Offline:
		return nil, api.Fail(api.Unverified, api.ReasonPullFailed, "pull requests need the network", "leave out %s", api.Flag("offline"))
	case tip.UpstreamSHA == "":
		return nil, api.Fail(api.Unverified, api.ReasonPullFailed, tip.Branch+" has no upstream to open a pull request against",
			"give it one with `git push -u REMOTE %s`", api.Text(tip.Branch))
	case !onGitHub && (!ws.Config.GitHub.On() || repo != ws.Config.GitHub.Repo): // an alias of ssh can hide the host
		return nil, api.Fail(api.Unverified, api.ReasonPullFailed, "the remote "+tip.Remote+" is no repository on GitHub",
			"for an Enterprise Server set GH_HOST; else land with no pull request")
	}
	return ws.GitHub(repo), nil
}

// hasPulls reports whether some pull request is on record.
func hasPulls(ctx context.Context, ws *workspace.Workspace) bool {
	ledger, err := ws.Leases.Read(ctx, gitstore.Query{All: true})
	return err == nil && slices.ContainsFunc(ledger.Records(), func(record *selection.Record) bool { return record.Pull != nil })
}

func pullFailure(err error) error {
	refusal, ok := errors.AsType[*github.Error](err)
	if !ok {
		return err
	}
	failure := api.Fail(api.Unverified, api.ReasonPullFailed, refusal.Message, refusal.Hint)
	failure.Passing = refusal.Passing
	return failure
}

// setAside keeps trouble with one pull request from holding up other work. It
// returns the errors that have to end the round.
func (r *round) setAside(err error) error {
	err = pullFailure(err)
	if err == nil || errors.Is(err, errRaced) || r.ctx.Err() != nil || api.AsError(err).Kind != api.Unverified {
		return err
	}
	if r.commands.Style != config.StylePR {
		r.warn(api.AsError(err).Reason, err.Error())
	} else if r.trouble == nil {
		r.trouble = err
	}
	return nil
}

// readPull asks GitHub about a pull request once in a round.
func (r *round) readPull(number int) (*github.Pull, error) {
	if pull, read := r.pulls[number]; read {
		return pull, nil
	}
	hub, err := r.github()
	if err != nil {
		return nil, err
	}
	pull, err := hub.Pull(r.ctx, number)
	if err == nil {
		r.pulls[number] = pull
	}
	return pull, err
}

func (r *round) github() (_ *github.Client, err error) {
	if r.hub == nil {
		r.hub, err = hubFor(r.ctx, r.ws, r.v.Target)
	}
	return r.hub, err
}

// propose deals with the work that goes by pull request, and returns the rest. Work
// that has one is never merged past it, unless that was closed and the work is named.
func (r *round) propose(queue []*work) (rest []*work, err error) {
	if r.commands.Style == config.StylePR && r.ws.Options.Check != "" && !r.req.Fleet {
		r.warn(api.ReasonNoCheck, "the check was not run, since GitHub checks a pull request")
	}
	for _, w := range queue {
		switch {
		case r.commands.Style != config.StylePR && (w.pull() == nil || w.named && w.declined()):
			rest = append(rest, w)
		case r.req.DryRun:
			r.report(w, *cmp.Or(w.pullEntry(), &Entry{Outcome: InReview, Message: "a pull request would be opened"}))
		default:
			err = r.follow(w)
			if err != nil && !errors.Is(err, errRaced) {
				failure := api.AsError(pullFailure(err))
				r.report(w, Entry{Outcome: Waiting, Reason: failure.Reason, Message: failure.Error(), Hint: failure.Hint})
			}
			if err := r.setAside(err); err != nil {
				return nil, err
			}
		}
	}
	return rest, nil
}

// follow takes the work's pull request one step on.
func (r *round) follow(w *work) error {
	if w.pull() == nil {
		return r.open(w)
	}
	kept := *w.pull()
	pull, err := r.readPull(kept.Number)
	switch {
	case err != nil:
		return err
	case pull.Merged && r.unfetched:
		r.report(w, *inReview(pull.URL, "is merged, but "+r.v.Target.Ref+" does not have that yet"))
		return nil
	case pull.Closed && kept.Declined != "" && (w.named || !w.declined()):
		return r.open(w)
	case pull.Closed:
		kept.Declined = w.tip
		if pull.Merged {
			kept.Into = pull.Base
		}
		err = r.remember(w, kept)
		r.report(w, *w.pullEntry())
		return err
	}
	kept.Declined = ""
	if w.tip != kept.Tip && !r.ws.InOtherClone(w.holder) {
		return r.update(w, kept)
	}
	if err := r.remember(w, kept); err != nil {
		return err
	}
	return r.answer(w, pull)
}

// remember puts the pull request on the record of each of the work's items.
func (r *round) remember(w *work, pull selection.PullRequest) error {
	for _, it := range w.items {
		if it.record.Pull != nil && *it.record.Pull == pull {
			continue
		}
		key := backlog.KeyOf(it.record)
		raced := false
		err := r.ws.Leases.Update(r.ctx, key.Query(), func(ledger *gitstore.Ledger) error {
			record := ledger.Open(key)
			raced = record.Revision != it.record.Revision
			if record.Pull == nil || record.Pull.Number != pull.Number {
				ledger.Log(state.Event{At: r.ws.Now(), Event: "proposed", Actor: r.by, Path: key.Path, ID: key.ID, Branch: pull.Branch, Reason: pull.URL})
			}
			record.Propose(pull)
			return nil
		})
		if err != nil {
			return err
		}
		it.record.Propose(pull)
		if raced {
			return errRaced
		}
	}
	return nil
}
