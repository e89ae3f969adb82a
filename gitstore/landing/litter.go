package landing

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"pullwork/gitstore/litter"
)

// A Sweep takes the set-up's litter out of the commits of the branch that a worktree has checked out.
type Sweep struct {
	Branch, Tip string
	// Bases are commits whose history is none of the branch's own.
	Bases []string
	// Wanted reports whether a file is to stay in the commits all the same.
	Wanted func(path string) bool
}

// Swept is what came of a [Sweep].
type Swept struct {
	// Tip is the branch's commit now.
	Tip string
	// Removed and Kept are the litter that its commits had, in order.
	Removed, Kept []string
}

// An ownCommit is one of a branch's own.
type ownCommit struct {
	sha string
	// Draft has all that is needed to make it anew.
	Draft
}

// Sweep makes the commits that have litter anew without it. If some have been pushed, it adds one
// commit instead. The working files stay as they are. One that is cut short can be run again.
func (w Worktree) Sweep(ctx context.Context, s Sweep) (Swept, error) {
	swept := Swept{Tip: s.Tip}
	record := litter.Read(ctx, string(w))
	if record == nil {
		return swept, nil
	}
	b := broom{w: w, changes: record.Changes(), files: map[string]map[string]litter.Entry{}}
	atTip, err := b.filesOf(ctx, s.Tip)
	maps.DeleteFunc(b.changes, func(path string, c litter.Change) bool { return atTip[path] != c.To || c.From == c.To })
	if err != nil || len(b.changes) == 0 {
		return swept, err
	}
	commits, err := w.ownCommits(ctx, s.Tip, s.Bases)
	if err != nil {
		return swept, err
	}
	found, err := b.find(ctx, commits)
	if err != nil {
		return swept, err
	}
	for _, path := range found[s.Tip] {
		if s.Wanted(path) {
			swept.Kept = append(swept.Kept, path)
			delete(b.changes, path)
		} else {
			swept.Removed = append(swept.Removed, path)
		}
	}
	if len(swept.Removed) == 0 {
		return swept, nil
	}
	unpushed, err := w.git(slices.Concat([]string{"rev-list", s.Tip, "--not", "--remotes"}, s.Bases, []string{"--"})...).Line(ctx)
	if err != nil {
		return swept, err
	}
	if len(strings.Fields(unpushed)) < len(commits) {
		last := commits[len(commits)-1]
		last.Parents = []string{s.Tip}
		last.Message = "Take out what the set-up changed\n"
		commits = []ownCommit{last}
	}
	tip, err := b.remake(ctx, commits, found)
	if err != nil {
		return swept, err
	}
	ctx = context.WithoutCancel(ctx)
	removed := func(path string) bool {
		_, is := slices.BinarySearch(swept.Removed, path)
		return is
	}
	if err := record.Unstage(ctx, w.git, removed); err != nil {
		return swept, err
	}
	if err := w.whole(ctx, "update-ref", "-m", "pull-work: take out what the set-up changed", branchPrefix+s.Branch, tip, s.Tip); err != nil {
		return swept, err
	}
	swept.Tip = tip
	return swept, nil
}

// ownCommits returns the commits that tip has and the bases lack, each after its parents.
func (w Worktree) ownCommits(ctx context.Context, tip string, bases []string) (commits []ownCommit, err error) {
	args := []string{"log", "-z", "--topo-order", "--reverse", "--no-show-signature", "--encoding=UTF-8", "--format=%H %T %aI %P%n%B", tip, "--not"}
	entries, err := w.git(slices.Concat(args, bases, []string{"--"})...).Fields(ctx)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		header, message, _ := strings.Cut(entry, "\n")
		fields := strings.Fields(header)
		at, err := time.Parse(time.RFC3339, fields[2])
		if err != nil {
			return nil, err
		}
		commits = append(commits, ownCommit{fields[0], Draft{Tree: fields[1], Parents: fields[3:], Message: message, At: at, AuthorOf: fields[0]}})
	}
	return commits, nil
}

// A broom looks for some changes in commits.
type broom struct {
	w       Worktree
	changes map[string]litter.Change
	// files has, by commit, the entries at the changes' paths.
	files map[string]map[string]litter.Entry
}

func (b broom) filesOf(ctx context.Context, commit string) (map[string]litter.Entry, error) {
	if files, known := b.files[commit]; known {
		return files, nil
	}
	tops := map[string]bool{}
	for path := range b.changes {
		top, _, _ := strings.Cut(path, "/")
		tops[top] = true
	}
	args := []string{"ls-tree", "-r", "-z", "--full-tree", commit, "--"}
	if len(tops) <= foldersPerCall {
		args = slices.AppendSeq(args, maps.Keys(tops))
	}
	lines, err := b.w.git(args...).Fields(ctx)
	files := map[string]litter.Entry{}
	for _, line := range lines {
		// A line is "mode kind id<tab>path".
		info, path, _ := strings.Cut(line, "\t")
		if _, wanted := b.changes[path]; wanted {
			fields := strings.Fields(info)
			files[path] = litter.Entry{Mode: fields[0], Blob: fields[2]}
		}
	}
	b.files[commit] = files
	return files, err
}

// find returns, by commit, the paths that are litter in it, in order. Those are as the set-up
// left them, while each parent has them as the set-up found them, or has them as litter too.
func (b broom) find(ctx context.Context, commits []ownCommit) (map[string][]string, error) {
	found := map[string][]string{}
	all := slices.Sorted(maps.Keys(b.changes))
	for _, c := range commits {
		files, err := b.filesOf(ctx, c.sha)
		if err != nil {
			return nil, err
		}
		paths := slices.DeleteFunc(slices.Clone(all), func(path string) bool { return files[path] != b.changes[path].To })
		for _, parent := range c.Parents {
			before, err := b.filesOf(ctx, parent)
			if err != nil {
				return nil, err
			}
			paths = slices.DeleteFunc(paths, func(path string) bool {
				_, inherited := slices.BinarySearch(found[parent], path)
				return !inherited && before[path] != b.changes[path].From
			})
		}
		found[c.sha] = paths
	}
	return found, nil
}

// remake makes commits anew without what was found in them, and returns the last.
func (b broom) remake(ctx context.Context, commits []ownCommit, found map[string][]string) (last string, err error) {
	remade := map[string]string{}
	for _, c := range commits {
		entries := map[string]entry{}
		for _, path := range found[c.sha] {
			switch change, unwanted := b.changes[path]; {
			case !unwanted:
			case change.From == litter.Entry{}:
				entries[path] = entry{mode: noFile, blob: change.To.Blob}
			default:
				entries[path] = entry{mode: change.From.Mode, blob: change.From.Blob}
			}
		}
		same := len(entries) == 0
		for at, parent := range c.Parents {
			if remade[parent] != "" {
				c.Parents[at] = remade[parent]
				same = false
			}
		}
		if same {
			continue
		}
		c.Tree, err = b.w.withEntries(ctx, c.Tree, entries)
		if err != nil {
			return "", err
		}
		last, err = b.w.CommitTree(ctx, c.Draft)
		if err != nil {
			return "", err
		}
		remade[c.sha] = last
	}
	return last, nil
}

// makeWay puts back the set-up's litter where it would keep git from making the change that
// some revisions stand for in `git diff`.
func (w Worktree) makeWay(ctx context.Context, revisions ...string) error {
	record := litter.Read(ctx, string(w))
	if record == nil {
		return nil
	}
	paths, err := w.git(slices.Concat([]string{"diff", "-z", "--name-only", "--no-renames"}, revisions, []string{"--"})...).Fields(ctx)
	if err != nil {
		return err
	}
	return record.MakeWay(ctx, paths)
}
