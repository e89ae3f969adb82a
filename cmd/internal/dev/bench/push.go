package main

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"
	"time"
)

func init() { register("push", benchPush) }

// benchPush runs the installed shim on commits that each add a line to a page which
// another actor holds and has edited.
func benchPush(l *lab) ([]row, error) {
	r, err := l.generate("repo", shape{pages: 100})
	if err != nil {
		return nil, err
	}
	page := pagePath(3)
	holder := l.in(filepath.Join(l.dir, "holder")).with("KIWI_ACTOR=agent:holder")
	text, err := r.git("show", "main:"+page)
	if err != nil {
		return nil, err
	}
	if err := r.do([]string{"git", "worktree", "add", "-q", "-b", "work", holder.dir}, []string{"git", "update-ref", "refs/remotes/origin/main", "main"}); err != nil {
		return nil, err
	}
	if err := holder.commit(map[string]string{page: strings.Replace(text, "todo", "in_progress", 1)}); err != nil {
		return nil, err
	}
	if err := holder.do(r.tool("claim", page, "--lease", "24h"), r.tool("hooks", "install")); err != nil {
		return nil, err
	}
	commits := l.pages / 5
	if err := r.extend(time.Now(), commits, func(h *history, i int) {
		h.commit()
		h.file(page, fmt.Sprintf("%s\nRevision %d.\n", text, i))
	}); err != nil {
		return nil, err
	}
	var probes []probe
	for _, count := range []int{commits, commits / 4} {
		tip, err := r.git("rev-parse", fmt.Sprint("main~", commits-count))
		if err != nil {
			return nil, err
		}
		probes = append(probes, probe{name: fmt.Sprintf("pre-push hook, %d commits to a held page", count), run: func() (int64, error) {
			hook := r.command("sh", ".git/hooks/pre-push", "origin", "origin")
			hook.Stdin = strings.NewReader("refs/heads/main " + tip + " refs/heads/main " + strings.Repeat("0", len(tip)) + "\n")
			if out, err := hook.CombinedOutput(); err == nil || !bytes.Contains(out, []byte("agent:holder")) {
				return 0, fmt.Errorf("the push was not refused: %.2000s", out)
			}
			return peakMemory(hook.ProcessState), nil
		}})
	}
	s, err := l.alternate(append(probes, r.probe("git log --raw", []string{"git", "log", "--raw", "origin/main..main"}))...)
	if err != nil {
		return nil, err
	}
	s[1].name = "a quarter of them"
	return []row{timeRow(s[0], 10, s[2]), timeRow(sample{name: "the same", median: s[0].median}, 4.5, s[1])}, nil
}
