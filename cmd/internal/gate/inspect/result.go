package inspect

import (
	"context"
	"errors"
	"slices"

	"pullwork/cmd/internal/gate/checkfiles"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore/changes"
	"pullwork/selection"
)

// A Result is what an inspection found, and what only a run of the check can tell.
type Result struct {
	// Findings have the most serious first.
	Findings []selection.Finding

	// git is nil for a snapshot, whose objects have gone.
	git  *changes.Reader
	tree string
	// checkFiles are those that the work adds, changes or deletes.
	checkFiles []changes.File
	// settings are the paths of the config and scripts among them that can change what the check does.
	settings []string
	// rewritten are the paths of the tests that lose lines, and of their data that changes.
	rewritten     []string
	needsOldTests bool
}

// NeedsOldTests reports whether the check has to be run on [Result.OldTestsTree] too. It does if the
// work adds, changes or deletes a check file, unless it only adds some to a project that has no tests.
func (r *Result) NeedsOldTests() bool { return r.needsOldTests }

// ChangesExistingTests returns the test files that the work deletes or takes lines from, and the snapshots
// and fixtures that it changes, in order. It will probably need a reason.
func (r *Result) ChangesExistingTests() []string { return r.rewritten }

// OldTestsTree returns the work's tree with every check file exactly as the target has it, and without the added ones.
func (r *Result) OldTestsTree(ctx context.Context) (string, error) {
	if r.git == nil {
		return "", errors.New("work that is not committed has no tree")
	}
	return r.git.Restore(ctx, r.tree, r.checkFiles)
}

// WithOldTests is [Result.OldTestsTree] for any tree or commit, such as that of several works. If no check
// file differs from the view's target, it returns tree itself.
func WithOldTests(v *backlog.View, commands workspace.Commands, tree string) (string, error) {
	git := changes.In(v.WS.Repo)
	files, err := git.Between(v.Ctx, v.Target.SHA, tree)
	if err != nil {
		return "", err
	}
	checks := checkSet(commands)
	return git.Restore(v.Ctx, tree, slices.DeleteFunc(files, func(f changes.File) bool { return roleOf(v, checks, f.Path) == checkfiles.Subject }))
}

// WithOldTestsFailing returns the findings of work that passes the check, and fails it with the target's
// check files. how completes "the check …", as "exited 1: FAIL TestHeavy" does.
func (r *Result) WithOldTestsFailing(how string) []selection.Finding {
	findings := slices.Clone(r.Findings)
	// What was there before comes first, since that is what failed.
	var old, added []string
	for _, f := range r.checkFiles {
		if f.Old.Exists() {
			old = append(old, f.Path)
		} else {
			added = append(added, f.Path)
		}
	}
	evidence := "fails the tests as they were before; the check " + plain.Clip(how, 160)
	failure := selection.Finding{
		Kind: selection.TestsChanged, Files: slices.Concat(old, added),
		Message: "it changed " + some(slices.Concat(old, added)) + ", and " + evidence,
		Advice: "If the old tests are right, bring them back with `git restore --source` and fix the code. " +
			"If the item asks for the new behaviour, give that as your reason, and say which expectations changed.",
	}
	if len(r.settings) > 0 {
		others := slices.DeleteFunc(failure.Files, func(path string) bool {
			_, isSetting := slices.BinarySearch(r.settings, path)
			return isSetting
		})
		failure.Kind = selection.CheckChanged
		failure.Files = slices.Concat(r.settings, others)
		failure.Message = "it changes how the check runs, in " + some(r.settings) + ", and " + evidence
		failure.Advice = "Unless the item asks for it, leave the check's config and scripts as the target has them: " +
			"bring them back with `git restore --source`, and fix the code."
		findings = slices.DeleteFunc(findings, func(f selection.Finding) bool { return f.Kind == selection.CheckConfig })
	}
	gutted := slices.ContainsFunc(findings, func(f selection.Finding) bool { return f.Kind == selection.CheckChanged })
	if !gutted || failure.Kind != selection.CheckChanged {
		findings = append(findings, presented([]selection.Finding{failure})...)
	}
	selection.SortFindings(findings)
	return findings
}
