// Package exhibit lays out a branch's work for somebody who does not trust its author.
// No attribute, and nothing in git's config, can keep a line from being shown.
package exhibit

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"pullwork/gitstore/internal/git"
	"pullwork/gitstore/internal/keep"
	"pullwork/gitstore/internal/mergetree"
)

// A Range is the way from Base to Tip, which are commits or trees of the repository at Root.
type Range struct{ Root, Base, Tip string }

// git may use the network, since a partial clone may lack a file.
func (r Range) git(args ...string) git.Cmd {
	return git.Cmd{Dir: r.Root, Args: append([]string{git.AsCloned}, args...), Network: true}
}

// Git's modes for what is no ordinary file.
const (
	absent    = "000000"
	symlink   = "120000"
	submodule = "160000"
)

// A Version is what one tree has at a path.
type Version struct {
	mode, id string
	// Size is in bytes.
	Size int64
}

// Exists reports whether the tree has anything there.
func (v Version) Exists() bool { return v.mode != "" && v.mode != absent }

// IsLink reports whether that is a symbolic link.
func (v Version) IsLink() bool { return v.mode == symlink }

// IsSubmodule reports whether that is a submodule, which has no size.
func (v Version) IsSubmodule() bool { return v.mode == submodule }

// A Change is one file that differs.
type Change struct {
	Path string
	// From is its path at the base, if it was renamed.
	From          string
	Before, After Version
}

// Changes returns the files that differ, in order.
func (r Range) Changes(ctx context.Context) ([]Change, error) {
	changes, err := r.compare(ctx, "--find-renames")
	if err != nil {
		return nil, err
	}
	return changes, r.measure(ctx, changes)
}

func (r Range) compare(ctx context.Context, renames string) ([]Change, error) {
	fields, err := r.git("diff-tree", "-r", "-z", "--raw", renames, "--ignore-submodules=none", "--end-of-options", r.Base, r.Tip, "--").Fields(ctx)
	if err != nil {
		return nil, err
	}
	var changes []Change
	for len(fields) > 0 {
		// An entry is ":mode mode id id status", and then one path, or two for a rename.
		info := strings.Fields(strings.TrimPrefix(fields[0], ":"))
		paths := 1
		if len(info) == 5 && info[4][0] == 'R' {
			paths = 2
		}
		if len(info) != 5 || len(fields) <= paths {
			return nil, fmt.Errorf("git diff-tree printed %q", fields[0])
		}
		change := Change{Path: fields[paths], Before: Version{mode: info[0], id: info[2]}, After: Version{mode: info[1], id: info[3]}}
		if paths == 2 {
			change.From = fields[1]
		}
		changes = append(changes, change)
		fields = fields[1+paths:]
	}
	return changes, nil
}

// measure fills in the sizes.
func (r Range) measure(ctx context.Context, changes []Change) error {
	var blobs []*Version
	var ids strings.Builder
	for i := range changes {
		for _, version := range []*Version{&changes[i].Before, &changes[i].After} {
			if version.Exists() && !version.IsSubmodule() {
				blobs = append(blobs, version)
				ids.WriteString(version.id + "\n")
			}
		}
	}
	if len(blobs) == 0 {
		return nil
	}
	cmd := r.git("cat-file", "--batch-check=%(objectsize)", "--buffer")
	cmd.Stdin = strings.NewReader(ids.String())
	out, err := cmd.Line(ctx)
	if err != nil {
		return err
	}
	for i, line := range strings.SplitN(out, "\n", len(blobs)) {
		blobs[i].Size, err = strconv.ParseInt(line, 10, 64)
		if err != nil {
			return fmt.Errorf("git cannot read a changed file: %s", line)
		}
	}
	return nil
}

// Patch returns at most limit bytes of the patch of one change. It takes every file for text.
func (r Range) Patch(ctx context.Context, change Change, limit int) (string, error) {
	cmd := r.git("-c", "core.quotePath=false", "diff-tree", "-r", "--patch", "--text", "--unified=5", "--find-renames", "--ignore-submodules=none",
		"--end-of-options", r.Base, r.Tip, "--", change.Path)
	if change.From != "" {
		cmd.Args = append(cmd.Args, change.From)
	}
	cmd.Limit = limit
	out, err := cmd.Output(ctx)
	return string(out), err
}

// Since returns the range from an earlier commit of the branch to its tip, less what only came
// from merging Base. Where that merge conflicted, the range shows how it was resolved.
// It reports false if the repository no longer has that commit, or Base shares no history with it.
func (r Range) Since(ctx context.Context, earlier string) (since Range, known bool, err error) {
	_, err = git.Cmd{Dir: r.Root, Args: []string{"merge-base", "--end-of-options", r.Base, earlier}}.Output(ctx)
	if git.Exited(err, 1) || git.Exited(err, 128) {
		return Range{}, false, nil
	}
	if err != nil {
		return Range{}, false, err
	}
	merged, err := mergetree.Merge(ctx, r.git, earlier, r.Base)
	if err != nil {
		return Range{}, false, err
	}
	keep.Add(ctx, merged.Tree)
	return Range{Root: r.Root, Base: merged.Tree, Tip: r.Tip}, true, nil
}
