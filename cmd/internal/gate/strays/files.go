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

// mostToStash bounds the files of the command that clears an agent's edits away.
const mostToStash = 20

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
	if err := j.look(ctx, seen); err != nil || len(seen.Changed) == 0 {
		return nil, err
	}
	j.addUncommitted(ctx, &work)
	work.Twins = j.twins(work, seen)
	var edits []blame.Edit
	for _, name := range slices.Sorted(maps.Keys(seen.Changed)) {
		h := seen.Changed[name]
		edit, blamed := j.Edited(h.Changes, work, isOfBoard(j.ws, string(name)))
		isAnothers := edit.Ground == blame.Idle && h.Blamed == len(h.Changes)
		if blamed && !isAnothers {
			edits = append(edits, edit)
		}
	}
	if len(edits) == 0 {
		return nil, nil
	}
	restored := j.restore(edits)
	if len(restored) > 0 { // or else that would pass for the next agent's change
		if err := j.look(ctx, seen); err != nil {
			return nil, err
		}
	}
	for _, edit := range edits {
		if h := seen.Changed[edit.Path]; h != nil {
			h.Blamed = len(h.Changes)
		}
	}
	return []Deed{j.fileDeed(edits, restored)}, j.saveSurvey(seen)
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

// restore writes back a person's uncommitted files where a command has left only what git has. It returns their paths.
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

func (j *judgement) fileDeed(edits []blame.Edit, restored []string) Deed {
	surest := slices.MinFunc(edits, func(a, b blame.Edit) int { return int(a.Ground - b.Ground) })
	var deed Deed
	var left, overwritten, uncopied []string
	for _, edit := range edits {
		path := string(edit.Path)
		deed.Files = append(deed.Files, path)
		if edit.Dirty {
			left = append(left, pathspec(path))
		}
		switch {
		case slices.Contains(restored, path):
		case edit.Before != "":
			overwritten = append(overwritten, path)
			deed.Copies = append(deed.Copies, edit.Before)
			deed.Mend = append(deed.Mend, "cp "+plain.Arg(j.copyFile(edit.Before))+" "+plain.Arg(j.Checkout+"/"+path))
		case edit.WasDirty:
			uncopied = append(uncopied, path)
		}
	}
	words := []string{whyBlamed(surest, some(deed.Files))}
	if len(restored) > 0 {
		words = append(words, "your uncommitted "+some(restored)+" was put back")
	}
	if len(overwritten) > 0 {
		words = append(words, "there is a copy of your uncommitted "+some(overwritten))
	}
	if len(uncopied) > 0 {
		words = append(words, "no copy could be kept of your uncommitted "+some(uncopied))
	}
	deed.Message = strings.Join(words, "; ")
	there := "git -C " + plain.Arg(j.Checkout)
	deed.Show = there + " status"
	if len(left) > 0 && len(left) <= mostToStash { // a person may have had a hand in them, so nothing is thrown away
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
		return changed + ", to what its branch has"
	case blame.Staged:
		return changed + ", and the agent then ran " + command(edit.Command) + " there"
	case blame.Missing:
		return changed + ", and its branch lacks the change that its page expects there"
	default:
		return changed + ", and its branch has none of the work"
	}
}
