// Package planner has an agent turn a document, a goal or one large item into items of the board.
//
// The agent is not trusted. It works in a checkout that is thrown away, its answer is checked
// before anything is written, and none of the commands in that answer is run. prompt.md has all
// that it is told.
package planner

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"pullwork/cmd/internal/fleet/usage"
	"pullwork/cmd/internal/importer"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/process"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/workspace"
)

// Format is what a plan of an agent's is said to be read as.
const Format = "plan"

// mostTries is the first answer and two corrections.
const mostTries = 3

// A Request is what to plan, and who plans it.
type Request struct {
	// Subject is a file, "-", an item or a goal.
	Subject string
	// Read returns a file, or standard input for "-". It need not read more than one byte past limit.
	Read   func(name string, limit int64) ([]byte, error)
	Agent  Agent
	Prefix string
	DryRun bool
}

// Planned is an import's answer, and what only a plan of an agent's has.
type Planned struct {
	importer.Imported
	// Verify has the commands of the created items. Nobody has read them yet.
	Verify []Commands `json:"verify"`
	// Held are the created items that went to the backlog.
	Held []Held `json:"held"`
	// LeftOut is what the agent made no item of, and why, in its own words.
	LeftOut []string `json:"left_out"`
	// Tries counts the agent's runs.
	Tries int           `json:"tries"`
	Usage *usage.Amount `json:"usage,omitempty"`
	Log   string        `json:"log,omitempty"`
}

// Commands are those that verify one item.
type Commands struct {
	ID       string   `json:"id"`
	Commands []string `json:"commands"`
}

// Held is an item that no agent is given until a person says so.
type Held struct {
	ID     string `json:"id"`
	Reason string `json:"reason"`
}

// A planning is one plan under way.
type planning struct {
	ws     *workspace.Workspace
	req    Request
	source *source
	// usualPrefix is the one that the caller gave, or else the one that the source's name gives.
	usualPrefix string
	// ground is read again after each answer, since that takes minutes.
	ground *ground
	// protect is config protect, as a landing reads it.
	protect  []string
	warnings api.Warnings
}

// Plan creates the items that an agent proposes, or else changes nothing.
func Plan(ctx context.Context, ws *workspace.Workspace, req Request) (*Planned, error) {
	p := &planning{ws: ws, req: req}
	if err := p.prepare(ctx); err != nil {
		return nil, err
	}
	if len(p.ground.planned) > 0 {
		return p.create(ctx, &answer{})
	}
	talk, err := begin(ctx, ws, req.Agent, p.source.shown)
	if err != nil {
		return nil, err
	}
	defer process.SuspendTogether()() // or the agent would go on spending, with nothing to bound it
	p.protect = talk.commands.Protect
	result, err := p.converse(ctx, talk)
	talk.end(err)
	switch {
	case err != nil && ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil:
		return nil, talk.explain(err)
	}
	result.Tries = talk.tries
	result.Log = talk.log.Path
	if talk.used != (usage.Amount{}) {
		result.Usage = &talk.used
	}
	result.Warnings = append(result.Warnings, talk.warnings()...)
	return result, nil
}

// prepare makes each refusal that needs no agent.
func (p *planning) prepare(ctx context.Context) error {
	if _, err := p.ws.CommittedTarget(ctx); err != nil {
		return err
	}
	view, err := backlog.ReadEvenWithoutBoard(ctx, p.ws)
	if err != nil {
		return err
	}
	p.source, err = sourceOf(view, p.req)
	if err != nil {
		return err
	}
	p.usualPrefix, err = importer.Prefix(p.ws, p.req.Prefix, cmp.Or(p.source.file, "-"))
	if err != nil {
		return err
	}
	p.usualPrefix = cmp.Or(p.usualPrefix, p.source.prefix())
	return p.readGround(ctx)
}

// converse asks until an answer has no fault, and creates its items.
func (p *planning) converse(ctx context.Context, talk *conversation) (*Planned, error) {
	brief, err := p.newBrief(ctx, talk)
	if err != nil {
		return nil, err
	}
	for talk.tries < mostTries {
		text, faults, err := talk.ask(ctx, brief)
		if err != nil {
			return nil, err
		}
		if err := p.readGround(ctx); err != nil {
			return nil, err
		}
		if len(p.ground.planned) > 0 { // by somebody else, meanwhile
			return p.create(ctx, &answer{})
		}
		var got *answer
		if len(faults) == 0 {
			got, faults = readAnswer(text)
		}
		if len(faults) == 0 {
			faults = p.ground.check(got)
		}
		if len(faults) == 0 {
			return p.create(ctx, got)
		}
		talk.note(faults)
		brief.sendBack(text, faults)
	}
	return nil, api.Fail(api.Invalid, api.ReasonBadPlan,
		fmt.Sprintf("the plan of %s still has faults after %d tries: %s", talk.name, mostTries, plain.Line(someFaults(brief.Faults))),
		"try again, with a clearer source or another model")
}

func someFaults(faults []string) string {
	const few = 5
	if len(faults) <= few {
		return strings.Join(faults, "; ")
	}
	return strings.Join(faults[:few], "; ") + fmt.Sprintf("; and %d more", len(faults)-few)
}
