package gsd

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"pullwork/markdown/internal/outline"
	"pullwork/markdown/internal/page"
)

// IsForLater reports whether a phase is 999, 999.1 or the like, where GSD keeps ideas.
func IsForLater(phase string) bool { return phase == "999" || strings.HasPrefix(phase, "999.") }

// OpenPhases returns, in order, the numbers of the phases that have a folder in dir or a box in
// the roadmap above it, and are still to be carried out for all that those say. The
// folders of the phases in planned are not looked at, and those are not returned.
func OpenPhases(root fs.FS, dir string, planned []string) []string {
	settled := map[string]bool{}
	for _, phase := range planned {
		settled[phaseKey(phase)] = true
	}
	phases, closed := roadmapPhases(root, path.Join(path.Dir(dir), "ROADMAP.md"))
	for _, phase := range closed {
		settled[phaseKey(phase)] = true
	}
	entries, _ := fs.ReadDir(root, dir) // only the target may have it
	for _, entry := range entries {
		folder := path.Join(dir, entry.Name())
		switch phase := Phase(folder + "/PLAN.md"); {
		case !entry.IsDir(), phase == "", settled[phaseKey(phase)]:
		case wasCarriedOut(root, folder):
			settled[phaseKey(phase)] = true
		default:
			phases = append(phases, phase)
		}
	}
	phases = slices.DeleteFunc(phases, func(phase string) bool { return settled[phaseKey(phase)] || IsForLater(phase) })
	slices.SortStableFunc(phases, ComparePhases)
	return phases
}

func phaseKey(phase string) string { return strings.Join(sortable(phase), ".") }

// wasCarriedOut reports whether a phase's folder has a summary, as work that needed no plan leaves.
func wasCarriedOut(root fs.FS, folder string) bool {
	entries, _ := fs.ReadDir(root, folder) // what cannot be listed has none
	return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return PlanOf(path.Join(folder, e.Name())) != "" })
}

var phaseBox = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^\s*[-*+] \[(.)\] [*_~]*Phase (\d+[a-z]?(?:\.\d+)*)\b`)
})

// roadmapPhases reads the roadmap's checklist. A phase that is ticked or struck out is closed.
func roadmapPhases(root fs.FS, file string) (open, closed []string) {
	if info, err := fs.Stat(root, file); err != nil || !info.Mode().IsRegular() || info.Size() > page.MaxSize {
		return nil, nil
	}
	data, _ := fs.ReadFile(root, file) // one that cannot be read lists no phases
	roadmap, _ := page.Split(data)
	for _, line := range outline.OutsideFences(roadmap.Text, 0) {
		switch box := phaseBox().FindStringSubmatch(line); {
		case box == nil:
		case box[1] == " " && !strings.Contains(box[0], "~~"):
			open = append(open, box[2])
		default:
			closed = append(closed, box[2])
		}
	}
	return open, closed
}
