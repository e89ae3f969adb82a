package lease

import (
	"context"

	"pullwork/cmd/internal/config"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/board"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore/state"
	"pullwork/selection"
)

// Synced is the answer to a sync.
type Synced struct {
	// Published are the paths whose changes the remote lacked.
	Published []string `json:"published"`
	// Pushed are the branches of unlanded work that went to the target's remote, if that was asked for.
	Pushed []string `json:"pushed,omitempty"`
	// Settled are the paths that this clone and another held at once, and who has each now.
	Settled []api.Settled `json:"settled"`
	// Claims are all live leases, from every clone.
	Claims   []api.Claim   `json:"claims"`
	Cleared  int           `json:"cleared"`
	Problems []api.Problem `json:"problems"`
	Warnings api.Warnings  `json:"warnings"`
}

// Sync exchanges leases with the claims remote. It publishes what was done
// offline, gives each path that two clones hold to one of them, restores this
// clone's vanished refs, and removes the refs that no rule needs. It also fetches a
// board that is on a server.
func Sync(ctx context.Context, ws *workspace.Workspace) (*Synced, error) {
	fetched, onServer := ws.Board.(board.Fetched)
	switch {
	case ws.Remote == nil && !onServer:
		return nil, NoClaimsRemote()
	case ws.Options.Offline:
		return nil, api.Usage("sync needs the network", "leave out %s", api.Flag("offline"))
	}
	if onServer {
		fetched.Expire(ctx)
	}
	if err := ws.LearnLeases(ctx); err != nil {
		return nil, err
	}
	result := &Synced{Settled: []api.Settled{}, Warnings: api.Warnings{}}
	// An old target only means that less is known to be merged.
	if tip, err := ws.Target(ctx); err == nil {
		if err := ws.Repo.Fetch(ctx, tip, ws.Now(), 0); err != nil {
			result.Warnings.Add(api.FetchFailure(tip.Remote, err).Reason, err.Error())
		}
	}
	v, err := backlog.ReadEvenWithoutBoard(ctx, ws)
	if err != nil {
		return nil, err
	}
	published, err := publish(v)
	if err != nil {
		return nil, err
	}
	if err := showLeases(v); err != nil {
		return nil, err
	}
	swept, err := Sweep(ctx, ws)
	if err != nil {
		return nil, err
	}
	v, err = backlog.ReadEvenWithoutBoard(ctx, ws)
	if err != nil {
		return nil, err
	}
	claims, err := List(ctx, ws)
	if err != nil {
		return nil, err
	}
	result.Published = api.OrEmpty(published)
	result.Cleared = swept.Cleared
	result.Claims = claims.Claims
	result.Problems = api.OrEmpty(backlog.RemoteProblems(v.Ledger))
	reportDoubleHolds(v, result)
	return result, nil
}

// NoClaimsRemote is the failure of a sync in a clone that shares no leases.
func NoClaimsRemote() *api.Error {
	return api.Fail(api.Invalid, api.ReasonNoClaimsRemote, "there is no claims remote to sync with",
		"run %s, or set claims_remote in %s", api.Run("init").Set("claims-remote", "origin"), api.Text(config.Path))
}

// showLeases has a board that mirrors leases show the renewals that it has missed, of those that are held in this clone.
func showLeases(v *backlog.View) error {
	for _, record := range v.Ledger.Records() {
		if !record.Lease.Live(v.Now) || v.WS.InOtherClone(record.Lease.Holder) {
			continue
		}
		shown, err := showRenewal(v.Ctx, v.WS, record)
		if err != nil || shown == unheard {
			return err
		}
		if shown == outbidThere {
			v.WS.Notice(api.ReasonLeaseLost, "another holder has taken "+record.Path+" over, so "+record.Lease.Actor+" has to stop working on it")
		}
	}
	return nil
}

// publish pushes what the claims remote lacks, less what has been merged since.
func publish(v *backlog.View) ([]string, error) {
	if v.WS.Remote == nil {
		return nil, nil
	}
	return v.WS.Remote.Refs.Publish(v.Ctx, func(record *selection.Record) { record.Restore(sweepOne(v, record, false).record) })
}

// reportDoubleHolds tells of the paths that this clone has won from another or lost to it,
// and of its advisory claims on items that turn out to be finished.
func reportDoubleHolds(v *backlog.View, result *Synced) {
	for _, record := range v.Ledger.Records() {
		lease := record.Lease
		holds := lease.Live(v.Now) && !v.WS.InOtherClone(lease.Holder)
		for _, loss := range record.Lost {
			conceded := !v.WS.InOtherClone(loss.Holder)
			verdictStands := loss.Verdict != "" && record.Principal() == loss.By
			tookPart := conceded || holds
			if !verdictStands || !tookPart {
				continue
			}
			result.Settled = append(result.Settled, api.Settled{Path: record.Path, ID: record.ID, Settlement: state.Settlement{
				Verdict: loss.Verdict, Winner: loss.By, Loser: loss.Actor, Conceded: conceded,
			}})
			if conceded {
				result.Warnings.Add(api.ReasonConceded, loss.Actor+" lost "+record.Path+" to "+loss.By+": "+loss.Reason+
					"; stop working on it, and keep the branch "+loss.Branch)
			}
		}
		advisory := holds && lease.Advisory
		if i, listed := v.ItemOf[record]; listed && advisory && v.Graph.Finished(i) {
			result.Warnings.Add(api.ReasonFinished, record.ID+" is already finished; "+api.Run("release", record.ID).String()+" gives it back")
		}
	}
}
