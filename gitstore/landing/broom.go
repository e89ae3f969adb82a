package landing

import (
	"context"
	"maps"
	"slices"
	"strings"

	"pullwork/gitstore/litter"
)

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

// choose sorts what was found into what goes and what stays, and leaves the broom only the changes that go.
func (b broom) choose(ctx context.Context, s Sweep, record *litter.Record, found map[string][]string) (Swept, error) {
	swept := Swept{Tip: s.Tip}
	committed := map[string]bool{}
	for _, paths := range found {
		for _, path := range paths {
			committed[path] = true
		}
	}
	maps.DeleteFunc(b.changes, func(path string, _ litter.Change) bool { return !committed[path] })
	if len(b.changes) == 0 {
		return swept, nil
	}
	sure, err := b.apartFromWork(ctx, s, record)
	if err != nil {
		return swept, err
	}
	for _, path := range slices.Sorted(maps.Keys(b.changes)) {
		change := b.changes[path]
		_, atTip := slices.BinarySearch(found[s.Tip], path)
		takenBack := b.files[s.Tip][path] == change.From
		unwanted := sure[path] && !s.Wanted(path)
		switch {
		case atTip && unwanted:
			swept.Removed = append(swept.Removed, path)
			continue
		case takenBack, unwanted && change.From == litter.Entry{}: // the last commit's files stay as they are
			swept.Erased = append(swept.Erased, path)
			continue
		case atTip && s.Wanted(path):
			swept.Kept = append(swept.Kept, path)
		case atTip:
			swept.Doubtful = append(swept.Doubtful, path)
		}
		delete(b.changes, path)
	}
	return swept, nil
}

// apartFromWork tells which changes are sure not to follow from the branch's own: the set-up
// made them on a commit that has none of those, or it makes the same on the target.
func (b broom) apartFromWork(ctx context.Context, s Sweep, record *litter.Record) (map[string]bool, error) {
	onTarget, err := b.filesOf(ctx, s.Bases[0])
	if err != nil {
		return nil, err
	}
	sure := map[string]bool{}
	inBases := map[string]bool{"": false}
	for path, change := range b.changes {
		on := record.MadeOn(path)
		if _, known := inBases[on]; !known {
			own, err := b.w.git(slices.Concat([]string{"rev-list", "-1", on, "--not"}, s.Bases, []string{"--"})...).Line(ctx)
			inBases[on] = own == "" && err == nil // git may have dropped a commit that never landed
		}
		usual, known := s.Usual[path]
		sure[path] = inBases[on] || known && change == litter.Change{From: onTarget[path], To: usual}
	}
	return sure, nil
}

// pushed reports whether a remote has a commit with one of the changes.
func (b broom) pushed(ctx context.Context, s Sweep, found map[string][]string) (bool, error) {
	listed, err := b.w.git(slices.Concat([]string{"rev-list", s.Tip, "--not", "--remotes"}, s.Bases, []string{"--"})...).Line(ctx)
	if err != nil {
		return false, err
	}
	unpushed := strings.Fields(listed)
	goes := func(path string) bool {
		_, is := b.changes[path]
		return is
	}
	for commit, paths := range found {
		if slices.ContainsFunc(paths, goes) && !slices.Contains(unpushed, commit) {
			return true, nil
		}
	}
	return false, nil
}

// remake makes commits anew without what was found in them, and returns the last. That is "" if none had any.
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
