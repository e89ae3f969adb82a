package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pullwork/gitstore"
	"pullwork/gitstore/internal/git"
	"pullwork/gitstore/internal/gitconfig"
	"pullwork/gitstore/internal/refstore"
	"pullwork/gitstore/state"
)

// Leases shares a clone's [gitstore.Leases] with other clones, as one ref for each
// record on a git remote. The refs are then the truth, and the lease files are
// the last known copy of them, plus any changes made offline.
type Leases struct {
	repo  *gitstore.Repo
	local *gitstore.Leases
	name  string
	// prefix is where the remote has the refs that are called refs/kiwi/ here.
	prefix string
	now    func() time.Time
}

// New returns the leases shared through name, which is a remote or a URL. They are
// kept below prefix, such as "refs/heads/kiwi/", or if that is empty below "refs/kiwi/".
func New(repo *gitstore.Repo, name, prefix string, now func() time.Time) *Leases {
	return &Leases{repo: repo, local: repo.Leases(), name: name, prefix: cmp.Or(prefix, refPrefix), now: now}
}

// An Error means that a claims remote could not be read or changed.
type Error struct {
	// InDoubt is set if a change was sent, and may have landed. The next
	// refresh finds out.
	InDoubt bool
	// RefusedPrefix is the prefix of the refs, if the remote answered and would not take them.
	RefusedPrefix string
	// UnknownRemote is the remote's name, if this clone has no remote of that name.
	UnknownRemote string

	remote string
	cause  error
}

func (e *Error) Error() string { return "claims remote " + e.remote + ": " + e.cause.Error() }
func (e *Error) Unwrap() error { return e.cause }

func (l *Leases) failure(err error) *Error {
	if errors.Is(err, context.DeadlineExceeded) {
		err = errors.New("no answer in time")
	}
	name := l.name
	if scheme, rest, ok := strings.Cut(name, "://"); ok {
		name = scheme + "://" + rest[strings.LastIndexByte(rest, '@')+1:] // a URL may hold a password
	}
	if refusal, ok := errors.AsType[*refstore.Refusal](err); ok {
		return &Error{RefusedPrefix: l.prefix, remote: name, cause: fmt.Errorf("it refuses pushes to %s: %w", l.prefix, refusal)}
	}
	config, _ := l.repo.Config(context.Background()) // then no remote is known
	isLocation := strings.ContainsAny(name, `:/\`)
	unknown := !isLocation && !slices.Contains(config.Remotes(), name)
	if unknown && git.Said(err, "does not appear to be a git repository") {
		return &Error{UnknownRemote: name, remote: name, cause: err}
	}
	return &Error{remote: name, cause: err}
}

func (l *Leases) store(ctx context.Context) (refstore.Store, error) {
	store := refstore.Store{
		Git: l.repo.GitForRemote, Objects: filepath.Join(l.repo.CommonDir, "objects"), Remote: l.name,
		Prefix: refPrefix, RemotePrefix: l.prefix,
	}
	config, err := l.repo.Config(ctx)
	section := "remote." + l.name + "."
	fetchesLeases := slices.ContainsFunc(config[section+"fetch"], func(refspec string) bool {
		return gitconfig.MapRef(refspec, l.prefix+"item/x") != "" || gitconfig.MapRef(refspec, l.prefix+"path/x") != ""
	})
	// A push by name to a mirror is refused, and one that a fetch refspec maps
	// would leave a local ref to an object that is not kept.
	if config.IsTrue(section+"mirror") || fetchesLeases {
		store.PushTo = cmp.Or(config.Get(section+"pushurl"), config.Get(section+"url"))
	} else if config.Get(section+"url") == "" {
		store.PushTo = l.name
	}
	return store, err
}

func (l *Leases) askedStamp() state.Stamp { return l.repo.State().Stamp("claims-asked") }

func (l *Leases) failedStamp() state.Stamp { return l.repo.State().Stamp("claims-failed") }

// Unanswered reports whether the last refresh, by any process, failed to read the remote.
func (l *Leases) Unanswered() bool { return !l.failedStamp().Read().IsZero() }

// Asked is when a refresh was last tried, whatever came of it.
func (l *Leases) Asked() time.Time { return l.askedStamp().Read() }
