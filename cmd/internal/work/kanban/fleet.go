package kanban

import (
	"pullwork/cmd/internal/fleet/models"
	"pullwork/cmd/internal/fleet/slots"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/lease"
	"pullwork/cmd/internal/work/report"
	"pullwork/gitstore"
	"pullwork/selection"
)

// A Fleet is the runs that are alive in this clone.
type Fleet struct {
	Runs int `json:"runs"`
	// Tag changes when a run starts or ends. An order to stop can be made conditional on it.
	Tag string `json:"tag"`
	// Stopping is set once every run has been told to stop, and Now if none is to finish what it has begun.
	Stopping bool `json:"stopping"`
	Now      bool `json:"now"`
	// By is who told them.
	By string `json:"by,omitempty"`
}

// fleetOf is nil if no run is alive.
func fleetOf(repo *gitstore.Repo) *Fleet {
	runs := slots.LiveRuns(repo)
	if len(runs) == 0 {
		return nil
	}
	fleet := &Fleet{Runs: len(runs), Tag: slots.TagOf(runs)}
	stopping := slots.StoppingRuns(repo)
	if len(stopping) < len(runs) {
		return fleet
	}
	fleet.Stopping = true
	fleet.Now = true
	for _, run := range stopping {
		fleet.Now = fleet.Now && run.Now
		fleet.By = run.By
	}
	return fleet
}

// A supervision is what this clone's runs have to do with an item's live lease.
type supervision int

const (
	unsupervised supervision = iota
	// supervised is the lease of a live run's agent.
	supervised
	// runKilled is a lease that has outlived its run, so that nobody works under it.
	runKilled
)

// supervisionOf has the items whose live leases a run of this clone took.
func supervisionOf(v *backlog.View) map[int]supervision {
	attempts := slots.Attempts(v.WS.Repo)
	found := map[int]supervision{}
	for i, record := range v.Records {
		switch {
		case !v.State(i).Leased():
		case lease.HeldForLiveRun(v.WS, record, attempts):
			found[i] = supervised
		case lease.LeftByKilledRun(v.WS, record, attempts) != nil:
			found[i] = runKilled
		}
	}
	return found
}

// runEndedTrouble is that of item i, whose agent ended with its run.
func (l *layout) runEndedTrouble(i int, end selection.RunEnd) *Trouble {
	advice := "start the run again"
	if l.reported[i].Kind == report.Abandoned { // no run takes it up unasked
		advice += " with --reclaim"
	}
	return &Trouble{Lapsed, "run " + string(end), "its work is kept; " + advice, api.Advise("%s", api.Text(advice))}
}

// modelOf is that of the agent which a run has on item i, or "" if it is not known.
func modelOf(v *backlog.View, i int) string {
	return models.Of(v.WS.Repo, v.Key(i).Item).Worker()
}
