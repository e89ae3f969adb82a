package planner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"pullwork/cmd/internal/fleet/agents"
	"pullwork/cmd/internal/fleet/consult"
	"pullwork/cmd/internal/fleet/logs"
	"pullwork/cmd/internal/fleet/usage"
	"pullwork/cmd/internal/gate/secrets"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/process"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/confine"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
	"pullwork/gitstore/workfile"
	"pullwork/markdown"
)

// answerFile is the name of a command's answer in the session's scratch folder.
const answerFile = "plan.json"

// A conversation is all tries of one agent. Each is a fresh session in a fresh checkout of the target.
type conversation struct {
	ws            *workspace.Workspace
	agent         Agent
	name, program string
	budget        agents.Terms
	commands      workspace.Commands
	target        gitstore.Target
	session       *consult.Session
	log           *logs.Log

	tries int
	used  usage.Amount
	// strayed is what changed in the caller's worktree while a command ran, and leftover why the checkout is still there.
	strayed  []string
	leftover error
}

// begin refuses an agent that could never start. The caller ends the conversation.
func begin(ctx context.Context, ws *workspace.Workspace, agent Agent, subject string) (_ *conversation, err error) {
	c := &conversation{ws: ws, agent: agent, name: agent.name()}
	c.program, err = agent.program()
	if err != nil {
		return nil, err
	}
	c.commands, err = ws.Commands(ctx)
	if err != nil {
		return nil, err
	}
	c.budget, err = agent.budget(c.commands.Fleet)
	if err != nil {
		return nil, err
	}
	c.target, err = ws.CommittedTarget(ctx)
	if err != nil {
		return nil, err
	}
	if err := confine.Ready(ctx, ws, c.commands.Fleet); err != nil {
		return nil, err
	}
	secrets.Learn(ctx, ws.Repo, "")
	c.log = logs.Of(ws.Repo, logs.Target).Start("plan", "plan of "+subject+" by "+c.name, ws.Now())
	limit := max(cmp.Or(agent.Timeout, UsualTimeout), 0)
	c.session, err = consult.Open(ws, consult.Terms{Role: consult.Planner, Name: c.name, Client: agent.Client, Limit: limit, Log: c.log})
	if err != nil {
		c.log.Close("")
		return nil, err
	}
	return c, nil
}

// end throws the checkout away. failure is why there is no plan, or nil.
func (c *conversation) end(failure error) {
	c.leftover = c.session.RemoveCheckout()
	c.session.Close()
	how := "planned"
	if failure != nil {
		how = "no plan: " + failure.Error()
	}
	c.log.Close(how)
}

// ask returns the agent's next answer, or the faults of one that cannot even be read.
// The error is for an agent that failed, which another try would not mend.
func (c *conversation) ask(ctx context.Context, b *brief) (text string, faults []string, err error) {
	prompt, err := b.prompt()
	if err != nil {
		return "", nil, err
	}
	dir, err := c.session.CheckOut(ctx, c.target.SHA)
	if err != nil {
		return "", nil, err
	}
	if c.tries == 0 {
		c.ws.Announce("plan", consult.Because(c.name+" is reading the source and the code; its log", c.log.Path))
	} else {
		c.ws.Announce("plan", "the answer goes back to "+c.name+": "+someFaults(b.Faults))
	}
	c.tries++
	if c.agent.Client == nil {
		return c.askCommand(ctx, dir, prompt)
	}
	text, err = c.askClient(ctx, dir, prompt)
	return text, nil, err
}

func (c *conversation) note(faults []string) {
	for _, fault := range faults {
		fmt.Fprintln(c.log, "== fault: "+plain.Line(fault))
	}
}

func (c *conversation) askClient(ctx context.Context, dir, prompt string) (string, error) {
	if c.isSpent(usage.Amount{}) {
		return "", c.overBudget()
	}
	left := agents.Terms{Model: c.agent.Model, MaxCost: max(c.budget.MaxCost-c.used.CostUSD, 0), MaxTokens: max(c.budget.MaxTokens-c.used.Tokens(), 0)}
	reply, err := c.session.Ask(ctx, consult.Question{Prompt: prompt, Checkout: dir, Args: c.agent.Args, Terms: left, Spending: c.isSpent})
	if err != nil {
		return "", api.Fail(api.Invalid, api.ReasonCommandFailed, "cannot start "+c.name+": "+err.Error(), "")
	}
	c.used.Add(reply.Used)
	fmt.Fprintln(c.log)
	switch {
	case reply.Failure == "":
		return reply.Message, nil
	case reply.Capped:
		return "", c.overBudget()
	case reply.Limit && !reply.ResetsAt.IsZero():
		return "", failed(api.ReasonUsageLimit, reply.Failure, api.Advise("its limit ends at "+api.Clock(reply.ResetsAt, c.ws.Now())+"; plan again then, or with another client"))
	case reply.Limit:
		return "", failed(api.ReasonUsageLimit, reply.Failure, api.Advise("plan again once its limit has ended, or with another client"))
	case reply.TimedOut:
		return "", timedOut(reply.Failure)
	}
	return "", failed(api.ReasonCommandFailed, reply.Failure, api.Advise("check that "+c.name+" is logged in, and answers when you run it yourself"))
}

// isSpent reports whether the tries so far, and the one under way, have used the budget up.
func (c *conversation) isSpent(now usage.Amount) bool {
	now.Add(c.used)
	overCost := c.budget.MaxCost > 0 && now.CostUSD >= c.budget.MaxCost
	overTokens := c.budget.MaxTokens > 0 && now.Tokens() >= c.budget.MaxTokens
	return overCost || overTokens
}

func (c *conversation) overBudget() error {
	var bounds []string
	if c.budget.MaxCost > 0 {
		bounds = append(bounds, usage.Dollars(c.budget.MaxCost))
	}
	if c.budget.MaxTokens > 0 {
		bounds = append(bounds, usage.TokenCount(c.budget.MaxTokens)+" tokens")
	}
	return failed(api.ReasonOverBudget, c.name+" reached the budget of "+strings.Join(bounds, " or ")+" before it had a good plan",
		api.Advise("raise %s or %s, or plan a smaller part", api.Flag("max-cost"), api.Flag("max-tokens")))
}

func timedOut(message string) error {
	return failed(api.ReasonTimedOut, message, api.Advise("raise %s, or plan a smaller part", api.Flag("timeout")))
}

func failed(reason api.Reason, message string, hint api.Hint) error {
	const longest = 400
	return api.Fail(api.Unverified, reason, plain.Clip(plain.Line(message), longest), "%s", hint)
}

func (c *conversation) answerPath() string { return filepath.Join(c.session.Scratch, answerFile) }

func (c *conversation) askCommand(ctx context.Context, dir, prompt string) (text string, faults []string, err error) {
	spec, err := c.commandSpec(dir, prompt)
	if err != nil {
		return "", nil, err
	}
	before := lookAt(ctx, c.ws)
	status, err := c.session.Await(ctx, spec)
	c.strayed = append(c.strayed, before.changedIn(lookAt(ctx, c.ws))...)
	switch {
	case errors.Is(err, process.ErrTimedOut):
		return "", nil, timedOut(err.Error())
	case errors.Is(err, process.ErrNoSandbox):
		return "", nil, confine.Explain(err)
	case err != nil:
		return "", nil, failed(api.ReasonCommandFailed, err.Error(), api.Advise("check that it runs"))
	case status != 0:
		return "", nil, failed(api.ReasonCommandFailed, consult.Because(fmt.Sprintf("%s exited %d", c.name, status), c.log.LastLine()),
			api.Advise("it runs in a checkout of "+c.target.Ref+", and has to write its plan to $KIWI_PLAN and exit 0"))
	}
	text, fault := readAnswerFile(c.answerPath())
	if fault != "" {
		return "", []string{fault}, nil
	}
	fmt.Fprintln(c.log, "== its answer\n"+plain.Text(text))
	return text, nil, nil
}

// commandSpec clears away what an earlier try left, which must not pass for this one's answer.
func (c *conversation) commandSpec(dir, prompt string) (process.Spec, error) {
	if err := os.RemoveAll(c.session.Scratch); err != nil {
		return process.Spec{}, err
	}
	if err := os.Mkdir(c.session.Scratch, 0o700); err != nil {
		return process.Spec{}, err
	}
	promptFile := filepath.Join(c.session.Scratch, "prompt.md")
	if err := os.WriteFile(promptFile, []byte(prompt), 0o600); err != nil {
		return process.Spec{}, err
	}
	env := append(agents.WithoutSession(process.WithoutGit(os.Environ())),
		"KIWI_PROMPT="+promptFile, "KIWI_PLAN="+c.answerPath(), "KIWI_MODEL="+c.agent.Model)
	env, err := c.session.WithoutTheTool(env)
	return process.Spec{Path: c.program, Args: c.agent.Args, Env: env, Dir: dir, Stdout: c.log, Stderr: c.log}, err
}

func readAnswerFile(path string) (text, fault string) {
	info, err := os.Lstat(path)
	if err != nil {
		return "", "no file was written at the path in KIWI_PLAN"
	}
	if !info.Mode().IsRegular() {
		return "", "what is at the path in KIWI_PLAN is not a regular file"
	}
	data, err := workfile.ReadRegular(path, nil)
	if errors.Is(err, workfile.ErrTooLarge) {
		return "", fmt.Sprintf("the answer is over %d MiB", markdown.MaxPageSize>>20)
	} else if err != nil {
		return "", "the answer cannot be read: " + err.Error()
	}
	text, badLine := plain.Decode(data)
	if badLine > 0 {
		return "", fmt.Sprintf("line %d of the answer is not UTF-8 text", badLine)
	}
	return text, ""
}

// warnings are what a person has to know of how the agent behaved.
func (c *conversation) warnings() (w api.Warnings) {
	if len(c.strayed) > 0 {
		w.Add(api.ReasonStrayed, "while "+c.name+" planned, these changed outside its checkout: "+plain.Some(plain.Distinct(c.strayed), 10)+
			"; if that was not you, undo it, and plan with "+api.Flag("sandbox").String())
	}
	if c.leftover != nil {
		w.Add(api.ReasonNotPruned, "the planner's checkout could not be removed: "+c.leftover.Error())
	}
	return w
}

// explain adds to a failure what a result would have said beside it.
func (c *conversation) explain(err error) error {
	failure := *api.AsError(err)
	for _, warning := range c.warnings() {
		c.ws.Notice(warning.Reason, warning.Message)
	}
	if c.used.CostUSD > 0 {
		failure.Message += " (it cost " + usage.Dollars(c.used.CostUSD) + ")"
	} else if c.used.Tokens() > 0 {
		failure.Message += " (it used " + usage.TokenCount(c.used.Tokens()) + " tokens)"
	}
	if c.log.Path != "" && failure.Hint != nil {
		failure.Hint = api.Advise("%s; all that it printed is in %s", failure.Hint, api.Text(c.log.Path))
	}
	return &failure
}
