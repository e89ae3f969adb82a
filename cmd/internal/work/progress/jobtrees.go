package progress

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"pullwork/gitstore"
	"pullwork/gitstore/state"
	"pullwork/selection"
)

// A JobTree is a worktree in which one job of a run that lands takes item after item.
// It never moves, and stays with its slot, since a set-up may depend on either.
type JobTree struct {
	Slot int `json:"slot"`
	// Recipe is a digest of what it was set up with, and SetUpAt the commit that it had then.
	Recipe  string `json:"recipe"`
	SetUpAt string `json:"set_up_at"`
	// Vacated is the commit at which it was left for the next item.
	Vacated string `json:"vacated,omitempty"`
	// Landed are the branches that it has been handed on from.
	Landed []string `json:"landed,omitempty"`
}

// JobTrees are by path.
func JobTrees(repo *gitstore.Repo) state.Table[JobTree] {
	return state.Table[JobTree]{Folder: repo.State().Folder("jobtrees")}
}

const jobTreePrefix = "job-"

// JobTreeName names the folder of a slot's nth worktree. A job needs another
// while its last item waits to land.
func JobTreeName(slot, n int) string {
	return jobTreePrefix + strconv.Itoa(slot) + "-" + strconv.Itoa(n)
}

// JobTreeAt returns the record of a worktree, if it is a job's.
func JobTreeAt(repo *gitstore.Repo, path string) (JobTree, bool) {
	if !strings.HasPrefix(filepath.Base(path), jobTreePrefix) {
		return JobTree{}, false
	}
	return JobTrees(repo).Get(path)
}

// Spare reports whether w, the worktree of this record, waits for its next item.
func (t JobTree) Spare(w gitstore.Worktree) bool {
	return t.Vacated != "" && w.Branch == "" && w.Head == t.Vacated
}

// handedOn reports whether what is in a worktree is no longer h's, whose path it has.
func (in *Inspector) handedOn(w gitstore.Worktree, h selection.Holder) bool {
	tree, _ := JobTreeAt(in.ws.Repo, w.Path)
	return tree.Spare(w) || slices.Contains(tree.Landed, h.Branch)
}
