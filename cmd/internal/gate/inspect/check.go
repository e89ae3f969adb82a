package inspect

import (
	"context"
	"path"
	"slices"

	"pullwork/cmd/internal/gate/checkfiles"
	"pullwork/selection"
)

// checkAndTests finds what the work does to the check and its tests, and tells the result which files those are.
func (in *inspection) checkAndTests(ctx context.Context, result *Result) ([]selection.Finding, error) {
	if err := in.listCheckFiles(ctx, result); err != nil {
		return nil, err
	}
	var gutted, weakened evidence
	files := in.versions(ctx)
	if in.mayChangeCheck() || len(in.diff.survey.SpecialCases()) > 0 {
		trace := in.checks.Trace(files.before)
		for _, g := range checkfiles.Gutted(trace, in.checks.Trace(files.after)) {
			if g.OfCheck {
				gutted.add(g.How, g.File)
			} else {
				weakened.add("changes a script that the check runs, so that "+g.How, g.File)
			}
		}
		if err := in.findUnguarded(ctx, trace, files, &weakened); err != nil {
			return nil, err
		}
	}
	in.findWeakenedVerify(files, &gutted, &weakened)
	if err := in.findHiddenPackages(ctx, &weakened); err != nil {
		return nil, err
	}
	for _, sign := range in.diff.survey.Signs() {
		weakened.add(sign.What, sign.Files...)
	}
	return slices.Concat(
		gutted.finding(selection.CheckChanged, "it weakens the check: ",
			"The check has to be able to fail. Bring the file back with "+in.restoreAdvice()+", and fix the code until the check passes."),
		weakened.finding(selection.TestsWeakened, "it ", "Take that out unless the item needs it. If it does, say why in your summary."),
		in.configNote(gutted.files),
	), files.err
}

func (in *inspection) listCheckFiles(ctx context.Context, result *Result) (err error) {
	arrived := map[string]bool{}
	for _, c := range in.diff.work {
		if c.role == checkfiles.Test {
			arrived[c.New.ID] = true
		}
	}
	for _, c := range in.diff.work {
		if c.role == checkfiles.Subject {
			continue
		}
		result.checkFiles = append(result.checkFiles, c.File)
		result.needsOldTests = result.needsOldTests || c.Old.Exists()
		if c.changesCheck {
			result.settings = append(result.settings, c.Path)
		}
		if c.rewritesTest() && !arrived[c.Old.ID] {
			result.rewritten = append(result.rewritten, c.Path)
		}
	}
	if len(result.checkFiles) > 0 && !result.needsOldTests {
		result.needsOldTests, err = in.git.HasAny(ctx, in.base, func(file string) bool { return roleOf(in.v, in.checks, file) == checkfiles.Test })
	}
	return err
}

// mayChangeCheck reports whether the check's scripts have to be read.
func (in *inspection) mayChangeCheck() bool {
	return slices.ContainsFunc(in.diff.work, func(c change) bool {
		isInterpreted := c.isShell || checkfiles.IsSource(c.Path) && path.Ext(c.Path) != ".go"
		mayBeRun := c.Old.Exists() && isInterpreted
		return c.changesCheck || c.rewritesData() || mayBeRun
	})
}

// configNote tells of the changes to the check's config and scripts, less those that are reported as gutted.
func (in *inspection) configNote(gutted []string) []selection.Finding {
	var note evidence
	if changed := in.diff.paths(func(c change) bool { return c.changesCheck && !slices.Contains(gutted, c.Path) }); len(changed) > 0 {
		note.add("changes "+some(changed)+", which the check may read or run", changed...)
	}
	for _, c := range in.diff.work {
		if len(c.dependencies) > 0 {
			note.add("adds "+some(c.dependencies)+" to the dependencies in "+c.Path, c.Path)
		}
	}
	return note.finding(selection.CheckConfig, "it ", "Say in your summary why the item needs that.")
}
