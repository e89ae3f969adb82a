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
// the last known copy of them, plus any changes made out of touch.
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

func (m *Leases) failure(err error) *Error {
	if errors.Is(err, context.DeadlineExceeded) {
		err = errors.New("no answer in time")
	}
	name := m.name
	if scheme, rest, ok := strings.Cut(name, "://"); ok {
		name = scheme + "://" + rest[strings.LastIndexByte(rest, '@')+1:] // a URL may hold a password
	}
	if refusal, ok := errors.AsType[*refstore.Refusal](err); ok {
		return &Error{RefusedPrefix: m.prefix, remote: name, cause: fmt.Errorf("it refuses pushes to %s: %w", m.prefix, refusal)}
	}
	if config, _ := m.repo.Config(context.Background()); git.Said(err, "does not appear to be a git repository") &&
		!strings.ContainsAny(name, `:/\`) && !slices.Contains(config.Remotes(), name) {
		return &Error{UnknownRemote: name, remote: name, cause: err}
	}
	return &Error{remote: name, cause: err}
}

func (m *Leases) store(ctx context.Context) (refstore.Store, error) {
	store := refstore.Store{
		Git: m.repo.GitForRemote, Objects: filepath.Join(m.repo.CommonDir, "objects"), Remote: m.name,
		Prefix: refPrefix, RemotePrefix: m.prefix,
	}
	config, err := m.repo.Config(ctx)
	section := "remote." + m.name + "."
	// A push by name to a mirror is refused, and one that a fetch refspec maps
	// would leave a local ref to an object that is not kept.
	if config.IsTrue(section+"mirror") || slices.ContainsFunc(config[section+"fetch"], func(refspec string) bool {
		return gitconfig.MapRef(refspec, m.prefix+"item/x") != "" || gitconfig.MapRef(refspec, m.prefix+"path/x") != ""
	}) {
		store.PushTo = cmp.Or(config.Get(section+"pushurl"), config.Get(section+"url"))
	} else if config.Get(section+"url") == "" {
		store.PushTo = m.name
	}
	return store, err
}

func (m *Leases) stamp() state.Stamp { return m.repo.State().Stamp("claims-asked") }

func (m *Leases) failedStamp() state.Stamp { return m.repo.State().Stamp("claims-failed") }

// Unanswered reports whether the last refresh, by any process, failed to read the remote.
func (m *Leases) Unanswered() bool { return !m.failedStamp().Read().IsZero() }

// Asked is when a refresh was last tried, whatever came of it.
func (m *Leases) Asked() time.Time { return m.stamp().Read() }
