package workspace

import (
	"context"

	"pullwork/gitstore"
)

// Leases is an assignment provider: it says who has what. Read is its status and
// its list. Claim, release and supersede are methods of [selection.Record], which
// Update applies all or none, so that no provider has rules of its own.
//
// A provider may put more records in its ledger than the query asks for. Update may
// call change more than once, and stores what [gitstore.Ledger.Revise] returns.
type Leases interface {
	Read(ctx context.Context, q gitstore.Query) (*gitstore.Ledger, error)
	Update(ctx context.Context, q gitstore.Query, change func(*gitstore.Ledger) error) error
}
