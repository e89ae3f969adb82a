//go:build unix

package proof

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"pullwork/cmd/internal/testkit"
)

// A process's clock is fixed, so leases expire because callers' clocks differ.
// Terms run from one minute to twice the widest gap.
var clocks = []time.Duration{0, 4 * time.Minute, 8 * time.Minute}

// A route is a front end and the clock that it runs on.
type route struct {
	name string
	via  frontEnd
	now  time.Duration
}

// A caller is one actor, which makes one request at a time.
type caller struct {
	actor  string
	routes []route
	verbs  []verb
	random *rand.Rand
}

var (
	serverVerbs  = slices.Concat(slices.Repeat([]verb{doClaim}, 10), slices.Repeat([]verb{doRelease}, 6), []verb{doList, doList, doTakeover})
	commandVerbs = []verb{doClaim, doClaim, doClaim, doRelease, doRelease, doRenew, doRenew, doTakeover, doSweep, doList}
)

// A race records the histories of callers that contend for a few paths.
type race struct {
	t       *testing.T
	paths   []string
	callers []caller
	// clones are the repositories whose journals the callers write.
	clones []*testkit.Repo
	// ticks orders calls and returns without a clock.
	ticks atomic.Int64

	mu       sync.Mutex
	byPath   map[string][]porcupine.Operation
	counts   map[string]int
	failures []string
}

func newRace(t *testing.T, ids ...string) *race {
	r := &race{t: t, counts: map[string]int{}}
	for _, id := range ids {
		r.paths = append(r.paths, pagePath(id))
	}
	return r
}

func (r *race) join(verbs []verb, routes ...route) {
	n := len(r.callers)
	r.callers = append(r.callers, caller{actor: "agent:" + strconv.Itoa(n), routes: routes, verbs: verbs, random: random(r.t, n)})
}

func commandRoutes(repo *testkit.Repo, binary string) (routes []route) {
	for _, now := range clocks {
		routes = append(routes, route{"cli", commandLine{repo, binary}, now})
	}
	return routes
}

// joinAll adds callers on every front end of one repository.
func (r *race) joinAll(repo *testkit.Repo, binary string) {
	var rest, mcp []route
	r.clones = append(r.clones, repo)
	for _, now := range clocks {
		s := serve(r.t, at(repo, now), binary)
		rest, mcp = append(rest, route{"rest", s, now}), append(mcp, route{"mcp over http", s.mcp(r.t), now})
	}
	for range 2 {
		r.join(commandVerbs, commandRoutes(repo, binary)...)
	}
	for range size(4, 8) {
		r.join(serverVerbs, rest...)
	}
	r.join(serverVerbs, mcp...)
	// This server renews what it took, which changes nothing while its actor has one clock.
	stdio := connect(r.t, &sdk.CommandTransport{Command: at(repo, clocks[1]).Command(binary, "mcp")})
	r.join(serverVerbs, route{"mcp over stdio", stdio, clocks[1]})
}

// round makes n requests, checks their history, and leaves every path free.
func (r *race) round(n int) (porcupine.CheckResult, string) {
	r.byPath = map[string][]porcupine.Operation{}
	var made atomic.Int64
	var running sync.WaitGroup
	for _, c := range r.callers {
		running.Go(func() {
			for made.Add(1) <= int64(n) {
				term := time.Minute + time.Duration(c.random.IntN(15*60))*time.Second
				r.record(c, pick(c.random, c.routes), request{verb: pick(c.random, c.verbs), path: pick(c.random, r.paths), term: term})
			}
		})
	}
	running.Wait()
	// By the earliest clock every lease is live, so this lists them all.
	for _, held := range r.record(r.callers[0], r.callers[0].routes[0], request{verb: doList}).Claims {
		holder := r.callers[slices.IndexFunc(r.callers, func(c caller) bool { return c.actor == held.ClaimedBy })]
		r.record(holder, holder.routes[0], request{verb: doRelease, path: held.Path})
	}
	r.addUnconfirmedClaims()
	return linearizable(r.byPath)
}

func (r *race) record(c caller, by route, q request) answer {
	q.actor, q.now = c.actor, by.now
	called := r.ticks.Add(1)
	if q.verb == doTakeover {
		q.note = takeoverReason + strconv.FormatInt(called, 10)
	}
	a, err := by.via.do(r.t.Context(), q)
	returned := r.ticks.Add(1)

	r.mu.Lock()
	defer r.mu.Unlock()
	failed := err != nil || !slices.Contains([]string{"", "already_claimed", "not_holder", "no_claim", "mine", "conflict", "lease_lost"}, a.Reason)
	gaveUp := strings.Contains(a.Error, "other clones wrote first")
	if gaveUp {
		r.counts[outraced]++
	} else if failed {
		r.failures = append(r.failures, fmt.Sprintf("%s %+v: %v %s %s %s", by.name, q, err, a.Reason, a.Error, a.Detail))
	}
	for path, out := range r.outcomes(q, a) {
		if gaveUp {
			out = outcome{reason: outraced}
		} else if failed {
			out = outcome{reason: noAnswer}
		}
		r.byPath[path] = append(r.byPath[path], porcupine.Operation{Input: q, Output: out, Call: called, Return: returned})
	}
	r.counts["operations"]++
	r.counts["by "+by.name]++
	r.counts[string(q.verb)]++
	r.counts["expiries swept"] += len(a.Expired)
	switch {
	case q.verb == doClaim && a.Previous.Actor != "":
		r.counts["claims of a lapsed lease"]++
	case q.verb == doTakeover && len(a.Items) > 0 && a.Items[0].Override.Superseded != "":
		r.counts["holders superseded"]++
	case a.Reason == "already_claimed":
		r.counts["claims refused"]++
	}
	return a
}

func (r *race) outcomes(q request, a answer) map[string]outcome {
	out := outcome{reason: a.Reason}
	switch {
	case q.verb == doRenew, q.verb == doSweep, q.verb == doList:
		all := map[string]outcome{}
		for _, path := range r.paths {
			all[path] = outcome{}
		}
		for _, c := range slices.Concat(a.Claims, a.Expired) {
			if all[c.Path] != (outcome{}) {
				all[c.Path] = outcome{reason: "listed twice"}
			} else {
				all[c.Path] = outcome{shown: leaseOf(c)}
			}
		}
		return all
	case q.verb == doTakeover:
		if len(a.Items) > 0 && a.Items[0].Claim != nil {
			out.shown, out.previous = leaseOf(*a.Items[0].Claim), a.Items[0].Override.Superseded
		}
	case a.Reason != "":
		out.shown = leaseOf(a.Active)
	case q.verb == doClaim:
		out.shown, out.renewed, out.previous = leaseOf(a.claim), a.Renewed, a.Previous.Actor
	}
	return map[string]outcome{q.path: out}
}

// prove runs rounds until it has made total requests.
func (r *race) prove(total int) {
	const longestRound = 2000 // the checker's memory grows with the square of a history
	for r.counts["operations"] < total {
		result, detail := r.round(min(total, longestRound))
		if len(r.failures) > 0 {
			r.t.Fatalf("%d requests failed, the first being %s", len(r.failures), r.failures[0])
		}
		if result != porcupine.Ok {
			r.t.Fatalf("the history is %s for %s\n%v", result, detail, r.counts)
		}
		r.t.Logf("%d callers on %d paths, so far: %v", len(r.callers), len(r.paths), r.counts)
	}
}

func TestLeasesAreLinearizableSoak(t *testing.T) {
	ids := []string{"a", "b", "c", "d"}
	r := newRace(t, ids...)
	r.joinAll(board(t, ids...), testkit.Binary(t))
	r.prove(size(600, 100_000))
	for _, kind := range []string{"by cli", "by rest", "by mcp over http", "by mcp over stdio", "claims refused", "claims of a lapsed lease", "holders superseded"} {
		if r.counts[kind] == 0 {
			t.Errorf("the history has no %q", kind)
		}
	}
}

func TestLeasesAreLinearizableAcrossClonesSoak(t *testing.T) {
	ids := []string{"a", "b", "c"}
	source := board(t, ids...)
	source.Config(testkit.AcceptGaps, "wip_limit: 99", "claims_remote: origin")
	source.Commit("Share the leases")
	origin := source.Clone("origin.git", "--bare")
	r := newRace(t, ids...)
	for _, name := range []string{"one", "two"} {
		clone := origin.Clone(name)
		r.clones = append(r.clones, clone)
		for range 2 {
			r.join(commandVerbs, commandRoutes(clone, testkit.Binary(t))...)
		}
	}
	r.prove(size(40, 1000))
	equal(t, "most requests were answered", r.counts[outraced] < r.counts["operations"]/10, true)
}

func TestTheCheckFailsWithoutTheLock(t *testing.T) {
	r := newRace(t, "a")
	r.joinAll(board(t, "a").With("PULLWORK_FAULT=unlocked"), faultsBinary(t))
	for range 50 {
		if result, _ := r.round(100); result == porcupine.Illegal {
			t.Logf("not linearizable within %d operations", r.counts["operations"])
			return
		}
	}
	t.Fatalf("the check passed with the lock taken out: %v", r.counts)
}

func TestTheReleasedBinaryHasNoFaultSwitch(t *testing.T) {
	r := board(t, "a").With("PULLWORK_FAULT=error:1")
	want(t, 4, r.Exec(faultsBinary(t), "claim", "a", "--json"))
	want(t, 0, tool(t, r, "claim", "a"))
}
