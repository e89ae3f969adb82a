package inspect

import (
	"context"
	"path"
	"slices"
	"strings"

	"pullwork/cmd/internal/gate/checkfiles"
	"pullwork/cmd/internal/gate/signs"
	"pullwork/cmd/internal/plain"
	"pullwork/gitstore/changes"
)

// Bounds on the unchanged tests that are read.
const (
	mostTests   = 60
	largestTest = 256 << 10
)

// findUnguarded looks for what the run with the old tests cannot see: expectations that are kept
// outside the check files, and code that knows the tests' cases.
func (in *inspection) findUnguarded(ctx context.Context, trace *checkfiles.Trace, files *versions, weakened *evidence) error {
	survey := &in.diff.survey
	subjects := survey.SpecialCases()
	for _, script := range trace.Scripts() {
		text := files.text(script)
		if !slices.Contains(subjects, script) {
			survey.AddOldTest(script, text.Before)
		}
		sign, lost := signs.LostAssertion(signFile(text, checkfiles.Subject))
		if lost && in.checks.Role(script) == checkfiles.Subject {
			weakened.add(sign.What, sign.Files...)
		}
	}
	code := in.diff.paths(func(c change) bool { return c.isCode() && (c.isShell || !signs.IsData(c.Path)) })
	// A test that opens a file by its name fails by itself if that has only moved.
	moved := in.diff.moved()
	var data, unnamed []string
	for _, file := range in.diff.paths(change.rewritesData) {
		if signs.NamedAsExpectation(file) || len(code) > 0 && trace.Names(file) {
			data = append(data, file)
		} else if len(code) > 0 && !moved[file] && len(unnamed) < mostFiles {
			unnamed = append(unnamed, file)
		}
	}
	if len(unnamed) > 0 {
		subjects = slices.Concat(subjects, code)
	}
	err := in.readTestsNear(ctx, subjects, func(test changes.Text) {
		survey.AddOldTest(test.Path, test.Before)
		for _, file := range unnamed {
			if signs.Opens(test.Before, file) {
				data = append(data, file)
			}
		}
	})
	if len(data) > 0 {
		weakened.add("rewrites "+some(data)+", which may hold what the check expects", data...)
	}
	return err
}

// readTestsNear calls each with the target's version of the tests that are likeliest to cover some files.
func (in *inspection) readTestsNear(ctx context.Context, subjects []string, each func(changes.Text)) error {
	if len(subjects) == 0 {
		return nil
	}
	var folders, stems []string
	for _, subject := range subjects[:min(len(subjects), mostFiles)] {
		folders = append(folders, path.Dir(subject)+"/")
		stems = append(stems, strings.TrimSuffix(path.Base(subject), path.Ext(subject)))
	}
	beside, err := in.git.At(ctx, in.base, plain.Distinct(folders)...)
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
		case !checkfiles.IsSource(e.Path) || in.checks.Role(e.Path) != checkfiles.Test:
		case slices.ContainsFunc(stems, func(stem string) bool { return strings.Contains(path.Base(e.Path), stem) }):
			namesakes = append(namesakes, changes.File{Path: e.Path, Old: e.Version})
		default:
			others = append(others, changes.File{Path: e.Path, Old: e.Version})
		}
	}
	tests := slices.Concat(namesakes, others)
	return in.git.ReadAll(ctx, tests[:min(len(tests), mostTests)], largestTest, each)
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
