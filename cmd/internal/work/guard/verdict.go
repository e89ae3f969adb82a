package guard

import (
	"context"
	"fmt"
	"slices"
	"time"

	"pullwork/cmd/internal/gate/secrets"
	"pullwork/cmd/internal/secret"
	"pullwork/cmd/internal/work/api"
	"pullwork/gitstore/state"
	"pullwork/hooks"
)

const overrideHint = `KIWI_OVERRIDE="reason" lets this one command through, and is recorded`

// An Answer is a guard's answer. It is a failure if the guard refuses.
type Answer struct {
	Violations []Violation  `json:"violations"`
	Warnings   api.Warnings `json:"warnings"`
	*api.Error
}

// A Violation is one reason to refuse, with its wording for people.
type Violation struct {
	hooks.Violation
	Message string `json:"message"`
}

func (h *Hooks) judge(answer *Answer, hook string, found []hooks.Violation, err error) {
	if h.Unconfigured != nil {
		answer.Warnings.Add(h.Unconfigured.Reason, "claims were checked by path only: "+h.Unconfigured.Error())
	}
	if err != nil {
		answer.Error = unchecked(err)
		answer.Hint = answer.Hint.Or(api.Advise(overrideHint))
		return
	}
	if len(found) == 0 {
		return
	}
	for _, violation := range found {
		answer.Violations = append(answer.Violations, Violation{violation, describeViolation(violation, h.WS.Now())})
	}
	reason := api.ReasonClaimed
	hint := api.Advise("leave it out with `git restore --staged PATH` and commit without -a, or wait for its release")
	switch {
	case slices.ContainsFunc(found, func(v hooks.Violation) bool { return v.Superseded }):
		reason = api.ReasonLeaseLost
		hint = api.Advise("stop working on it, keep your branch, and take other work with %s", api.Run(""))
	case hook == hooks.PrePush:
		hint = api.Advise("take the edit out of that commit, or let its holder push it")
	}
	if reason == api.ReasonClaimed {
		hint = api.Advise("%s; if the lease is yours, set KIWI_ACTOR to its holder", hint)
	}
	answer.Error = api.Fail(api.Refused, reason, answer.Violations[0].Message, "%s; %s", hint, api.Text(overrideHint))
}

// unchecked words a failure to judge, which is never a pass.
func unchecked(err error) *api.Error {
	failure := api.AsError(err)
	if failure.Kind == api.Internal {
		return api.Fail(api.Unverified, api.ReasonGateFailed, "claims could not be checked: "+failure.Error(), "")
	}
	return failure
}

func describeViolation(v hooks.Violation, now time.Time) string {
	if v.Branch != "" {
		return fmt.Sprintf("%s has your work on %s, which was taken over by %s", v.Branch, v.Path, v.Holder)
	}
	text := v.Path + " is claimed by " + v.Holder + " " + api.Until(v.ExpiresAt, now)
	if v.Superseded {
		text += ": it was taken over from you"
	}
	if v.Commit != "" {
		text += fmt.Sprintf("; commit %.7s (%s) edits it", v.Commit, v.Subject)
	}
	return text
}

// override turns a refusal into a warning and an entry in the journal.
func (h *Hooks) override(ctx context.Context, answer *Answer, guard hooks.Guard, reason string) {
	secrets.Learn(ctx, guard.Repo, "")
	event := state.Event{
		At: guard.Now, Event: "gate_overridden", Actor: guard.Actor.Actor, Reason: secret.Hide(reason),
		Branch: guard.Actor.Branch, Worktree: guard.Repo.Root,
	}
	var events []state.Event
	for _, violation := range answer.Violations {
		event.Path = violation.Path
		events = append(events, event)
		answer.Warnings.Add(api.ReasonOverridden, "overridden: "+violation.Message)
	}
	if len(events) == 0 {
		events = append(events, event)
		answer.Warnings.Add(api.ReasonOverridden, "overridden: "+answer.Error.Error())
	}
	if err := guard.Repo.State().Journal().Log(ctx, events...); err != nil {
		answer.Warnings.Add(api.ReasonNotJournaled, "the override could not be recorded: "+err.Error())
	}
	answer.Error = nil
}
