package wire

import (
	"context"
	"errors"
	"time"
)

// CreateOnce makes something exactly once. When the answer to create is lost,
// find says whether it was made.
func CreateOnce[T any](ctx context.Context, create, find func(context.Context) (*T, error)) (*T, error) {
	for try := 1; ; try++ {
		made, err := create(context.WithValue(ctx, createsKey{}, true))
		failure, ok := errors.AsType[*Error](err)
		if !ok || !failure.InDoubt {
			return made, err
		}
		if err := sleep(ctx, time.Duration(try)*firstPause); err != nil {
			return nil, err
		}
		made, findErr := find(ctx)
		switch {
		case findErr != nil:
			failure.Hint = "GitHub may have made the change anyway: look on GitHub before you try again"
			return nil, failure
		case made != nil:
			return made, nil
		case try == tries:
			return nil, failure
		}
	}
}

// createsKey marks the context of a request that must not be sent twice.
type createsKey struct{}
