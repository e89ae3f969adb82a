package remote

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"pullwork/gitstore"
	"pullwork/gitstore/internal/gittest"
	"pullwork/gitstore/state"
	"pullwork/selection"
)

// A clone is one machine that shares leases, with a clock of its own.
type clone struct {
	repo   *gitstore.Repo
	leases *Leases
	holder selection.Holder
	now    time.Time
}

func newOrigin(t *testing.T) *gittest.Repo {
	t.Helper()
	origin := gittest.New(t)
	origin.Commit("Start")
	return origin
}

func newClone(t *testing.T, origin *gittest.Repo, actor, prefix string) *clone {
	t.Helper()
	repo, err := gitstore.Open(origin.Clone().Dir)
	succeeds(t, err)
	id, err := repo.State().CloneID(t.Context())
	succeeds(t, err)
	c := &clone{repo: repo, holder: selection.Holder{Actor: actor, Clone: id}, now: providerNow}
	c.leases = New(repo, "origin", prefix, func() time.Time { return c.now })
	return c
}

// claim is a change that takes the item a.
func (c *clone) claim(ledger *gitstore.Ledger) error {
	_, _, err := ledger.Open(pageKey("a")).Claim(c.holder, c.now, time.Hour)
	return err
}

// refreshed returns the record of the item a, after asking the remote.
func (c *clone) refreshed(t *testing.T) *selection.Record {
	t.Helper()
	_, err := c.leases.Refresh(t.Context())
	succeeds(t, err)
	ledger, err := c.repo.Leases().Read(t.Context(), pageKey("a").Query())
	succeeds(t, err)
	return ledger.Open(pageKey("a"))
}

func (c *clone) lastEvent(t *testing.T) (last state.Event) {
	t.Helper()
	succeeds(t, c.repo.State().Journal().Read(func(event state.Event) bool {
		last = event
		return false
	}))
	return last
}

func TestLeasesAreKeptBelowThePrefix(t *testing.T) {
	t.Parallel()
	origin := newOrigin(t)
	c := newClone(t, origin, "agent:a", "refs/heads/kiwi/")
	succeeds(t, c.leases.Probe(t.Context()))
	succeeds(t, c.leases.Update(t.Context(), pageKey("a").Query(), c.claim))
	if got := origin.Git("for-each-ref", "--format=%(refname)"); got != "refs/heads/kiwi/item/a\nrefs/heads/main" {
		t.Errorf("the remote has %q", got)
	}
}

func TestAVanishedLeaseIsKeptAndRestoredByItsClone(t *testing.T) {
	t.Parallel()
	origin := newOrigin(t)
	owner := newClone(t, origin, "agent:a", "")
	other := newClone(t, origin, "agent:b", "")
	succeeds(t, owner.leases.Update(t.Context(), pageKey("a").Query(), owner.claim))
	other.refreshed(t)
	origin.Git("update-ref", "-d", "refs/kiwi/item/a")

	if record := other.refreshed(t); !record.Empty() {
		t.Errorf("the other clone keeps %+v", record)
	}
	vanished, err := owner.leases.Refresh(t.Context())
	succeeds(t, err)
	published, err := owner.leases.Publish(t.Context(), func(*selection.Record) {})
	succeeds(t, err)
	if want := []string{"tasks/a.md"}; !slices.Equal(vanished, want) || !slices.Equal(published, want) {
		t.Errorf("%q vanished, and %q were published", vanished, published)
	}
	if got := other.refreshed(t).Principal(); got != "agent:a" {
		t.Errorf("the item is held by %q", got)
	}
}

func TestAnOfflineClaimThatClashesHasOneWinner(t *testing.T) {
	t.Parallel()
	origin := newOrigin(t)
	online := newClone(t, origin, "agent:online", "")
	offline := newClone(t, origin, "agent:offline", "")
	succeeds(t, online.leases.Update(t.Context(), pageKey("a").Query(), online.claim))
	offline.now = offline.now.Add(time.Minute)
	succeeds(t, offline.repo.Leases().Update(t.Context(), pageKey("a").Query(), offline.claim))

	winner := offline.refreshed(t).Principal()
	_, err := offline.leases.Publish(t.Context(), func(*selection.Record) {})
	succeeds(t, err)
	if got := online.refreshed(t).Principal(); got != winner {
		t.Fatalf("one clone says that %q won, and the other %q", winner, got)
	}
	for _, c := range []*clone{online, offline} {
		lost := c.holder.Actor != winner
		want := "prevailed"
		if lost {
			want = "conceded"
		}
		event := c.lastEvent(t)
		if event.Event != want || event.Winner != winner || event.Conceded != lost {
			t.Errorf("%s logged %+v, want %s", c.holder.Actor, event, want)
		}
	}
}

func TestARefThatCannotBeReadHoldsItsItem(t *testing.T) {
	t.Parallel()
	origin := newOrigin(t)
	origin.Git("update-ref", "refs/kiwi/item/a", "HEAD")
	record := newClone(t, origin, "agent:a", "").refreshed(t)
	if !record.Excludes("agent:a", providerNow) || !strings.Contains(record.Lease.Problem, "refs/kiwi/item/a cannot be read") {
		t.Errorf("got %+v", record)
	}
}

func TestARemoteThatTheCloneLacksIsNamed(t *testing.T) {
	t.Parallel()
	repo, err := gitstore.Open(newOrigin(t).Dir)
	succeeds(t, err)
	leases := New(repo, "claims", "", func() time.Time { return providerNow })
	_, err = leases.Refresh(t.Context())
	if failure, ok := errors.AsType[*Error](err); !ok || failure.UnknownRemote != "claims" {
		t.Errorf("got %v", err)
	}
	if !leases.Unanswered() || !leases.Asked().Equal(providerNow) {
		t.Error("the failed refresh was not noted")
	}
}
