package footprints

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pullwork/gitstore"
	"pullwork/gitstore/internal/keep"
	"pullwork/gitstore/internal/objects"
	"pullwork/gitstore/internal/scan"
)

const stashRef = "refs/stash"

// A Stashed is one entry of the stash, or a commit that looks like one.
type Stashed struct {
	SHA string `json:"sha"`
	// Message is as `git stash list` shows it.
	Message string `json:"message"`
}

// Branch is the one that the entry was made on, or "" if its message does not say.
func (s Stashed) Branch() string {
	for _, start := range []string{"WIP on ", "On "} {
		rest, found := strings.CutPrefix(s.Message, start)
		branch, _, _ := strings.Cut(rest, ":")
		if found && branch != "(no branch)" {
			return branch
		}
	}
	return ""
}

// StashStamp changes whenever the stash does, even if it is then as it was.
func StashStamp(repo *gitstore.Repo) (stamp string) {
	for _, name := range []string{"refs", "logs/" + stashRef, "reftable/tables.list"} {
		part, _ := scan.Identify(filepath.Join(repo.CommonDir, filepath.FromSlash(name))) // it is zero while the file is absent
		stamp += fmt.Sprint(part)
	}
	return stamp
}

// Stash returns the entries, oldest first.
func Stash(ctx context.Context, repo *gitstore.Repo) (entries []Stashed, err error) {
	moves, err := readLog(ctx, repo, stashRef, mostMoves)
	for _, m := range moves {
		entries = append(entries, Stashed{SHA: m.New, Message: m.Why})
	}
	return entries, err
}

// StashedSince returns the commits that `git stash` has made since a time, whether or not the stash still has them.
// It misses those that git has packed.
func StashedSince(ctx context.Context, repo *gitstore.Repo, since time.Time) (entries []Stashed, err error) {
	recent := looseSince(repo, since)
	if len(recent) == 0 {
		return nil, nil
	}
	kinds := repo.Git("cat-file", "--batch-check=%(objecttype) %(objectname)")
	kinds.Stdin = strings.NewReader(strings.Join(recent, "\n") + "\n")
	out, err := kinds.Line(ctx)
	if err != nil {
		return nil, err
	}
	var commits strings.Builder
	for line := range strings.Lines(out + "\n") {
		if id, isCommit := strings.CutPrefix(line, "commit "); isCommit {
			commits.WriteString(id)
		}
	}
	list := repo.Git("rev-list", "--no-walk", "--ignore-missing", "--merges", "--format=%x00%H %s", "--stdin")
	list.Stdin = strings.NewReader(commits.String())
	out, err = list.Line(ctx)
	for _, record := range strings.Split(out, "\x00")[1:] {
		line, _, _ := strings.Cut(record, "\n")
		sha, subject, _ := strings.Cut(line, " ")
		ofStash := strings.HasPrefix(subject, "WIP on ") || strings.HasPrefix(subject, "On ")
		if ofStash && !strings.HasSuffix(subject, ": autostash") { // a rebase keeps that one to itself
			entries = append(entries, Stashed{SHA: sha, Message: subject})
		}
	}
	return entries, err
}

// looseSince passes over what git removes meanwhile.
func looseSince(repo *gitstore.Repo, since time.Time) (ids []string) {
	recent := func(folder string) []os.DirEntry {
		entries, _ := os.ReadDir(folder)
		return slices.DeleteFunc(entries, func(entry os.DirEntry) bool {
			info, err := entry.Info()
			return err != nil || info.ModTime().Before(since)
		})
	}
	top := filepath.Join(repo.CommonDir, "objects")
	for _, folder := range recent(top) {
		for _, file := range recent(filepath.Join(top, folder.Name())) {
			if id := folder.Name() + file.Name(); objects.IsID(id) {
				ids = append(ids, id)
			}
		}
	}
	return ids
}

// PutBack puts an entry on top of the stash.
func PutBack(ctx context.Context, repo *gitstore.Repo, entry Stashed) error {
	_, err := repo.Git("stash", "store", "--quiet", "--message="+entry.Message, entry.SHA).Output(ctx)
	return err
}

// KeepStashed has `git gc` spare some entries, in place of those of the last call. anchor is a commit that some ref has.
// Calls in one clone must take turns.
func KeepStashed(ctx context.Context, repo *gitstore.Repo, anchor string, shas []string) {
	ctx, keeper := keep.Start(ctx, repo, "STASH", anchor)
	for _, sha := range shas {
		keep.Add(ctx, sha)
	}
	if len(shas) == 0 {
		keeper.Release(ctx)
	}
}
