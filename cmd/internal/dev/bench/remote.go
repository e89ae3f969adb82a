package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sync/errgroup"
)

func init() {
	register("remote", benchRemote)
	register("remote-order", benchRemoteOrder)
}

const clones = 8

func benchRemote(l *lab) ([]row, error) {
	const agents, each = 16, 6
	claim, err := l.contenders(shape{pages: max(l.pages/10, 400)})
	if err != nil {
		return nil, err
	}
	alone, _, err := claim(1, 2*each)
	if err != nil {
		return nil, err
	}
	together, pushes, err := claim(agents, each)
	return []row{
		{name: "claims remote on disk, 16 agents in 8 clones", value: together, against: "one agent", baseline: alone, unit: "claims/s"},
		{name: "the same: pushes per claim", value: pushes, against: "no lost race", baseline: 1, unit: "pushes", goal: 1.5},
	}, err
}

func benchRemoteOrder(l *lab) ([]row, error) {
	claim, err := l.contenders(shape{pages: 100, independent: true, ordered: true})
	if err != nil {
		return nil, err
	}
	_, pushes, err := claim(clones, 10)
	return []row{{name: "pushes per claim, 8 clones, strict manual order", value: pushes, against: "no lost race", baseline: 1, unit: "pushes", goal: 2}}, err
}

// A claimRace has each of a team's agents make so many claims.
type claimRace func(team, claims int) (perSecond, pushesEach float64, err error)

// contenders makes clones that claim through a repository on disk. git's own trace
// counts the pushes, failed ones too.
func (l *lab) contenders(s shape) (claimRace, error) {
	seed, err := l.generate("seed", s)
	if err != nil {
		return nil, err
	}
	if err := seed.do(seed.tool("init", "--claims-remote", seed.dir), []string{"git", "commit", "-qam", "Share leases"}); err != nil {
		return nil, err
	}
	var places []repo
	for n := range clones {
		clone := l.in(filepath.Join(l.dir, fmt.Sprint("clone-", n)))
		if err := seed.do([]string{"git", "clone", "-q", seed.dir, clone.dir}); err != nil {
			return nil, err
		}
		places = append(places, clone)
	}
	trace := filepath.Join(l.dir, "trace")
	l.env = append(l.env[:len(l.env):len(l.env)], "GIT_TRACE="+trace)

	return func(team, claims int) (perSecond, pushesEach float64, err error) {
		if err := os.WriteFile(trace, nil, 0o644); err != nil {
			return 0, 0, err
		}
		var running errgroup.Group
		start := time.Now()
		for n := range team {
			running.Go(func() (err error) {
				clone := places[n%clones]
				for left := claims; left > 0 && err == nil; left-- {
					err = clone.do(clone.tool("next", "--wip", "1000", "--actor", fmt.Sprint("agent:", team, "-", n)))
				}
				return err
			})
		}
		if err := running.Wait(); err != nil {
			return 0, 0, err
		}
		elapsed := time.Since(start)
		total := float64(team * claims)
		traced, err := os.ReadFile(trace)
		return total / elapsed.Seconds(), float64(bytes.Count(traced, []byte("built-in: git push "))) / total, err
	}, nil
}
