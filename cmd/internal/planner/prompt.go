package planner

import (
	"cmp"
	"context"
	"crypto/rand"
	_ "embed"
	"fmt"
	"strings"
	"text/template"

	"pullwork/cmd/internal/fleet/consult"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
	"pullwork/markdown"
)

//go:embed prompt.md
var wording string

const (
	// mostListed is how many of the board's open items are named.
	mostListed = 300
	// longestEcho is as much of an answer as is sent back.
	longestEcho = 256 << 10
)

// A brief is what fills prompt.md in. Text of other people's goes through data there.
type brief struct {
	Kind         kind
	Name, Source string
	// Committed is set if workers will find the source in the repository, as it is here.
	Committed bool
	Documents []document

	Check, Setup, Instructions string
	// Earlier and Open list items, one on a line.
	Earlier, Open string
	// AnswerFile is empty for a client, whose final message is its answer.
	AnswerFile string

	// Previous is the last answer, and Faults are why it was refused.
	Previous string
	Faults   []string
}

func (p *planning) newBrief(ctx context.Context, talk *conversation) (*brief, error) {
	s := p.source
	b := &brief{Kind: s.kind, Name: s.shown, Source: s.text, Check: talk.commands.Check, Setup: talk.commands.Setup}
	if talk.agent.Client == nil {
		b.AnswerFile = talk.answerPath()
	}
	b.Earlier, b.Open = p.ground.lists()
	var err error
	b.Instructions, err = workspace.Instructions(ctx, p.ws, talk.target)
	if err != nil {
		return nil, err
	}
	dir, err := talk.session.CheckOut(ctx, talk.target.SHA)
	if err != nil {
		return nil, err
	}
	b.Committed = s.path != "" && isCommitted(dir, s.path, s.text)
	var tooLarge []string
	b.Documents, tooLarge = documentsFor(p.ws, s, dir)
	if len(tooLarge) > 0 {
		p.warnings.Add(api.ReasonTooLarge, "the agent did not see "+plain.Some(tooLarge, 5)+", which "+talk.target.Ref+" lacks and the prompt has no room for")
	}
	if ahead := aheadOf(ctx, p.ws, talk.target); ahead != "" {
		p.warnings.Add(api.ReasonNotOnTarget, "the agent read the code of "+talk.target.Ref+", where the work will start, and not that of "+ahead)
	}
	return b, nil
}

// aheadOf names what the caller has checked out, if that has commits that the target lacks.
func aheadOf(ctx context.Context, ws *workspace.Workspace, target gitstore.Target) string {
	branch, head, err := ws.Repo.Head(ctx)
	if err != nil {
		return ""
	}
	if merged, err := ws.Repo.Reaches(ctx, target.SHA, head); err != nil || merged {
		return ""
	}
	return cmp.Or(branch, "HEAD")
}

// lists words the items that an earlier plan made, and the other open ones.
func (g *ground) lists() (earlier, open string) {
	line := func(item *markdown.Item) string {
		return item.ID + " [" + item.Status + "] " + plain.Clip(item.Title, longestTitle)
	}
	var made, others []string
	for i := range g.earlier {
		made = append(made, line(&g.earlier[i].Item))
	}
	for _, i := range g.open() {
		switch parent, isChild := g.view.Graph.Parent(i); {
		case i == g.parent, g.isEarlier(g.view.ID(i)):
		case isChild && parent == g.parent:
			made = append(made, line(&g.view.Page(i).Item))
		default:
			others = append(others, line(&g.view.Page(i).Item))
		}
	}
	if len(others) > mostListed {
		others = append(others[:mostListed], fmt.Sprintf("(and %d more)", len(others)-mostListed))
	}
	return strings.Join(made, "\n"), strings.Join(others, "\n")
}

func (b *brief) sendBack(answer string, faults []string) {
	b.Previous = plain.Clip(answer, longestEcho)
	b.Faults = faults
}

func (b *brief) prompt() (string, error) {
	boundary := rand.Text()[:16] // so that no data can hold the end of its fence
	t, err := template.New("prompt").Funcs(template.FuncMap{
		"boundary": func() string { return boundary },
		"data": func(label, text string) string {
			label = strings.ReplaceAll(consult.Visible(plain.Line(label)), ">", " ")
			return fmt.Sprintf("<data-%s %s>\n%s\n</data-%[1]s>", boundary, label, strings.Trim(consult.Visible(text), "\n"))
		},
		"lines": func(texts []string) string { return strings.Join(texts, "\n") },
	}).Parse(wording)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	err = t.Execute(&text, b)
	return text.String(), err
}
