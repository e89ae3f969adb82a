package kanban

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"

	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/testkit/worktest"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/board"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
	"pullwork/gitstore/pages"
)

// lookers are the actors of a busy board, one who is named nowhere, and the server's own.
var lookers = []string{"agent:a", "agent:b", "agent:c", "agent:d", "human:ann", "human:bob", "agent:stranger", ""}

const busyItems = 24

func oneOf[T any](dice *rand.Rand, values ...T) T { return values[dice.IntN(len(values))] }

func someItem(dice *rand.Rand) string { return fmt.Sprint("item-", dice.IntN(busyItems)) }

// busyBoard has plans of every freshness, some assigned, with leases, finishes, returns and questions.
func busyBoard(t *testing.T, dice *rand.Rand) *testkit.Repo {
	t.Helper()
	r := testkit.NewRepo(t)
	r.Config(testkit.AcceptGaps, "wip_limit: 9", "aliases: [[a, ada]]", "overlap: "+oneOf(dice, "wait", "avoid"))
	r.Write("old/code.txt", "1")
	base := r.Commit("Code")
	r.Write("old/code.txt", "2")
	for n := range busyItems {
		r.Page(fmt.Sprint("item-", n),
			"status: "+oneOf(dice, "todo", "todo", "todo", "todo", "todo", "todo", "backlog", "done", "review"),
			fmt.Sprint("priority: ", 2+dice.IntN(2)),
			"labels: ["+oneOf(dice, "web", "db")+"]",
			"assignee: ["+oneOf(dice, "", "", "", "", "", "", "ada", "agent:b", "ann", "bob")+"]",
			"blocked_by: ["+oneOf(dice, "", "", "", "", someItem(dice))+"]",
			"planned_base_sha: "+base,
			"planning_scope_refs: ["+oneOf(dice, "old/", "w/", "x/", "y/", "z/", "x/, z/")+"]")
	}
	r.Commit("Plan")
	for range 12 {
		act(r, dice)
	}
	return r
}

// act has somebody take an item and get some way with it. The board may refuse any step.
func act(r *testkit.Repo, dice *rand.Rand) {
	id := someItem(dice)
	actor := r.Actor(oneOf(dice, lookers[:6]...)).At(oneOf(dice, testkit.Now, testkit.Now, "2026-10-19T06:00:00Z"))
	if dice.IntN(3) == 0 {
		actor.Run("claim", id)
		return
	}
	var pass struct{ Worktree string }
	_ = json.Unmarshal([]byte(actor.Run("next", id, "--worktree", "--json").Stdout), &pass)
	if pass.Worktree == "" {
		return
	}
	there := actor.In(pass.Worktree)
	there.Write(oneOf(dice, "w", "x", "y", "z")+"/"+id, "work")
	switch dice.IntN(6) {
	case 0:
		there.Run("ask", id, "Which way?")
	case 1, 2:
		there.Run("done", id)
		there.Commit("Finish")
		if dice.IntN(2) == 0 {
			r.Run("reject", id, "--feedback", "Again")
		}
	case 3:
		there.Run("set", id, "blocked_by="+someItem(dice))
		there.Commit("Wait")
		there.Run("release", id)
	}
}

// A query is one request, as some route makes it.
type query func(context.Context, *workspace.Workspace, *Shared) (*any, error)

func boxed[T any](result *T, err error) (*any, error) { return new(any(result)), err }

// routes make a random query each.
var routes = map[string]func(*rand.Rand) query{
	"board": func(dice *rand.Rand) query {
		req := Request{
			Filter: api.Filter{Labels: oneOf(dice, nil, nil, []string{"web"}), Priorities: oneOf(dice, nil, nil, []string{"3"})},
			Search: oneOf(dice, "", "", "", "item-1", "criteria"), Stuck: oneOf[TroubleKind](dice, "", "", "", "any"), Limit: oneOf(dice, 0, 0, 2),
		}
		return func(ctx context.Context, ws *workspace.Workspace, s *Shared) (*any, error) {
			return boxed(s.LayOut(ctx, ws, req))
		}
	},
	"card": func(dice *rand.Rand) query {
		id := fmt.Sprint("item-", dice.IntN(4))
		return func(ctx context.Context, ws *workspace.Workspace, s *Shared) (*any, error) {
			return boxed(s.OpenSheet(ctx, ws, id))
		}
	},
	"status": func(*rand.Rand) query {
		return func(ctx context.Context, ws *workspace.Workspace, s *Shared) (*any, error) {
			return boxed(s.ReadStatus(ctx, ws))
		}
	},
	"items": func(dice *rand.Rand) query {
		req := backlog.ListRequest{All: dice.IntN(2) == 0}
		return func(ctx context.Context, ws *workspace.Workspace, s *Shared) (*any, error) {
			return boxed(s.Reading.List(ctx, ws, req))
		}
	},
	"item": func(dice *rand.Rand) query {
		id := someItem(dice)
		return func(ctx context.Context, ws *workspace.Workspace, s *Shared) (*any, error) {
			return boxed(s.Reading.Show(ctx, ws, id))
		}
	},
}

// answers gives each actor its turn in one reading. As a server does, it encodes each answer
// while the next is worked out, so the race detector sees a change to what they have in common.
func answers(t *testing.T, host *workspace.Host, actors []string, queries []query) []string {
	t.Helper()
	texts := make([]string, len(actors))
	var encoders sync.WaitGroup
	testkit.Must(t, host.Visit(t.Context(), "", func(ctx context.Context, visit workspace.Visit) {
		var shared Shared
		for at, actor := range actors {
			outcome := workspace.Ask(ctx, visit, workspace.Caller{Actor: actor}, func(ctx context.Context, ws *workspace.Workspace) (*any, error) {
				return queries[at](ctx, ws, &shared)
			})
			encoders.Go(func() {
				object, err := outcome.Answer()
				if err != nil {
					t.Errorf("%s was refused: %v", actor, err)
				}
				texts[at] = strings.ReplaceAll(string(object), `{"id"`, "\n"+`{"id"`)
			})
		}
	}))
	encoders.Wait()
	return texts
}

func TestASharedReadingAnswersEachActorAsTheirOwnWould(t *testing.T) {
	seeds := 4
	if testkit.Soak() {
		seeds = 100
	}
	for seed := range seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			dice := rand.New(rand.NewPCG(uint64(seed), 0))
			r := busyBoard(t, dice)
			r.Isolate()
			host, err := workspace.NewHost(workspace.Options{Dir: r.Dir})
			testkit.Must(t, err)
			for _, route := range []string{"board", "board", "card", "status", "items", "item"} {
				var actors []string
				var queries []query
				for _, at := range append(dice.Perm(len(lookers)), 0, 1) {
					actors = append(actors, lookers[at])
					queries = append(queries, routes[route](dice))
				}
				for at, shared := range answers(t, host, actors, queries) {
					alone := answers(t, host, actors[at:at+1], queries[at:at+1])[0]
					testkit.Same(t, fmt.Sprintf("the %s of %q, after %q", route, actors[at], actors[:at]), strings.Split(shared, "\n"), strings.Split(alone, "\n"))
				}
			}
		})
	}
}

// landsWhileRead is a board whose page a is half written at the first reading, by a landing that ends right after it.
type landsWhileRead struct {
	board.Board
	land func()
}

func (b landsWhileRead) List(ctx context.Context, tip gitstore.Target) (*pages.Board, error) {
	defer b.land()
	return b.Board.List(ctx, tip)
}

func TestAPageThatALandingIsWritingIsNoNeedOnTheBoard(t *testing.T) {
	r := worktest.Planned(t, "a")
	r.Page("a", "status: [")
	ws := worktest.Open(t, r, testkit.Person)
	ws.Board = landsWhileRead{ws.Board, sync.OnceFunc(func() {
		r.Page("a", "status: done")
		r.Commit("Land a")
	})}
	overview, err := LayOut(t.Context(), ws, Request{})
	testkit.Must(t, err)
	testkit.Same(t, "the needs", overview.NeedsYou, nil)
	testkit.Same(t, "the columns", placed(overview), map[ColumnID]string{ColumnDone: "a"})
}
