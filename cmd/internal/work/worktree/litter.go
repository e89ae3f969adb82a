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
// the work. Nobody may be at work on the branch. Sweep returns its commit, or "" if it did not look.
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
	swept, err := landing.Worktree(at.Worktree.Path).Sweep(v.Ctx, landing.Sweep{Branch: h.Branch, Tip: at.Commit, Bases: bases, Wanted: wanted})
	if err != nil {
		return "", api.Fail(api.Unverified, api.ReasonWorktreeFailed, "what the set-up changed cannot be taken out of the commits on "+h.Branch+": "+err.Error(),
			"put that right in %s, then run %s", api.Text(at.Worktree.Path), api.Run("land"))
	}
	if len(swept.Removed) > 0 {
		warnings.Add(api.ReasonSetupCommitted, "the set-up's own changes to "+plain.Some(swept.Removed, 3)+
			" were committed with the work, and have been taken out; an item that is to commit such a file has to name it on its page")
	}
	if len(swept.Kept) > 0 {
		warnings.Add(api.ReasonSetupCommitted, records[0].ID+" commits "+plain.Some(swept.Kept, 3)+" just as the set-up left it, which stays since its page names that")
	}
	return swept.Tip, nil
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
