package watch

import (
	"context"
	"math"
	"sync"
	"time"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/workspace"
)

// Forever is a limit that never runs out.
const Forever time.Duration = math.MaxInt64

// fetchEvery leaves a slow fetch the time to show a merge within 30 seconds.
const fetchEvery = 20 * time.Second

// Await repeats a selection pass whenever something changes, until the pass
// takes an item or stops for a reason that waiting cannot mend. When limit runs
// out or ctx ends it returns the last pass, and it never cuts one short. It calls
// waiting once, if the first pass finds nothing.
func Await(
	ctx context.Context, o workspace.Options, limit time.Duration, waiting func(*api.Selection), pass func() (*api.Selection, error),
) (*api.Selection, error) {
	return await(ctx, o, limit, fetchEvery, waiting, pass)
}

func await(
	ctx context.Context, o workspace.Options, limit, every time.Duration, waiting func(*api.Selection), pass func() (*api.Selection, error),
) (*api.Selection, error) {
	deadline := time.NewTimer(limit)
	defer deadline.Stop()
	last, err := pass()
	if err != nil || limit == 0 || !last.MayChange() {
		return last, err
	}
	waiting(last)

	changed, stop := changes(ctx, o, last.DryRun, every)
	defer stop()
	for result := last; ; {
		select {
		case <-ctx.Done():
			return result, nil
		case <-deadline.C:
			return result, nil
		case err := <-changed:
			if err != nil {
				return result, err
			}
		}
		result, err = pass()
		if err != nil || !result.MayChange() && !result.Unreachable() {
			return result, err
		}
	}
}

// Changes gives nil whenever a selection pass might fare differently, and an error if
// the watching fails. Call stop when done with it.
func Changes(ctx context.Context, o workspace.Options) (_ <-chan error, stop func()) {
	return changes(ctx, o, false, fetchEvery)
}

func changes(ctx context.Context, o workspace.Options, dryRun bool, every time.Duration) (_ <-chan error, stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var watching sync.WaitGroup
	changed := make(chan error, 1)
	tell := func() {
		select {
		case changed <- nil:
		default:
		}
	}
	watching.Go(func() {
		err := run(ctx, o, !dryRun, func(event Event) {
			if event.Event != Renewed && event.Event != Failed {
				tell()
			}
		})
		select {
		case changed <- err:
		case <-ctx.Done():
		}
	})
	// A merge on the remote causes no event, and a pass fetches only after fetch_ttl.
	watching.Go(func() {
		fetch := time.NewTicker(every)
		defer fetch.Stop()
		for {
			select {
			case <-ctx.Done():
				return
			case <-fetch.C:
				if !dryRun {
					_ = workspace.FetchTarget(ctx, o) // the pass reports a remote that stays away
				}
				tell()
			}
		}
	})
	return changed, func() { cancel(); watching.Wait() }
}
