package board

import (
	"context"
	"time"

	"pullwork/cmd/internal/work/api"
	"pullwork/selection"
)

// GitHub is the [Terms.Name] of the board of issues.
const GitHub = "github"

// Place words a board's [Terms.Dir] for people: a folder ends in a slash, and a repository does not.
func Place(name, dir string) string {
	if name == GitHub {
		return dir
	}
	return dir + "/"
}

// Fetched is a board on a server. List may answer from a copy. Get always asks
// the server, takes an item's id as well as its path, and corrects the copy.
type Fetched interface {
	// FetchedAt is when the listing's copy last had news.
	FetchedAt() time.Time
	// CheckedAt is when the server last confirmed that copy.
	CheckedAt() time.Time
	// Unfinished returns the listed items that a command has left half made.
	Unfinished(ctx context.Context) []Unfinished
	// Revision is that of an item as it was listed.
	Revision(path string) string
	// URL is where a browser shows a listed item.
	URL(path string) string
	// Reopened reports whether a listed item is open, and has been closed before.
	Reopened(path string) bool
	// Expire makes the next List ask the server.
	Expire(ctx context.Context)
	// HasCopy reports whether the clone has a copy of the listing, however old.
	HasCopy() bool
	// Refresh asks the server for news, unless it confirmed the copy less than tolerated ago.
	// If it fails, the copy serves as long as it would have.
	Refresh(ctx context.Context, tolerated time.Duration) (asked bool, err error)
	// Bypass lets the board go on without its statuses if they cannot be read.
	Bypass()
}

// A Mirror is a board that shows each lease on its item, for holders that do not
// share this clone's leases. Their claims are an item's ClaimedBy. Everybody reads
// the one copy of an item, so it is marked finished only once its work is merged.
type Mirror interface {
	// Announce shows a lease that has just been taken. If it fails it leaves no
	// mark. With takeover it ends a live claim that the caller has seen; any other
	// live claim is an [*Outbid].
	Announce(ctx context.Context, path string, lease selection.Lease, takeover bool, w *api.Warnings) error
	// Renew shows that a lease goes on. The error is an [*Outbid] if the item is another's now.
	Renew(ctx context.Context, path string, lease selection.Lease, w *api.Warnings) error
	// End shows that a lease has ended.
	End(ctx context.Context, path string, end Ending) error
	// Lapsed returns the listed items that still show a lease of this clone's which has run out.
	Lapsed(ctx context.Context) []string
}

// An Ending is how a mirrored lease has ended.
type Ending struct {
	// Actor had the lease. It is empty if that had ended before.
	Actor string
	// Waiting, if it is set, says why others still have to keep off the item.
	Waiting string
}

// Outbid is the claim, from elsewhere, that has an item.
type Outbid struct{ By string }

func (o *Outbid) Error() string { return "it is claimed on the board by " + o.By }
