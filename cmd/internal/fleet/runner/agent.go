package runner

import (
	"fmt"
	"io"
	"strings"

	"pullwork/cmd/internal/fleet/agents"
	"pullwork/cmd/internal/process"
	"pullwork/gitstore"
)

// launch turns the spec of a command into that of the plan's agent, and returns it as a line for the shell.
func (a *attempt) launch(spec *process.Spec) (string, error) {
	// The worktree's config is not read, since a conflict in it may be what the agent has to resolve.
	here, err := gitstore.Open(a.folder())
	if err != nil {
		return "", err
	}
	job, err := a.describe(here, spec.Env)
	if err != nil {
		return "", err
	}
	job.Sandboxed = a.fleet.Settings.Sandbox
	job.Terms = termsOf(a.model, a.gauge.allowance)
	launch, err := a.fleet.Agent.Launch(job)
	if err != nil {
		return "", err
	}
	a.launched = launch
	// A client may edit only below where it starts. Without a terminal, a question of its own fails at once.
	spec.Dir = here.Root
	spec.Alone = false
	spec.Args = launch.Args
	spec.Env = append(spec.Env, launch.Env...)
	spec.Stdin = strings.NewReader(launch.Stdin)
	// Later ones differ only in their folders, and each is whole in its log.
	a.fleet.announce.Do(func() { a.fleet.Observer.Note("agent", launch.Brief()) })
	return launch.String(), nil
}

// transcribe puts what the agent says and does in the place of its client's events.
func (o *output) transcribe(agent *agents.Preset, launch agents.Launch) {
	o.transcript = agent.Transcript(o.stdout)
	o.transcript.Follow(launch)
	// An event that makes no line, such as a thought, is still a sign of life.
	o.stdout = watched{o, o.transcript}
	o.stderr = io.MultiWriter(o.stderr, o.transcript.Stderr())
}

// endTranscript makes the client's own error the log's last line, which the report
// quotes. A stack trace on its other stream may have come after it.
func (o *output) endTranscript() {
	_ = o.transcript.Close() // it writes to a tee
	if failure := o.transcript.Failure(); failure != "" && !strings.HasSuffix(o.log.Tail(), failure) {
		fmt.Fprintln(o.log, failure)
	}
}
