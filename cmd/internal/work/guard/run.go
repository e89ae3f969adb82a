package guard

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/board"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
	"pullwork/gitstore/githooks"
	"pullwork/gitstore/pages"
	"pullwork/hooks"
	"pullwork/markdown"
	"pullwork/selection"
)

// Run does the work of a git hook, given its arguments and input.
func (h *Hooks) Run(ctx context.Context, hook string, args []string, input io.Reader) (*Answer, error) {
	if !slices.Contains(hooks.Names(), hook) {
		return nil, api.Usage("there is no guard for the hook "+hook, "use one of "+strings.Join(hooks.Names(), ", "))
	}
	answer := &Answer{Violations: []Violation{}, Warnings: api.Warnings{}}
	if hooks.Repeats(ctx, h.WS.Repo, hook) {
		return answer, nil
	}
	args = append(args, "", "", "") // git leaves out those that do not apply
	switch {
	case hook == hooks.PrePush:
		refs, err := io.ReadAll(input)
		if err != nil {
			return nil, unchecked(err)
		}
		h.prePush(ctx, answer, args[0], args[1], string(refs))
	case !h.inUse():
	case hook == hooks.PrepareCommitMsg || hook == hooks.CommitMsg:
		h.addTrailer(ctx, answer, args)
	case h.commitsOnTarget(ctx):
		h.refuseStray(ctx, answer, hook)
	default:
		h.decide(ctx, answer, hook, func(guard hooks.Guard) (hooks.Verdict, error) { return guard.Commit(ctx) })
	}
	return answer, nil
}

// addTrailer only warns: a trailer is no reason to stop a commit, and --no-verify
// could not get past it.
func (h *Hooks) addTrailer(ctx context.Context, answer *Answer, args []string) {
	guard, err := h.guard(ctx)
	if err == nil && h.WS.Config.Trailer {
		err = guard.PrepareMessage(ctx, hooks.Message{
			File: args[0], Source: args[1], Commit: args[2], Edited: os.Getenv("GIT_EDITOR") != ":", Target: h.targetBranch(ctx),
		})
	}
	if err != nil {
		answer.Warnings.Add(api.ReasonNoTrailer, "no "+gitstore.ItemTrailer+" trailer was added: "+api.AsError(err).Error())
	}
}

// decide puts a guard's verdict in the answer, and applies any override.
func (h *Hooks) decide(ctx context.Context, answer *Answer, hook string, ask func(hooks.Guard) (hooks.Verdict, error)) {
	var verdict hooks.Verdict
	guard, err := h.guard(ctx)
	if err == nil {
		verdict, err = ask(guard)
	}
	h.judge(answer, hook, verdict.Violations, err)
	reason := workspace.Variable("KIWI_OVERRIDE")
	if reason == "" && hooks.CalledByKiwiFS() {
		reason = "edited in KiwiFS"
	}
	if answer.Error != nil && reason != "" {
		h.override(ctx, answer, guard, hook+": "+reason)
	}
	if verdict.NotExtended != nil {
		answer.Warnings.Add(api.ReasonNotRenewed, "your lease was not extended: "+api.AsError(verdict.NotExtended).Error())
	}
}

// prePush judges a push, and then stands in for the hook of Git LFS. No override
// skips that: it is no check, but a part of the push.
func (h *Hooks) prePush(ctx context.Context, answer *Answer, remote, url, refs string) {
	if h.pushesToTarget(ctx, refs) {
		h.refuseStray(ctx, answer, hooks.PrePush)
	} else if h.inUse() {
		h.decide(ctx, answer, hooks.PrePush, func(guard hooks.Guard) (hooks.Verdict, error) {
			found, err := h.push(ctx, guard, remote, refs, &answer.Warnings)
			return hooks.Verdict{Violations: found}, err
		})
	}
	if answer.Error != nil {
		return
	}
	if err := hooks.UploadLFS(ctx, h.WS.Repo, remote, url, refs); err != nil {
		answer.Error = api.Fail(api.Unverified, api.ReasonLFSFailed, "Git LFS could not upload the large files: "+err.Error(),
			"fix what it reports above, and push again")
	}
}

// push judges by live leases, where a commit makes do with the last known ones.
// It is also when other clones learn how far commits have extended this one's.
func (h *Hooks) push(ctx context.Context, guard hooks.Guard, remote, refs string, w *api.Warnings) ([]hooks.Violation, error) {
	ws := h.WS
	if err := ws.LearnLeases(ctx); err != nil {
		return nil, err
	}
	found, err := guard.Push(ctx, hooks.Push{Remote: remote, Refs: refs, Target: h.targetBranch(ctx)})
	if err == nil && len(found) == 0 && ws.Remote != nil {
		if _, err := ws.Remote.Refs.Publish(ctx, func(*selection.Record) {}); err != nil {
			w.Add(api.ReasonNotRenewed, "other clones were not told that your leases were extended: "+api.AsError(err).Error())
		}
	}
	return found, err
}

// Check applies the push guard to a range of commits, such as "main..HEAD".
func (h *Hooks) Check(ctx context.Context, revisions string) (*Answer, error) {
	const hint = "name two commits that this clone has, as in origin/main..HEAD"
	if !strings.Contains(revisions, "..") {
		return nil, api.Usage(revisions+" is not a range", hint)
	}
	guard, err := h.guard(ctx)
	if err == nil {
		err = h.WS.LearnLeases(ctx)
	}
	if err != nil {
		return nil, err
	}
	found, err := guard.Check(ctx, revisions)
	switch {
	case errors.Is(err, githooks.ErrBadRange):
		return nil, api.Usage(err.Error(), hint)
	case errors.Is(err, githooks.ErrCutOff):
		return nil, api.Fail(api.Unverified, api.ReasonShallowClone, err.Error(), "run `git fetch --unshallow` first")
	case err != nil:
		return nil, unchecked(err)
	}
	answer := &Answer{Violations: []Violation{}, Warnings: api.Warnings{}}
	h.judge(answer, hooks.PrePush, found, nil)
	if answer.Error != nil {
		answer.Hint = api.Advise("take those edits out of the commits, or check again once the lease has ended")
	}
	return answer, nil
}

// inUse reports whether the repository can have leases at all.
func (h *Hooks) inUse() bool {
	_, err := os.Lstat(h.WS.Repo.Leases().Dir())
	return !errors.Is(err, os.ErrNotExist) || h.WS.Config.ClaimsRemote != ""
}

func (h *Hooks) guard(ctx context.Context) (hooks.Guard, error) {
	ws := h.WS
	if who, err := ws.ResolveIdentity(ctx); err == nil && ws.CheckName(who.Actor) != nil {
		ws.ActAs(who) // a run's own commits and pushes call the hooks too, and a hook only judges
	}
	actor, err := ws.Holder(ctx)
	if err != nil && api.AsError(err).Reason == api.ReasonNoActor {
		// Git can commit without user.email. Such a caller holds nothing.
		actor.Actor = "unknown"
		actor.Worktree = ws.Repo.Root
		err = nil
	}
	var dialect *markdown.Dialect
	if files, ok := ws.Board.(board.Files); ok {
		dialect = files.Dialect()
	}
	return hooks.Guard{Repo: ws.Repo, Leases: ws.LocalLeases, Pages: guardPages{ws.Repo.Root, dialect}, Actor: actor, Now: ws.Now()}, err
}

// targetBranch defers finding the target, which few commits and pushes need.
func (h *Hooks) targetBranch(ctx context.Context) func() string {
	return func() string {
		target, _ := h.WS.Target(ctx) // without one, every branch is a branch of work
		return target.Branch
	}
}

// guardPages reads single pages for a guard. Without a dialect it knows of none.
type guardPages struct {
	root    string
	dialect *markdown.Dialect
}

func (p guardPages) ID(path string) string {
	if p.dialect == nil || !p.dialect.IsPage(path) {
		return ""
	}
	page, _, _ := pages.ReadPage(p.dialect, p.root, path)
	return page.Item.ID
}

func (p guardPages) Key(id string) string {
	if p.dialect == nil {
		return strings.ToLower(id)
	}
	return p.dialect.Key(id)
}
