package worktree

import (
	"context"
	"io"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/process"
	"pullwork/cmd/internal/sandbox"
	"pullwork/cmd/internal/secret"
	"pullwork/cmd/internal/work/confine"
	"pullwork/cmd/internal/work/workspace"
)

// runForJob runs one of a job's commands, in the sandbox if that is on. If it fails there, where says so after its status.
func runForJob(ctx context.Context, ws *workspace.Workspace, job Job, spec process.Spec) (status int, where string, err error) {
	settings := job.Commands.Fleet
	if !settings.Sandbox || job.ByHand {
		status, err = process.Run(ctx, spec, job.Commands.Timeout, job.Meanwhile)
		return status, "", err
	}
	release, err := confine.Command(ctx, ws, settings, confine.Place{Worktree: job.Worktree}, &spec)
	defer release()
	if err != nil {
		return 0, "", confine.Explain(err)
	}
	refusals := &sandbox.Refusals{}
	spec.Stdout = io.MultiWriter(spec.Stdout, refusals)
	spec.Stderr = spec.Stdout
	status, err = process.Run(ctx, spec, job.Commands.Timeout, job.Meanwhile)
	where = " in the sandbox"
	if line := refusals.Last(); line != "" {
		where += ", which refused a write (" + plain.Clip(plain.Line(secret.Hide(line)), 200) + "; config sandbox_writable can allow it)"
	}
	return status, where, confine.Explain(err)
}
