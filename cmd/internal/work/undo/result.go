package undo

import (
	"slices"

	"pullwork/cmd/internal/work/api"
	"pullwork/selection"
)

// A Request asks to take landed work back. The check is the workspace's.
type Request struct {
	Items []string
	// Feedback is for whoever does the work again.
	Feedback string
	// Drop cancels the items, in place of offering them again.
	Drop bool
	// Dependents also takes back the landed items that depend on them.
	Dependents bool
	// These are as for a landing.
	NoCheck, Push, DryRun bool
	// ByPull is set if work lands by pull request, though the config does not say so.
	ByPull bool

	// check, setup and sandbox are the workspace's, if flags gave them.
	check, setup string
	sandbox      bool
}

// command is the request as it is typed, with more items. It leaves out the feedback, which may be long.
func (r Request) command(more ...string) api.Command {
	command := api.Run("undo", slices.Concat(r.Items, more)...)
	if r.Feedback != "" {
		command = command.Set("feedback", "TEXT")
	}
	if r.check != "" {
		command = command.Set("check", r.check)
	}
	if r.setup != "" {
		command = command.Set("setup", r.setup)
	}
	for _, option := range []struct {
		flag api.Flag
		set  bool
	}{{"drop", r.Drop}, {"dependents", r.Dependents}, {"no-check", r.NoCheck}, {"push", r.Push}, {"sandbox", r.sandbox}} {
		if option.set {
			command = command.With(option.flag)
		}
	}
	return command
}

// A Result is how an undo went.
type Result struct {
	Verdict api.Verdict `json:"verdict"`
	// Error is set unless the verdict is PASS.
	*api.Error
	// Target is the branch, and TargetSHA its commit at the end.
	Target    string `json:"target"`
	TargetSHA string `json:"target_sha"`
	// Commit is the one that this undo put on the target, if it did.
	Commit    string `json:"commit,omitempty"`
	ChecksRun int    `json:"checks_run"`
	// Items are those that were taken back, or would have been.
	Items []Undone `json:"items"`
	// Dependents are the landed items that depend on the named ones.
	Dependents []string `json:"dependents"`
	// Together are the items that share a commit with those, and were not named.
	Together []string `json:"landed_together,omitempty"`
	// Returned are dependents whose finished work had not landed, and was sent back.
	Returned []string `json:"returned,omitempty"`
	// Files are those that conflict, and CollidedWith the later items that changed them or may fail the check.
	Files        []string `json:"files,omitempty"`
	CollidedWith []string `json:"collided_with,omitempty"`
	// Log has the output of a check that failed.
	Log      string       `json:"log,omitempty"`
	Warnings api.Warnings `json:"warnings"`
	DryRun   bool         `json:"dry_run,omitempty"`
}

// Undone is one item of an undo.
type Undone struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	// Status is the one that it is given: todo or cancelled.
	Status selection.Status `json:"status"`
	// Reverted are the commits of its work, newest first.
	Reverted []string `json:"reverted"`
	// DependsOn is the item with which it was taken back, unless it was named.
	DependsOn string `json:"depends_on,omitempty"`
	// UndoneIn is the commit of an earlier undo that has taken it back already.
	UndoneIn string `json:"undone_in,omitempty"`
}

func newResult(req Request) *Result {
	return &Result{Items: []Undone{}, Dependents: []string{}, Warnings: api.Warnings{}, DryRun: req.DryRun}
}

// conclude gives the verdict on an undo that ended in err, which may be nil. It returns a failure that no Result describes.
func (r *Result) conclude(err error, req Request) error {
	if err == nil {
		r.Verdict = api.Pass
		return nil
	}
	failure := *api.AsError(err)
	failure.Hint = inPlaceOfLand(failure.Hint, req.command())
	r.Error = &failure
	switch failure.Kind {
	case api.Invalid, api.NotFound, api.Internal:
		return &failure
	case api.Refused:
		r.Verdict = api.Failed
	default:
		r.Verdict = api.NotVerified
	}
	return nil
}

// inPlaceOfLand rewords the queue's advice to run the landing again.
func inPlaceOfLand(hint api.Hint, undo api.Command) api.Hint {
	hint = slices.Clone(hint)
	for at, part := range hint {
		if command, ok := part.(api.Command); ok && command.Name == "land" {
			hint[at] = undo
		}
	}
	return hint
}
