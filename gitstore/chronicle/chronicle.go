// Package chronicle reads what the commits of a branch say and change, and keeps that in the cache.
// To compare the trees of a night's landings takes git a second or more on a large board, and every
// report and every reading of the board asks about the same ones.
package chronicle

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"pullwork/gitstore"
	"pullwork/gitstore/internal/cache"
	"pullwork/gitstore/internal/objects"
	"pullwork/gitstore/landing"
	"pullwork/gitstore/patch"
)

// Log is [landing.Worktree.Log] with no base.
func Log(ctx context.Context, repo *gitstore.Repo, tip string, since time.Time, limit int) ([]landing.Commit, error) {
	line, err := firstParents(ctx, repo, tip, since, limit)
	if err != nil || len(line) == 0 {
		return nil, err
	}
	known, save := open(repo, "log")
	defer save()
	commits := make([]landing.Commit, len(line))
	// The commits that the cache lacks are mostly the newest, so one call reads down to the last of them.
	unread := 0
	for at, sha := range line {
		stored, found := known.Get(sha)
		if found {
			commits[at] = decodeCommit(sha, stored)
		} else {
			unread = at + 1
		}
	}
	if unread == 0 {
		return commits, nil
	}
	read, err := landing.Worktree(repo.Root).Log(ctx, "", line[0], time.Time{}, unread)
	if err != nil {
		return nil, err
	}
	for _, commit := range read {
		known.Put(commit.SHA, encodeCommit(commit))
	}
	return append(read, commits[unread:]...), nil
}

// Describe is [patch.Describe]. Attributes say which files have no lines to count, and
// a change to those at the top of the worktree has the commits read again.
func Describe(ctx context.Context, repo *gitstore.Repo, commits []string) (map[string]*patch.Description, error) {
	attributes, _ := os.ReadFile(filepath.Join(repo.Root, ".gitattributes")) // most repositories have none
	known, save := open(repo, "descriptions", string(attributes))
	defer save()
	described := map[string]*patch.Description{}
	var unread []string
	for _, sha := range commits {
		stored, found := known.Get(sha)
		if found {
			described[sha] = decodeDescription(stored)
		} else {
			unread = append(unread, sha)
		}
	}
	read, err := patch.Describe(ctx, repo.Root, unread)
	if err != nil {
		return nil, err
	}
	for sha, description := range read {
		known.Put(sha, encodeDescription(description))
	}
	maps.Copy(described, read)
	return described, nil
}

// LastLanding returns the time of a branch's newest commit that names an item. It is zero if there is none since that time.
func LastLanding(ctx context.Context, repo *gitstore.Repo, tip string, since time.Time) (time.Time, error) {
	stamps, err := repo.Git("log", "-z", "--first-parent", "--no-show-signature", "--format=%ct", "--max-count=1",
		"--since="+since.Format(time.RFC3339), "--basic-regexp", "--grep=^"+gitstore.ItemTrailer+":", "--end-of-options", tip, "--").Fields(ctx)
	if err != nil || len(stamps) == 0 {
		return time.Time{}, err
	}
	seconds, err := strconv.ParseInt(stamps[0], 10, 64)
	return time.Unix(seconds, 0).UTC(), err
}

func firstParents(ctx context.Context, repo *gitstore.Repo, tip string, since time.Time, limit int) ([]string, error) {
	args := []string{"log", "-z", "--first-parent", "--no-show-signature", "--format=%H", "--max-count=" + strconv.Itoa(limit)}
	if !since.IsZero() {
		args = append(args, "--since="+since.Format(time.RFC3339))
	}
	return repo.Git(append(args, "--end-of-options", tip, "--")...).Fields(ctx)
}

// open returns a table of answers by commit. It is another one once the clone has been cut or
// deepened, or objects replaced, since a commit may then have other parents.
func open(repo *gitstore.Repo, name ...string) (table *cache.Table, save func()) {
	store := objects.New(repo.CommonDir, repo.Git)
	defer store.Close()
	answers := cache.In(repo.State())
	table = answers.Table(answers.Key(append(name, "chronicle", store.Shape())...))
	return table, func() {
		table.Save()
		answers.Trim()
	}
}
