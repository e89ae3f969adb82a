package footprints

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"pullwork/gitstore"
	"pullwork/gitstore/internal/git"
	"pullwork/gitstore/internal/objects"
	"pullwork/gitstore/internal/refs"
)

// mostMoves bounds how much of a reflog is read, from its end.
const mostMoves = 2000

// Head is the name of a worktree's own ref.
const Head = "HEAD"

// A Move is one entry of a reflog.
type Move struct {
	// Old is "" if the ref was new, or if git does not say.
	Old string `json:"old,omitempty"`
	New string `json:"new,omitempty"`
	// Why is git's note, such as "commit: Add a test".
	Why string `json:"why,omitempty"`
	// Second is in Unix time. GIT_COMMITTER_DATE can set it to anything.
	Second int64 `json:"second,omitempty"`
}

// TargetRefs returns the full names of the target's branch, and of this clone's copy of its upstream or "".
func TargetRefs(ctx context.Context, repo *gitstore.Repo, t gitstore.Target) (local, upstream string, err error) {
	if t.Remote != "" {
		config, err := repo.Config(ctx)
		if err != nil {
			return "", "", err
		}
		_, upstream = config.Upstream(t.Remote, t.Branch)
	}
	return refs.BranchPrefix + t.Branch, upstream, nil
}

// LastMove returns the latest move of a ref, or the zero Move if it has no log.
func LastMove(ctx context.Context, repo *gitstore.Repo, ref string) (Move, error) {
	moves, err := readLog(ctx, repo, ref, 2)
	if len(moves) == 0 {
		return Move{}, err
	}
	return moves[len(moves)-1], err
}

// MovesSince returns the moves of a ref after one that [LastMove] gave, oldest first.
func MovesSince(ctx context.Context, repo *gitstore.Repo, ref string, last Move) ([]Move, error) {
	moves, err := readLog(ctx, repo, ref, mostMoves)
	for at, m := range slices.Backward(moves) {
		if m.New == last.New && m.Second == last.Second && m.Why == last.Why {
			return moves[at+1:], err
		}
	}
	return moves, err
}

// readLog returns at most limit moves, oldest first.
func readLog(ctx context.Context, repo *gitstore.Repo, ref string, limit int) ([]Move, error) {
	if ref == "" {
		return nil, nil
	}
	if repo.OpaqueRefs() {
		return askLog(ctx, repo, ref, limit)
	}
	folder := repo.CommonDir
	if ref == Head {
		folder = repo.GitDir()
	}
	entries, err := refs.ReadLog(folder, ref, limit)
	var moves []Move
	for _, e := range entries {
		m := Move{New: e.New, Why: strings.ToValidUTF8(e.Why, ""), Second: e.Second}
		if !refs.IsNull(e.Old) {
			m.Old = e.Old
		}
		moves = append(moves, m)
	}
	return moves, err
}

// askLog is for refs that only git can read.
func askLog(ctx context.Context, repo *gitstore.Repo, ref string, limit int) ([]Move, error) {
	out, err := repo.Git("log", "--walk-reflogs", "--no-show-signature", "--no-patch", "--date=unix", "--format=%H %gd %gs",
		"--max-count="+strconv.Itoa(limit), "--end-of-options", ref, "--").Line(ctx)
	if git.Said(err, "bad revision") {
		return nil, nil
	}
	var moves []Move
	for _, line := range slices.Backward(strings.Split(out, "\n")) {
		fields := strings.SplitN(line, " ", 3)
		if len(fields) < 3 {
			continue
		}
		m := Move{New: fields[0], Why: strings.ToValidUTF8(fields[2], "")}
		_, second, _ := strings.Cut(strings.TrimSuffix(fields[1], "}"), "@{")
		m.Second, _ = strconv.ParseInt(second, 10, 64) // 0 is a time that says nothing
		if len(moves) > 0 {
			m.Old = moves[len(moves)-1].New
		}
		moves = append(moves, m)
	}
	return moves, err
}

// Written returns when an object was last written. It is zero once git has packed the object.
func Written(repo *gitstore.Repo, id string) time.Time {
	if !objects.IsID(id) {
		return time.Time{}
	}
	info, err := os.Stat(filepath.Join(repo.CommonDir, "objects", id[:2], id[2:]))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// Reverted reports whether tip has a commit that `git revert` made of another.
func Reverted(ctx context.Context, repo *gitstore.Repo, tip, commit string) (bool, error) {
	found, err := repo.Git("rev-list", "--max-count=1", "--fixed-strings", "--grep=This reverts commit "+commit[:7], tip, "^"+commit, "--").Line(ctx)
	return found != "", err
}
