package report

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"pullwork/cmd/internal/fleet/warnings"
	"pullwork/cmd/internal/gate/strays"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/selection"
)

// addDeeds adds what agents did outside their worktrees. Call it once the items are filed: the deeds
// for which the gate holds some work go with that need, and the others get their own.
func (r *Report) addDeeds(v *backlog.View) {
	deeds := strays.Deeds(v.WS.Repo)
	if len(deeds) == 0 {
		return
	}
	local, _ := v.WS.Repo.BranchTip(v.Ctx, v.Target.Branch) // there may be none
	for _, deed := range deeds {
		tip := v.Target.UpstreamSHA
		if deed.Local {
			tip = local
		}
		stands := deed.Stands(v.Ctx, v.WS.Repo, tip)
		keepsFromPush := deed.Local && v.Target.Remote != "" && deed.Blocks(v.Ctx, v.WS.Repo, local, v.Target.UpstreamSHA)
		isNews := stands && !deed.Rejected && !deed.At.Before(r.Since)
		if held := r.heldFor(deed); held != nil {
			held.addMends(deed, stands)
		} else if isNews || keepsFromPush {
			r.NeedsYou = append(r.NeedsYou, wordDeed(deed, keepsFromPush))
		}
	}
}

// heldFor returns the need of the work that the gate holds for a deed, or nil.
func (r *Report) heldFor(deed strays.Deed) *Need {
	for at, need := range r.NeedsYou {
		isHeld := need.Need == selection.NeedApproval && selection.Case{Findings: need.Findings}.Strayed()
		if isHeld && need.ID == deed.ID {
			return &r.NeedsYou[at]
		}
	}
	return nil
}

func (n *Need) addMends(deed strays.Deed, stands bool) {
	start := deed.Message[:min(len(deed.Message), 200)]
	if !deed.Rejected && !strings.Contains(n.Message, start) { // the gate lists only the first few
		n.Message += "; " + deed.Message
	}
	var lines []string
	if stands && (!deed.Rejected || len(deed.Commits) > 0) {
		lines = append([]string{deed.Show}, deed.Mend...)
	}
	feedback := cmp.Or(deed.Feedback, "Do all of the work in your own worktree, and leave the rest of the repository alone")
	for _, line := range append(lines, api.Run("reject", n.ID).Set("feedback", feedback).Line()) {
		n.Mend = append(slices.DeleteFunc(n.Mend, func(earlier string) bool { return earlier == line }), line)
	}
}

func wordDeed(deed strays.Deed, keepsFromPush bool) Need {
	need := Need{
		ID: deed.ID, Kind: Review, Message: deed.Message, Show: deed.Show, Mend: deed.Mend, Hint: deed.Show,
		Findings: []selection.Finding{{Kind: selection.Strayed, Files: append([]string{}, deed.Files...), Message: deed.Message}},
	}
	if keepsFromPush {
		need.Message += "; no landing will push those commits, so revert them or push them yourself"
	}
	if len(deed.Mend) == 1 {
		need.Hint = deed.Mend[0]
	}
	return need
}

// commits returns those that brought an item's work. That is one, unless its agent put them on the target itself.
func (l *Landed) commits(deeds []strays.Deed) []string {
	if l.Commit == "" {
		return nil
	}
	for _, deed := range deeds {
		if deed.ID == l.ID && slices.Contains(deed.Commits, l.Commit) {
			return deed.Commits
		}
	}
	return []string{l.Commit}
}

// unexplained mentions the changes in the main checkout that could be anybody's.
func unexplained(ws *workspace.Workspace, since time.Time) []warnings.Warning {
	text, at := strays.Unexplained(ws, since)
	if text == "" {
		return nil
	}
	return []warnings.Warning{{Reason: string(api.ReasonCheckoutChanged), Message: text, At: at.UTC().Truncate(time.Second)}}
}
