package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"pullwork/cmd/internal/fleet/agents"
	"pullwork/cmd/internal/fleet/usage"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/process"
)

var errOverBudget = errors.New("the run's budget is spent")

// askClient has a client review the work, in a checkout that the branch cannot steer it from.
func (s *session) askClient(ctx context.Context) (Outcome, error) {
	work := s.work.span(s.ws.Repo.Root)
	steers, err := steeringOf(ctx, work, s.reviewer.Agent.ReviewerImports())
	if err != nil {
		return Outcome{}, err
	}
	commit, putBack, err := work.PutBack(ctx, steers.has)
	if err != nil {
		return Outcome{}, err
	}
	prompt, err := newPrompt(ctx, s.ws.Repo.Root, s.work, putBack)
	if err != nil {
		return Outcome{}, err
	}
	dir, err := s.checkOut(ctx, commit)
	if err != nil {
		return Outcome{}, err
	}
	spec, err := s.clientSpec(dir, prompt)
	if err != nil {
		return Outcome{}, err
	}
	before, err := stampFiles(dir)
	if err != nil {
		return Outcome{}, err
	}
	outcome := s.hear(ctx, spec, prompt)
	changed, err := before.changedIn(dir)
	if len(changed) > 0 {
		outcome = Outcome{Failure: s.reviewer.Name() + " changed " + plain.Some(changed, 3) + ", though a reviewer may only read; no such change lands"}
	}
	return outcome, err
}

func (s *session) clientSpec(dir string, prompt Prompt) (process.Spec, error) {
	program, err := s.reviewer.program()
	if err != nil {
		return process.Spec{}, err
	}
	env := agents.WithoutSession(process.WithoutGit(os.Environ()))
	launch, err := s.reviewer.Agent.Review(agents.Reading{Prompt: prompt.Text, Checkout: dir, Scratch: s.scratch, Args: s.reviewer.Args, Environ: env, Terms: s.reviewer.Terms})
	if err != nil {
		return process.Spec{}, err
	}
	s.launched = launch
	// Its variables are left out, since the user's own keys may be in them.
	fmt.Fprintln(s.log, "== "+plain.Line(agents.Launch{Args: launch.Args}.String()))
	env, err = withoutTheTool(append(env, launch.Env...), s.scratch)
	return process.Spec{Path: program, Args: launch.Args, Env: env, Dir: dir, Stdin: strings.NewReader(launch.Stdin)}, err
}

// hear runs the client, and reads its verdict.
func (s *session) hear(ctx context.Context, spec process.Spec, prompt Prompt) Outcome {
	name := s.reviewer.Name()
	transcript := s.reviewer.Agent.Transcript(s.log)
	transcript.Follow(s.launched)
	complaints := &start{}
	spec.Stdout = transcript
	spec.Stderr = io.MultiWriter(complaints.andTo(s.log), transcript.Stderr())
	item := s.work.Items[0]
	meter := usage.ForReview(s.ws.Repo, item.Key, item.ID)
	ctx, cut := context.WithCancelCause(ctx)
	defer cut(nil)
	status, failure := s.await(ctx, spec, func() {
		soFar := transcript.Usage()
		meter.Note(s.ws.Now(), soFar)
		if s.reviewer.Spending != nil && s.reviewer.Spending(soFar) {
			cut(errOverBudget)
		}
	})
	_ = transcript.Close() // a log never fails
	transcript.Exited(status)
	s.used = transcript.Usage()
	if err := meter.End(s.ws.Now(), s.used); err != nil {
		fmt.Fprintln(s.log, "warning: the report will not count what this review used:", err)
	}
	message, endedWell := transcript.FinalMessage()
	switch {
	case failure != "":
		failure = because(failure, cmp.Or(transcript.Trouble(), s.reviewer.Agent.Silence()))
	case status != 0:
		failure = because(fmt.Sprintf("%s exited %d", name, status), cmp.Or(transcript.Trouble(), complaints.lastLine()))
	case !endedWell:
		failure = because(name+" ended without a final message", transcript.Trouble())
	}
	if failure != "" {
		capped := transcript.Capped() || errors.Is(context.Cause(ctx), errOverBudget)
		return Outcome{Failure: failure, Limit: transcript.Limited(), ResetsAt: transcript.ResetsAt(), Capped: capped}
	}
	verdict, words, err := ReadVerdict(message, prompt.Token)
	if err != nil {
		return Outcome{Failure: because("the verdict of "+name+" is unreadable", err.Error())}
	}
	return Outcome{Verdict: verdict, Text: words, Model: cmp.Or(transcript.Model(), s.reviewer.Agent.ModelIn(s.reviewer.Args))}
}
