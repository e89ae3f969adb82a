package main

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"time"

	"pullwork/cmd/internal/gate/testimony"
	"pullwork/selection"
)

// An estate is a board as a project might have it after some months, drawn from a seed. It shares
// nothing with a [shape], so that a program which was tuned to those gains nothing here.
type estate struct {
	random *rand.Rand
	items  []estateItem
}

type estateItem struct {
	id, folder, status, parent, scope string
	blockers                          []string
	// lines of prose make most pages short, and a few long.
	priority, lines int
	// landed is set if a landing of the last hours has finished it.
	landed bool
}

// The items on which operations act. Every estate has them, and nothing blocks them.
const (
	subjectID   = "subject"
	subjectPage = "tasks/inbox/subject.md"
	twinID      = "twin"
)

const estateModules = 40

func drawEstate(seed uint64, pages int) *estate {
	e := &estate{random: rand.New(rand.NewPCG(seed, uint64(pages)))}
	for _, id := range []string{subjectID, twinID} {
		e.items = append(e.items, estateItem{id: id, folder: "inbox", status: "todo", scope: "lib/" + id + ".go", priority: 1, lines: 10})
	}
	for len(e.items) < pages {
		e.addEpic(min(5+e.random.IntN(40), pages-len(e.items)))
	}
	return e
}

// addEpic adds a parent and its children, most of which wait for the one before. The first of
// them are done, and half of those have just landed.
func (e *estate) addEpic(size int) {
	first := len(e.items)
	epic := fmt.Sprint("epic-", first)
	folder := fmt.Sprintf("team-%d/%d/%s", e.random.IntN(7), 2024+e.random.IntN(3), epic)
	e.items = append(e.items, estateItem{id: epic, folder: folder, status: "todo", priority: 3, lines: 60})
	done := e.random.IntN(size/2 + 1)
	for n := range size - 1 {
		it := estateItem{
			id: fmt.Sprintf("story-%d-%d", first, n), folder: folder, status: "todo", parent: epic,
			scope:    fmt.Sprintf("lib/mod%d/part%d/", e.random.IntN(estateModules), e.random.IntN(5)),
			priority: 2 + e.random.IntN(4), lines: 1 + int(12*e.random.ExpFloat64()*e.random.ExpFloat64()),
		}
		if n > 0 && e.random.IntN(10) > 0 {
			it.blockers = append(it.blockers, e.items[first+n].id)
		}
		switch {
		case n < done:
			it.status = "done"
			it.landed = n >= done/2
		case first > 2 && e.random.IntN(20) == 0:
			it.blockers = append(it.blockers, e.items[2+e.random.IntN(first-2)].id)
		case e.random.IntN(30) == 0:
			it.status = "backlog"
		}
		e.items = append(e.items, it)
	}
}

func (it estateItem) path() string { return "tasks/" + it.folder + "/" + it.id + ".md" }

func (it estateItem) page(base string) string {
	var page strings.Builder
	fmt.Fprintf(&page, "---\ntitle: Work on %s\nstatus: %s\npriority: %d\nlabels: [size-%d]\n", it.id, it.status, it.priority, it.lines/10)
	if it.parent != "" {
		fmt.Fprintf(&page, "parent: %s\nblocked_by: [%s]\n", it.parent, strings.Join(it.blockers, ", "))
	}
	if it.scope != "" {
		fmt.Fprintf(&page, "planned_base_sha: %s\nplanning_scope_refs: [%s]\n", base, it.scope)
	}
	return page.String() + "---\n" + strings.Repeat(prose, it.lines)
}

// create makes the estate's repository in a new folder of the lab.
func (e *estate) create(l *lab, name string) (repo, error) {
	r := l.in(filepath.Join(l.dir, name))
	if _, err := l.in(l.dir).git("init", "-q", "-b", "main", r.dir); err != nil {
		return r, err
	}
	h := &history{when: time.Now().Add(-11 * time.Hour).Unix()}
	if err := h.load(r, e.writeCode); err != nil {
		return r, err
	}
	base, err := r.git("rev-parse", "main")
	if err != nil {
		return r, err
	}
	if err := h.load(r, func(h *history) { e.writeBoard(h, base) }); err != nil {
		return r, err
	}
	return r, r.do([]string{"git", "reset", "-q", "--hard"})
}

func (e *estate) writeCode(h *history) {
	h.commit()
	h.file(".kiwi/config.yaml", configText)
	for _, id := range []string{subjectID, twinID} {
		h.file("lib/"+id+".go", "package lib\n")
	}
	for i := range 25 * estateModules {
		h.file(fmt.Sprintf("lib/mod%d/part%d/file%d.go", i/25, i%5, i%25), fmt.Sprintf("package part // %d\n", i))
	}
}

// writeBoard commits the pages, and then a squashed landing for each item that has just landed.
func (e *estate) writeBoard(h *history, base string) {
	h.commit()
	fmt.Fprintln(h, "from refs/heads/main^0")
	for _, it := range e.items {
		if it.landed {
			it.status = "todo"
		}
		h.file(it.path(), it.page(base))
	}
	for _, it := range e.items {
		if it.landed {
			said := testimony.Testimony{Items: []testimony.Item{{ID: it.id, Account: selection.Account{Summary: prose}}}}
			h.commitSaying("Work on " + it.id + "\n\n" + said.Text([]string{it.id}))
			h.file(it.path(), it.page(base))
			h.file(it.scope+it.id+".go", "package part\n")
		}
	}
}
