package main

import (
	"fmt"
)

func init() {
	register("claim", benchClaim)
	register("hook", benchHook)
}

// busy generates a large board with a live lease on every tenth page, each
// renewed twice for a long journal.
func (l *lab) busy() (r repo, leases int, err error) {
	r, err = l.generate("repo", shape{pages: l.pages})
	if err != nil {
		return r, 0, err
	}
	leases = l.pages / 10
	for i := range 3 * leases {
		n := i % leases
		if err := r.do(r.tool("claim", pagePath(10*n+3), "--lease", "24h", "--actor", fmt.Sprint("agent:builder-", n))); err != nil {
			return r, 0, err
		}
	}
	return r, leases, nil
}

func benchClaim(l *lab) ([]row, error) {
	r, leases, err := l.busy()
	if err != nil {
		return nil, err
	}
	p := r.probe(fmt.Sprintf("claim PATH, %d live leases", leases), r.tool("claim", pagePath(4)))
	p.after = func() error { return r.do(r.tool("release", pagePath(4))) }
	return l.compare(p, 6, r.revParse())
}

// benchHook runs the installed shim as git does, on a commit of the caller's
// own page and a source file.
func benchHook(l *lab) ([]row, error) {
	r, leases, err := l.busy()
	if err != nil {
		return nil, err
	}
	page := pagePath(4)
	source := "src/pkg0/file0.go"
	for _, path := range []string{page, source} {
		if err := r.edit(path); err != nil {
			return nil, err
		}
	}
	if err := r.do(r.tool("hooks", "install"), r.tool("claim", page), []string{"git", "add", page, source}); err != nil {
		return nil, err
	}
	shim, err := r.git("rev-parse", "--path-format=absolute", "--git-path", "hooks/pre-commit")
	if err != nil {
		return nil, err
	}
	return l.compare(r.probe(fmt.Sprintf("pre-commit hook, %d live leases", leases), []string{"sh", shim}), 6, r.revParse())
}
