package workspace

import (
	"context"
	"slices"
	"time"

	"pullwork/cmd/internal/work/api"
	"pullwork/gitstore"
	"pullwork/gitstore/remote"
	"pullwork/selection"
)

const (
	// readInterval is how often reads that are not Live ask the claims remote.
	readInterval = 20 * time.Second
	// readPatience bounds the wait of a read, which can do without the remote.
	readPatience = 5 * time.Second
)

// RemoteLeases is the assignment provider for a claims remote. A change always
// asks the remote first, and fails without it. A read falls back on the last
// known leases, and leaves a notice that it did.
type RemoteLeases struct {
	ws    *Workspace
	Refs  *remote.Leases
	clone string

	// asked is set once the remote has been tried, and failure if that failed.
	asked   bool
	failure error
	// readUnasked is set if the last read did without asking.
	readUnasked bool
	notices     api.Warnings
}

// ChooseLeases chooses the assignment provider, from the config and the options.
func (ws *Workspace) ChooseLeases() {
	ws.Leases = ws.LocalLeases
	if ws.Config.ClaimsRemote != "" {
		ws.Remote = &RemoteLeases{ws: ws, Refs: remote.New(ws.Repo, ws.Config.ClaimsRemote, ws.Config.ClaimsPrefix, ws.Now)}
		if !ws.Options.Offline {
			ws.Leases = ws.Remote
		}
	}
	if ws.Mirror() != nil {
		ws.Leases = mirroredLeases{ws, ws.Leases}
	}
}

func (l *RemoteLeases) refresh(ctx context.Context) error {
	if l.asked {
		return l.failure
	}
	var vanished []string
	l.asked = true
	vanished, l.failure = l.Refs.Refresh(ctx)
	for _, path := range vanished {
		l.notices.Add(api.ReasonLeaseVanished, "the claims remote no longer has the lease on "+path+
			", which can happen after `git push --mirror`; `git pull-work sync` restores it")
	}
	return l.failure
}

// Read implements [Leases].
func (l *RemoteLeases) Read(ctx context.Context, q gitstore.Query) (*gitstore.Ledger, error) {
	ws := l.ws
	since := ws.Now().Sub(l.Refs.Asked())
	recent := since >= 0 && since < readInterval
	if !l.asked && (ws.Options.Live || !recent) {
		brief, cancel := context.WithTimeout(ctx, readPatience)
		defer cancel()
		if err := l.refresh(brief); err != nil {
			l.notices.Add(api.ReasonClaimsNotVerified, "these are the last known leases: "+api.AsError(err).Error())
		}
	}
	l.readUnasked = !l.asked
	return ws.LocalLeases.Read(ctx, q)
}

// Update implements [Leases].
func (l *RemoteLeases) Update(ctx context.Context, q gitstore.Query, change func(*gitstore.Ledger) error) error {
	if err := l.refresh(ctx); err != nil {
		return err
	}
	return l.Refs.Update(ctx, q, change)
}

// LearnLeases asks the claims remote, if one is in use, and fails without it.
func (ws *Workspace) LearnLeases(ctx context.Context) error {
	if ws.Remote == nil || ws.Options.Offline {
		return nil
	}
	return ws.Remote.refresh(ctx)
}

// RelearnLeases is LearnLeases, even if the remote has been asked already.
func (ws *Workspace) RelearnLeases(ctx context.Context) error {
	if ws.Remote != nil {
		ws.Remote.asked = false
	}
	return ws.LearnLeases(ctx)
}

// Notices are warnings about the claims remote or the board's server, which any call may have met.
func (ws *Workspace) Notices() api.Warnings {
	if ws.Remote == nil {
		return ws.notices
	}
	notices := slices.Concat(ws.Remote.notices, ws.notices)
	if l := ws.Remote; l.readUnasked && !l.asked && l.Refs.Unanswered() {
		notices.Add(api.ReasonClaimsNotVerified, "these are the last known leases: the claims remote could not be read when it was last asked")
	}
	return notices
}

// RequireLive fails if the leases just read were only the last known ones.
func (ws *Workspace) RequireLive() error {
	if ws.Remote == nil {
		return nil
	}
	return ws.Remote.failure
}

// Advisory reports whether a claim made now is unknown to other clones.
func (ws *Workspace) Advisory() bool { return ws.Remote != nil && ws.Options.Offline }

// WarnAdvisory says what an advisory claim means.
func (ws *Workspace) WarnAdvisory(w *api.Warnings) {
	w.Add(api.ReasonAdvisoryClaim, "the claim is advisory: another clone may hold the item too; run `git pull-work sync` once you are online")
}

func (ws *Workspace) cloneID(ctx context.Context) (id string, err error) {
	if ws.Remote.clone == "" {
		ws.Remote.clone, err = ws.Repo.State().CloneID(ctx)
	}
	return ws.Remote.clone, err
}

// InOtherClone reports whether h works in another clone, where nothing can be examined.
func (ws *Workspace) InOtherClone(h selection.Holder) bool {
	if h.Clone == "" {
		return false
	}
	if ws.Remote != nil && ws.Remote.clone != "" {
		return h.Clone != ws.Remote.clone
	}
	id, err := ws.Repo.State().CloneID(context.Background())
	return err != nil || id != h.Clone
}
