package land

import (
	"slices"

	"pullwork/cmd/internal/gate/inspect"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/queue"
	"pullwork/cmd/internal/work/station"
	"pullwork/gitstore/landing"
)

// oldTestsKind is the kind of the log of a run with the target's tests.
const oldTestsKind = "oldtests"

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

// tips are the commits of its works. A run with the target's tests says nothing of the check, and has none.
func (p *probe) tips() (tips []string) {
	if p.order.Kind == oldTestsKind {
		return nil
	}
	for _, l := range p.links {
		tips = append(tips, l.Tip)
	}
	return tips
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
	// trees are those of commits, and restored has the probes with the target's tests, by the commit that they are of.
	trees    map[string]string
	restored map[[2]string]*probe
}

func newProber(r *round) *prober {
	return &prober{round: r, merged: map[mergeKey]*link{}, trees: map[string]string{}, restored: map[[2]string]*probe{}}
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
	order := station.Order{Commit: commit, Line: line, About: p.v.Target.Branch + " alone"}
	return &probe{order: order, key: p.keyOf(p.trees[commit], p.trees[commit], line)}, nil
}

// of is the probe of a shell line on the last of some links, and then of the commands that their pages ask for.
func (p *prober) of(links []link, line string) *probe {
	last := links[len(links)-1]
	made := &probe{order: station.Order{Commit: last.commit, Line: line}, key: p.keyOf(last.tree, last.tree, line), links: links}
	made.order.About = p.v.Target.Branch + " with " + plain.Some(made.ids(), 3)
	for _, l := range links {
		made.order.Verify = append(made.order.Verify, l.verify...)
	}
	return made
}

// withOldTests is the probe of some links with every file of the check as a view's target has it.
// The set-up runs before those are put back, so that a new dependency is installed.
func (p *prober) withOldTests(v *backlog.View, links []link) (*probe, error) {
	last := links[len(links)-1]
	name := [2]string{v.Target.SHA, last.commit}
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
		Commit: commit, SetUpOn: last.commit, Kind: oldTestsKind, Line: line,
		About: p.v.Target.Branch + " with " + plain.Some(made.ids(), 3) + ", and the target's tests",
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
