package pulls

import (
	"cmp"
	"errors"

	"pullwork/cmd/internal/github"
	"pullwork/cmd/internal/github/standing"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/queue"
	"pullwork/gitstore"
	"pullwork/gitstore/state"
	"pullwork/selection"
)

// A Follower is what one landing knows of its pull requests, over all its rounds.
type Follower struct {
	// OpensPulls is set if all work goes by pull request. Otherwise only those on record are followed.
	OpensPulls bool
	DryRun     bool
	// Polls is set for the landings of a run, which come every few seconds.
	Polls bool
	// KeepsUnpushed is set if even work that was named may not publish commits that only the local target has.
	KeepsUnpushed bool
	// By is the actor that lands.
	By      string
	Results *queue.Results
	Retries *Retries

	// failure is the first that a pull request met.
	failure error
	// unfetched are the numbers of the pull requests whose merge was not in the target when it was first seen.
	unfetched []int
}

// Err returns the first failure with a pull request, if the landing opens them. It held up no other work.
func (f *Follower) Err() error { return f.failure }

// NeedsFetch reports whether the target has to be fetched, however lately that was done.
func (f *Follower) NeedsFetch() bool { return f.OpensPulls || len(f.unfetched) > 0 }

// A Clone is told of pull requests that were merged, so that it can follow.
type Clone interface {
	// PruneLater notes a branch, which is at tip, to be removed once commit is in the target.
	PruneLater(commit, branch, tip string) error
	// CatchUp moves the local target branch to a commit of its upstream, or warns.
	CatchUp(commit string)
}

// A Round deals with the pull requests as they are at one moment. It lasts as long as its view.
type Round struct {
	follower *Follower
	v        *backlog.View
	results  *queue.Results
	back     *queue.Returner
	branches branches
	// base is the target's name on GitHub, once it has been needed.
	base string
	// staleTarget is set if the target could not be fetched.
	staleTarget bool
	// hub is nil until it is needed. read, checks and rules have its answers, by number, commit and branch.
	hub    *github.Client
	read   map[int]*github.Pull
	checks map[string]*github.Checks
	rules  map[string]standing.Rules
	// postponed has each answer of [Round.postponement].
	postponed map[*queue.Work]error
	advanced  bool
}

// Round begins a round. fetched says whether the view's target is as new as the landing wanted it.
func (f *Follower) Round(v *backlog.View, back *queue.Returner, fetched bool) *Round {
	return &Round{
		follower:    f,
		v:           v,
		results:     f.Results,
		back:        back,
		branches:    branchesOf(v),
		staleTarget: !fetched,
		read:        map[int]*github.Pull{},
		checks:      map[string]*github.Checks{},
		rules:       map[string]standing.Rules{},
		postponed:   map[*queue.Work]error{},
	}
}

// tolerate keeps a failure with one pull request from holding up other work. It
// returns only the errors that have to end the round.
func (r *Round) tolerate(err error) error {
	err = pullFailure(err)
	if err == nil {
		return nil
	}
	endsRound := errors.Is(err, queue.ErrRaced) || r.v.Ctx.Err() != nil || api.AsError(err).Kind != api.Unverified
	if endsRound {
		return err
	}
	if !r.follower.OpensPulls {
		r.results.Warn(api.AsError(err).Reason, err.Error())
	} else if r.follower.failure == nil {
		r.follower.failure = err
	}
	return nil
}

// readPull asks GitHub about a pull request once in a round.
func (r *Round) readPull(number int) (*github.Pull, error) {
	if pull, known := r.read[number]; known {
		return pull, nil
	}
	hub, err := r.client()
	if err != nil {
		return nil, err
	}
	if err := r.follower.Retries.pending(readAttempt(number), r.v.Now); err != nil {
		return nil, err
	}
	pull, err := hub.Pull(r.v.Ctx, number)
	r.follower.Retries.note(readAttempt(number), err, r.v.Now)
	if err == nil {
		r.read[number] = pull
	}
	return pull, err
}

func (r *Round) client() (_ *github.Client, err error) {
	if r.hub == nil {
		r.hub, err = clientFor(r.v.Ctx, r.v.WS, r.v.Target)
	}
	return r.hub, err
}

// Propose deals with the work that goes by pull request, and returns the rest.
func (r *Round) Propose(works []*queue.Work) (rest []*queue.Work, err error) {
	for _, w := range works {
		switch {
		case !r.GoesByPull(w):
			rest = append(rest, w)
		case r.follower.DryRun:
			wouldOpen := &queue.Entry{Outcome: queue.InReview, Message: "a pull request would be opened"}
			r.results.PutWork(w, *cmp.Or(w.PullEntry(), wouldOpen))
		default:
			err := r.advance(w)
			r.noteEnd(w, err)
			if err := r.tolerate(err); err != nil {
				return nil, err
			}
		}
	}
	return rest, nil
}

// advance follows the work's pull request, unless its push was refused too lately to try again.
func (r *Round) advance(w *queue.Work) error {
	why := r.postponement(w)
	if errors.Is(why, errQueued) {
		return r.waitBehindQueue(w, *w.Pull())
	}
	if why != nil {
		return why
	}
	if r.Published(w) {
		return r.follow(w)
	}
	attempt := pushAttempt(w)
	err := r.follow(w)
	r.advanced = r.advanced || r.Published(w)
	r.follower.Retries.note(attempt, err, r.v.Now)
	if errors.Is(err, errQueued) {
		return r.waitBehindQueue(w, *w.Pull())
	}
	return err
}

// Advanced reports whether the round has brought new work into a pull request.
func (r *Round) Advanced() bool { return r.advanced }

// noteEnd tells the landing and later reports of a failure with the work's pull request, or that there was none.
func (r *Round) noteEnd(w *queue.Work, err error) {
	if err == nil {
		w.ForgetSnag()
		return
	}
	if errors.Is(err, queue.ErrRaced) {
		return
	}
	failure := api.AsError(pullFailure(err))
	r.results.PutWork(w, queue.Entry{Outcome: queue.Waiting, Reason: failure.Reason, Message: failure.Error(), Hint: failure.Hint})
	if failure.Kind != api.Unverified || r.v.Ctx.Err() != nil {
		return
	}
	if err := w.NoteSnag(failure); err != nil {
		r.results.Warn(api.ReasonStateUnusable, "the report will not show why "+w.IDs()[0]+" waits: "+err.Error())
	}
}

// Published reports whether the work is in a pull request as it now is, so that nothing of it is left to push.
func (r *Round) Published(w *queue.Work) bool {
	pull := w.Pull()
	if pull == nil || !r.GoesByPull(w) {
		return false
	}
	return pull.Tip == w.Tip || r.v.WS.InOtherClone(w.Holder)
}

// GoesByPull reports whether GitHub is to merge the work. Work that has a pull request
// is never merged past it, unless that was closed and the work is named.
func (r *Round) GoesByPull(w *queue.Work) bool {
	if r.follower.OpensPulls {
		return true
	}
	overruled := w.Named && w.Declined()
	return w.Pull() != nil && !overruled
}

// follow takes the work's pull request one step on.
func (r *Round) follow(w *queue.Work) error {
	if w.Pull() == nil {
		return r.open(w)
	}
	kept := *w.Pull()
	pull, err := r.readPull(kept.Number)
	// Work that was declined gets a new pull request once it has changed, or is named.
	deservesAnother := kept.Declined != "" && (w.Named || !w.Declined())
	switch {
	case err != nil:
		return err
	case pull.Merged && r.staleTarget:
		r.results.PutWork(w, queue.MergedPull(pull.URL, r.v.Target.Ref))
		return nil
	case pull.Closed && deservesAnother:
		return r.open(w)
	case pull.Closed:
		kept.Declined = w.Tip
		kept.Standing = selection.PullStanding{}
		if pull.Merged {
			kept.Into = pull.Base
		}
		err = r.remember(w, kept)
		r.results.PutWork(w, *w.PullEntry())
		return err
	}
	kept.Declined = ""
	if w.Unpushed() {
		return r.updateUnlessQueued(w, pull, kept)
	}
	if !r.v.WS.InOtherClone(w.Holder) {
		kept = r.reword(w, r.retitle(w, kept))
	}
	if err := r.remember(w, kept); err != nil {
		return err
	}
	return r.answer(w, pull)
}

// remember puts the pull request on the record of each of the work's items.
func (r *Round) remember(w *queue.Work, pull selection.PullRequest) error {
	for _, it := range w.Items {
		if it.Record.Pull != nil && *it.Record.Pull == pull {
			continue
		}
		key := backlog.KeyOf(it.Record)
		raced := false
		var record *selection.Record
		err := r.v.WS.Leases.Update(r.v.Ctx, key.Query(), func(ledger *gitstore.Ledger) error {
			record = ledger.Open(key)
			raced = record.Revision != it.Record.Revision
			if record.Pull == nil || record.Pull.Number != pull.Number {
				ledger.Log(state.Event{At: r.v.WS.Now(), Event: "proposed", Actor: r.follower.By, Path: key.Path, ID: key.ID, Branch: pull.Branch, Reason: pull.URL})
			}
			record.Propose(pull)
			return nil
		})
		if err != nil {
			return err
		}
		it.Record.Propose(pull)
		if raced {
			return queue.ErrRaced
		}
		it.Record.StoredAs(record.Revision) // the round may yet return the work
	}
	return nil
}
