package rest

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"pullwork/cmd/internal/testkit"
)

func TestClientsAndProcessesNeverShareALease(t *testing.T) { contend(t, 25) }

func TestSoakClientsAndProcessesNeverShareALease(t *testing.T) {
	if !testkit.Soak() {
		t.Skip("run by `make soak`")
	}
	contend(t, 500)
}

// contend has 64 clients and 4 command lines fight for 4 pages, until each
// command line has made that many attempts.
func contend(t *testing.T, attempts int) {
	const clients, processes, pages = 64, 4, 4
	r := twoItems(t)
	var paths [pages]string
	for i := range paths {
		paths[i] = r.Page(fmt.Sprint("item-", i))
	}
	r.Commit("Plan more")
	s := r.Serve()

	var holders [pages]atomic.Int32
	var granted, refused atomic.Int64
	// A double holder shows in the count, or as a release that is refused.
	turn := func(page int, claim func() (ok bool), release func()) {
		if !claim() {
			refused.Add(1)
			return
		}
		if granted.Add(1); holders[page].Add(1) != 1 {
			t.Errorf("%s has two holders", paths[page])
		}
		time.Sleep(2 * time.Millisecond)
		holders[page].Add(-1)
		release()
	}
	var all, commands sync.WaitGroup
	var finished atomic.Bool
	for n := range clients {
		all.Go(func() {
			actor := fmt.Sprint("X-Actor: agent:client-", n)
			for i := n; !finished.Load() && !t.Failed(); i++ {
				body := `{"path":"` + paths[i%pages] + `"}`
				turn(i%pages, func() bool {
					res := s.Do("POST /api/kiwi/claim", body, actor)
					if res.Status != http.StatusOK && res.Status != http.StatusConflict {
						t.Errorf("a claim got %v", res)
					}
					return res.Status == http.StatusOK
				}, func() {
					if res := s.Do("DELETE /api/kiwi/claim", body, actor); res.Status != http.StatusOK {
						t.Errorf("a holder's release got %v", res)
					}
				})
			}
		})
	}
	for n := range processes {
		commands.Go(func() {
			agent := r.Actor(fmt.Sprint("agent:process-", n))
			for i := n; i < n+attempts && !t.Failed(); i++ {
				turn(i%pages, func() bool {
					res := agent.Run("claim", paths[i%pages])
					if res.Code != 0 && res.Code != 3 {
						t.Error(res)
					}
					return res.Code == 0
				}, func() {
					if res := agent.Run("release", paths[i%pages]); res.Code != 0 {
						t.Error(res)
					}
				})
			}
		})
	}
	commands.Wait()
	finished.Store(true)
	all.Wait()
	t.Logf("%d claims were granted and %d refused", granted.Load(), refused.Load())
	if granted.Load() == 0 || refused.Load() == 0 {
		t.Error("there was no contention")
	}
	wantText(t, s.Do("GET /api/kiwi/claims", "").Body, `{"claims":[]}`)
}

// Under the race detector, this also finds a change to anything that the answers of one reading have in common.
func TestActorsWhoShareReadingsEachSeeTheirOwnLatestChange(t *testing.T) {
	const actors, rounds = 12, 3
	r := twoItems(t)
	for n := range actors {
		r.Page(fmt.Sprint("item-", n), "planning_scope_refs: [src/]")
	}
	r.Commit("Plan more")
	s := r.Serve()
	var all sync.WaitGroup
	for n := range actors {
		all.Go(func() {
			id := fmt.Sprint("item-", n)
			actor := fmt.Sprint("X-Actor: agent:client-", n)
			for turn := range 2 * rounds {
				method := []string{"POST", "DELETE"}[turn%2]
				if res := s.Do(method+" /api/kiwi/claim", `{"path":"tasks/`+id+`.md"}`, actor); res.Status != http.StatusOK {
					t.Errorf("%s %s got %v", method, id, res)
				}
				for _, route := range []string{"board", "items", "status", "card?item=" + id, "item?item=" + id} {
					res := s.Do("GET /api/work/"+route, "", actor)
					if got, want := heldByCaller(res.Body), map[string]string{"POST": id}[method]; res.Status != http.StatusOK || got != want {
						t.Errorf("after %s %s, %s says that its actor holds %q: %v", method, id, route, got, res)
					}
				}
			}
		})
	}
	all.Wait()
}

// heldByCaller names the items that an answer classes as the caller's own.
func heldByCaller(answer string) string {
	var ids []string
	for _, rest := range strings.Split(answer, `{"id":"`) {
		if strings.Contains(rest, `"class":"mine"`) {
			id, _, _ := strings.Cut(rest, `"`)
			ids = append(ids, id)
		}
	}
	return strings.Join(slices.Compact(ids), " ")
}
