package gitstore

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pullwork/gitstore/internal/disk"
	"pullwork/gitstore/internal/git"
	"pullwork/gitstore/internal/refstore"
)

// A Remote shares a clone's [Leases] with other clones, as one ref for each
// record on a git remote. The refs are then the truth, and the lease files are
// the last known copy of them, plus any changes made out of touch.
type Remote struct {
	repo  *Repo
	local *Leases
	name  string
	// prefix is where the remote has the refs that are called refs/kiwi/ here.
	prefix string
	now    func() time.Time
}

// Remote returns the leases shared through name, which is a remote or a URL.
func (r *Repo) Remote(name string, now func() time.Time) *Remote {
	return &Remote{repo: r, local: r.Leases(), name: name, prefix: refPrefix, now: now}
}

// WithPrefix returns the leases that are kept below prefix, such as "refs/heads/kiwi/", in
// place of "refs/kiwi/". An empty one changes nothing.
func (m *Remote) WithPrefix(prefix string) *Remote {
	moved := *m
	moved.prefix = cmp.Or(prefix, m.prefix)
	return &moved
}

// A RemoteError means that a claims remote could not be read or changed.
type RemoteError struct {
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

func (e *RemoteError) Error() string { return "claims remote " + e.remote + ": " + e.cause.Error() }
func (e *RemoteError) Unwrap() error { return e.cause }

func (m *Remote) failure(err error) *RemoteError {
	if errors.Is(err, context.DeadlineExceeded) {
		err = errors.New("no answer in time")
	}
	name := m.name
	if scheme, rest, ok := strings.Cut(name, "://"); ok {
		name = scheme + "://" + rest[strings.LastIndexByte(rest, '@')+1:] // a URL may hold a password
	}
	if refusal, ok := errors.AsType[*refstore.Refusal](err); ok {
		return &RemoteError{RefusedPrefix: m.prefix, remote: name, cause: fmt.Errorf("it refuses pushes to %s: %w", m.prefix, refusal)}
	}
	if config, _ := m.repo.gitConfig(context.Background()); git.Said(err, "does not appear to be a git repository") &&
		!strings.ContainsAny(name, `:/\`) && !slices.Contains(config.remotes(), name) {
		return &RemoteError{UnknownRemote: name, remote: name, cause: err}
	}
	return &RemoteError{remote: name, cause: err}
}

func (m *Remote) store(ctx context.Context) (refstore.Store, error) {
	store := refstore.Store{
		Git: m.repo.gitForRemote, Objects: filepath.Join(m.repo.CommonDir, "objects"), Remote: m.name,
		Prefix: refPrefix, RemotePrefix: m.prefix,
	}
	config, err := m.repo.gitConfig(ctx)
	section := "remote." + m.name + "."
	// A push by name to a mirror is refused, and one that a fetch refspec maps
	// would leave a local ref to an object that is not kept.
	if config.isTrue(section+"mirror") || slices.ContainsFunc(config[section+"fetch"], func(refspec string) bool {
		return mapRef(refspec, m.prefix+"item/x") != "" || mapRef(refspec, m.prefix+"path/x") != ""
	}) {
		store.PushTo = cmp.Or(config.get(section+"pushurl"), config.get(section+"url"))
	} else if config.get(section+"url") == "" {
		store.PushTo = m.name
	}
	return store, err
}

// CloneID returns the random name that tells this clone from the others that
// share its leases. It is made on first use.
func (r *Repo) CloneID(ctx context.Context) (string, error) {
	const version = "v1 "
	path := filepath.Join(r.StateDir(), "clone-id")
	read := func() (string, error) {
		data, err := os.ReadFile(path)
		id, known := strings.CutPrefix(strings.TrimSpace(string(data)), version)
		if err == nil && !known {
			err = fs.ErrNotExist // a new name only makes this clone's leases look like another's
		}
		return id, err
	}
	id, err := read()
	if errors.Is(err, fs.ErrNotExist) {
		unlock, lockErr := r.lock(ctx, "clone-id.lock", lockWait)
		if lockErr != nil {
			return "", lockErr
		}
		defer unlock()
		id, err = read()
		if errors.Is(err, fs.ErrNotExist) {
			id = strings.ToLower(rand.Text()[:16])
			err = disk.Replace(path+".tmp", path, []byte(version+id+"\n"), r.fileMode())
		}
	}
	if err != nil {
		return "", stateError(path, err)
	}
	return id, nil
}

func (m *Remote) stamp() fetchStamp {
	return fetchStamp(filepath.Join(m.repo.StateDir(), "claims-asked"))
}

func (m *Remote) failedStamp() fetchStamp {
	return fetchStamp(filepath.Join(m.repo.StateDir(), "claims-failed"))
}

// Unanswered reports whether the last refresh, by any process, failed to read the remote.
func (m *Remote) Unanswered() bool { return !m.failedStamp().read().IsZero() }

// Asked is when a refresh was last tried, whatever came of it.
func (m *Remote) Asked() time.Time { return m.stamp().read() }
