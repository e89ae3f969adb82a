package queue

import (
	"slices"
	"strings"

	"pullwork/gitstore/changes"
)

// largestMarked is the most bytes that a file may have to be searched for conflict markers.
const largestMarked = 64 << 20

// leftMarkers finds the files of an earlier conflict that were committed as git left them.
// The check may never read those files. What git cannot read is left to the gate, which holds it.
func (r *Returner) leftMarkers(w *Work) (paths []string) {
	if w.Items[0].Record.Return == nil {
		return nil
	}
	v := r.View
	git := changes.In(v.WS.Repo)
	files, _ := git.Between(v.Ctx, v.Target.SHA, w.Tip)
	files = slices.DeleteFunc(files, func(f changes.File) bool {
		_, own := slices.BinarySearch(w.Files, f.Path)
		return !own || !f.New.IsFile()
	})
	_ = git.ReadAll(v.Ctx, files, largestMarked, func(text changes.Text) {
		if hasMarkers(text.After) && !hasMarkers(text.Before) {
			paths = append(paths, text.Path)
		}
	})
	return paths
}

func hasMarkers(text string) bool {
	hasLine := func(start string) bool { return strings.HasPrefix(text, start) || strings.Contains(text, "\n"+start) }
	return hasLine("<<<<<<< ") && hasLine(">>>>>>> ")
}
