package objects

import (
	"context"
	"strings"
)

// A Change is one file's difference between a commit and its first parent.
type Change struct {
	Commit, Path string
	// Before and After are blobs, and empty where there was no file.
	Before, After string
	Merge         bool
}

// FirstParents returns the changes below dir in the first-parent commits of
// from..to, newest first, and the commit at which that line left the range. An
// empty from means all of history.
//
// Only git is asked: each commit needs its own copy of a folder that may hold
// thousands of files, and git undoes their deltas several times faster.
func (s *Store) FirstParents(ctx context.Context, from, to, dir string) (changes []Change, reached string, err error) {
	span := to
	if from != "" {
		span = from + ".." + to
	}
	out, err := s.git("rev-list", "--first-parent", "--parents", span, "--").Line(ctx)
	if err != nil || out == "" {
		return nil, to, err
	}
	var pairs strings.Builder
	merges := map[string]bool{}
	for line := range strings.SplitSeq(out, "\n") {
		ids := append(strings.Fields(line), "")
		reached = ids[1]
		if len(ids) > 3 {
			merges[ids[0]] = true
		}
		pairs.WriteString(strings.TrimSpace(ids[0]+" "+reached) + "\n")
	}
	err = s.diffEach(ctx, pairs.String(), []string{"--format=%H%x00", "--", dir}, func(commit, status, path string) {
		// The status is ":mode mode blob blob letter".
		if fields := strings.Fields(status); len(fields) == 5 {
			changes = append(changes, Change{commit, path, blobOf(fields[0][1:], fields[2]), blobOf(fields[1], fields[3]), merges[commit]})
		}
	})
	return changes, reached, err
}

func blobOf(mode, id string) string {
	if !strings.HasPrefix(mode, "100") {
		return ""
	}
	return id
}

// A Summary is what one commit did.
type Summary struct {
	Parents []string
	// Trailers are the values of the trailers that were asked for.
	Trailers []string
	// Paths are the files that differ from every parent.
	Paths []string
}

// Summarize describes each of the commits.
func (s *Store) Summarize(ctx context.Context, commits []string, trailers ...string) (map[string]*Summary, error) {
	summaries := make(map[string]*Summary, len(commits))
	var current *Summary
	args := []string{"-c", "--always", "--encoding=UTF-8", "--format=%H %P%n%(trailers:key=" + strings.Join(trailers, ",key=") + ",valueonly,unfold)%x00"}
	err := s.diffEach(ctx, strings.Join(commits, "\n")+"\n", args, func(header, status, path string) {
		if status != "" {
			current.Paths = append(current.Paths, path)
			return
		}
		lines := strings.Split(header, "\n")
		ids := strings.Fields(lines[0])
		current = &Summary{Parents: ids[1:], Trailers: lines[1:]}
		summaries[ids[0]] = current
	})
	return summaries, err
}

// diffEach diffs the commits on the lines of input. It calls each once for a
// commit's header alone, then once per file. Being plumbing, diff-tree is deaf
// to the settings that change what `git log` prints.
func (s *Store) diffEach(ctx context.Context, input string, args []string, each func(header, status, path string)) error {
	cmd := s.git(append([]string{"diff-tree", "--stdin", "-r", "-z", "--root", "--raw", "--no-abbrev", "--no-renames"}, args...)...)
	cmd.Stdin = strings.NewReader(input)
	cmd.Env = append(cmd.Env, "GIT_FLUSH=0")
	fields, err := cmd.Fields(ctx)
	if err != nil {
		return err
	}
	header := ""
	for i := 0; i < len(fields); i++ {
		switch field := strings.TrimSpace(fields[i]); {
		case field == "":
		case field[0] != ':':
			header = field
			each(header, "", "")
		case header != "" && i+1 < len(fields):
			i++
			each(header, field, fields[i])
		}
	}
	return nil
}
