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

// discardDeeds tells of the agent's commands that may have thrown away uncommitted work which no look saw go.
// edits are those that have a deed of their own.
func (j *judgement) discardDeeds(ctx context.Context, seen *survey, edits []blame.Edit) []Deed {
	commands := j.Discards(func(path string) bool { return !footprints.Stat(j.Checkout, footprints.Name(path)).Absent })
	commands = slices.DeleteFunc(commands, func(c footprints.Command) bool { return j.onlyTidied(c, seen) })
	deed := Deed{Show: "git -C " + plain.Arg(j.Checkout) + " status"}
	for _, name := range slices.Sorted(maps.Keys(seen.Changed)) {
		if slices.ContainsFunc(edits, func(edit blame.Edit) bool { return edit.Path == name }) {
			continue
		}
		h := seen.Changed[name]
		at := slices.IndexFunc(h.Changes, func(change blame.Change) bool { return mayHide(change, commands) })
		if at >= 0 && h.Changes[at].Before != h.last().After {
			deed.Files = append(deed.Files, string(name))
			j.offerMerge(ctx, &deed, h.Changes[at])
			h.Blamed = max(h.Blamed, at+1)
		}
	}
	isTold := slices.ContainsFunc(edits, func(edit blame.Edit) bool { return edit.Ground == blame.ByCommand && edit.WasDirty })
	if len(commands) == 0 || isTold && len(deed.Files) == 0 {
		return nil
	}
	var lines []string
	for _, c := range commands {
		lines = append(lines, command(c))
	}
	words := []string{"its agent ran " + some(slices.Compact(lines)) + " in the main checkout, which may have taken uncommitted work of yours"}
	if len(deed.Files) > 0 {
		words = append(words, "there is a copy of the earlier, uncommitted "+some(deed.Files))
	}
	if slices.ContainsFunc(commands, func(c footprints.Command) bool { return c.Verb == "stash" }) {
		words = append(words, "`git stash list` shows any entry that it made")
	}
	deed.Message = strings.Join(words, "; ")
	return []Deed{deed}
}

// mayHide reports whether one of some commands may have wiped a file that was written again before the next look.
func mayHide(change blame.Change, commands []footprints.Command) bool {
	ranBetween := slices.ContainsFunc(commands, func(c footprints.Command) bool { return c.Ended.After(change.Seen) && c.Began.Before(change.To) })
	return ranBetween && change.HasCopy() && !change.WasAgents
}

// onlyTidied reports whether a command names its files, and each had nothing but an agent's edit.
func (j *judgement) onlyTidied(c footprints.Command, seen *survey) bool {
	paths := j.Named(c)
	for _, path := range paths {
		h := seen.Changed[footprints.Name(path)]
		if h == nil || !h.last().WasAgents {
			return false
		}
	}
	return len(paths) > 0
}
