package runner

import (
	"context"
	"slices"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/backup"
	"pullwork/cmd/internal/work/workspace"
)

// noteSharing works out whether the run is one of several that push to one target, from machines that may go away.
func (f *fleet) noteSharing(ctx context.Context, ws *workspace.Workspace) error {
	if f.Land == nil || ws.Remote == nil {
		return nil
	}
	commands, err := ws.Commands(ctx)
	f.shares = f.Land.Push || commands.Push
	return err
}

// blockerElsewhere returns the id of an item on another machine that is worth staying for after a pass that took nothing, or "".
func (f *fleet) blockerElsewhere(ctx context.Context, emptyPass *api.Selection) (id string) {
	if !f.shares || len(f.Request.IDs) > 0 || !emptyPass.Exhausted() {
		return ""
	}
	_ = f.with(func(ws *workspace.Workspace) error { // the pass has just read the same without trouble
		v, err := backlog.Read(ctx, ws)
		if err == nil {
			id = backlog.BlockerElsewhere(v)
		}
		return err
	})
	return id
}

// backUp pushes unlanded work, if the run shares its work. A stop of the run does not cut that short.
func (f *fleet) backUp(ctx context.Context, req backup.Request) {
	if !f.shares {
		return
	}
	err := f.with(func(ws *workspace.Workspace) error {
		result, err := backup.Push(context.WithoutCancel(ctx), ws, req)
		if err != nil {
			return err
		}
		for _, branch := range result.Branches {
			f.Observer.Note("push", branch+", which has not landed")
		}
		for _, warning := range result.Warnings {
			f.warnOnce(warning.Message)
		}
		return nil
	})
	if err != nil {
		f.warnOnce("work that has not landed may be only in this clone: " + api.AsError(err).Error())
	}
}

// warnOnce is for trouble that every later backup meets again.
func (f *fleet) warnOnce(message string) {
	f.mu.Lock()
	isNews := !slices.Contains(f.warned, message)
	if isNews {
		f.warned = append(f.warned, message)
	}
	f.mu.Unlock()
	if isNews {
		f.Observer.Note("warning", message)
	}
}

// backUp pushes what the command left unfinished. It comes before the leases end, since another machine may then take the items.
func (a *attempt) backUp() {
	var items []string
	for _, keeper := range a.keepers {
		items = append(items, keeper.Key().Item)
	}
	a.fleet.backUp(a.ctx, backup.Request{Ending: items})
}
