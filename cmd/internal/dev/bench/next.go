package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sync/errgroup"
)

func init() {
	register("next", benchNext)
	register("next-behind", benchBehind)
	register("next-stale", benchStale)
	register("next-cold", benchCold)
	register("next-small", benchSmall)
	register("list", benchList)
	register("scale", benchScale)
	register("agents", benchAgents)
}

// next times one selection after an edit, and then gives the item back.
func (r repo) next(name string) probe {
	p := r.probe(name, r.tool("next", "--json"))
	p.before = func() error { return r.edit(pagePath(0)) }
	p.after = func() error {
		out, err := os.Open(r.printed())
		if err != nil {
			return err
		}
		defer out.Close()
		var pass struct{ Items []struct{ Path string } }
		if err := json.NewDecoder(out).Decode(&pass); err != nil {
			return fmt.Errorf("reading what next printed: %w", err)
		}
		if len(pass.Items) != 1 {
			return fmt.Errorf("next selected %d items", len(pass.Items))
		}
		return r.do(r.tool("release", pass.Items[0].Path))
	}
	return p
}

func benchNext(l *lab) ([]row, error) {
	r, err := l.generate("repo", shape{pages: l.pages})
	if err != nil {
		return nil, err
	}
	s, err := l.alternate(r.next(fmt.Sprintf("next, %d pages, one edited", l.pages)), r.statFloor())
	if err != nil {
		return nil, err
	}
	budget := sample{name: "the budget", peak: 60 * megabyte}
	return append([]row{timeRow(s[0], 1.5, s[1])}, memoryRows(s[0], 1, budget)...), nil
}

func benchBehind(l *lab) ([]row, error) {
	r, err := l.generate("repo", shape{pages: l.pages, later: 200})
	if err != nil {
		return nil, err
	}
	behind := l.in(filepath.Join(l.dir, "behind"))
	if _, err := r.git("worktree", "add", "-q", "-b", "behind", behind.dir, "main~200"); err != nil {
		return nil, err
	}
	time.Sleep(ageing)
	return l.compare(behind.next("next, a worktree 200 commits behind"), 3, behind.statFloor())
}

func benchStale(l *lab) ([]row, error) {
	s := shape{pages: l.pages, bases: 200, stale: l.pages / 10}
	r, err := l.generate("repo", s)
	if err != nil {
		return nil, err
	}
	return l.compare(r.next(fmt.Sprintf("next, 200 bases, the best %d stale", s.stale)), 3, r.statFloor())
}

func benchCold(l *lab) ([]row, error) {
	r, err := l.generate("repo", shape{pages: l.pages})
	if err != nil {
		return nil, err
	}
	p := r.next(fmt.Sprintf("first next, %d pages, no cache", l.pages))
	p.before = r.forget
	return l.compare(p, 4, r.readFloor())
}

func benchSmall(l *lab) ([]row, error) {
	r, err := l.generate("repo", shape{pages: 100})
	if err != nil {
		return nil, err
	}
	return l.compare(r.next("next, 100 pages"), 10, r.revParse())
}

func benchList(l *lab) ([]row, error) {
	r, err := l.generate("repo", shape{pages: l.pages})
	if err != nil {
		return nil, err
	}
	return l.compare(r.probe(fmt.Sprintf("list --ready --json, %d pages", l.pages), r.tool("list", "--ready", "--json")), 4, r.statFloor())
}

func benchScale(l *lab) ([]row, error) {
	var probes []probe
	for _, pages := range []int{10 * l.pages, l.pages} {
		r, err := l.generate(fmt.Sprint("repo-", pages), shape{pages: pages})
		if err != nil {
			return nil, err
		}
		probes = append(probes, r.next(fmt.Sprintf("next, %d pages", pages)))
	}
	s, err := l.alternate(probes...)
	if err != nil {
		return nil, err
	}
	return append([]row{timeRow(s[0], 12, s[1])}, memoryRows(s[0], 10, s[1])...), nil
}

// benchAgents times the same claims made by sixteen agents and by one, so a
// ratio of one or less means at least as many claims a second.
func benchAgents(l *lab) ([]row, error) {
	const claims = 32
	r, err := l.generate("repo", shape{pages: l.pages})
	if err != nil {
		return nil, err
	}
	team := func(name string, agents int) probe {
		return probe{
			name: name,
			before: func() error {
				if err := r.forget(); err != nil {
					return err
				}
				return r.do(r.tool("next", "--actor", "agent:warm-up"))
			},
			run: func() (int64, error) {
				var g errgroup.Group
				g.SetLimit(agents)
				for i := range claims {
					g.Go(func() error { return r.do(r.tool("next", "--actor", fmt.Sprint("agent:builder-", i))) })
				}
				return 0, g.Wait()
			},
		}
	}
	return l.compare(team(fmt.Sprintf("%d claims by next, 16 agents at once", claims), 16), 1, team("one at a time", 1))
}
