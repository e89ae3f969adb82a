package pulls

import (
	"context"
	"errors"
	"slices"

	"pullwork/cmd/internal/github"
	"pullwork/cmd/internal/github/wire"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
	"pullwork/selection"
)

// Available returns why no pull request can be opened against a target, or nil.
func Available(ctx context.Context, ws *workspace.Workspace, tip gitstore.Target) error {
	_, err := clientFor(ctx, ws, tip)
	return err
}

// clientFor returns a client for the repository that the target's remote is.
func clientFor(ctx context.Context, ws *workspace.Workspace, tip gitstore.Target) (*github.Client, error) {
	repo, onGitHub := ws.RemoteRepo(ctx)
	configured := ws.Config.GitHub.On() && repo == ws.Config.GitHub.Repo // an alias of ssh can hide the host
	switch {
	case ws.Options.Offline:
		return nil, api.Fail(api.Unverified, api.ReasonPullFailed, "pull requests need the network", "leave out %s", api.Flag("offline"))
	case tip.UpstreamSHA == "":
		return nil, api.Fail(api.Unverified, api.ReasonPullFailed, tip.Branch+" has no upstream to open a pull request against",
			"give it one with `git push -u REMOTE %s`", api.Text(tip.Branch))
	case !onGitHub && !configured:
		return nil, api.Fail(api.Unverified, api.ReasonPullFailed, "the remote "+tip.Remote+" is not a repository on GitHub",
			"for an Enterprise Server set GH_HOST; otherwise land without pull requests")
	}
	return ws.GitHub(repo), nil
}

// AnyOnRecord reports whether some item has a pull request on record.
func AnyOnRecord(ctx context.Context, ws *workspace.Workspace) bool {
	ledger, err := ws.Leases.Read(ctx, gitstore.Query{All: true})
	return err == nil && slices.ContainsFunc(ledger.Records(), func(record *selection.Record) bool { return record.Pull != nil })
}

// pullFailure turns a refusal by GitHub into the tool's own error. Any other is left as it is.
func pullFailure(err error) error {
	refusal, ok := errors.AsType[*wire.Error](err)
	if !ok {
		return err
	}
	failure := api.Fail(api.Unverified, api.ReasonPullFailed, refusal.Message, refusal.Hint)
	failure.Passing = refusal.Passing
	failure.Limited = refusal.Limited
	return failure
}
