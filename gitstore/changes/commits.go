package changes

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"pullwork/gitstore"
	"pullwork/gitstore/internal/git"
	"pullwork/gitstore/internal/objects"
)

// A Commit is one commit of a history.
type Commit struct {
	SHA     string
	Parents []string
	Subject string
	// Items are the values of its Work-Item trailers.
	Items               []string
	Authored, Committed time.Time
}

// Commits returns those that some of tips have and none of without has, children before their
// parents. A commit that this clone no longer has is passed over.
func (r *Reader) Commits(ctx context.Context, tips, without []string) ([]Commit, error) {
	return r.log(ctx, tips, without, "--topo-order")
}

// Line returns at most limit commits of tip's first-parent line that none of without has, newest first.
func (r *Reader) Line(ctx context.Context, tip string, without []string, limit int) ([]Commit, error) {
	return r.log(ctx, []string{tip}, without, "--first-parent", "--max-count="+strconv.Itoa(limit))
}

// Changing is [Reader.Line] for the commits that change a path.
func (r *Reader) Changing(ctx context.Context, tip, path string, limit int) ([]Commit, error) {
	return r.log(ctx, []string{tip}, nil, "--first-parent", "--max-count="+strconv.Itoa(limit), "--", path)
}

func (r *Reader) log(ctx context.Context, tips, without []string, flags ...string) ([]Commit, error) {
	const format = "--format=%x00%H %at %ct %P%n%<(200,trunc)%s%n%(trailers:key=" + gitstore.ItemTrailer + ",valueonly,unfold)"
	var revisions strings.Builder
	for _, tip := range tips {
		revisions.WriteString(tip + "\n")
	}
	for _, commit := range without {
		revisions.WriteString("^" + commit + "\n")
	}
	cmd := r.git(slices.Concat([]string{"rev-list", "--ignore-missing", "--encoding=UTF-8", format, "--stdin"}, flags)...)
	cmd.Stdin = strings.NewReader(revisions.String())
	out, err := once(ctx, cmd, slices.Concat(tips, without)...)
	records := strings.Split(string(out), "\x00")
	var commits []Commit
	for i := 1; i < len(records); i++ {
		lines := strings.Split(strings.TrimRight(records[i], "\n"), "\n")
		if i < len(records)-1 {
			lines = lines[:len(lines)-1] // git's own header of the next commit
		}
		commits = append(commits, readCommit(append(lines, "")))
	}
	return commits, err
}

func readCommit(lines []string) Commit {
	// A date that git cannot read is printed as nothing.
	fields := strings.SplitN(lines[0], " ", 4)
	at := func(text string) time.Time {
		seconds, _ := strconv.ParseInt(text, 10, 64)
		return time.Unix(seconds, 0)
	}
	return Commit{
		SHA: fields[0], Authored: at(fields[1]), Committed: at(fields[2]), Parents: strings.Fields(fields[3]),
		Subject: strings.TrimSpace(lines[1]),
		Items:   slices.DeleteFunc(lines[2:], func(id string) bool { return id == "" }),
	}
}

// MergeBase returns the best common ancestor of two commits, or "" if there is none.
func (r *Reader) MergeBase(ctx context.Context, a, b string) (string, error) {
	base, err := r.git("merge-base", "--end-of-options", a, b).Line(ctx)
	if git.Exited(err, 1) {
		return "", nil
	}
	return base, err
}

// EverHad reports whether some commit that tip has put an object at path, or took it from there.
func (r *Reader) EverHad(ctx context.Context, tip, path, id string) (bool, error) {
	hit, err := r.content(nil, "log", "-1", "--no-show-signature", "--no-patch", "--format=%H", "--ignore-submodules=none",
		"--find-object="+id, "--end-of-options", tip, "--", path).Line(ctx)
	return hit != "", err
}

// Present returns those of some commits that this clone has.
func (r *Reader) Present(ctx context.Context, shas []string) ([]string, error) {
	if len(shas) == 0 {
		return nil, nil
	}
	if all, ok := objects.SessionOf(ctx).Commits(shas); ok {
		return all, nil
	}
	out, err := r.git(slices.Concat([]string{"rev-list", "--no-walk", "--ignore-missing", "--end-of-options"}, shas, []string{"--"})...).Line(ctx)
	return strings.Fields(out), err
}
