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
	return status, inSandbox(refusals), confine.Explain(err)
}

// inSandbox quotes a refusal unless it ends the output, since a failure is told with its last line.
func inSandbox(refusals *sandbox.Refusals) string {
	line, followed := refusals.Last()
	if line == "" {
		return " in the sandbox"
	}
	quote := ""
	if followed {
		quote = plain.Clip(plain.Line(secret.Hide(line)), 200) + "; "
	}
	return " in the sandbox, which refused a write (" + quote + "sandbox_writable in the config can allow it)"
}
