package briefing

import (
	"cmp"

	"pullwork/cmd/internal/handoff"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/cmd/internal/work/worktree"
	"pullwork/selection"
)

// A Pass is what a selection pass found and did.
type Pass struct {
	Request *api.NextRequest
	Result  *api.Selection
	// View is nil if the pass stopped before it had read the board.
	View *backlog.View

	// Taken has a choice for each of the result's items.
	Taken []*backlog.Choice
	// Linked is set if the pass was run in a linked worktree.
	Linked  bool
	CatchUp worktree.CatchUp
	// Footing is what their branch is built on. It is zero for most.
	Footing selection.Footing

	// Fetch says how the target was brought up to date.
	Fetch    string
	Counts   backlog.Counts
	WIPLimit int
	// Ranked are the candidates, best first, and Skips the reasons why the first of them lost.
	Ranked []selection.Candidate
	Skips  []*api.Skip
	// Conflicts words each race that the pass lost.
	Conflicts []string
}

// Write writes the handoff under each item that was taken, or else under the actor, and sets
// the result's Artifact. For a run it writes the prompt alone too. Whatever the pass claimed stands, so a failure is one of the result's warnings.
func Write(ws *workspace.Workspace, pass Pass) {
	result := pass.Result
	var starts builderStarts
	if ws.Config.Builder && result.Verdict == api.Pass {
		starts = prepareBuilder(pass.View, result.Items, &result.Warnings)
	}
	text, promptEnd := compose(ws, pass, starts)
	starts.giveHandoff(text, &result.Warnings)
	for _, subject := range subjectsOf(result) {
		path := handoff.Path(ws.HandoffDir(), subject)
		if err := ws.Repo.State().Handoffs().Write(path, text); err != nil {
			result.Warnings.Add(api.ReasonHandoffUnwritten, "the handoff could not be written: "+err.Error())
			return
		}
		result.Artifact = cmp.Or(result.Artifact, path)
	}
	if pass.Request.Job.Supervised && len(result.Items) > 0 {
		path := handoff.PromptPath(ws.HandoffDir(), result.Items[0].Ref)
		if err := ws.Repo.State().Handoffs().Write(path, text[:promptEnd]); err != nil {
			result.Warnings.Add(api.ReasonHandoffUnwritten, "the prompt could not be written: "+err.Error())
			return
		}
		result.Prompt = path
	}
}

// subjectsOf returns the names that a handoff is kept under.
func subjectsOf(result *api.Selection) []string {
	if len(result.Items) == 0 {
		return []string{actorSubject(result.Actor)}
	}
	var subjects []string
	for _, item := range result.Items {
		subjects = append(subjects, item.Ref)
	}
	return subjects
}

func actorSubject(actor string) string { return "actor:" + actor }

// compose puts what an agent has to act on first, and the record last. promptEnd is where they meet.
func compose(ws *workspace.Workspace, pass Pass, starts builderStarts) (text []byte, promptEnd int) {
	note := &handoff.Note{}
	result := pass.Result
	if len(result.Items) == 0 {
		note.Title("nothing selected for " + result.Actor)
		note.Section("Next action")
		note.Field("next_action", cmp.Or(result.Hint.String(), "triage the board"))
	} else {
		p := prompt{note: note, view: pass.View, result: result, taken: pass.Taken, linked: pass.Linked, catchUp: pass.CatchUp, footing: pass.Footing}
		p.sandboxed = pass.Request.Job.Sandboxed
		note.Title(result.Items[0].Ref)
		p.writeFeedback()
		note.Section("Next action")
		note.Field("next_action", p.nextAction(len(starts) > 0))
		starts.writeCommands(note)
		p.writeTask()
		promptEnd = len(note.Bytes())
		note.Part("Record of the selection")
		note.Section("Verdict")
	}
	record{note: note, ws: ws, pass: pass}.write()
	return note.Bytes(), promptEnd
}
