// Package mergetree merges commits with no worktree, by the .gitattributes of the
// commit that is merged onto.
//
// Git reads those files from the folder that it runs in, and before 2.41 cannot be told
// otherwise. They matter only where it merges a file's content, and are nearly always
// the same in both places. So git runs in the caller's worktree, and the merge is made
// again elsewhere only if that went by other attributes.
package mergetree

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"pullwork/gitstore/internal/git"
)

// A Result is what git made of a merge.
type Result struct {
	// Tree has markers where the merge conflicts.
	Tree  string
	Clean bool
	// Unmerged are entries as `git ls-files --unmerged` prints them. Some conflicts have none.
	Unmerged []string

	// Merged are the paths that attributes may have decided.
	Merged []string
}

// Merge merges other into onto. command runs git at the top of a worktree, and flags are
// for git merge-tree. A conflict is no error.
func Merge(ctx context.Context, command git.Prepare, onto, other string, flags ...string) (Result, error) {
	m := merge{onto: onto, other: other, flags: flags}
	result, failure := m.run(ctx, command)
	if failure != nil {
		// The worktree's attributes may be what git failed on, as by naming a driver that crashes.
		var err error
		result, err = m.runApart(ctx, command, nil, nil)
		if err != nil {
			return Result{}, failure
		}
	}
	if len(result.Merged) == 0 {
		return result, nil
	}
	in := openWorktree(ctx, command)
	defer in.close()
	wanted, err := in.attributesOf(ctx, onto, result.Merged)
	switch {
	case err != nil:
		return Result{}, err
	case !in.has(wanted):
		return m.runApart(ctx, command, wanted, result.Merged)
	case failure != nil:
		return Result{}, failure
	}
	return result, nil
}

// MergeOntoEach is [Merge] onto each of several commits, as a rule by one process.
func MergeOntoEach(ctx context.Context, command git.Prepare, ontos []string, other string) ([]Result, error) {
	var pairs strings.Builder
	for _, onto := range ontos {
		fmt.Fprintln(&pairs, onto, other)
	}
	cmd := mergeTree(command, "--stdin")
	cmd.Stdin = strings.NewReader(pairs.String())
	fields, err := cmd.Fields(ctx)
	if err != nil {
		return nil, err
	}
	in := openWorktree(ctx, command)
	defer in.close()
	results := make([]Result, len(ontos))
	for i, onto := range ontos {
		// Each result is "1" if it is clean, what one merge prints, and an empty field.
		if len(fields) < 2 {
			return nil, errCutShort
		}
		results[i], fields = readResult(fields[1:], fields[0] == "1")
		wanted, err := in.attributesOf(ctx, onto, results[i].Merged)
		if err == nil && !in.has(wanted) {
			results[i], err = merge{onto: onto, other: other}.runApart(ctx, command, wanted, results[i].Merged)
		}
		if err != nil {
			return nil, err
		}
	}
	return results, nil
}

var errCutShort = errors.New("git merge-tree printed less than it was asked for")

// A merge is one pair of commits.
type merge struct {
	onto, other string
	flags       []string
}

func mergeTree(command git.Prepare, args ...string) git.Cmd {
	cmd := command(append([]string{"-c", "attr.tree=", "merge-tree", "-z", "--messages"}, args...)...)
	// From this level on, git also names the files that it merges to make one base of several.
	cmd.Env = append(slices.Clone(cmd.Env), "GIT_MERGE_VERBOSITY=5")
	return cmd
}

func (m merge) run(ctx context.Context, command git.Prepare) (Result, error) {
	fields, err := mergeTree(command, slices.Concat([]string{"--write-tree"}, m.flags, []string{m.onto, m.other})...).Fields(ctx)
	switch {
	case len(fields) == 0 && err == nil:
		return Result{}, errCutShort
	case len(fields) == 0, err != nil && !git.Exited(err, 1):
		return Result{}, err
	}
	result, _ := readResult(fields, err == nil)
	return result, nil
}

// readResult reads a tree, unmerged entries up to an empty field, and messages up to another.
func readResult(fields []string, clean bool) (result Result, rest []string) {
	result = Result{Tree: fields[0], Clean: clean}
	for rest = fields[1:]; len(rest) > 0 && rest[0] != ""; rest = rest[1:] {
		result.Unmerged = append(result.Unmerged, rest[0])
	}
	rest = rest[min(1, len(rest)):]
	for len(rest) > 0 {
		// A message is a count, so many paths, its kind and its text.
		count, err := strconv.Atoi(rest[0])
		if err != nil || count+3 > len(rest) {
			return result, rest[1:]
		}
		result.Merged = append(result.Merged, rest[1:1+count]...)
		rest = rest[count+3:]
	}
	return result, nil
}
