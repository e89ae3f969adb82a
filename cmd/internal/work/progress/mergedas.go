package progress

import (
	"time"

	"pullwork/gitstore"
	"pullwork/gitstore/state"
)

// mergesKept outlasts any plan that is not stale for its age by default.
const mergesKept = 90 * 24 * time.Hour

func merges(repo *gitstore.Repo) state.Table[string] {
	return state.Table[string]{Folder: repo.State().Folder("landing/merged")}
}

// NoteMerge remembers whose work a commit is that GitHub made, and that may not say.
func NoteMerge(repo *gitstore.Repo, commit, id string) error {
	merges(repo).Trim(mergesKept)
	return merges(repo).Put(commit, id)
}

// MergedAs returns the id that was noted for a commit, or "".
func MergedAs(repo *gitstore.Repo, commit string) string {
	id, _ := merges(repo).Get(commit)
	return id
}

// NotedMerges is [MergedAs] for every commit that was noted.
func NotedMerges(repo *gitstore.Repo) map[string]string { return merges(repo).All() }
