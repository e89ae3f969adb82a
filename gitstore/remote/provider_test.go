package remote

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"pullwork/gitstore"
	"pullwork/gitstore/internal/gittest"
	"pullwork/selection"
)

var providerNow = time.Date(2026, 10, 19, 9, 0, 0, 0, time.UTC)

var errTaken = errors.New("another user holds it")

// A providerUser is one place from which a provider is used: a worktree for the
// local one, and a clone for the remote one.
type providerUser struct {
	read   func(gitstore.Query) (*gitstore.Ledger, error)
	update func(context.Context, gitstore.Query, func(*gitstore.Ledger) error) error
	holder selection.Holder
}

// eachProvider runs one contract on both providers, with the users asked for.
func eachProvider(t *testing.T, count int, contract func(*testing.T, []providerUser)) {
	t.Parallel()
	for _, name := range []string{"local", "remote"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			origin := gittest.New(t)
			origin.Commit("Start")
			var users []providerUser
			for n := range count {
				if name == "local" {
					users = append(users, localUser(t, origin.Worktree(fmt.Sprint("branch-", n)).Dir))
				} else {
					users = append(users, remoteUser(t, origin.Clone().Dir))
				}
				users[n].holder.Actor = fmt.Sprint("agent:", n)
			}
			contract(t, users)
		})
	}
}

func succeeds(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func localUser(t *testing.T, dir string) providerUser {
	repo, err := gitstore.Open(dir)
	succeeds(t, err)
	return providerUser{read: func(q gitstore.Query) (*gitstore.Ledger, error) { return repo.Leases().Read(t.Context(), q) }, update: repo.Leases().Update}
}

func remoteUser(t *testing.T, dir string) providerUser {
	repo, err := gitstore.Open(dir)
	succeeds(t, err)
	clone, err := repo.State().CloneID(t.Context())
	succeeds(t, err)
	remote := New(repo, "origin", "", func() time.Time { return providerNow })
	return providerUser{holder: selection.Holder{Clone: clone}, update: remote.Update, read: func(q gitstore.Query) (*gitstore.Ledger, error) {
		if _, err := remote.Refresh(t.Context()); err != nil {
			return nil, err
		}
		return repo.Leases().Read(t.Context(), q)
	}}
}

func (u providerUser) claim(t *testing.T, keys ...gitstore.Key) error {
	var q gitstore.Query
	for _, key := range keys {
		q.Add(key.Path, key.Item)
	}
	return u.update(t.Context(), q, func(ledger *gitstore.Ledger) error {
		for _, key := range keys {
			record := ledger.Open(key)
			if record.Excludes(u.holder.Actor, providerNow) {
				return errTaken
			}
			if _, _, err := record.Claim(u.holder, providerNow, time.Hour); err != nil {
				return err
			}
		}
		return nil
	})
}

func (u providerUser) wantHolder(t *testing.T, key gitstore.Key, want string) {
	t.Helper()
	ledger, err := u.read(key.Query())
	succeeds(t, err)
	if got := ledger.Open(key).Principal(); got != want {
		t.Errorf("%s sees %s held by %q, want %q", u.holder.Actor, key.Path, got, want)
	}
}

func pageKey(id string) gitstore.Key {
	return gitstore.Key{Path: "tasks/" + id + ".md", ID: id, Item: id}
}

func TestProviderGivesARacedPathToExactlyOne(t *testing.T) {
	eachProvider(t, 6, func(t *testing.T, users []providerUser) {
		var winners atomic.Int32
		var racers sync.WaitGroup
		for _, user := range users {
			racers.Go(func() {
				if err := user.claim(t, pageKey("a")); err == nil {
					winners.Add(1)
				} else if !errors.Is(err, errTaken) {
					t.Error(err)
				}
			})
		}
		racers.Wait()
		if winners.Load() != 1 {
			t.Errorf("%d won", winners.Load())
		}
	})
}

func TestProviderTakesAGroupWholeOrNotAtAll(t *testing.T) {
	eachProvider(t, 2, func(t *testing.T, users []providerUser) {
		succeeds(t, users[0].claim(t, pageKey("b")))
		if err := users[1].claim(t, pageKey("a"), pageKey("b")); !errors.Is(err, errTaken) {
			t.Fatalf("got %v", err)
		}
		users[0].wantHolder(t, pageKey("a"), "")
		succeeds(t, users[1].claim(t, pageKey("a"), pageKey("c")))
		users[0].wantHolder(t, pageKey("a"), "agent:1")
		users[0].wantHolder(t, pageKey("c"), "agent:1")
	})
}

func TestProviderSupersedesAndReleases(t *testing.T) {
	eachProvider(t, 2, func(t *testing.T, users []providerUser) {
		key := pageKey("a")
		release := func(u providerUser) error {
			return u.update(t.Context(), key.Query(), func(ledger *gitstore.Ledger) error {
				return ledger.Open(key).Release(u.holder.Actor, providerNow, false, "")
			})
		}
		succeeds(t, users[0].claim(t, key))
		succeeds(t, users[1].update(t.Context(), key.Query(), func(ledger *gitstore.Ledger) error {
			ledger.Open(key).Supersede(users[1].holder, providerNow, time.Hour, "a test")
			return nil
		}))
		if err := release(users[0]); !errors.Is(err, selection.ErrNotHolder) {
			t.Errorf("the superseded holder's release got %v", err)
		}
		succeeds(t, release(users[1]))
		users[0].wantHolder(t, key, "")
	})
}

func TestProviderKeepsALeaseWithItsItemAndAnyPathApart(t *testing.T) {
	eachProvider(t, 2, func(t *testing.T, users []providerUser) {
		succeeds(t, users[0].claim(t, pageKey("a")))
		if err := users[1].claim(t, gitstore.Key{Path: "tasks/moved/A.md", ID: "A", Item: "a"}); !errors.Is(err, errTaken) {
			t.Errorf("a renamed page got %v", err)
		}
		paths := []string{"a", "A", "a/b", "a.lock", "-x", "ünï code/..x~^:?*[", "a%2fb", fmt.Sprintf("%0240d", 1), fmt.Sprintf("%0240d", 2)}
		for n, path := range paths {
			succeeds(t, users[n%2].claim(t, gitstore.Key{Path: path}))
		}
		for n, path := range paths {
			users[0].wantHolder(t, gitstore.Key{Path: path}, users[n%2].holder.Actor)
		}
	})
}
