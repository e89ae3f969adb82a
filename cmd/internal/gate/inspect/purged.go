package inspect

import (
	"context"
	"slices"
	"strings"

	"pullwork/cmd/internal/config"
	"pullwork/cmd/internal/plain"
	"pullwork/gitstore/changes"
	"pullwork/selection"
)

// mostPurgedTips bounds the trial merges of one inspection. More lines of lost history than that are held unseen.
const mostPurgedTips = 4

// A past is where one copy of the target has been.
type past struct {
	name string
	// tip is where it is now. kept are further commits that are not lost, and former where it was.
	tip          string
	kept, former []string
}

func (in *inspection) purged(ctx context.Context) ([]selection.Finding, error) {
	pasts, err := in.pasts(ctx)
	if err != nil {
		return nil, err
	}
	for _, p := range pasts {
		lost, files, err := in.bringsBack(ctx, p)
		if err != nil {
			return nil, err
		}
		if len(lost) == 0 {
			continue
		}
		message := "it would bring back " + plain.Count(len(lost), "commit") + " that " + p.name + " had and no longer has, such as " +
			short(lost[0].SHA) + " " + quoted([]string{lost[0].Subject})
		if len(files) > 0 {
			message += ", with " + some(files)
		}
		return []selection.Finding{{
			Kind: selection.Purged, Files: files, Message: message,
			Advice: "Somebody took those commits out, and only a person can say whether they may return.",
		}}, nil
	}
	return nil, nil
}

// pasts returns those of the target and, where it differs, of its upstream.
func (in *inspection) pasts(ctx context.Context) ([]past, error) {
	t := in.v.Target
	local, err := in.git.BranchMoves(ctx, t.Branch)
	if err != nil {
		return nil, err
	}
	remote, err := in.git.UpstreamMoves(ctx, t)
	if err != nil {
		return nil, err
	}
	target := past{name: t.Branch, tip: t.SHA, former: placesOf(local)}
	for _, record := range in.Records {
		// Another clone's target may have commits that it has yet to push.
		if record.Merge != nil && record.Merge.Tip != "" && !in.v.WS.InOtherClone(record.Merge.Holder) {
			target.former = append(target.former, record.Merge.Tip)
		}
	}
	if len(local)+len(remote) == 0 {
		target.former = append(target.former, in.startOnTarget()...)
	}
	if t.Diverged {
		// The target is then the upstream, and what only the local branch has is waiting to be pushed.
		unpushed, err := in.v.WS.Repo.BranchTip(ctx, t.Branch)
		if err != nil {
			return nil, err
		}
		target.kept = []string{unpushed}
	}
	return []past{{name: t.Remote + "/" + t.Branch, tip: t.UpstreamSHA, former: placesOf(remote)}, target}, nil
}

// startOnTarget returns the commit that the branch was made from, unless that may be other work than the target's.
func (in *inspection) startOnTarget() []string {
	if len(in.moves) == 0 {
		return nil
	}
	from := strings.TrimPrefix(in.moves[0].Why, "branch: Created from ")
	if !slices.Contains([]string{in.moves[0].SHA, in.v.Target.Branch, in.v.Target.Ref}, from) {
		return nil
	}
	for _, it := range in.items {
		if it.task != nil && len(it.task.Item.BlockedBy) > 0 {
			return nil
		}
	}
	return []string{in.moves[0].SHA}
}

func placesOf(moves []changes.Move) (shas []string) {
	for _, m := range moves {
		shas = append(shas, m.SHA)
	}
	return plain.Distinct(shas)
}

// bringsBack returns the lost commits that the work would bring back, newest first, and their files.
func (in *inspection) bringsBack(ctx context.Context, p past) (lost []changes.Commit, files []string, err error) {
	former := missingFrom([]string{p.tip}, plain.Distinct(p.former))
	if len(former) == 0 {
		return nil, nil, nil
	}
	current := append([]string{p.tip}, p.kept...)
	// Mostly nothing was lost, which all the work of a round learns with one question.
	if gone, err := in.git.Commits(ctx, former, current); err != nil || len(gone) == 0 {
		return nil, nil, err
	}
	// A branch that was rebased or squashed has left such commits behind, and may still have their files.
	tips := append([]string{in.Tip}, placesOf(in.moves)...)
	candidates, err := in.git.Commits(ctx, tips, current)
	if err != nil || len(candidates) == 0 {
		return nil, nil, err
	}
	own, err := in.git.Commits(ctx, tips, slices.Concat(current, former))
	if err != nil || len(own) == len(candidates) {
		return nil, nil, err
	}
	isOwn := shasOf(own)
	lost = slices.DeleteFunc(candidates, func(c changes.Commit) bool { return isOwn[c.SHA] })
	made, err := in.git.MadeBy(ctx, lost)
	if err != nil {
		return nil, nil, err
	}
	lacking, err := in.git.Commits(ctx, []string{in.Tip}, current)
	if err != nil {
		return nil, nil, err
	}
	inBranch := shasOf(lacking)
	carried := slices.DeleteFunc(slices.Clone(lost), func(c changes.Commit) bool { return !inBranch[c.SHA] })
	matters, err := in.loseContent(ctx, p, carried, made)
	if matters || err != nil {
		return carried, pathsOf(carried, made), err
	}
	lost, files = in.copiesOf(lost, made)
	return lost, files, nil
}

// loseContent reports whether some commits have anything that the rewritten history lacks. They have not after a plain rebase.
func (in *inspection) loseContent(ctx context.Context, p past, lost []changes.Commit, made map[string][]changes.File) (bool, error) {
	tips := tipsOf(lost)
	if len(tips) > mostPurgedTips {
		return true, nil
	}
	for _, tip := range tips {
		if unmerged, err := in.v.WS.Repo.Unmerged(ctx, tip, p.tip); unmerged || err != nil {
			return true, err
		}
	}
	if in.commands.Style == config.StyleSquash && p.tip == in.v.Target.SHA {
		return false, nil // the commits themselves do not land
	}
	// A file that was added and deleted again shows in no merge. Getting rid of one is the usual reason for a purge.
	var deleted []changes.File
	for _, c := range lost {
		deleted = append(deleted, slices.DeleteFunc(slices.Clone(made[c.SHA]), func(f changes.File) bool { return f.New.Exists() })...)
	}
	for _, f := range deleted[:min(len(deleted), mostFiles)] {
		if had, err := in.git.EverHad(ctx, p.tip, f.Path, f.Old.ID); !had || err != nil {
			return true, err
		}
	}
	return false, nil
}

// copiesOf returns those of some lost commits whose new files the work adds to the target again.
func (in *inspection) copiesOf(lost []changes.Commit, made map[string][]changes.File) (copied []changes.Commit, files []string) {
	for _, c := range lost {
		count := len(files)
		for _, f := range made[c.SHA] {
			if now, changed := in.diff.file(f.Path); changed && f.New.Exists() && now.New.ID == f.New.ID {
				files = append(files, f.Path)
			}
		}
		if len(files) > count {
			copied = append(copied, c)
		}
	}
	return copied, files
}

// tipsOf returns those of some commits that are no parent of another.
func tipsOf(commits []changes.Commit) []string {
	var all, parents []string
	for _, c := range commits {
		all = append(all, c.SHA)
		parents = append(parents, c.Parents...)
	}
	return missingFrom(parents, all)
}

func pathsOf(commits []changes.Commit, made map[string][]changes.File) (paths []string) {
	for _, c := range commits {
		for _, f := range made[c.SHA] {
			paths = append(paths, f.Path)
		}
	}
	return plain.Distinct(paths)
}
