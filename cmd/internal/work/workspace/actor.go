package workspace

import (
	"context"
	"crypto/rand"
	"os"
	"strconv"
	"strings"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/gitstore"
	"pullwork/gitstore/state"
	"pullwork/selection"
)

// Identity resolves the caller, once: the named actor; KIWI_ACTOR; the actor
// that this worktree was made for; an agent runtime's own id; git config
// kiwi.actor; else the person with git's user.email.
func (ws *Workspace) Identity(ctx context.Context) (Identity, error) {
	if ws.identity != nil {
		return *ws.identity, nil
	}
	who, err := identifier{repo: ws.Repo, named: ws.Options.Actor}.identify(ctx)
	if err != nil {
		return Identity{}, err
	}
	ws.identity = &who
	return who, nil
}

// ResolveIdentity is Identity with no check and no memory. Its Actor may be empty.
func (ws *Workspace) ResolveIdentity(ctx context.Context) (Identity, error) {
	return identifier{repo: ws.Repo, named: ws.Options.Actor}.resolve(ctx)
}

// Variable reads the environment, less any blanks around the value.
func Variable(name string) string { return strings.TrimSpace(os.Getenv(name)) }

// Holder is the caller, here.
func (ws *Workspace) Holder(ctx context.Context) (selection.Holder, error) {
	who, err := ws.Identity(ctx)
	if err != nil {
		return selection.Holder{}, err
	}
	branch, _, err := ws.Repo.Head(ctx)
	h := selection.Holder{
		Actor: who.Actor, Inferred: who.Inferred, Runtime: who.runtime,
		Branch: branch, Worktree: ws.Repo.Root, Linked: ws.Repo.Linked(),
	}
	if err == nil && ws.Remote != nil {
		h.Host, _ = os.Hostname() // it only helps people find the clone
		h.Clone, err = ws.cloneID(ctx)
	}
	return h, err
}

// Bind makes a linked worktree work for h, in place of former if there is one.
func Bind(ctx context.Context, h selection.Holder, former *selection.Holder) error {
	repo, err := gitstore.Open(h.Worktree)
	if err != nil {
		return err
	}
	old, _ := repo.WorktreeState().Binding() // a damaged binding is replaced
	binding := state.Binding{Actor: h.Actor, Inferred: h.Inferred}
	if former != nil {
		old.Former = append(old.Former, state.FormerHolder{Actor: former.Actor, Runtime: former.Runtime})
	} else {
		old.Former = nil // they held other work
	}
	for _, gone := range old.Former {
		if gone.Runtime == h.Runtime {
			gone.Runtime = "" // one session ran both, so it tells them apart no more
		}
		if gone.Actor != h.Actor {
			binding.Former = append(binding.Former, gone)
		}
	}
	if err := repo.WorktreeState().Bind(ctx, binding); err != nil {
		return err
	}
	repo.WorktreeState().Relink()
	return nil
}

// Unbind makes a worktree that works for actor work for nobody.
func Unbind(ctx context.Context, worktree, actor string) error {
	repo, err := gitstore.Open(worktree)
	if err != nil || BoundActor(worktree) != actor {
		return err
	}
	return repo.WorktreeState().Bind(ctx, state.Binding{})
}

// BoundActor returns the actor that a worktree works for, or "".
func BoundActor(worktree string) string {
	repo, err := gitstore.Open(worktree)
	if err != nil {
		return ""
	}
	binding, _ := repo.WorktreeState().Binding() // a damaged one proves nothing
	return binding.Actor
}

// FleetActors names the jobs of a fleet after the caller, if that is a named
// agent. Otherwise they get a new agent's name: a person's lapsed lease is never
// reclaimed, and an inferred name may be another fleet's too.
func (ws *Workspace) FleetActors(ctx context.Context, jobs int) ([]string, error) {
	who, err := ws.Identity(ctx)
	if err != nil && api.AsError(err).Reason != api.ReasonNoActor {
		return nil, err
	}
	stem := who.Actor
	if stem == "" || who.Inferred || selection.IsPerson(stem) {
		stem = "agent:run-" + strings.ToLower(rand.Text()[:5])
	}
	actors := make([]string, jobs)
	for i := range actors {
		actors[i] = stem + "-" + strconv.Itoa(i+1)
	}
	return actors, nil
}

// ActAs makes the caller who, whatever the worktree and the environment say.
func (ws *Workspace) ActAs(who Identity) { ws.identity = &who }

// ActAsVisitor makes a caller who is named only by its worktree who it would be outside it.
func (ws *Workspace) ActAsVisitor(ctx context.Context) {
	id := identifier{repo: ws.Repo, named: ws.Options.Actor}
	if who, err := id.resolve(ctx); err != nil || who.Source != boundSource {
		return
	}
	own := runtimeIdentity(ClaudeSessionsOf(ws.Repo))
	if own.Actor == "" {
		own = id.fromGitConfig(ctx)
	}
	if own.Actor != "" && plain.Safe(own.Actor) {
		ws.ActAs(own)
	}
}

// ActAsAt makes the caller who it is at o.Dir, if that is another worktree of
// this repository.
func (ws *Workspace) ActAsAt(ctx context.Context, o Options) error {
	home, err := openRepo(o)
	if err != nil || home.CommonDir != ws.Repo.CommonDir || home.Root == ws.Repo.Root {
		return nil
	}
	who, err := identifier{repo: home, named: o.Actor}.identify(ctx)
	if err == nil {
		ws.ActAs(who)
	} else if api.AsError(err).Reason != api.ReasonNoActor {
		return err
	}
	return nil
}
