package objects

import (
	"context"
	"fmt"
	"strings"
)

// Pin replaces each revision that is not a full SHA by one, since only those
// can be part of a key.
func (s *Store) Pin(ctx context.Context, revisions ...*string) error {
	for _, revision := range revisions {
		if IsID(*revision) {
			continue
		}
		sha, err := s.git("rev-parse", "--verify", "--end-of-options", *revision+"^{commit}").Line(ctx)
		if err != nil {
			return fmt.Errorf("no commit %q: %w", *revision, err)
		}
		*revision = sha
	}
	return nil
}

// A FileState is a mode and a blob, which are all zeros for a deleted file.
type FileState string

// Deleted reports whether there is no file.
func (s FileState) Deleted() bool { return strings.HasPrefix(string(s), "000000") }

// A FileChange is a file, as a commit left it.
type FileChange struct {
	Path  string
	State FileState
}

// ChangesByCommit returns what commits change. Each line of input is a commit's
// SHA, and then the commit to compare it with, unless that is its only parent.
func (s *Store) ChangesByCommit(ctx context.Context, input string) (map[string][]FileChange, error) {
	cmd := s.git("diff-tree", "--stdin", "-r", "-z", "--root", "--raw", "--no-abbrev", "--no-renames", "--ignore-submodules=none")
	cmd.Stdin = strings.NewReader(input)
	cmd.Env = []string{"GIT_FLUSH=0"}
	fields, err := cmd.Fields(ctx)
	changes := map[string][]FileChange{}
	var commit string
	for i := 0; i < len(fields); i++ {
		// A file's status is ":mode mode blob blob letter", and its path follows.
		status := strings.Fields(fields[i])
		if len(status) != 5 {
			commit = fields[i]
			continue
		}
		i++
		if i < len(fields) {
			changes[commit] = append(changes[commit], FileChange{fields[i], FileState(status[1] + status[3])})
		}
	}
	return changes, err
}
