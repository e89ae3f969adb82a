package main

import (
	"fmt"
	"path/filepath"
	"time"
)

func init() {
	register("worktrees", benchWorktrees)
	register("lapsed", benchLapsed)
}

// benchWorktrees has two equal repositories, in one of which agents hold items, each
// with an uncommitted edit in a worktree of its own.
func benchWorktrees(l *lab) ([]row, error) {
	s := shape{pages: max(l.pages/10, 100)}
	agents := l.pages / 50
	quiet, err := l.generate("quiet", s)
	if err != nil {
		return nil, err
	}
	busy, err := l.generate("busy", s)
	if err != nil {
		return nil, err
	}
	for n := range agents {
		own := l.in(filepath.Join(l.dir, fmt.Sprint("agent-", n)))
		if _, err := busy.git("worktree", "add", "-q", "-b", fmt.Sprint("work-", n), own.dir); err != nil {
			return nil, err
		}
		if err := own.do(own.tool("claim", pagePath(n/2*10+3+n%2), "--lease", "24h", "--actor", fmt.Sprint("agent:builder-", n))); err != nil {
			return nil, err
		}
		if err := own.edit(fmt.Sprintf("src/pkg0/file%d.go", n%filesPerFolder)); err != nil {
			return nil, err
		}
	}
	time.Sleep(ageing)
	samples, err := l.alternate(
		busy.next(fmt.Sprintf("next, %d pages, %d live worktrees", s.pages, agents)), quiet.next("with none"),
		busy.probe("status, the same", busy.tool("status")), quiet.probe("with none", quiet.tool("status")))
	if err != nil {
		return nil, err
	}
	return []row{timeRow(samples[0], 3, samples[1]), timeRow(samples[2], 3, samples[3])}, nil
}

// benchLapsed has two equal histories. In one, dead agents have left work on branches from its start.
func benchLapsed(l *lab) ([]row, error) {
	const leases = 20
	behind := 2 * l.pages
	latest := time.Now().Add(time.Duration(behind+360) * 10 * time.Second)
	var probes []probe
	for _, c := range []struct {
		name   string
		leases int
	}{{fmt.Sprintf("status after a commit, %d lapsed leases %d commits behind", leases, behind), leases}, {"with no lease", 0}} {
		s := shape{pages: 100, files: 2 * filesPerFolder}
		r, err := l.generate(fmt.Sprint("repo-", c.leases), s)
		for n := 0; n < c.leases && err == nil; n++ {
			err = r.abandon(n)
		}
		if err == nil {
			err = r.extend(time.Now(), behind, s.changeCode)
		}
		if err != nil {
			return nil, err
		}
		p := r.probe(c.name, r.tool("status"))
		p.before = func() error {
			latest = latest.Add(time.Minute)
			return r.extend(latest, 0, nil)
		}
		probes = append(probes, p)
	}
	return l.compare(probes[0], 3, probes[1])
}

// abandon leaves a lease that has lapsed, with a commit on its branch.
func (r repo) abandon(n int) error {
	past := r.with("KIWI_NOW=" + time.Now().Add(-2*time.Hour).UTC().Format(time.RFC3339))
	if _, err := r.git("checkout", "-q", "-b", fmt.Sprint("work-", n)); err != nil {
		return err
	}
	if err := r.commit(map[string]string{fmt.Sprint("out-", n): "Half done.\n"}); err != nil {
		return err
	}
	return past.do(r.tool("claim", pagePath(n/2*10+3+n%2), "--actor", fmt.Sprint("agent:builder-", n)), []string{"git", "checkout", "-q", "main"})
}
