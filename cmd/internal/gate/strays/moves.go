package strays

import (
	"context"
	"slices"
	"strings"

	"pullwork/cmd/internal/gate/blame"
	"pullwork/cmd/internal/plain"
	"pullwork/gitstore"
	"pullwork/gitstore/changes"
	"pullwork/gitstore/footprints"
)

// mostCommits bounds the commits that are listed for one move.
const mostCommits = 50

// moved returns the moves of shared refs that the agent has made so far.
func (j *judgement) moved(ctx context.Context) (moved blame.Moved, err error) {
	if !j.MayHaveMoved() {
		return moved, nil
	}
	logs := blame.Logs{Heads: map[string][]blame.Move{}}
	logs.Target, err = movesOf(ctx, j.repo, j.TargetRef, j.LastMoves[j.TargetRef])
	if err != nil {
		return moved, err
	}
	logs.Upstream, err = movesOf(ctx, j.repo, j.UpstreamRef, j.LastMoves[j.UpstreamRef])
	if err != nil {
		return moved, err
	}
	for _, dir := range j.Elsewhere() {
		worktree, err := gitstore.Open(dir)
		if err != nil {
			continue // its log has gone with it
		}
		var last footprints.Move
		if dir == j.Checkout {
			last = j.LastMoves[footprints.Head]
		}
		logs.Heads[dir], err = movesOf(ctx, worktree, footprints.Head, last)
		if err != nil {
			return moved, err
		}
	}
	return j.Moved(logs), nil
}

func movesOf(ctx context.Context, repo *gitstore.Repo, ref string, last footprints.Move) (moves []blame.Move, err error) {
	logged, err := footprints.MovesSince(ctx, repo, ref, last)
	for _, m := range logged {
		moves = append(moves, blame.Move{Move: m, Written: footprints.Written(repo, m.New)})
	}
	return moves, err
}

// An effect is what is left of some moves of one ref. Its commits are newest first.
type effect struct{ added, dropped []changes.Commit }

// effectOf leaves out what has been undone since, and commits that only came from the upstream, if that is given.
func (j *judgement) effectOf(ctx context.Context, moves []blame.Made, tip, upstream string) (e effect, err error) {
	git := changes.In(j.repo)
	var own []changes.Commit
	for _, m := range moves {
		if m.Old == "" {
			m.Old = j.TargetSHA
		}
		added, err := git.Line(ctx, m.New, slices.DeleteFunc([]string{m.Old, upstream}, isEmpty), mostCommits)
		if err != nil {
			return e, err
		}
		dropped, err := git.Line(ctx, m.Old, slices.DeleteFunc([]string{m.New, tip}, isEmpty), mostCommits)
		if err != nil {
			return e, err
		}
		own = append(added, own...)
		e.dropped = append(e.dropped, dropped...)
	}
	e.dropped = slices.DeleteFunc(e.dropped, func(c changes.Commit) bool { return slices.Contains(shasOf(own), c.SHA) })
	for _, c := range own {
		if isOn(ctx, j.repo, tip, c.SHA) && !isOn(ctx, j.repo, j.TargetSHA, c.SHA) {
			e.added = append(e.added, c)
		}
	}
	return e, nil
}

func isEmpty(text string) bool { return text == "" }

// isOn is false for a commit that git no longer has.
func isOn(ctx context.Context, repo *gitstore.Repo, tip, commit string) bool {
	if tip == "" {
		return false
	}
	reaches, _ := repo.Reaches(ctx, tip, commit)
	return reaches
}

func shasOf(commits []changes.Commit) (shas []string) {
	for _, c := range commits {
		shas = append(shas, c.SHA)
	}
	return shas
}

// moveDeeds finds what the agent did to the target, to its upstream, and to the branch of the main checkout.
func (j *judgement) moveDeeds(ctx context.Context) ([]Deed, error) {
	moved, err := j.moved(ctx)
	if err != nil || len(moved.Target)+len(moved.Upstream)+len(moved.Checkout) == 0 {
		return nil, err
	}
	target, err := j.ws.CommittedTarget(ctx)
	if err != nil {
		return nil, err
	}
	local, err := j.repo.BranchTip(ctx, j.Target)
	if err != nil {
		return nil, err
	}
	onLocal, err := j.effectOf(ctx, moved.Target, local, target.UpstreamSHA)
	if err != nil {
		return nil, err
	}
	onUpstream, err := j.effectOf(ctx, moved.Upstream, target.UpstreamSHA, "")
	if err != nil {
		return nil, err
	}
	deeds, err := j.localDeeds(ctx, onLocal, moved.Target)
	if err != nil {
		return nil, err
	}
	deeds = append(deeds, onUpstream.deeds(moved.Upstream, strings.TrimPrefix(j.UpstreamRef, "refs/remotes/"))...)
	if len(moved.Checkout) == 0 {
		return deeds, nil
	}
	deed := j.headDeed(moved.Checkout)
	swept, err := j.sweepOf(ctx, moved.Checkout, anyFile)
	swept.addTo(&deed)
	return append(deeds, deed), err
}

// localDeeds words the effect of some moves on this clone's branch of the target.
func (j *judgement) localDeeds(ctx context.Context, e effect, moves []blame.Made) ([]Deed, error) {
	deeds := e.deeds(moves, j.Target)
	for at := range deeds {
		deeds[at].Local = true
	}
	if len(e.added) == 0 {
		undone, err := j.undoneSweepDeeds(ctx, moves)
		return append(deeds, undone...), err
	}
	swept, err := j.sweepOf(ctx, moves, anyFile)
	swept.addTo(&deeds[0])
	return deeds, err
}

// deeds words the effect of some moves on a branch.
func (e effect) deeds(moves []blame.Made, branch string) (deeds []Deed) {
	if len(e.added) > 0 {
		revert := "git revert --no-edit"
		if slices.ContainsFunc(e.added, func(c changes.Commit) bool { return len(c.Parents) > 1 }) {
			revert += " -m 1"
		}
		var shas string
		for _, c := range e.added {
			shas += " " + short(c.SHA)
		}
		deeds = append(deeds, Deed{
			Message: "its agent put " + listed(e.added) + " on " + branch + " unchecked, with " + command(moves[len(moves)-1].By),
			Commits: shasOf(e.added), Show: "git show" + shas, Mend: []string{revert + shas},
		})
	}
	if len(e.dropped) > 0 {
		tip := short(e.dropped[0].SHA)
		deeds = append(deeds, Deed{
			Message: "its agent took " + listed(e.dropped) + " off " + branch + ", with " + command(moves[0].By),
			Dropped: e.dropped[0].SHA, Show: "git log " + plain.Arg(branch+".."+tip), Mend: []string{"git merge " + tip},
		})
	}
	return deeds
}

// headDeed words moves of the main checkout to other branches, or on one.
func (j *judgement) headDeed(moves []blame.Made) Deed {
	there := "git -C " + plain.Arg(j.Checkout)
	deed := Deed{Show: there + " reflog"}
	var words []string
	for _, m := range moves {
		from, to, switched := m.Switch()
		if !switched {
			words = append(words, "moved the main checkout's HEAD from "+short(m.Old)+" to "+short(m.New)+" ("+quoted(m.Why)+")")
			continue
		}
		words = append(words, "switched the main checkout from "+plain.Line(from)+" to "+plain.Line(to))
		if len(deed.Mend) == 0 {
			deed.Mend = []string{there + " checkout " + plain.Arg(from)}
		}
	}
	deed.Message = "its agent " + some(words)
	return deed
}
