package progress

import (
	"slices"
	"strings"
	"unicode/utf8"

	"pullwork/selection"
)

// longestSample bounds [selection.Merge.Sample], in bytes.
const longestSample = 400

// sampleOf names some of the code that h has changed, committed or not. Only other clones need that.
func (in *Inspector) sampleOf(r *selection.Record, h selection.Holder) string {
	if in.ws.Remote == nil || in.copies == nil || !in.OwnBranch(h) {
		return ""
	}
	files := slices.Clone(in.Committed(r, h))
	if tree := in.Locate(h).Worktree; tree.Branch == h.Branch {
		dirty, err := in.ws.Repo.Dirty(in.ctx, tree.Path)
		if err != nil {
			return ""
		}
		files = append(files, dirty...)
	}
	sample := ""
	for _, file := range files {
		storable := utf8.ValidString(file) && !strings.Contains(file, "\n")
		if storable && !in.ws.Board.IsPage(file) && len(sample)+len(file) < longestSample {
			sample += file + "\n"
		}
	}
	return sample
}

// changedSample reports whether the target has changed any of the files in a finish's sample since
// that finish. With no sample there is nothing against it.
func (t trail) changedSample(merge selection.Merge) bool {
	if merge.Sample == "" {
		return true
	}
	changed, _ := t.codeBetween(merge.Tip, t.in.target.SHA) // in doubt, nothing is merged
	for line := range strings.Lines(merge.Sample) {
		name := strings.TrimRight(line, "/\n") // git lists an untracked folder as a whole
		if slices.ContainsFunc(changed, func(file string) bool { return file == name || strings.HasPrefix(file, name+"/") }) {
			return true
		}
	}
	return false
}
