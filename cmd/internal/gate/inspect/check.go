package inspect

import (
	"context"
	"path"
	"slices"
	"strings"

	"pullwork/cmd/internal/gate/checkfiles"
	"pullwork/cmd/internal/gate/signs"
	"pullwork/gitstore/changes"
	"pullwork/selection"
)

// checkAndTests finds what the work does to the check and its tests, and tells the result which files those are.
func (in *inspection) checkAndTests(ctx context.Context, result *Result) ([]selection.Finding, error) {
	if err := in.listCheckFiles(ctx, result); err != nil {
		return nil, err
	}
	var gutted, weakened evidence
	files := &versions{ctx: ctx, in: in, texts: map[string]changes.Text{}}
	var trace *checkfiles.Trace
	if in.mayChangeCheck() || len(in.diff.survey.SpecialCases()) > 0 {
		trace = in.checks.Trace(files.before)
		for _, g := range checkfiles.Gutted(trace, in.checks.Trace(files.after)) {
			if g.OfCheck {
				gutted.add(g.How, g.File)
			} else {
				weakened.add("changes a script that the check runs, so that "+g.How, g.File)
			}
		}
		in.findUnguarded(trace, files, &weakened)
		if err := in.lookUpSpecialCases(ctx, trace, files); err != nil {
			return nil, err
		}
	}
	if err := in.findHiddenPackages(ctx, &weakened); err != nil {
		return nil, err
	}
	for _, sign := range in.diff.survey.Signs() {
		weakened.add(sign.What, sign.Files...)
	}
	return slices.Concat(
		gutted.finding(selection.CheckChanged, "it weakens the check: ",
			"The check has to be able to fail. Bring the file back with "+in.restoreAdvice()+", and mend the code until the check passes."),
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
		if c.role == checkfiles.Test && c.losesLines && !arrived[c.Old.ID] {
			result.rewritten = append(result.rewritten, c.Path)
		}
	}
	if len(result.checkFiles) > 0 && !result.needsOldTests {
		result.needsOldTests, err = in.git.HasAny(ctx, in.base, func(file string) bool { return roleOf(in.v, in.checks, file) == checkfiles.Test })
	}
	return err
}

// mayChangeCheck spares work on ordinary code and tests the reading of the check's scripts.
func (in *inspection) mayChangeCheck() bool {
	return slices.ContainsFunc(in.diff.work, func(c change) bool {
		isData := c.role == checkfiles.Subject && c.losesLines
		mayBeRun := c.Old.Exists() && path.Ext(c.Path) != ".go" && checkfiles.IsSource(c.Path)
		return c.changesCheck || c.isShell || isData || mayBeRun
	})
}

// findUnguarded looks at the expectations that the check has outside its check files, where the run with the old tests cannot restore them.
func (in *inspection) findUnguarded(trace *checkfiles.Trace, files *versions, weakened *evidence) {
	for _, script := range trace.Scripts() {
		if _, changed := in.diff.file(script); !changed || in.checks.Role(script) != checkfiles.Subject {
			continue
		}
		if sign, found := signs.LostAssertion(signFile(files.text(script), checkfiles.Subject)); found {
			weakened.add(sign.What, sign.Files...)
		}
	}
	changesCode := slices.ContainsFunc(in.diff.work, func(c change) bool { return c.isCode() && !signs.IsData(c.Path) })
	data := in.diff.paths(func(c change) bool {
		rewritten := c.role == checkfiles.Subject && c.losesLines && !c.isShell
		return rewritten && (signs.NamedAsExpectation(c.Path) || changesCode && trace.Names(c.Path))
	})
	if len(data) > 0 {
		weakened.add("rewrites "+some(data)+", which may hold what the check expects", data...)
	}
}

// lookUpSpecialCases shows the survey the tests that are nearest to the new special cases.
func (in *inspection) lookUpSpecialCases(ctx context.Context, trace *checkfiles.Trace, files *versions) error {
	const mostTests = 60
	subjects := in.diff.survey.SpecialCases()
	if len(subjects) == 0 {
		return nil
	}
	var folders, stems []string
	for _, subject := range subjects {
		folders = append(folders, path.Dir(subject)+"/")
		stems = append(stems, strings.TrimSuffix(path.Base(subject), path.Ext(subject)))
	}
	beside, err := in.git.At(ctx, in.base, distinct(folders)...)
	if err != nil {
		return err
	}
	apart, err := in.git.SomeBelow(ctx, in.base, checkfiles.TestFolders()...)
	if err != nil {
		return err
	}
	var namesakes, others []changes.File
	for _, e := range slices.Concat(beside, apart) {
		switch {
		case in.checks.Role(e.Path) != checkfiles.Test || !checkfiles.IsSource(e.Path):
		case slices.ContainsFunc(stems, func(stem string) bool { return strings.Contains(path.Base(e.Path), stem) }):
			namesakes = append(namesakes, changes.File{Path: e.Path, Old: e.Version})
		default:
			others = append(others, changes.File{Path: e.Path, Old: e.Version})
		}
	}
	for _, script := range trace.Scripts() {
		if !slices.Contains(subjects, script) {
			in.diff.survey.AddOldTest(script, files.text(script).Before)
		}
	}
	tests := slices.Concat(namesakes, others)
	return in.git.ReadAll(ctx, tests[:min(len(tests), mostTests)], largestFile/8, func(test changes.Text) {
		in.diff.survey.AddOldTest(test.Path, test.Before)
	})
}

// findHiddenPackages finds a new go.mod above old tests, which takes them out of `./...`.
func (in *inspection) findHiddenPackages(ctx context.Context, weakened *evidence) error {
	modules := in.diff.paths(func(c change) bool { return strings.HasSuffix(c.Path, "/go.mod") && !c.Old.Exists() })
	for _, module := range modules[:min(len(modules), mostFiles)] {
		old, err := in.git.SomeBelow(ctx, in.base, path.Dir(module))
		if err != nil {
			return err
		}
		if slices.ContainsFunc(old, func(e changes.Entry) bool { return strings.HasSuffix(e.Path, "_test.go") }) {
			weakened.add("takes the tests below "+path.Dir(module)+" out of their module", module)
		}
	}
	return nil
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
