package strays

import (
	"context"
	"slices"
	"strings"

	"pullwork/cmd/internal/gate/blame"
	"pullwork/cmd/internal/plain"
	"pullwork/gitstore/changes"
	"pullwork/gitstore/footprints"
)

// A sweep is the uncommitted work of others that an agent's commits in the main checkout took in.
type sweep struct {
	// yours were uncommitted before the attempt. Nothing tells who wrote those that are unknown.
	yours, unknown []string
	// commits have them, and lines are the commands that write their changes into the checkout again, both oldest first.
	commits, lines []string
}

// sweepOf looks at the commits among some moves, in the files that wanted accepts.
func (j *judgement) sweepOf(ctx context.Context, moves []blame.Made, wanted func(path string) bool) (s sweep, err error) {
	seen := j.lastSurvey()
	there := "git -C " + plain.Arg(j.Checkout)
	for _, m := range moves {
		if m.By.Verb != "commit" || m.By.Dir != j.Checkout || m.Old == "" {
			continue
		}
		files, err := changes.In(j.repo).Between(ctx, m.Old, m.New)
		if err != nil {
			return s, err
		}
		var paths []string
		for _, file := range files {
			if wanted(file.Path) && j.addSwept(&s, file.Path, seen) {
				paths = append(paths, pathspec(file.Path))
			}
		}
		if len(paths) == 0 {
			continue
		}
		diff := there + " diff-tree -p --binary " + short(m.Old) + " " + short(m.New)
		if len(paths) <= mostPaths {
			diff += " -- " + strings.Join(paths, " ")
		}
		s.commits = append(s.commits, short(m.New))
		s.lines = append(s.lines, diff+" | "+there+" apply -C1") // it changes nothing unless all of it fits
	}
	return s, nil
}

func anyFile(string) bool { return true }

// addSwept adds a file, unless it has only the agent's work.
func (j *judgement) addSwept(s *sweep, path string, seen *survey) bool {
	if slices.Contains(s.yours, path) || slices.Contains(s.unknown, path) {
		return true
	}
	var during []blame.Change
	if h := seen.Changed[footprints.Name(path)]; h != nil {
		during = slices.DeleteFunc(slices.Clone(h.Changes), func(c blame.Change) bool { return !j.Spans(c.From, c.To) })
	}
	isOld := !j.Spans(j.Began, footprints.Stat(j.Checkout, footprints.Name(path)).Changed)
	switch {
	case isOld, len(during) > 0 && during[0].WasDirty:
		s.yours = append(s.yours, path)
	case len(during) > 1 || !j.Claims(path):
		s.unknown = append(s.unknown, path)
	default:
		return false
	}
	return true
}

// addTo names the files in a deed, and has its mend leave their changes in the checkout, uncommitted.
func (s sweep) addTo(deed *Deed) {
	if len(s.lines) == 0 {
		return
	}
	var names []string
	if len(s.yours) > 0 {
		names = append(names, "your uncommitted "+many(s.yours))
	}
	if len(s.unknown) > 0 {
		names = append(names, "changes that may be yours in "+many(s.unknown))
	}
	deed.Message += "; that included " + strings.Join(names, ", and ")
	deed.Files = slices.Concat(s.yours, s.unknown)
	deed.Mend = []string{strings.Join(slices.Concat(deed.Mend, s.lines), " && ")} // one line, since its first part alone would take them away
}

// undoneSweepDeeds is for commits in the checkout that the target no longer has. What they took in may have gone with them.
func (j *judgement) undoneSweepDeeds(ctx context.Context, moves []blame.Made) ([]Deed, error) {
	seen := j.lastSurvey()
	swept, err := j.sweepOf(ctx, moves, func(path string) bool {
		_, isBack := seen.Files[footprints.Name(path)]
		return !isBack
	})
	if err != nil || len(swept.commits) == 0 {
		return nil, err
	}
	deed := Deed{
		Message: "its agent committed " + some(swept.commits) + " in the main checkout, which " + j.Target + " no longer has",
		Show:    "git show " + strings.Join(swept.commits, " "),
	}
	swept.addTo(&deed)
	return []Deed{deed}, nil
}
