package worktree

import (
	"slices"
	"strings"
	"unicode"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/gitstore/landing"
	"pullwork/gitstore/litter"
	"pullwork/selection"
)

// Sweep takes what the set-up changed out of the commits on a holder's branch, as after `git add -A`,
// and warns of that. A file that the page of one of the records names stays, since to commit it may be
// the work. So does one that may follow from the branch's own changes. Nobody may be at work on the
// branch. Sweep returns its commit, or "" if it did not look.
func Sweep(v *backlog.View, h selection.Holder, records []*selection.Record, warnings *api.Warnings) (tip string, err error) {
	here := h.Linked && v.Inspector.OwnBranch(h) && !v.WS.InOtherClone(h)
	if !here {
		return "", nil
	}
	at := v.Inspector.Locate(h)
	if at.Worktree.Branch != h.Branch || at.Commit == "" || at.Worktree.Main {
		return "", nil
	}
	if litter.Read(v.Ctx, at.Worktree.Path) == nil {
		return "", nil
	}
	bases := []string{v.Target.SHA}
	var named []string
	for _, record := range records {
		if stand := v.Inspector.Stand(record, at.Commit); stand.Commit != "" && !stand.Lost {
			bases = append(bases, stand.Commit)
		}
		if i, listed := v.IndexOfRecord(record); listed {
			named = append(named, pathsIn(string(v.Content(i)))...)
		}
	}
	wanted := func(path string) bool { return slices.Contains(named, path) }
	sweep := landing.Sweep{Branch: h.Branch, Tip: at.Commit, Bases: bases, Wanted: wanted, Usual: usualChanges(v.WS)}
	swept, err := landing.Worktree(at.Worktree.Path).Sweep(v.Ctx, sweep)
	if err != nil {
		return "", api.Fail(api.Unverified, api.ReasonWorktreeFailed, "what the set-up changed cannot be taken out of the commits on "+h.Branch+": "+err.Error(),
			"fix that in %s, then run %s", api.Text(at.Worktree.Path), api.Run("land"))
	}
	warnOf(swept, records[0].ID, at.Commit, warnings)
	return swept.Tip, nil
}

// warnOf says what became of the set-up's changes in an item's commits, the last of which was before.
func warnOf(swept landing.Swept, id, before string, warnings *api.Warnings) {
	const mostNamed, shortCommit = 10, 12
	warn := func(files []string, lead, rest string) {
		if len(files) > 0 {
			warnings.Add(api.ReasonSetupCommitted, id+lead+plain.Some(files, mostNamed)+rest)
		}
	}
	old := before[:shortCommit]
	warn(swept.Removed, ": the set-up's own changes to ", " were committed with the work, and have been taken out; "+
		"to have them back, run `git diff-tree -p --binary "+swept.Tip[:shortCommit]+" "+old+" | git apply`; an item keeps such a file if its page names it")
	warn(swept.Erased, ": the set-up's own changes to ", " were in its earlier commits, and have been taken out of those; `git log -p "+old+"` shows them as they were")
	warn(swept.Pushed, ": the set-up's own changes to ", " stay in the history, since its commits were pushed; replace any secret in them")
	warn(swept.Kept, " commits ", " just as the set-up left it; that is kept, because the item's page names the file")
	warn(swept.Doubtful, " commits ", " just as the set-up left it; that is kept, because it may result from the item's own changes; "+
		"if it is unwanted, take the item back with "+api.Run("undo", id).String())
}

// pathsIn returns the words of a text that look like paths. A plain word, such as "build", has to be in backticks.
func pathsIn(text string) (paths []string) {
	separates := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`,;:()[]<>'"*`, r) }
	for _, word := range strings.FieldsFunc(text, separates) {
		word = strings.TrimRight(word, ".!?")
		if strings.ContainsAny(word, "./`") {
			paths = append(paths, strings.TrimPrefix(strings.Trim(word, "`"), "./"))
		}
	}
	for at, quoted := range strings.Split(text, "`") {
		if at%2 == 1 {
			paths = append(paths, quoted) // it may have spaces
		}
	}
	return paths
}
