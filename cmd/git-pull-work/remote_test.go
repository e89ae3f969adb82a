package main_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"pullwork/cmd/internal/testkit"
)

func TestRemoteClonesDrainABoardWithEachItemHandedOutOnce(t *testing.T) {
	t.Parallel()
	const clones, processes, items = 8, 2, 32
	var ids []string
	for n := range items {
		ids = append(ids, fmt.Sprint("item-", n))
	}
	host := newRemoteHost(t, ids...)
	var mu sync.Mutex
	handed := map[string]int{}
	var agents sync.WaitGroup
	for c := range clones {
		clone := host.clone(fmt.Sprint("clone-", c))
		for p := range processes {
			agent := clone.Actor(fmt.Sprintf("agent:%d-%d", c, p))
			agents.Go(func() {
				for {
					res := agent.Run("next", "--json")
					pull := testkit.Decode[remotePull](t, res)
					if len(pull.Items) == 0 {
						if pull.Reason != "no_eligible_item" && pull.Reason != "zero_ready_items" {
							t.Errorf("a pass failed for another reason than an empty board: %s", res)
						}
						return
					}
					mu.Lock()
					handed[pull.Items[0].ID]++
					mu.Unlock()
					if res := agent.Run("done"); res.Code != 0 {
						t.Error(res)
						return
					}
				}
			})
		}
	}
	agents.Wait()
	for _, id := range ids {
		if handed[id] != 1 {
			t.Errorf("%s was handed out %d times", id, handed[id])
		}
	}
}

func TestRemoteWorkFinishedBetweenFetchAndPushIsNotRedone(t *testing.T) {
	t.Parallel()
	host := newRemoteHost(t, "first", "second")
	server := host.serve()
	slow, fast := server.connect(host.clone("slow")), host.clone("fast")
	server.onPush(func(w http.ResponseWriter, r *http.Request, backend http.Handler) {
		for _, step := range [][]string{
			{"pull-work", "next", "first"}, {"pull-work", "done"}, {"commit", "-qam", "Finish"}, {"push", "-q"}, {"pull-work", "sync"},
		} {
			if res := fast.Exec("git", step...); res.Code != 0 {
				t.Error(res)
			}
		}
		if refs := fast.Exec("git", "ls-remote", "origin", "refs/kiwi/*"); refs.Stdout != "" {
			t.Errorf("the finished item left a ref, so the race is not the one to test: %s", refs)
		}
		backend.ServeHTTP(w, r)
	})
	if pull := testkit.Decode[remotePull](t, slow.OK("next", "--json")); pull.Items[0].ID != "second" {
		t.Fatalf("took %s, which was finished and merged meanwhile", pull.Items[0].ID)
	}
	if got := remoteHolders(t, fast); got != "second=agent:slow" {
		t.Errorf("the remote holds %q", got)
	}
}

func TestRemoteLoserPicksAgainInTheSamePass(t *testing.T) {
	t.Parallel()
	host := newRemoteHost(t, "first", "second")
	server := host.serve()
	loser, winner := server.connect(host.clone("loser")), host.clone("winner")
	server.onPush(func(w http.ResponseWriter, r *http.Request, backend http.Handler) {
		if res := winner.Run("claim", "first"); res.Code != 0 {
			t.Error(res)
		}
		backend.ServeHTTP(w, r)
	})
	loser.OK("next")
	if got := remoteHolders(t, winner); got != "first=agent:winner second=agent:loser" {
		t.Errorf("the remote holds %q", got)
	}
}

func TestRemoteGroupIsAllOrNone(t *testing.T) {
	t.Parallel()
	host := newRemoteHost(t, "first", "second")
	server := host.serve()
	loser, winner := server.connect(host.clone("loser")), host.clone("winner")
	server.onPush(func(w http.ResponseWriter, r *http.Request, backend http.Handler) {
		if res := winner.Run("claim", "second"); res.Code != 0 {
			t.Error(res)
		}
		backend.ServeHTTP(w, r)
	})
	loser.Run("next", "first", "second", "--rationale", "one change").Want(t, 3)
	if got := remoteHolders(t, winner); got != "second=agent:winner" {
		t.Errorf("the remote holds %q", got)
	}
}

func TestRemoteDroppedPushIsResolvedByReadingTheRef(t *testing.T) {
	t.Parallel()
	for name, drop := range map[string]func(http.ResponseWriter, *http.Request, http.Handler){
		"before it takes effect": func(http.ResponseWriter, *http.Request, http.Handler) { panic(http.ErrAbortHandler) },
		"after it takes effect": func(_ http.ResponseWriter, r *http.Request, backend http.Handler) {
			backend.ServeHTTP(httptest.NewRecorder(), r)
			panic(http.ErrAbortHandler)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			host := newRemoteHost(t, "first")
			server := host.serve()
			clone, other := server.connect(host.clone("a")), host.clone("b")
			for _, step := range []struct{ command, holders string }{
				{"claim first", "first=agent:a"}, {"release first", ""}, {"next", "first=agent:a"}, {"done", ""},
			} {
				server.onPush(drop)
				clone.OK(strings.Fields(step.command)...)
				if got := remoteHolders(t, other); got != step.holders {
					t.Errorf("after %s the remote holds %q, want %q", step.command, got, step.holders)
				}
			}
			other.Run("next").Want(t, 3)
		})
	}
}

func TestRemoteThatCannotAnswerIsNotVerified(t *testing.T) {
	t.Parallel()
	for name, answer := range map[string]func(http.ResponseWriter, *http.Request, http.Handler){
		"dropped": func(http.ResponseWriter, *http.Request, http.Handler) { panic(http.ErrAbortHandler) },
		"wants a password": func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
			w.Header().Set("WWW-Authenticate", `Basic realm="git"`)
			w.WriteHeader(http.StatusUnauthorized)
		},
		"read-only": func(w http.ResponseWriter, r *http.Request, backend http.Handler) {
			if strings.Contains(r.URL.String(), "git-receive-pack") {
				w.WriteHeader(http.StatusForbidden)
				return
			}
			backend.ServeHTTP(w, r)
		},
		"silent": func(_ http.ResponseWriter, r *http.Request, _ http.Handler) { <-r.Context().Done() },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			host := newRemoteHost(t, "first")
			server := host.serve()
			clone := server.connect(host.clone("a")).With("GIT_TERMINAL_PROMPT=")
			server.set(answer)
			pull := testkit.Decode[remotePull](t, clone.Run("next", "--json").Want(t, 4))
			if pull.Verdict != "NOT_VERIFIED" || pull.Reason != "claims_remote_unreachable" {
				t.Errorf("got %+v", pull)
			}
			server.set(nil)
			if got := remoteHolders(t, clone); got != "" {
				t.Errorf("a claim that failed is held: %s", got)
			}
		})
	}
}

func TestRemotePushDoesNotHoldTheLock(t *testing.T) {
	t.Parallel()
	host := newRemoteHost(t, "first", "second")
	server := host.serve()
	clone := server.connect(host.clone("a"))
	clone.OK("hooks", "install")
	server.onPush(func(w http.ResponseWriter, r *http.Request, backend http.Handler) {
		sibling := clone.Actor("agent:b")
		for _, step := range [][]string{{"commit", "--allow-empty", "-qm", "Work"}, {"pull-work", "claim", "second"}} {
			if res := sibling.Exec("git", step...); res.Code != 0 {
				t.Error(res)
			}
		}
		backend.ServeHTTP(w, r)
	})
	clone.OK("claim", "first")
	if got := remoteHolders(t, host.clone("c")); got != "first=agent:a second=agent:b" {
		t.Errorf("the remote holds %q", got)
	}
}

func TestRemoteCommitsStayOffTheNetwork(t *testing.T) {
	t.Parallel()
	host := newRemoteHost(t, "first", "second")
	server := host.serve()
	clone := server.connect(host.clone("a"))
	clone.OK("hooks", "install")
	host.clone("b").OK("claim", "second")
	clone.OK("claim", "first")
	server.set(func(_ http.ResponseWriter, r *http.Request, _ http.Handler) {
		t.Errorf("a commit asked for %s", r.URL)
	})
	later := clone.At("2026-10-19T09:10:00Z")
	later.Page("first", "status: in_progress")
	later.Commit("Work on my own page")
	later.Page("second", "status: done")
	if res := later.Exec("git", "commit", "-qam", "Edit another's page"); res.Code == 0 || !strings.Contains(res.Stderr, "agent:b") {
		t.Errorf("the last known lease did not stop the commit: %s", res)
	}
}

func TestRemoteLeavesTheCloneAsItWas(t *testing.T) {
	t.Parallel()
	host := newRemoteHost(t, "first", "second")
	clone := host.clone("a")
	clone.Git("config", "push.followTags", "true")
	clone.Git("tag", "-am", "Not for sharing", "private")
	clone.Git("fetch", "-q")
	clone.Write(".git/hooks/pre-push", "#!/bin/sh\nexit 1\n")
	clone.Exec("chmod", "+x", ".git/hooks/pre-push").Want(t, 0)
	state := func() string {
		return clone.Git("for-each-ref") + clone.Git("log", "--all", "--format=%H") + clone.Git("count-objects") +
			clone.Read(".git/FETCH_HEAD") + clone.Read(".git/index") + host.bare.Git("for-each-ref", "refs/heads", "refs/tags")
	}
	before := state()
	host.clone("b").OK("claim", "second")
	for _, command := range []string{"next", "renew", "sync", "claims", "release first"} {
		clone.OK(strings.Fields(command)...)
	}
	if after := state(); after != before {
		t.Errorf("the clone changed:\n%s\nbecame\n%s", before, after)
	}
	if refs := host.leaseRefs(); len(refs) != 1 || refs[0] != "refs/kiwi/item/second" {
		t.Errorf("the remote has %q, want only the lease that stands", refs)
	}
}

func TestRemoteDoubleHoldIsSettledTheSameWhicheverSyncsFirst(t *testing.T) {
	t.Parallel()
	type claim struct {
		clone, at string
		offline   bool
	}
	for verdict, c := range map[string]struct{ winner, loser claim }{
		"online_beats_advisory": {claim{"b", "09:02", false}, claim{"a", "09:01", true}},
		"earlier_claim":         {claim{"b", "09:01", true}, claim{"a", "09:02", true}},
		"lower_actor_id":        {claim{"a", "09:01", true}, claim{"b", "09:01", true}},
	} {
		for _, order := range []string{"aba", "bab"} {
			t.Run(verdict+" "+order, func(t *testing.T) {
				t.Parallel()
				host := newRemoteHost(t, "first")
				clones := map[string]*testkit.Repo{"a": host.clone("a"), "b": host.clone("b")}
				for _, made := range []claim{c.winner, c.loser} {
					clones[made.clone].At("2026-10-19T"+made.at+":00Z").OK("next", fmt.Sprint("--offline=", made.offline))
				}
				for name, clone := range clones {
					clones[name] = clone.At("2026-10-19T09:05:00Z")
				}
				for _, name := range order {
					clones[string(name)].OK("sync")
				}
				for name, clone := range clones {
					synced := testkit.Decode[struct {
						Settled []struct {
							Verdict  string `json:"verdict_reason"`
							Winner   string `json:"winner_actor"`
							Conceded bool
						}
					}](t, clone.OK("sync", "--json")).Settled
					if len(synced) != 1 || synced[0].Verdict != verdict || synced[0].Winner != "agent:"+c.winner.clone ||
						synced[0].Conceded != (name == c.loser.clone) {
						t.Errorf("clone %s settled it as %+v", name, synced)
					}
					if got := remoteHolders(t, clone); got != "first=agent:"+c.winner.clone {
						t.Errorf("clone %s sees %q", name, got)
					}
				}
				clones[c.loser.clone].Run("renew").Want(t, 6)
				clones[c.winner.clone].OK("renew")
			})
		}
	}
}

func TestRemoteLeaseThatCannotBeReadHoldsOnlyItsOwnPath(t *testing.T) {
	t.Parallel()
	for problem, message := range map[string]string{
		"damaged":        "not a lease",
		"newer version":  `{"version": 99}`,
		"oversized":      strings.Repeat("x", 100_000),
		"different path": `{"version":1,"path":"elsewhere","revision":"r","lost":[{"actor":"a","by":"b"}]}`,
	} {
		t.Run(problem, func(t *testing.T) {
			t.Parallel()
			host := newRemoteHost(t, "first", "second")
			host.bare.Write("message", message)
			bad := host.bare.Git("commit-tree", "HEAD^{tree}", "-F", "message")
			host.bare.Git("update-ref", "refs/kiwi/item/first", bad)
			host.bare.Git("update-ref", "refs/kiwi/junk", "HEAD:tasks/first.md")
			clone := host.clone("a")
			if pull := testkit.Decode[remotePull](t, clone.OK("next", "--json")); pull.Items[0].ID != "second" {
				t.Errorf("took %s", pull.Items[0].ID)
			}
			clone.Run("claim", "first").Want(t, 3)
			for _, command := range []string{"sync", "list"} {
				if out := clone.OK(command, "--json").Stdout; !strings.Contains(out, "refs/kiwi/item/first cannot be read") || !strings.Contains(out, problem) {
					t.Errorf("%s does not name the problem: %s", command, out)
				}
			}
			if host.bare.Git("rev-parse", "refs/kiwi/item/first") != bad {
				t.Error("the ref was rewritten unasked")
			}
			clone.Actor("agent:b").OK("next", "first", "--force", "--reason", "its lease is unreadable")
			if got := remoteHolders(t, host.clone("c")); got != "first=agent:b second=agent:a" {
				t.Errorf("the remote holds %q", got)
			}
		})
	}
}

func TestRemoteThatForbidsPushesIsNotTakenForTheNetwork(t *testing.T) {
	t.Parallel()
	host := newRemoteHost(t, "a")
	server := host.serve()
	clone := server.connect(host.clone("one"))
	server.set(func(w http.ResponseWriter, r *http.Request, backend http.Handler) {
		if r.Method == http.MethodPost && strings.HasSuffix(r.URL.Path, "git-receive-pack") {
			w.WriteHeader(http.StatusForbidden)
		} else {
			backend.ServeHTTP(w, r)
		}
	})
	if res := clone.Run("claim", "a").Want(t, 4); !strings.Contains(res.Stderr, "HTTP 403") || !strings.Contains(res.Stderr, "claims_prefix") {
		t.Error(res)
	}
}
