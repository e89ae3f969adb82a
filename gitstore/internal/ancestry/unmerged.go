package ancestry

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"pullwork/gitstore/internal/cache"
	"pullwork/gitstore/internal/mergetree"
	"pullwork/gitstore/internal/objects"
	"pullwork/gitstore/internal/trial"
)

// maxLandings bounds the trial merges of one Unmerged.
const maxLandings = 200

// Unmerged reports whether commit has work that target lacks. It has none if
// merging it would have added nothing at some point of the target's history,
// which holds after a merge, a rebase or a squash, whatever came later. In
// doubt, as when the work was altered on its way in, the answer is true.
func (g *Graph) Unmerged(ctx context.Context, commit, target string) (bool, error) {
	if err := g.store.Pin(ctx, &commit, &target); err != nil {
		return false, err
	}
	fork, err := g.MergeBase(ctx, commit, target)
	switch {
	case err != nil:
		return false, err
	case fork == "":
		return true, nil // the histories are unrelated
	case fork == commit:
		return false, nil
	}
	// The search goes on where it stopped, so a target that moves costs only its new commits.
	key := g.answers.Key("landing-search", g.store.Shape(), commit, fork)
	stored, _ := g.answers.Get(key)
	search := readSearch(cache.NewReader(stored))
	if search.upTo == target {
		return !search.landed, nil
	}
	var line []landing
	if search.upTo != "" {
		line, _ = g.firstParents(ctx, search.upTo, target) // git may have dropped that commit
	}
	if len(line) == 0 || line[0].parent != search.upTo {
		search, err = g.newSearch(ctx, fork, commit)
		if err == nil && !search.landed {
			line, err = g.firstParents(ctx, fork, target)
		}
	}
	if err == nil {
		err = g.searchLine(ctx, search, commit, line)
	}
	if err != nil {
		return false, err
	}
	search.upTo = target
	g.answers.Put(key, search.encode())
	return !search.landed, nil
}

// A landingSearch looks along the target's first parents for a commit that has some work.
type landingSearch struct {
	// upTo is the last commit that it has seen, and tried how many might have had the work.
	upTo   string
	tried  int
	landed bool
	// ours has the files that the work changed. theirs has those of them that the
	// target has changed, as it left them.
	ours, theirs map[string]objects.FileState
}

func (g *Graph) newSearch(ctx context.Context, fork, commit string) (*landingSearch, error) {
	changes, err := g.store.ChangesByCommit(ctx, commit+" "+fork+"\n")
	search := &landingSearch{landed: len(changes[commit]) == 0, ours: map[string]objects.FileState{}, theirs: map[string]objects.FileState{}}
	for _, change := range changes[commit] {
		search.ours[change.Path] = change.State
	}
	return search, err
}

func (s *landingSearch) encode() (w cache.Writer) {
	w.String(s.upTo)
	w.Int(s.tried)
	w.Bool(s.landed)
	for path, state := range s.ours {
		w.String(path)
		w.String(string(state))
		w.String(string(s.theirs[path]))
	}
	return w
}

func readSearch(r *cache.Reader) *landingSearch {
	s := &landingSearch{upTo: r.Text(), tried: r.Int(), landed: r.Bool(), ours: map[string]objects.FileState{}, theirs: map[string]objects.FileState{}}
	for r.More() {
		path := r.Text()
		s.ours[path] = objects.FileState(r.Text())
		if state := r.Text(); state != "" {
			s.theirs[path] = objects.FileState(state)
		}
	}
	return s
}

// identical reports whether the target has the work's very files, which needs no trial
// merge. A file that both lack proves nothing, since the target may have renamed it.
func (s *landingSearch) identical() bool {
	for path, state := range s.ours {
		if s.theirs[path] != state || state.Deleted() {
			return false
		}
	}
	return true
}

// searchLine tries the commits that touch one of the work's files, once all of those
// have been touched.
func (g *Graph) searchLine(ctx context.Context, s *landingSearch, commit string, line []landing) (err error) {
	var landings []landing
	for _, step := range line {
		matters := false
		for _, change := range step.changes {
			if s.ours[change.Path] != "" {
				s.theirs[change.Path] = change.State
				matters = true
			}
		}
		if matters && len(s.theirs) == len(s.ours) && s.tried < maxLandings {
			s.tried++
			s.landed = s.landed || s.identical()
			landings = append(landings, step)
		}
	}
	// Most work lands at the first chance, and one merge is cheaper than all.
	first := min(1, len(landings))
	for _, batch := range [][]landing{landings[:first], landings[first:]} {
		if !s.landed && err == nil {
			s.landed, err = g.addsNothingToAny(ctx, commit, batch)
		}
	}
	return err
}

// landing is a commit of the target that may contain some other work.
type landing struct {
	sha, tree, parent string
	changes           []objects.FileChange
}

// firstParents lists the first-parent commits of from..to, oldest first.
func (g *Graph) firstParents(ctx context.Context, from, to string) (line []landing, err error) {
	if from == to {
		return nil, nil
	}
	// Every line to a commit is an end of the longest, so one serves for many branches.
	longestKey := g.answers.Key("longest-first-parents", g.store.Shape(), to)
	between := func(from string) ([]landing, error) {
		answer, err := g.answers.Remember(g.answers.Key("first-parents", g.store.Shape(), from, to), func(w *cache.Writer) error {
			return g.writeFirstParents(ctx, w, from, to)
		})
		if err != nil {
			return nil, err
		}
		return readLandings(answer), nil
	}
	var longest []landing
	if oldest, known := g.answers.Get(longestKey); known {
		longest, _ = between(oldest) // git may have dropped that commit
	}
	if at := slices.IndexFunc(longest, func(step landing) bool { return step.parent == from }); at >= 0 {
		return longest[at:], nil
	}
	line, err = between(from)
	if len(line) > len(longest) {
		g.answers.Put(longestKey, []byte(from))
	}
	return line, err
}

func readLandings(answer *cache.Reader) (line []landing) {
	for answer.More() {
		step := landing{sha: answer.Text(), tree: answer.Text(), parent: answer.Text(), changes: make([]objects.FileChange, answer.Int())}
		for i := range step.changes {
			step.changes[i] = objects.FileChange{Path: answer.Text(), State: objects.FileState(answer.Text())}
		}
		line = append(line, step)
	}
	return line
}

func (g *Graph) writeFirstParents(ctx context.Context, w *cache.Writer, from, to string) error {
	out, err := g.git("rev-list", "--first-parent", "--reverse", "--no-commit-header", "--format=%H %T %P", from+".."+to, "--").Line(ctx)
	if err != nil {
		return err
	}
	var line []landing
	var pairs strings.Builder
	for row := range strings.Lines(out) {
		if names := strings.Fields(row); len(names) > 2 {
			line = append(line, landing{sha: names[0], tree: names[1], parent: names[2]})
			fmt.Fprintln(&pairs, names[0], names[2])
		}
	}
	changes, err := g.store.ChangesByCommit(ctx, pairs.String())
	for _, step := range line {
		w.String(step.sha)
		w.String(step.tree)
		w.String(step.parent)
		w.Int(len(changes[step.sha]))
		for _, change := range changes[step.sha] {
			w.String(change.Path)
			w.String(string(change.State))
		}
	}
	return err
}

func (g *Graph) addsNothingToAny(ctx context.Context, commit string, landings []landing) (landed bool, err error) {
	if len(landings) == 0 {
		return false, nil
	}
	var commits []string
	for _, at := range landings {
		commits = append(commits, at.sha)
	}
	err = trial.With(g.commonDir, g.git, func(scratch trial.Scratch) error {
		results, err := mergetree.MergeOntoEach(ctx, scratch.Git, commits, commit)
		for i, result := range results {
			landed = landed || result.Clean && result.Tree == landings[i].tree
		}
		return err
	})
	return landed, err
}
