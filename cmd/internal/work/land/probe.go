package land

import (
	"slices"

	"pullwork/cmd/internal/gate/inspect"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/queue"
	"pullwork/cmd/internal/work/station"
	"pullwork/cmd/internal/work/worktree"
	"pullwork/gitstore/landing"
)

// A probe is something to run: some commands on some commit.
type probe struct {
	order station.Order
	key   memoKey
	// links are the work that the commit has.
	links []link
}

func (p *probe) ids() []string {
	ids := []string{}
	for _, l := range p.links {
		ids = append(ids, l.IDs()...)
	}
	return ids
}

// tips are the commits of its works, and of those beneath them. A run with the target's tests says
// nothing of the check, and has none.
func (p *probe) tips() (tips []string) {
	if p.order.Kind == worktree.OldTestsKind {
		return nil
	}
	for _, l := range p.links {
		tips = append(tips, l.Tip)
		for _, below := range l.Beneath {
			tips = append(tips, below.Tip)
		}
	}
	slices.Sort(tips)
	return slices.Compact(tips)
}

// A mergeKey is some work, and the commit to merge it onto.
type mergeKey struct {
	onto string
	work *queue.Work
}

// A prober makes probes. It asks git for nothing twice.
type prober struct {
	*round
	// merged has nil for what conflicts.
	merged map[mergeKey]*link
	// trees are those of commits.
	trees map[string]string
	// restored has the probes with the target's tests.
	restored map[restoreKey]*probe
	// floors has, for a base that is not the target itself, the work that is merged into it.
	floors map[string][]*queue.Work
}

// A restoreKey is a commit, and the one whose tests are put back in it.
type restoreKey struct{ commit, testsOf string }

func newProber(r *round) *prober {
	return &prober{
		round:    r,
		merged:   map[mergeKey]*link{},
		trees:    map[string]string{},
		restored: map[restoreKey]*probe{},
		floors:   map[string][]*queue.Work{},
	}
}

// about says what a base has, with some more items.
func (p *prober) about(base string, items []string) string {
	var ids []string
	for _, w := range p.floors[base] {
		ids = append(ids, w.IDs()...)
	}
	ids = append(ids, items...)
	if len(ids) == 0 {
		return p.v.Target.Branch + " alone"
	}
	return p.v.Target.Branch + " with " + plain.Some(ids, 3)
}

// mergeEach merges some work in order. It stops before the first that conflicts.
func (p *prober) mergeEach(onto string, works []*queue.Work) (links []link, err error) {
	for _, w := range works {
		key := mergeKey{onto, w}
		l, known := p.merged[key]
		if !known {
			l, _, err = p.merge(onto, w)
			if err != nil {
				return nil, err
			}
			p.merged[key] = l
		}
		if l == nil {
			break
		}
		links = append(links, *l)
		onto = l.commit
	}
	return links, nil
}

// bare is the probe of a shell line on a commit that has no new work.
func (p *prober) bare(commit, line string) (*probe, error) {
	if p.trees[commit] == "" {
		tree, err := p.git.TreeOf(p.ctx, commit)
		if err != nil {
			return nil, err
		}
		p.trees[commit] = tree
	}
	order := station.Order{Commit: commit, Line: line, About: p.about(commit, nil)}
	return &probe{order: order, key: p.keyOf(p.trees[commit], p.trees[commit], line)}, nil
}

// of is the probe of a shell line on the last of some links, and then of the commands that their pages ask for.
func (p *prober) of(links []link, line string) *probe {
	last := links[len(links)-1]
	made := &probe{order: station.Order{Commit: last.commit, Line: line}, key: p.keyOf(last.tree, last.tree, line), links: links}
	made.order.About = p.about(links[0].onto, made.ids())
	for _, l := range links {
		made.order.Verify = append(made.order.Verify, l.verify...)
	}
	return made
}

// withOldTests is the probe of some links with every file of the check as a view's target has it.
// The set-up runs before those are put back, so that a new dependency is installed.
func (p *prober) withOldTests(v *backlog.View, links []link) (*probe, error) {
	last := links[len(links)-1]
	name := restoreKey{last.commit, v.Target.SHA}
	if made := p.restored[name]; made != nil {
		return made, nil
	}
	tree, err := inspect.WithOldTests(v, p.commands, last.tree)
	if err != nil {
		return nil, err
	}
	commit, err := p.commit(landing.Draft{Tree: tree, Parents: []string{last.commit}, Message: "Put the target's tests back\n", At: p.ws.Now()})
	if err != nil {
		return nil, err
	}
	line := oldTestsLine(p.commands)
	made := &probe{key: p.keyOf(tree, last.tree, line), links: slices.Clip(links)}
	made.order = station.Order{
		Commit: commit, SetUpOn: last.commit, Kind: worktree.OldTestsKind, Line: line,
		About: p.about(links[0].onto, made.ids()) + ", and the tests as they were before",
	}
	p.restored[name] = made
	return made, nil
}

func (p *prober) keyOf(tree, setUpOn, line string) memoKey {
	key := memoKey{tree: tree, line: line, setup: p.commands.Setup, timeout: p.commands.Timeout}
	if key.setup != "" {
		key.setUpOn = setUpOn
	}
	return key
}
