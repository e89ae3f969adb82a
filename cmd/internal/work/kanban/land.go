package kanban

import (
	"cmp"
	"context"

	"pullwork/cmd/internal/config"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/land"
	"pullwork/cmd/internal/work/queue"
	"pullwork/cmd/internal/work/workspace"
)

// A LandRequest asks a server to land work. It has no way to name a command.
type LandRequest struct {
	Items   []string `json:"items,omitempty" jsonschema:"by default all that may land without being named"`
	Commit  string   `json:"commit,omitempty" jsonschema:"land only a branch that is still at this commit"`
	NoCheck bool     `json:"no_check,omitempty" jsonschema:"land untested, which is refused where a check is configured"`
	DryRun  bool     `json:"dry_run,omitempty"`

	LeaseTag string `json:"lease_tag,omitempty" jsonschema:"the lease_tag of the one item's card, to land it only if it has not changed hands since"`
	QueueTag string `json:"queue_tag,omitempty" jsonschema:"the tag of the board's landing, to start only if the same work is still ready, at the same commits"`
	TermsTag string `json:"terms_tag,omitempty" jsonschema:"the tag of the board's landing.terms, to land on those terms; without it only the config counts"`
	KeepGate bool   `json:"keep_gate,omitempty" jsonschema:"have the gate judge the items as if they were not named, so that no finding is approved"`
	HoldTag  string `json:"hold_tag,omitempty" jsonschema:"the tag of the one item's hold, to approve that hold and no other"`
	StackTag string `json:"stack_tag,omitempty" jsonschema:"the tag of the one item's stack, to land that work with it and no other"`
}

// Land is [land.Land] with the configured commands or the board's [Terms], which the request cannot get around.
func Land(ctx context.Context, ws *workspace.Workspace, req LandRequest) (*land.Result, error) {
	run, err := adoptTerms(ctx, ws, req.TermsTag)
	if err != nil {
		return nil, err
	}
	if err := refuseSkippedCheck(ctx, ws, req.NoCheck); err != nil {
		return nil, err
	}
	if err := req.refuseStrayTags(); err != nil {
		return nil, err
	}
	if err := req.checkQueue(ctx, ws); err != nil {
		return nil, err
	}
	request := land.Request{
		Items: req.Items, KeepGate: req.KeepGate, Commit: req.Commit, NoCheck: req.NoCheck, DryRun: req.DryRun,
		Push: run.Push, Squash: run.Squash, PR: run.PR, Checks: run.Checks,
		KeepUnpushed: req.KeepGate || req.HoldTag != "",
	}
	request.Review, request.Worker = run.Reviewer()
	if err := req.bindToItem(ctx, ws, &request); err != nil {
		return nil, err
	}
	result, err := land.Land(ctx, ws, request)
	if err != nil {
		return nil, err
	}
	return result, workspace.Carried(result.Error)
}

// refuseStrayTags refuses a tag of one item in a request that is not for that item alone.
func (req LandRequest) refuseStrayTags() error {
	single := len(req.Items) == 1
	switch {
	case req.LeaseTag != "" && !single:
		return api.Usage("a lease_tag is that of one item", "name that item alone in items")
	case req.HoldTag != "" && (!single || req.KeepGate):
		return api.Usage("a hold_tag approves the findings of one item", "name that item alone in items, and leave out keep_gate")
	case req.StackTag != "" && !single:
		return api.Usage("a stack_tag is that of one item", "name that item alone in items")
	}
	return nil
}

// bindToItem holds a landing to what the person saw of its one item: the holder, the findings and the stack.
func (req LandRequest) bindToItem(ctx context.Context, ws *workspace.Workspace, request *land.Request) error {
	if cmp.Or(req.LeaseTag, req.HoldTag, req.StackTag) == "" {
		return nil
	}
	if req.LeaseTag != "" {
		if err := ws.LearnLeases(ctx); err != nil {
			return err
		}
	}
	v, i, err := backlog.ReadItem(ctx, ws, req.Items[0])
	if err != nil {
		return err
	}
	if req.LeaseTag != "" && v.LeaseTag(i) != req.LeaseTag {
		return backlog.LeaseChanged(v.ID(i))
	}
	if err := req.addApproval(v, i, request); err != nil {
		return err
	}
	request.Company, err = req.shownCompany(v, i)
	return err
}

// addApproval has a landing override the hold that the person saw, and only at its commit.
func (req LandRequest) addApproval(v *backlog.View, i int, request *land.Request) error {
	if req.HoldTag == "" {
		return nil
	}
	hold := HoldOn(v, i)
	if hold == nil || hold.Tag != req.HoldTag {
		return api.Fail(api.Refused, api.ReasonLeaseChanged, "the work on "+v.ID(i)+", or what it is held for, has changed meanwhile", "look at it again; nothing was landed")
	}
	request.Commit = cmp.Or(req.Commit, hold.Commit)
	if hold.Unreviewed {
		request.Review = config.Review{Off: true}
	}
	return nil
}

func refuseSkippedCheck(ctx context.Context, ws *workspace.Workspace, noCheck bool) error {
	commands, err := ws.Commands(ctx)
	if err == nil && noCheck && commands.Check != "" {
		return api.Usage("a request cannot skip the configured check", "leave out no_check")
	}
	return err
}

// checkQueue first fetches the branches that the landing would, since this clone's copies may be behind.
func (req LandRequest) checkQueue(ctx context.Context, ws *workspace.Workspace) error {
	if req.QueueTag == "" {
		return nil
	}
	if err := ws.LearnLeases(ctx); err != nil {
		return err
	}
	v, err := backlog.Read(ctx, ws)
	if err != nil {
		return err
	}
	for _, record := range v.Ledger.Records() {
		if merge := v.Unlanded(record); merge != nil && !req.DryRun {
			if err := v.Inspector.Fetch(merge.Holder); err != nil {
				return err
			}
		}
	}
	if queueTag(v, queue.List(v)) != req.QueueTag {
		return api.Fail(api.Refused, api.ReasonLeaseChanged, "the work that waits to land has changed meanwhile", "look at it again; nothing was landed")
	}
	return nil
}
