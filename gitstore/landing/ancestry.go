package landing

import (
	"context"
	"strings"
	"time"

	"pullwork/gitstore"
)

// trailers is the format of a commit's trailers about items, one on each line.
const trailers = "%(trailers:key=" + gitstore.ItemTrailer + ",key=" + gitstore.UndoneTrailer + ",unfold)"

// readTrailers returns the items that lines of that format name as worked on, and as undone.
func readTrailers(lines []string) (items, undone []string) {
	for _, line := range lines {
		key, id, _ := strings.Cut(line, ":")
		switch id = strings.TrimSpace(id); {
		case id == "":
		case strings.EqualFold(strings.TrimSpace(key), gitstore.UndoneTrailer):
			undone = append(undone, id)
		default:
			items = append(items, id)
		}
	}
	return items, undone
}

// A Node is a commit, its parents, and what its trailers say of items.
type Node struct {
	SHA, Subject  string
	Parents       []string
	Items, Undone []string
	// Landing is set if it has a [gitstore.LandingTrailer].
	Landing bool
}

// Ancestry returns tip and all of its ancestors, by their SHAs.
func (w Worktree) Ancestry(ctx context.Context, tip string) (map[string]*Node, error) {
	const landing = "%(trailers:key=" + gitstore.LandingTrailer + ",keyonly,separator=%x20)"
	entries, err := w.git("log", "-z", "--no-show-signature", "--format=%H %P%n%s%n"+landing+"%n"+trailers, "--end-of-options", tip, "--").Fields(ctx)
	nodes := make(map[string]*Node, len(entries))
	for _, entry := range entries {
		lines := append(strings.Split(entry, "\n"), "")
		ids := strings.Fields(lines[0])
		node := &Node{SHA: ids[0], Parents: ids[1:], Subject: lines[1], Landing: lines[2] != ""}
		node.Items, node.Undone = readTrailers(lines[3:])
		nodes[node.SHA] = node
	}
	return nodes, err
}

// Touching returns those of tip and its ancestors in which a path differs from some parent's.
func (w Worktree) Touching(ctx context.Context, tip, path string) ([]string, error) {
	out, err := w.git("rev-list", "--full-history", "--end-of-options", tip, "--", path).Line(ctx)
	return strings.Fields(out), err
}

// An Undoing is a commit that took landed work back.
type Undoing struct {
	SHA string
	// Items are the values of its Work-Undone trailers, and Reverted the commits that its message names.
	Items, Reverted []string
}

// RevertLine is how the message of an [Undoing] names a commit, less its indent.
func RevertLine(commit string) string { return revertWords + commit }

const revertWords = "This reverts "

// Undoings returns those that tip has and that are no older than since, newest first.
func (w Worktree) Undoings(ctx context.Context, tip string, since time.Time) ([]Undoing, error) {
	fields, err := w.git("log", "-z", "--no-show-signature", "--basic-regexp", "--grep=^"+gitstore.UndoneTrailer+":", "--since="+since.Format(time.RFC3339),
		"--format=%H%n"+trailers+"%x00%b", "--end-of-options", tip, "--").Fields(ctx)
	var found []Undoing
	for at := 0; at+1 < len(fields); at += 2 {
		lines := strings.Split(fields[at], "\n")
		u := Undoing{SHA: lines[0]}
		_, u.Items = readTrailers(lines[1:])
		for line := range strings.Lines(fields[at+1]) {
			commit, names := strings.CutPrefix(strings.TrimSpace(line), revertWords)
			if names && len(commit) == len(u.SHA) && strings.Trim(commit, "0123456789abcdef") == "" {
				u.Reverted = append(u.Reverted, commit)
			}
		}
		found = append(found, u)
	}
	return found, err
}
