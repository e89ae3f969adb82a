package landing

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"pullwork/gitstore"
	"pullwork/gitstore/internal/git"
)

// A Stray is a commit for an item that the target lacks.
type Stray struct {
	Item, SHA string
	// Branch is a local branch that has it, or else one of the commits that were asked about.
	Branch string
	// At is when it was committed.
	At time.Time
}

// Strays lists the commits with a Work-Item trailer that target lacks, and that a local
// branch or one of commits has, newest first. A commit is listed once for each trailer.
func (w Worktree) Strays(ctx context.Context, target string, commits ...string) ([]Stray, error) {
	format := "--format=%H%n%S%n%ct%n%(trailers:key=" + gitstore.ItemTrailer + ",valueonly,unfold)"
	args := slices.Concat([]string{"log", "-z", "--no-show-signature", "--source", format, "--branches", "--end-of-options"}, commits, []string{"^" + target, "--"})
	entries, err := w.git(args...).Fields(ctx)
	var strays []Stray
	for _, entry := range entries {
		lines := strings.FieldsFunc(entry, func(r rune) bool { return r == '\n' })
		for _, id := range lines[min(3, len(lines)):] {
			strays = append(strays, Stray{Item: id, SHA: lines[0], Branch: lines[1], At: unixTime(lines[2])})
		}
	}
	return strays, err
}

// A RefChange is one entry of a reflog.
type RefChange struct {
	// SHA is where the ref pointed afterwards.
	SHA string
	At  time.Time
	// Action is git's account of it, as in "commit: Add SSO".
	Action string
}

// Reflog returns what git remembers of the changes to a ref, oldest first. HEAD is the worktree's own.
func (w Worktree) Reflog(ctx context.Context, ref string) ([]RefChange, error) {
	entries, err := w.git("log", "--walk-reflogs", "-z", "--no-show-signature", "--ignore-missing", "--date=unix", "--format=%H %gd %gs",
		"--end-of-options", ref, "--").Fields(ctx)
	var changes []RefChange
	for _, entry := range slices.Backward(entries) {
		sha, rest, _ := strings.Cut(entry, " ")
		_, rest, _ = strings.Cut(rest, "@{")
		at, action, _ := strings.Cut(rest, "} ")
		changes = append(changes, RefChange{SHA: sha, At: unixTime(at), Action: action})
	}
	return changes, err
}

// MayHaveSwitched is false if the reflog of the worktree's HEAD is sure to have no checkout. It spares most callers of [Worktree.Reflog] a process.
func (w Worktree) MayHaveSwitched(ctx context.Context) bool {
	gitDir, err := git.DirOf(ctx, string(w))
	if err != nil {
		return true
	}
	log, err := os.ReadFile(filepath.Join(gitDir, "logs", "HEAD")) // with reftables, only git can read it
	return err != nil || bytes.Contains(log, []byte("checkout: "))
}

func unixTime(seconds string) time.Time {
	n, _ := strconv.ParseInt(seconds, 10, 64) // git prints nothing for a commit with no date
	return time.Unix(n, 0)
}
