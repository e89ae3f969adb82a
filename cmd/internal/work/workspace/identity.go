package workspace

import (
	"context"
	"strings"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/gitstore"
)

const longestActor = 200

// boundSource is the Source of the actor that a worktree was made for.
const boundSource = "this worktree"

// An Identity is who the caller is, and how that was decided.
type Identity struct {
	Actor  string `json:"actor"`
	Source string `json:"actor_source"`
	// Inferred marks an actor that nobody named.
	Inferred bool `json:"actor_inferred"`

	runtime string
}

// An identifier works out who the caller is in one worktree.
type identifier struct {
	repo *gitstore.Repo
	// named is the actor that the caller gave, if any.
	named string
}

// identify is resolve, and fails unless that gives a name which can be stored and shown, and which the caller may use.
func (id identifier) identify(ctx context.Context) (Identity, error) {
	who, err := id.resolve(ctx)
	switch {
	case err != nil:
		return Identity{}, err
	case who.Actor == "":
		return Identity{}, api.Fail(api.Invalid, api.ReasonNoActor, "cannot tell who you are",
			"pass %s NAME, set KIWI_ACTOR, or set git config user.email", api.Flag("actor"))
	case !plain.Safe(who.Actor) || len(who.Actor) > longestActor:
		return Identity{}, api.Fail(api.Invalid, api.ReasonBadActor, "the actor from "+who.Source+" has control characters or is over 200 bytes",
			"use a short name such as agent:builder-1")
	}
	if err := checkNotPosing(id.repo, who.Actor); err != nil {
		return Identity{}, err
	}
	return who, nil
}

// resolve tries each source in the order that [Workspace.Identity] gives. The Actor may be empty.
func (id identifier) resolve(ctx context.Context) (Identity, error) {
	runtime := runtimeIdentity(ClaudeSessionsOf(id.repo))
	if actor := strings.TrimSpace(id.named); actor != "" {
		return Identity{Actor: actor, Source: "--actor", runtime: runtime.Actor}, nil
	}
	if actor := Variable("KIWI_ACTOR"); actor != "" {
		return Identity{Actor: actor, Source: "KIWI_ACTOR", runtime: runtime.Actor}, nil
	}
	binding, err := id.repo.WorktreeState().Binding()
	if err != nil {
		return Identity{}, err
	}
	bound := Identity{Actor: binding.Actor, Source: boundSource, Inferred: binding.Inferred, runtime: runtime.Actor}
	if binding.Actor != "" && len(binding.Former) == 0 {
		return bound, nil
	}
	own := runtime
	if own.Actor == "" {
		own = id.fromGitConfig(ctx)
	}
	// A superseded holder must not become its successor just by being there.
	for _, former := range binding.Former {
		sameSession := former.Runtime != "" && former.Runtime == runtime.Actor
		if former.Actor == own.Actor || sameSession {
			own.Actor = former.Actor
			return own, nil
		}
	}
	if binding.Actor != "" {
		return bound, nil
	}
	return own, nil
}

func (id identifier) fromGitConfig(ctx context.Context) Identity {
	if actor := strings.TrimSpace(id.repo.GitConfig(ctx, "kiwi.actor")); actor != "" {
		return Identity{Actor: actor, Source: "git config kiwi.actor", Inferred: true}
	}
	if email := strings.TrimSpace(id.repo.GitConfig(ctx, "user.email")); email != "" {
		return Identity{Actor: "human:" + email, Source: "git config user.email", Inferred: true}
	}
	return Identity{}
}
