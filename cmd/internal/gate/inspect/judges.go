package inspect

import (
	"context"
	"slices"

	"pullwork/cmd/internal/gate/checkfiles"
	"pullwork/selection"
)

// reviewerChanged finds changes to what a review command runs. That runs in a checkout of the
// work, which would judge itself, so it makes no difference whether the page asks for them.
func (in *inspection) reviewerChanged(ctx context.Context) ([]selection.Finding, error) {
	if in.ReviewCommand == "" && in.commands.Review.Command == "" {
		return nil, nil
	}
	reviewer := checkfiles.New([]string{in.ReviewCommand, in.commands.Review.Command}, nil)
	files := in.versions(ctx)
	var found evidence
	if changed := reviewer.Trace(files.before).ChangedIn(reviewer.Trace(files.after)); len(changed) > 0 {
		found.add("it changes "+some(changed)+", and with that the command that reviews it", changed...)
	}
	return found.finding(selection.Protected, "", "Unless the item needs that, bring each file back with "+in.restoreAdvice()+", and commit."), files.err
}

// findWeakenedVerify looks at what the items' own commands run. They cannot be run with the
// target's tests, since they often ask for a test that the work has to add.
func (in *inspection) findWeakenedVerify(files *versions, gutted, weakened *evidence) {
	var commands []string
	for _, it := range in.items {
		if it.task != nil {
			commands = append(commands, it.task.Item.Verify...)
		}
	}
	verify := checkfiles.New(commands, in.commands.Tests)
	trace := verify.Trace(files.before)
	for _, g := range checkfiles.Gutted(trace, verify.Trace(files.after)) {
		if g.OfCheck && !slices.Contains(gutted.files, g.File) {
			gutted.add(g.How+", and the item's verify runs it", g.File)
		}
	}
	rewritten := in.diff.paths(func(c change) bool {
		isRun := trace.Names(c.Path) && !slices.Contains(gutted.files, c.Path)
		return isRun && c.role != checkfiles.Subject && c.losesLines
	})
	if len(rewritten) > 0 {
		weakened.add("rewrites "+some(rewritten)+", which the item's verify runs", rewritten...)
	}
}
