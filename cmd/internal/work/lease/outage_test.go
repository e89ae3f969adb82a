package lease_test

import (
	"net/http"
	"net/http/cgi" //nolint:gosec // it serves a test's own repository on loopback
	"net/http/httptest"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/testkit/worktest"
	"pullwork/cmd/internal/work/lease"
	"pullwork/cmd/internal/work/workspace"
)

// A laptop keeps the lease of [claim] on a claims remote that can go away.
type laptop struct {
	t      *testing.T
	repo   *testkit.Repo
	keeper *lease.Keeper
	down   atomic.Bool
}

func newLaptop(t *testing.T) *laptop {
	t.Helper()
	l := &laptop{t: t, repo: newBoard(t)}
	bare := l.repo.Clone("claims.git", "--bare")
	bare.Git("config", "http.receivepack", "true")
	backend := &cgi.Handler{
		Path: testkit.NeedProgram(t, "git"), Args: []string{"http-backend"},
		Env: []string{"GIT_PROJECT_ROOT=" + filepath.Dir(bare.Dir), "GIT_HTTP_EXPORT_ALL=1"},
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if l.down.Load() {
			panic(http.ErrAbortHandler)
		}
		backend.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	l.repo.Config("claims_remote: " + server.URL + "/claims.git")
	l.repo.Commit("Share the leases")
	l.keeper = lease.Keep(claim(t, l.repo))
	t.Cleanup(l.keeper.Close)
	return l
}

// at opens the repository some minutes after the claim.
func (l *laptop) at(minutes int) *workspace.Workspace {
	now := time.Date(2026, 10, 19, 9, minutes, 0, 0, time.UTC)
	return worktest.Open(l.t, l.repo.At(now.Format(time.RFC3339)), "agent:a")
}

// lossIn checks the lease every other minute, and returns the first loss with its minute.
func (l *laptop) lossIn(from, to int) (*lease.Loss, int) {
	for minute := from; minute <= to; minute += 2 {
		if loss, _ := l.keeper.Check(l.t.Context(), l.at(minute)); loss != nil {
			return loss, minute
		}
	}
	return nil, 0
}

func (l *laptop) keeps(from, to int) {
	l.t.Helper()
	if loss, minute := l.lossIn(from, to); loss != nil {
		l.t.Fatalf("lost in minute %d: %v", minute, loss.Error)
	}
}

func TestALaptopThatSleptKeepsItsLeaseUntilTheNetworkIsBack(t *testing.T) {
	for name, c := range map[string]struct{ failsFirst, wakes int }{
		"long past the lease":       {wakes: 480},
		"as the lease runs out":     {wakes: 59},
		"offline before it slept":   {failsFirst: 16, wakes: 480},
		"offline, and a short doze": {failsFirst: 16, wakes: 59},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLaptop(t)
			l.down.Store(true)
			l.keeps(c.failsFirst, c.failsFirst)
			l.keeps(c.wakes, c.wakes+4)
			l.down.Store(false)
			l.keeps(c.wakes+5, c.wakes+5)
			list, err := lease.List(t.Context(), l.at(c.wakes+60))
			testkit.Must(t, err)
			if len(list.Claims) != 1 {
				t.Errorf("it was not renewed: %+v", list.Claims)
			}
		})
	}
}

func TestALaptopThatSleptLosesWhatAnotherCloneTook(t *testing.T) {
	l := newLaptop(t)
	_, err := lease.Claim(t.Context(), open(t, l.repo.Clone("other"), "agent:b", "16:50"), "sso", "")
	testkit.Must(t, err)
	l.down.Store(true)
	l.keeps(480, 482)
	l.down.Store(false)
	if loss, _ := l.lossIn(483, 483); loss == nil || loss.Lost.By != "agent:b" {
		t.Errorf("the loss is %+v", loss)
	}
}

func TestALeaseIsNotKeptForEverWithoutItsRemote(t *testing.T) {
	for name, c := range map[string]struct{ from, lost int }{"awake": {14, 60}, "after sleep": {480, 510}} {
		t.Run(name, func(t *testing.T) {
			l := newLaptop(t)
			l.down.Store(true)
			_, minute := l.lossIn(c.from, 600)
			testkit.Same(t, "the minute of the loss", minute, c.lost)
		})
	}
}

func TestALeaseThatASweepFoundLapsedIsRenewed(t *testing.T) {
	r := newBoard(t)
	keeper := lease.Keep(claim(t, r))
	defer keeper.Close()
	ws := open(t, r, "agent:a", "17:00")
	_, err := lease.Sweep(t.Context(), ws)
	testkit.Must(t, err)
	loss, err := keeper.Check(t.Context(), ws)
	testkit.Must(t, err)
	list, err := lease.List(t.Context(), ws)
	testkit.Must(t, err)
	if loss != nil || len(list.Claims) != 1 {
		t.Errorf("the loss is %+v, and the claims are %+v", loss, list.Claims)
	}
}
