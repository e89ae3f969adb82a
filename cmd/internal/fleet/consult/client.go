package consult

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"pullwork/cmd/internal/fleet/agents"
	"pullwork/cmd/internal/fleet/usage"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/process"
)

var errOverBudget = errors.New("the budget is spent")

// A Question is what a client is asked.
type Question struct {
	Prompt string
	// Checkout is from [Session.CheckOut].
	Checkout string
	// Args are the user's own flags for the client. It gets only those that choose a model.
	Args  []string
	Terms agents.Terms
	// Spending is told each second what the client has used so far. It reports whether that is too much.
	Spending func(usage.Amount) (stop bool)
}

// A Reply is how a client's turn ended.
type Reply struct {
	// Message is its final one. Failure says why there is none, as in "claude exited 1: …".
	Message, Failure string
	// Limit is set if the failure was a usage limit or an overload. ResetsAt is when that ends, if it is known.
	Limit    bool
	ResetsAt time.Time
	// Capped is set if it was a cap of the question's, and TimedOut if it was the session's time limit.
	Capped, TimedOut bool
	// Used and Model are as the client reported them.
	Used  usage.Amount
	Model string
}

// Ask runs the session's client once, so that it can only read. The error is for one that could not be prepared.
func (s *Session) Ask(ctx context.Context, q Question) (Reply, error) {
	client := s.terms.Client
	program, err := s.terms.Role.Program(client)
	if err != nil {
		return Reply{}, err
	}
	env := agents.WithoutSession(process.WithoutGit(os.Environ()))
	launch, err := client.Review(agents.Reading{Prompt: q.Prompt, Checkout: q.Checkout, Scratch: s.Scratch, Args: q.Args, Environ: env, Terms: q.Terms})
	if err != nil {
		return Reply{}, err
	}
	// Its variables are left out, since the user's own keys may be in them.
	fmt.Fprintln(s.terms.Log, "== "+plain.Line(agents.Launch{Args: launch.Args}.String()))
	env, err = s.WithoutTheTool(append(env, launch.Env...))
	if err != nil {
		return Reply{}, err
	}
	transcript := client.Transcript(s.terms.Log)
	transcript.Follow(launch)
	spec := process.Spec{Path: program, Args: launch.Args, Env: env, Dir: q.Checkout, Stdin: strings.NewReader(launch.Stdin)}
	return s.hear(ctx, spec, transcript, q), nil
}

func (s *Session) hear(ctx context.Context, spec process.Spec, transcript *agents.Transcript, q Question) Reply {
	complaints := &Start{}
	spec.Stdout = transcript
	spec.Stderr = io.MultiWriter(complaints.AndTo(s.terms.Log), transcript.Stderr())
	ctx, cut := context.WithCancelCause(ctx)
	defer cut(nil)
	status, err := s.await(ctx, spec, func() {
		if q.Spending(transcript.Usage()) {
			cut(errOverBudget)
		}
	})
	_ = transcript.Close() // a log never fails
	transcript.Exited(status)
	reply := Reply{Used: transcript.Usage(), Model: cmp.Or(transcript.Model(), s.terms.Client.ModelIn(q.Args))}
	message, endedWell := transcript.FinalMessage()
	switch {
	case err != nil:
		reply.Failure = Because(err.Error(), cmp.Or(transcript.Trouble(), s.terms.Client.Silence()))
	case status != 0:
		reply.Failure = Because(fmt.Sprintf("%s exited %d", s.terms.Name, status), cmp.Or(transcript.Trouble(), complaints.lastLine()))
	case !endedWell:
		reply.Failure = Because(s.terms.Name+" ended without a final message", transcript.Trouble())
	default:
		reply.Message = message
		return reply
	}
	reply.Limit = transcript.Limited()
	reply.ResetsAt = transcript.ResetsAt()
	reply.Capped = transcript.Capped() || errors.Is(context.Cause(ctx), errOverBudget)
	reply.TimedOut = errors.Is(err, process.ErrTimedOut)
	return reply
}
