package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// A shape describes a repository to generate. Its pages are about 1.5 KB; 30%
// are done and 30% have a blocker. Every plan has drifted or is stale.
type shape struct {
	pages int
	// files of source, 100 to a folder; at least 200.
	files int
	// commits lie between the oldest planned base and the commit that adds the
	// pages; at least 5, and at least bases.
	commits int
	// bases is how many of them some page is planned at; at least 1.
	bases int
	// stale is how many of the best candidates have a stale plan.
	stale int
	// later commits follow the pages, and each edits one and a source file.
	later int
	// independent makes every page ready, with a file of its own for its scope.
	independent bool
	// ordered gives every page a place in a manual order.
	ordered bool
}

const (
	filesPerFolder = 100
	// ageing lets new files age, since no stat cache may trust a fresh timestamp.
	ageing     = 3 * time.Second
	configText = "accept:\n  drifted: a benchmark\n"
	prose      = "The service keeps its behaviour for existing callers while this change lands behind a flag.\n"
)

func pageID(i int) string   { return fmt.Sprintf("task-%d", i) }
func pagePath(i int) string { return "tasks/" + pageID(i) + ".md" }

// generate makes the repository in a new folder of the lab.
func (l *lab) generate(name string, s shape) (repo, error) {
	s.files = max(s.files, 2*filesPerFolder)
	s.bases = max(s.bases, 1)
	s.commits = max(s.commits, s.bases, 5)
	r := l.in(filepath.Join(l.dir, name))
	if _, err := l.in(l.dir).git("init", "-q", "-b", "main", r.dir); err != nil {
		return r, err
	}
	h := &history{when: time.Now().Add(-24 * time.Hour).Unix()}
	if err := h.load(r, s.writeCode); err != nil {
		return r, err
	}
	shas, err := r.git("rev-list", "--reverse", "main")
	if err != nil {
		return r, err
	}
	if err := h.load(r, func(h *history) { s.writePages(h, strings.Fields(shas)) }); err != nil {
		return r, err
	}
	_, err = r.git("reset", "-q", "--hard")
	time.Sleep(ageing)
	return r, err
}

func (s shape) writeCode(h *history) {
	h.commit()
	h.file(".kiwi/config.yaml", configText)
	for i := range s.files {
		h.file(fmt.Sprintf("src/pkg%d/file%d.go", i/filesPerFolder, i%filesPerFolder), fmt.Sprintf("package p // %d\n", i))
	}
	for i := range s.commits {
		s.changeCode(h, i)
	}
}

// changeCode commits to an odd folder. Plans that are not stale rely on even ones.
func (s shape) changeCode(h *history, i int) {
	h.commit()
	h.file(fmt.Sprintf("src/pkg%d/file%d.go", s.evenFolder(i)+1, i%filesPerFolder), fmt.Sprintf("package p // change %d\n", i))
}

func (s shape) evenFolder(i int) int { return i * 7 % (s.files / filesPerFolder / 2) * 2 }

func (s shape) writePages(h *history, shas []string) {
	h.commit()
	fmt.Fprintln(h, "from refs/heads/main^0")
	for i := range s.pages {
		h.file(pagePath(i), s.page(i, shas))
	}
	for i := range s.later {
		s.changeCode(h, s.commits+i)
		h.file(pagePath(i%s.pages), s.page(i%s.pages, shas)+fmt.Sprintf("Revision %d.\n", i))
	}
}

func (s shape) page(i int, shas []string) string {
	status := "todo"
	priority := 2 + i%4
	blocker := ""
	scope := fmt.Sprintf("src/pkg%d/", s.evenFolder(i))
	switch {
	case s.independent:
		scope = pageID(i) + ".txt"
	case i < s.stale:
		priority = 1
		scope = "src/"
	case i%10 < 3:
		status = "done"
	case i%10 >= 7:
		blocker = pageID(i - 5) // one in three is done
	}
	order := ""
	if s.ordered {
		order = fmt.Sprintln("order:", i)
	}
	return fmt.Sprintf(`---
%stitle: Task %d
status: %s
priority: %d
blocked_by: [%s]
labels: [area-%d]
planned_base_ref: main
planned_base_sha: %s
planning_scope_refs: [%s]
---
%s`, order, i, status, priority, blocker, i%20, shas[i%s.bases], scope, pageBody())
}

func pageBody() string {
	return "## Description\n" + strings.Repeat(prose, 13) + "\n## Acceptance criteria\n- [ ] It works\n- [ ] It is tested\n"
}

// extend adds to main an empty commit and count more, ten seconds apart.
func (r repo) extend(from time.Time, count int, commit func(h *history, i int)) error {
	h := &history{when: from.Unix()}
	if err := h.load(r, func(h *history) {
		h.commit()
		fmt.Fprintln(h, "from refs/heads/main^0")
		for i := range count {
			commit(h, i)
		}
	}); err != nil {
		return err
	}
	return r.do([]string{"git", "reset", "-q", "--hard"})
}

// history writes commits on main as a git fast-import stream.
type history struct {
	io.Writer
	when int64
}

func (h *history) load(r repo, write func(*history)) error {
	cmd := r.command("git", "fast-import", "--quiet")
	cmd.Stderr = os.Stderr
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	w := bufio.NewWriter(stdin)
	h.Writer = w
	write(h)
	return errors.Join(w.Flush(), stdin.Close(), cmd.Wait())
}

func (h *history) commit() { h.commitSaying("Change\n") }

func (h *history) commitSaying(message string) {
	h.when += 10
	fmt.Fprintf(h, "commit refs/heads/main\ncommitter Bench <bench@example.com> %d +0000\ndata %d\n%s", h.when, len(message), message)
}

func (h *history) file(path, content string) {
	fmt.Fprintf(h, "M 100644 inline %s\ndata %d\n%s\n", path, len(content), content)
}
