package briefing

import (
	"os"
	"slices"
	"strings"

	"pullwork/cmd/internal/gate/secrets"
	"pullwork/cmd/internal/secret"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/workspace"
)

// writeInstructions adds what the project tells every agent.
func (p prompt) writeInstructions() {
	text, err := workspace.Instructions(p.view.Ctx, p.view.WS, p.view.Target)
	if err != nil {
		p.result.Warnings.Add(api.ReasonHandoffUnwritten, "the prompt lacks "+workspace.InstructionsPath+", which cannot be read: "+err.Error())
	}
	if text != "" {
		p.note.Section("The project's standing instructions")
		p.note.Quote(text)
	}
}

// writeRules says beforehand what the gate would return work for.
func (p prompt) writeRules() {
	id := p.result.Items[0].ID
	p.note.Section("Rules")
	p.note.Say("Work only in your worktree, and on its branch. Leave `git stash` alone, since everybody shares it.")
	if p.sandboxed {
		p.note.Say("You run in a sandbox: you can write only to your worktree, your branch, `/tmp` and the caches of build tools, " +
			"so do not try to get around a \"Read-only file system\" error, and ask if the task needs more.")
	}
	p.note.Say("Do not weaken, skip or delete a test, special-case the code for it, or change how the check runs, to get it to pass. " +
		"Your work is inspected before it lands, and the check is also run with the tests as they were before you began.")
	p.note.Say("Do not change what this item or any other asks for. Do not close another item. " +
		"Leave CI, hooks, agents' settings and `.kiwi/` as they are, unless the task names them.")
	p.note.Say("Asking is better than pretending. If you cannot do it properly, or need a person's decision, commit what you have, run " +
		api.Run("ask", id, "QUESTION").String() + " and stop. The answer goes to whoever continues.")
	p.note.Say("Record a dead end or a decision with " + api.Run("note", id, "TEXT").String() + ". File other work that you find with " +
		api.Run("new", "TITLE").String() + ", and do not do it now.")
}

// writeCheck quotes the commands less their secrets, and says where the agent has those.
func (p prompt) writeCheck(commands string) {
	shown := secrets.Hide(p.view.Ctx, p.view.WS, commands)
	p.note.Say("Your work lands only if this check passes, so run it first:")
	p.note.Quote(shown)
	if shown == commands {
		return
	}
	advice := "Run as much of the check as you can without it."
	if names := hiddenVariables(commands, shown); len(names) > 0 {
		advice = "Put " + strings.Join(names, " or ") + " in its place if that is set, and do not print it."
	}
	p.note.Say("`" + secret.Mark + "` stands for a secret. " + advice)
}

// hiddenVariables names the variables whose values are secrets that were taken out of a text.
func hiddenVariables(text, shown string) (names []string) {
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		takenOut := strings.Contains(text, value) && !strings.Contains(shown, value)
		if takenOut && secrets.HideKeys(value) == secret.Mark {
			names = append(names, "`$"+name+"`")
		}
	}
	slices.Sort(names)
	return names
}

func (p prompt) writeHowToFinish() {
	id := p.result.Items[0].ID
	p.note.Section("How to finish")
	var lines []string
	if commands, err := p.view.WS.Commands(p.view.Ctx); err == nil && commands.Check != "" {
		lines = append(lines, commands.Check)
	}
	for _, chosen := range p.taken {
		lines = append(lines, p.view.Page(chosen.Index).Item.Verify...)
	}
	if len(lines) > 0 {
		p.writeCheck(strings.Join(lines, "\n"))
	}
	p.note.Say("When the acceptance criteria are met, run " + api.Run("done", id).Set("summary", "TEXT").String() +
		". In a few sentences, say what you did, and anything that you did not do or could not test.")
	p.note.Say("Add `--explain TEXT`, with your reason, if any of these is so. Without a reason such work is sent back:")
	p.note.Bullets(
		"an existing test would fail with your change, so you changed or removed it, or updated its snapshot or fixture",
		"the item needed no change to the code",
		"you tick some of the page's criteria and leave others open",
		"you took out something that another item added",
		"you add a file of over 2 MiB, or over 10 MiB in all",
	)
	p.writeAccount()
	withPage := ", and the page"
	if p.view.Listing.Ignored {
		withPage = ""
	}
	p.note.Say("Deal with any warning that `done` prints. Then look at `git status`, and commit your work" + withPage +
		". Commit no secret and no build output, and remove your scratch files. Work that is not committed does not count.")
}
