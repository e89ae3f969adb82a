// Package patch reads what commits changed. A [Range] is for people to look at, so its
// answers are bounded whatever the size of the change. A [FileHistory] is one file's edits.
package patch

import (
	"bytes"
	"context"
	"regexp"
	"strconv"
	"strings"
	"time"

	"pullwork/gitstore/internal/git"
	"pullwork/gitstore/internal/objects"
)

// A Range is the way from Base to Tip, which are commits of the repository at Root.
// With Paths, only those files count.
type Range struct {
	Root, Base, Tip string
	Paths           []string
}

// LastWithTrailer returns the range of the last commit on tip's first-parent line that has
// the line trailer in its message. Its Tip is empty if there is none.
func LastWithTrailer(ctx context.Context, root, tip, trailer string) (Range, error) {
	return firstListed(ctx, root, "--first-parent", "--extended-regexp", "--grep=^"+regexp.QuoteMeta(trailer)+"$", "--end-of-options", tip)
}

// firstListed returns the range from its first parent to the first commit that rev-list finds.
// Its Tip is empty if there is none, or that has no parent.
func firstListed(ctx context.Context, root string, args ...string) (Range, error) {
	r := Range{Root: root}
	line, err := r.git(nil, append([]string{"rev-list", "--parents", "--max-count=1"}, args...)...).Line(ctx)
	if commits := strings.Fields(line); len(commits) > 1 {
		r.Tip = commits[0]
		r.Base = commits[1]
	}
	return r, err
}

// IsFullID reports whether name is the id of a commit, and no other way of naming one.
func IsFullID(name string) bool { return objects.IsID(name) }

// OfCommit returns the range from a commit's first parent to it. Its Tip is empty unless commit
// is the full id of one that has a parent, and is in tip's history.
func OfCommit(ctx context.Context, root, tip, commit string) (Range, error) {
	r := Range{Root: root}
	if !IsFullID(commit) || tip == "" {
		return r, nil
	}
	beyond, err := r.git(nil, "rev-list", "--ignore-missing", "--max-count=1", commit, "^"+tip).Line(ctx)
	if err != nil || beyond != "" {
		return r, err
	}
	return firstListed(ctx, root, "--ignore-missing", commit)
}

// git runs plumbing, which heeds no config that would change its output or run a
// program. A file too large to compare quickly counts as binary.
func (r Range) git(paths []string, args ...string) git.Cmd {
	args = append(append([]string{"-c", "core.bigFileThreshold=4m"}, args...), "--")
	return git.Cmd{Dir: r.Root, Args: append(args, paths...)}
}

// A Commit is one commit of a range.
type Commit struct {
	SHA     string    `json:"sha"`
	Author  string    `json:"author"`
	Subject string    `json:"subject"`
	At      time.Time `json:"at"`
}

// Commits returns at most limit commits, newest first and less merges, and how many there are.
func (r Range) Commits(ctx context.Context, limit int) (commits []Commit, total int, err error) {
	const fields = 4
	span := r.Base + ".." + r.Tip
	count, err := r.git(r.Paths, "rev-list", "--no-merges", "--count", "--end-of-options", span).Line(ctx)
	if err != nil {
		return nil, 0, err
	}
	out, err := r.git(r.Paths, "rev-list", "--no-merges", "--max-count="+strconv.Itoa(limit), "--encoding=UTF-8",
		"--format=%H%x00%ct%x00%aN%x00%<(300,trunc)%s", "--end-of-options", span).Line(ctx)
	for line := range strings.SplitSeq(out, "\n") {
		if parts := strings.SplitN(line, "\x00", fields); len(parts) == fields {
			seconds, _ := strconv.ParseInt(parts[1], 10, 64) // a commit with no date is from 1970, as in git
			commits = append(commits, Commit{SHA: parts[0], At: time.Unix(seconds, 0).UTC(), Author: parts[2], Subject: strings.TrimSpace(parts[3])})
		}
	}
	total, _ = strconv.Atoi(count) // git prints a number
	return commits, total, err
}

// A File is one that differs.
type File struct {
	Path string `json:"path"`
	// From is its path at the base, if it was renamed.
	From    string `json:"from,omitempty"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	// Binary is also set for a file too large to compare.
	Binary bool `json:"binary,omitempty"`
}

// Files returns the files that differ, in order.
func (r Range) Files(ctx context.Context) (files []File, err error) {
	fields, err := r.git(r.Paths, "diff-tree", "-r", "-z", "-M", "--numstat", "--end-of-options", r.Base, r.Tip).Fields(ctx)
	for at := 0; at < len(fields); at++ {
		file := readNumstat(fields[at])
		if file.Path == "" && at+2 < len(fields) {
			file.From = fields[at+1]
			file.Path = fields[at+2]
			at += 2
		}
		files = append(files, file)
	}
	return files, err
}

// readNumstat reads one entry of git's --numstat. That of a rename has no path.
func readNumstat(entry string) File {
	added, rest, _ := strings.Cut(entry, "\t")
	removed, path, _ := strings.Cut(rest, "\t")
	file := File{Path: path, Binary: added == "-"}
	file.Added, _ = strconv.Atoi(added) // a binary file has no lines
	file.Removed, _ = strconv.Atoi(removed)
	return file
}

// Text returns the patch of the files at paths, and whether it was cut at limit bytes.
func (r Range) Text(ctx context.Context, limit int, paths ...string) (text []byte, cut bool, err error) {
	cmd := r.git(paths, "diff-tree", "-r", "-M", "--patch", "--end-of-options", r.Base, r.Tip)
	cmd.Limit = limit + 1
	text, err = cmd.Output(ctx)
	if len(text) <= limit {
		return text, false, err
	}
	if end := bytes.LastIndexByte(text[:limit], '\n'); end > limit/2 {
		limit = end + 1
	}
	return text[:limit], true, err
}
