package kanban

import (
	"context"
	"slices"

	"pullwork/cmd/internal/fleet/slots"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/board"
	"pullwork/cmd/internal/work/lease"
	"pullwork/cmd/internal/work/pick"
	"pullwork/cmd/internal/work/restructure"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
)

// Status answers who the caller is, what it holds, and what to do next.
type Status struct {
	workspace.Identity
	Worktree  string      `json:"worktree"`
	Branch    string      `json:"branch"`
	TargetRef string      `json:"target_ref"`
	TargetSHA string      `json:"target_sha"`
	Board     BoardStatus `json:"board"`

	// Claims are the caller's leases, live or lapsed, and Items those on items.
	Claims      []api.Claim `json:"claims"`
	Items       []api.Item  `json:"items"`
	Awaiting    []api.Item  `json:"awaiting"`
	Lost        []api.Lost  `json:"lost"`
	Reclaimable []api.Item  `json:"reclaimable"`
	// Elsewhere are the ids of the Items that may be another agent's: the actor was
	// inferred, and they are held in another worktree.
	Elsewhere []string `json:"elsewhere,omitempty"`
	// Unmerged is everybody's work that awaits a merge.
	Unmerged []api.Item `json:"unmerged"`
	// Killed are the ids of the items whose leases have outlived their runs. They are in neither Claims nor Items.
	Killed []string `json:"killed,omitempty"`
	// Stopping are the clone's runs that have been told to stop.
	Stopping []slots.Stopping `json:"stopping,omitempty"`

	// Next is what a pass would take, with no fetch and no limit on WIP. If
	// there is nothing, NoNext says why.
	Next     *api.Selected `json:"next"`
	NoNext   *api.Error    `json:"no_next,omitempty"`
	Warnings api.Warnings  `json:"warnings"`
}

// BoardStatus names the board and sizes it up.
type BoardStatus struct {
	Dir     string `json:"dir"`
	Dialect string `json:"dialect"`
	backlog.Counts
}

// Place is where the board is, for people.
func (s BoardStatus) Place() string { return board.Place(s.Dialect, s.Dir) }

// ReadStatus never fetches, and changes nothing but to take in the answers that the board has.
func ReadStatus(ctx context.Context, ws *workspace.Workspace) (*Status, error) {
	return new(Shared).ReadStatus(ctx, ws)
}

// ReadStatus is [ReadStatus].
func (s *Shared) ReadStatus(ctx context.Context, ws *workspace.Workspace) (*Status, error) {
	s.Reading.TakeAnswers(ctx, ws)
	r, v, err := pick.Preview(ctx, ws, &s.Reading)
	if err != nil {
		return nil, err
	}
	who, err := ws.Identity(ctx)
	if err != nil {
		return nil, err
	}
	branch, _, err := ws.Repo.Head(ctx)
	if err != nil {
		return nil, err
	}
	status := &Status{
		Identity: who, Worktree: ws.Repo.Root, Branch: branch, TargetRef: v.Target.Ref, TargetSHA: v.Target.SHA,
		Board:  BoardStatus{ws.Board.Dir(), ws.Board.Name(), v.Count(backlog.AnyPage)},
		Claims: []api.Claim{}, Items: r.WIP, Awaiting: r.Awaiting, Lost: backlog.LossesOf(v.Ledger, v.Caller), Reclaimable: r.Reclaimable,
		Unmerged: v.Items(v.Unmerged()), NoNext: r.Err(), Warnings: r.Warnings, Stopping: slots.StoppingRuns(ws.Repo),
	}
	if failure := restructure.Unfinished(ctx, ws); failure != nil {
		status.Warnings.Add(failure.Reason, failure.Error()+"; "+failure.Hint.String())
	}
	status.Warnings = append(status.Warnings, v.ClaimedTwice()...)
	if v.Target.SHA == "" {
		status.NoNext = api.AsError(gitstore.ErrNoCommits)
	} else if len(r.Items) > 0 {
		status.Next = &r.Items[0]
	}
	supervision := supervisionOf(v)
	killed := func(i int) bool { return supervision[i] == runKilled }
	for _, i := range v.Recorded() {
		if killed(i) {
			status.Killed = append(status.Killed, v.ID(i))
		}
	}
	status.Items = slices.DeleteFunc(status.Items, func(item api.Item) bool { return slices.Contains(status.Killed, item.ID) })
	mine := slices.DeleteFunc(slices.Clone(v.Mine()), killed)
	for _, record := range v.Ledger.Records() {
		if i, listed := v.ItemOf[record]; record.HeldBy(v.Caller) && (!listed || slices.Contains(mine, i)) {
			status.Claims = append(status.Claims, *api.ClaimOf(record))
		}
	}
	for _, i := range mine {
		if doubt := v.Doubt(v.Records[i]); doubt != nil {
			status.Elsewhere = append(status.Elsewhere, v.ID(i))
			status.Warnings.Add(doubt.Reason, doubt.Message+"; "+doubt.Hint.String())
		}
	}
	lease.SortClaims(status.Claims)
	return status, nil
}
