package briefing

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"pullwork/cmd/internal/fleet/logs"
	"pullwork/cmd/internal/gate/secrets"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/board"
	"pullwork/selection"
)

// endingLines is how much of the last attempt's output the next one is shown.
const endingLines = 15

// writeFeedback opens the handoff with whatever came back with the items.
func (p prompt) writeFeedback() {
	for _, chosen := range p.taken {
		record := p.view.Records[chosen.Index]
		id := p.view.ID(chosen.Index)
		if record.Returned() != nil {
			p.note.Section("Read this first")
			all := selection.FeedbackOf(record)
			for at, feedback := range slices.Backward(all) {
				if at < len(all)-1 {
					p.note.Say("Before that:")
				} else {
					feedback = uncut(feedback)
				}
				p.sayFeedback(id, feedback)
			}
		}
		if record != nil && record.Remark != nil && record.Remark.Text != "" {
			p.note.Section("A note on " + id)
			p.note.Say(record.Remark.Actor + " wrote, on putting it down or reopening it:")
			p.note.Quote(record.Remark.Text)
		}
		p.writeEnding(chosen)
		p.writeNotes(chosen)
	}
}

// longestUncut bounds what a prompt quotes of a text that a record has only the start of.
const longestUncut = 32 << 10

// uncut gives somebody's words their whole text back, since an agent may not follow a pointer to the rest.
func uncut(f selection.Feedback) selection.Feedback {
	data, err := os.ReadFile(f.Log)
	if !f.ByHand() || err != nil || len(data) > longestUncut {
		return f
	}
	_, text, _ := strings.Cut(string(data), "\n") // the log's heading
	f.Text = strings.TrimSpace(text)
	f.Log = ""
	return f
}

func (p prompt) sayFeedback(id string, f selection.Feedback) {
	switch {
	case f.Reason == selection.Answered:
		p.note.Say("A question about " + id + " has been answered, so do not ask it again. The question was:")
		p.note.Quote(f.Question)
		p.note.Say(f.By + " answered:")
	case f.ByReviewer:
		p.note.Say("The reviewer (" + f.By + ") rejected the work on " + id + ". Deal with each of its points, or ask if you disagree:")
	case f.Redirected:
		p.note.Say(f.By + " interrupted the work on " + id + " before it was finished, to give this feedback:")
	case f.Reason == selection.Rejected:
		p.note.Say(f.By + " rejected the work on " + id + ", with this feedback:")
	case f.Unfinished:
		p.note.Say("The work on " + id + " is not finished, and has been offered again:")
	default:
		p.note.Say("The work on " + id + " was finished, but could not be landed (" + string(f.Reason) + "):")
	}
	p.note.Quote(f.Text)
	if _, err := os.Stat(f.Log); err == nil {
		p.note.Say("The whole of it is in " + f.Log)
	}
}

// writeEnding says how the last attempt ended, if it did not finish the item.
func (p prompt) writeEnding(chosen *backlog.Choice) {
	var why, output string
	if old := chosen.State.Started; old != nil {
		why = old.Note
	}
	back := p.view.Records[chosen.Index].Returned()
	if why != "" || back == nil || back.Unfinished {
		output = logs.Of(p.view.WS.Repo, p.view.Key(chosen.Index).Item).LastLines("attempt", endingLines)
	}
	id := p.view.ID(chosen.Index)
	if why != "" {
		p.note.Section("Why the work on " + id + " stopped")
		p.note.Quote(why)
	} else if output != "" {
		p.note.Section("The last attempt at " + id)
	}
	if output != "" {
		p.note.Say("The output of the last attempt ended with:")
		p.note.Quote(output)
	}
}

// writeNotes shows the notes that earlier attempts added to the page in the worktree that is resumed.
func (p prompt) writeNotes(chosen *backlog.Choice) {
	v := p.view
	files, inFiles := v.WS.Board.(board.Files)
	if !inFiles || p.result.Worktree == "" || chosen.State.Started == nil {
		return
	}
	// A page that cannot be read here is one that the agent has to look at anyway.
	own, _ := os.ReadFile(v.WS.PageFile(v.Ctx, p.result.Worktree, v.Key(chosen.Index).Path))
	known := strings.Split(files.Dialect().Notes(v.Content(chosen.Index)), "\n")
	added := slices.DeleteFunc(strings.Split(files.Dialect().Notes(own), "\n"), func(line string) bool { return slices.Contains(known, line) })
	if text := strings.TrimSpace(strings.Join(added, "\n")); text != "" {
		p.note.Section("Notes from earlier attempts at " + v.ID(chosen.Index))
		p.note.Quote(secrets.Hide(v.Ctx, v.WS, text))
	}
}

// writeAccount shows what was said when an item was last finished, which stands until it is replaced.
func (p prompt) writeAccount() {
	for _, chosen := range p.taken {
		record := p.view.Records[chosen.Index]
		if record.Returned() == nil || record.Submission.Account == (selection.Account{}) {
			continue
		}
		said := record.Submission.Account
		p.note.Say(record.ID + " was last finished with this summary and reason. Each stays unless you give a new one, which has to cover the whole work:")
		p.note.Quote("summary: " + cmp.Or(said.Summary, "none") + "\nreason: " + cmp.Or(said.Explanation, "none"))
	}
}
