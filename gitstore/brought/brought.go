// Package brought reads all that pushing a branch would publish: each of its commits, and
// each version of a file in them. It reads objects and not patches, so no attribute, filter
// or replacement can hide content from it.
package brought

import (
	"context"
	"fmt"
	"strings"

	"pullwork/gitstore/internal/git"
	"pullwork/gitstore/internal/objects"
)

// A Range is the commits that Tip has and Base lacks, in the repository at Root.
type Range struct {
	Root, Base, Tip string
}

// A File is a version of a file that none of its commit's parents has at that path.
type File struct {
	Commit, Path, Blob string
	// Before is the first parent's blob, or "" if that has no such file.
	Before string
}

const submoduleMode = "160000"

// git may use the network, for the objects that a partial clone left out.
func (r Range) git(input []string, args ...string) git.Cmd {
	cmd := git.Cmd{Dir: r.Root, Args: args, Env: []string{"GIT_NO_REPLACE_OBJECTS=1"}, Network: true}
	if input != nil {
		cmd.Stdin = strings.NewReader(strings.Join(input, "\n") + "\n")
	}
	return cmd
}

// List returns the commits and their files, parents first.
func (r Range) List(ctx context.Context) (commits []string, files []File, err error) {
	commits, err = r.commits(ctx)
	if err != nil || len(commits) == 0 {
		return nil, nil, err
	}
	if made, ok := objects.SessionOf(ctx).MadeBy(commits); ok {
		return commits, filesOf(commits, made), nil
	}
	fields, err := r.git(commits, "diff-tree", "--stdin", "-r", "-z", "-c", "--raw", "--root", "--no-renames", "--no-abbrev").Fields(ctx)
	if err != nil {
		return nil, nil, err
	}
	files, err = parseChanges(fields)
	return commits, files, err
}

func (r Range) commits(ctx context.Context) ([]string, error) {
	if line, ok := objects.SessionOf(ctx).Line(ctx, r.Base, r.Tip); ok {
		return line, nil
	}
	out, err := r.git(nil, "rev-list", "--topo-order", "--reverse", "--end-of-options", r.Tip, "^"+r.Base, "--").Line(ctx)
	return strings.Fields(out), err
}

// filesOf returns the files among the changes that each commit made.
func filesOf(commits []string, made [][]objects.Difference) (files []File) {
	for at, changes := range made {
		for _, c := range changes {
			if blob := blobOf(c.New.Mode, c.New.ID); blob != "" {
				files = append(files, File{Commit: commits[at], Path: c.Path, Blob: blob, Before: blobOf(c.Old.Mode, c.Old.ID)})
			}
		}
	}
	return files
}

// parseChanges reads git's raw format. A change has a colon for each parent, and then
// the modes and the blobs, of which the commit's own come last.
func parseChanges(fields []string) (files []File, err error) {
	commit := ""
	for at := 0; at < len(fields); at++ {
		change := strings.TrimLeft(fields[at], ":")
		parents := len(fields[at]) - len(change)
		if parents == 0 {
			commit = change
			continue
		}
		words := strings.Fields(change)
		sides := parents + 1
		at++
		if len(words) != 2*sides+1 || at == len(fields) {
			return nil, fmt.Errorf("git diff-tree: cannot read the change %q", change)
		}
		blob := blobOf(words[parents], words[sides+parents])
		if blob != "" {
			files = append(files, File{Commit: commit, Path: fields[at], Blob: blob, Before: blobOf(words[0], words[sides])})
		}
	}
	return files, nil
}

// blobOf is id, unless the mode is that of a submodule or of no file.
func blobOf(mode, id string) string {
	if mode == submoduleMode || mode == "000000" {
		return ""
	}
	return id
}

// BaseFiles returns the object at each path of the base's tree.
func (r Range) BaseFiles(ctx context.Context) (map[string]string, error) {
	entries, err := r.git(nil, "ls-tree", "-r", "-z", "--full-tree", "--end-of-options", r.Base).Fields(ctx)
	files := make(map[string]string, len(entries))
	for _, entry := range entries {
		about, path, _ := strings.Cut(entry, "\t")
		files[path] = about[strings.LastIndexByte(about, ' ')+1:]
	}
	return files, err
}

// BaseHas returns those of some texts, each of one line, that are in a file of the base's
// tree. It searches the whole tree. The texts are in no argument, where others could see them.
func (r Range) BaseHas(ctx context.Context, texts []string) (map[string]bool, error) {
	if len(texts) == 0 {
		return nil, nil
	}
	out, err := r.git(texts, "grep", "--fixed-strings", "--text", "--only-matching", "-h", "--no-color", "--no-recurse-submodules",
		"-f", "-", r.Base, "--").Line(ctx)
	if err != nil && !git.Exited(err, 1) {
		return nil, err
	}
	has := map[string]bool{}
	for _, text := range texts {
		has[text] = strings.Contains(out, text)
	}
	return has, nil
}
