package inspect

import (
	"context"
	"slices"
	"strings"

	"pullwork/gitstore"
	"pullwork/gitstore/changes"
)

// Bounds on how far back the target's history is read.
const (
	mostLandings   = 200
	recentLandings = 20
)

// meanwhile returns the target's commits that the branch took in after it was begun, newest first. A
// clean merge keeps those that it has not taken in. Since the branch's history may have been
// rewritten, the earliest of several signs of its start counts.
func (in *inspection) meanwhile(ctx context.Context) ([]changes.Commit, error) {
	starts, err := in.starts(ctx)
	if err != nil {
		return nil, err
	}
	starts, err = in.git.Present(ctx, missingFrom([]string{in.fork, in.v.Target.SHA}, starts))
	if err != nil {
		return nil, err
	}
	var landed []changes.Commit
	for _, start := range starts {
		since, err := in.git.Line(ctx, in.fork, []string{start}, mostLandings)
		if err != nil {
			return nil, err
		}
		// A start that the target's history no longer leads to tells nothing.
		reached := len(since) == 0 || len(since[len(since)-1].Parents) > 0
		if reached && len(since) > len(landed) {
			landed = since
		}
	}
	if len(in.moves) == 0 && len(in.commits) > 0 {
		// With no reflog, only the dates tell of a rebase.
		begun := slices.MinFunc(in.commits, func(a, b changes.Commit) int { return a.Authored.Compare(b.Authored) }).Authored
		recent, err := in.git.Line(ctx, in.fork, nil, recentLandings)
		if err != nil {
			return nil, err
		}
		recent = slices.DeleteFunc(recent, func(c changes.Commit) bool { return len(c.Items) == 0 || !c.Committed.After(begun) })
		if len(recent) > len(landed) {
			landed = recent
		}
	}
	return in.ofOthers(landed), nil
}

// ofOthers leaves out the landings of the work's own items, as of an earlier try that was undone.
func (in *inspection) ofOthers(landed []changes.Commit) []changes.Commit {
	return slices.DeleteFunc(landed, func(c changes.Commit) bool {
		return slices.ContainsFunc(c.Items, func(id string) bool {
			return slices.ContainsFunc(in.items, func(it item) bool { return gitstore.TrailerFor(it.record.ID) == gitstore.TrailerFor(id) })
		})
	})
}

// starts returns commits that the branch had, or stood on, early in its life.
func (in *inspection) starts(ctx context.Context) (starts []string, err error) {
	own := map[string]changes.Commit{}
	for _, c := range in.commits {
		own[c.SHA] = c
	}
	first := in.Tip
	for len(own[first].Parents) > 0 {
		first = own[first].Parents[0]
	}
	starts = []string{first}
	for _, record := range in.Records {
		if record.Return != nil && record.Return.Commit != "" {
			starts = append(starts, record.Return.Commit)
		}
		if record.Merge != nil && record.Merge.Tip != "" {
			starts = append(starts, record.Merge.Tip)
		}
	}
	logged, err := in.loggedStart(ctx)
	return append(starts, logged...), err
}

// loggedStart returns where the reflog says that this work began: where the branch was made or, on one that
// serves for item after item, at its last commit that has landed.
func (in *inspection) loggedStart(ctx context.Context) ([]string, error) {
	if len(in.moves) == 0 {
		return nil, nil
	}
	if in.moves[0].SHA == in.fork {
		return []string{in.fork}, nil
	}
	commits, err := in.git.Commits(ctx, placesOf(in.moves), []string{in.v.Target.SHA})
	if err != nil {
		return nil, err
	}
	unlanded := shasOf(commits)
	start := in.moves[0]
	for _, m := range in.moves {
		hasLanded := strings.HasPrefix(m.Why, "commit") && !unlanded[m.SHA]
		if hasLanded || strings.HasPrefix(m.Why, "branch: ") {
			start = m
		}
	}
	return []string{start.SHA}, nil
}
