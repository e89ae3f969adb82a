package strays

import (
	"context"
	"maps"
	"slices"
	"strings"

	"pullwork/cmd/internal/gate/blame"
	"pullwork/cmd/internal/plain"
	"pullwork/gitstore/footprints"
)

// mostPaths bounds the files that one command line names.
const mostPaths = 20

// fileDeeds finds what the agent changed in the main checkout. It looks there only if something points to the agent.
func (j *judgement) fileDeeds(ctx context.Context) ([]Deed, error) {
	if j.Confined {
		return nil, nil
	}
	work, err := j.work(ctx)
	if err != nil || !j.NeedsLook(work) && !j.touchedThere(work) {
		return nil, err
	}
	seen := j.lastSurvey()
	if err := j.look(ctx, seen); err != nil {
		return nil, err
	}
	if len(seen.Changed) == 0 {
		return j.discardDeeds(ctx, seen, nil), nil
	}
	j.addUncommitted(ctx, &work)
	work.Twins = j.twins(work, seen)
	var edits []blame.Edit
	for _, name := range slices.Sorted(maps.Keys(seen.Changed)) {
		h := seen.Changed[name]
		j.markAgents(h, work)
		edit, blamed := j.Edited(h.Changes, work, isOfBoard(j.ws, string(name)))
		isAnothers := edit.Ground == blame.Idle && h.Blamed == len(h.Changes)
		if blamed && !isAnothers {
			edits = append(edits, edit)
		}
	}
	restored := j.restore(edits)
	if len(restored) > 0 { // or else that would pass for the next agent's change
		if err := j.look(ctx, seen); err != nil {
			return nil, err
		}
	}
	for _, edit := range edits {
		if h := seen.Changed[edit.Path]; h != nil {
			h.putDown(edit, j.ID)
		}
	}
	deeds := j.discardDeeds(ctx, seen, edits)
	if len(edits) > 0 {
		deeds = slices.Insert(deeds, 0, j.fileDeed(ctx, edits, restored))
	}
	return deeds, j.putSurvey(seen) // no copy may go until the deeds that name it are on record
}

// putDown notes that an edit is that of an item's agent.
func (h *history) putDown(edit blame.Edit, id string) {
	h.Blamed = len(h.Changes)
	hasPersons := edit.Ground != blame.Twin && (edit.WasDirty || len(edit.Others) > 0)
	if edit.Dirty && !hasPersons {
		h.Left = leftover{Copy: edit.After, ID: id, Sure: edit.Ground <= blame.Twin}
	}
}

// markAgents marks the changes that replaced only what an agent had left there, or what this one's work has too.
func (j *judgement) markAgents(h *history, work blame.Work) {
	for at, change := range h.Changes {
		if change.Before == "" || !j.Spans(change.From, change.To) {
			continue
		}
		wasLeft := change.Before == h.Left.Copy && (h.Left.Sure || h.Left.ID == j.ID)
		inWork := slices.Contains(work.Files, string(change.Path)) && j.workHas(change.Path, change.Before)
		h.Changes[at].WasAgents = change.WasAgents || wasLeft || inWork
	}
}

// touchedThere reports whether a file that the work has, or lacks by name, may have changed in the checkout during the attempt.
func (j *judgement) touchedThere(work blame.Work) bool {
	return slices.ContainsFunc(slices.Concat(work.Lacking(), work.Files), func(path string) bool {
		file := footprints.Stat(j.Checkout, footprints.Name(path))
		if file.Absent && slices.Contains(work.Files, path) { // as every new file is
			return false
		}
		return !file.Mode.IsDir() && j.Spans(j.Began, file.Changed)
	})
}

// restore writes back a person's uncommitted files where the agent has left only what git has. It returns their paths.
func (j *judgement) restore(edits []blame.Edit) (restored []string) {
	for _, edit := range edits {
		now := footprints.Stat(j.Checkout, edit.Path)
		untouched := now.Absent || now.Changed.Equal(edit.To)
		if edit.Undoable && untouched && j.writeBack(j.Checkout, edit.Path, edit.Before) == nil {
			restored = append(restored, string(edit.Path))
		}
	}
	return restored
}

func (j *judgement) fileDeed(ctx context.Context, edits []blame.Edit, restored []string) Deed {
	surest := slices.MinFunc(edits, func(a, b blame.Edit) int { return int(a.Ground - b.Ground) })
	var deed Deed
	var left, overwritten, uncopied []string
	for _, edit := range edits {
		path := string(edit.Path)
		deed.Files = append(deed.Files, path)
		if edit.Dirty {
			left = append(left, pathspec(path))
		}
		offered := len(deed.Mend)
		switch {
		case slices.Contains(restored, path):
		case edit.HasCopy():
			j.offerMerge(ctx, &deed, edit.Change)
		case edit.WasDirty && edit.Before == "":
			uncopied = append(uncopied, path)
		}
		for _, name := range edit.Others {
			j.offerBeside(&deed, edit.Path, name)
		}
		if len(deed.Mend) > offered {
			overwritten = append(overwritten, path)
		}
	}
	words := []string{whyBlamed(surest, some(deed.Files))}
	if len(restored) > 0 {
		words = append(words, "your uncommitted "+some(restored)+" was put back, as last seen")
	}
	if len(overwritten) > 0 {
		words = append(words, "there is a copy of the earlier, uncommitted "+some(overwritten))
	}
	if len(uncopied) > 0 {
		words = append(words, "no copy could be kept of your uncommitted "+some(uncopied))
	}
	there := "git -C " + plain.Arg(j.Checkout)
	deed.Show = there + " status"
	if slices.ContainsFunc(edits, func(edit blame.Edit) bool { return edit.Command.Verb == "stash" && !edit.Dirty }) {
		words = append(words, "`git stash list` shows the entry that it made")
	}
	deed.Message = strings.Join(words, "; ")
	if len(left) > 0 && len(left) <= mostPaths { // a person may have had a hand in them, so nothing is thrown away
		deed.Mend = slices.Insert(deed.Mend, 0, there+" stash -u -- "+strings.Join(left, " "))
	}
	return deed
}

func whyBlamed(edit blame.Edit, files string) string {
	changed := files + " changed in the main checkout while its agent worked"
	switch edit.Ground {
	case blame.ByCommand:
		return "its agent ran " + command(edit.Command) + " in the main checkout, and changed " + files
	case blame.ByTool:
		return "its agent changed " + files + " in the main checkout, with its " + plain.Line(edit.Tool) + " tool"
	case blame.Twin:
		return changed + ", and the same change is on its branch"
	case blame.Staged:
		return changed + ", and the agent then ran " + command(edit.Command) + " there"
	case blame.Missing:
		return changed + ", and its branch lacks the change that its page expects there"
	default:
		return changed + ", and its branch has none of the work"
	}
}
