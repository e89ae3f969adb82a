package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"time"
)

// failingShare of a plan's items fail the check once.
const failingShare = 0.12

// A planShape describes a plan to generate.
type planShape struct {
	name string
	// levels is the number of items in the longest chain.
	items, levels int
	// checks is the value of --checks, or zero for the default.
	checks int
	// goal is the most that a night may take, in bounds.
	goal float64
}

// A plan is a seeded backlog. Each item comes after its blockers.
type plan []plannedItem

type plannedItem struct {
	blockers []int
	// work is how long each start of its agent takes.
	work time.Duration
	// fails says that the first start leaves a fault, which the second mends.
	fails bool
}

// generate spreads the items over the levels. Each waits for one of the level below, and
// half of them for another below that too, which makes diamonds. Agents take from a half to
// one and a half times the mean.
func (s planShape) generate(seed uint64, mean time.Duration) plan {
	random := rand.New(rand.NewPCG(seed, uint64(s.items)))
	widths := slices.Repeat([]int{1}, s.levels)
	for range s.items - s.levels {
		widths[random.IntN(s.levels)]++
	}
	var p plan
	previous := 0
	for level, width := range widths {
		first := len(p)
		for range width {
			item := plannedItem{work: time.Duration((0.5 + random.Float64()) * float64(mean)).Round(time.Millisecond)}
			if level > 0 {
				item.blockers = chooseBlockers(random, previous, first)
			}
			p = append(p, item)
		}
		previous = first
	}
	for _, i := range random.Perm(s.items)[:int(math.Round(failingShare*float64(s.items)))] {
		p[i].fails = true
	}
	return p
}

// chooseBlockers picks from the level whose items are from and those after it, up to to. A
// second blocker may be one of the two items before those.
func chooseBlockers(random *rand.Rand, from, to int) []int {
	blocker := from + random.IntN(to-from)
	from = max(from-2, 0)
	second := from + random.IntN(to-from)
	if second == blocker || random.IntN(2) == 0 {
		return []int{blocker}
	}
	return []int{blocker, second}
}

func (p plan) failures() (count int) {
	for _, item := range p {
		if item.fails {
			count++
		}
	}
	return count
}

// agentsBound is the longest chain of agents' times, or their total shared among the jobs.
// A mend counts only in the total, since dependents need not wait for it.
func (p plan) agentsBound(jobs int) time.Duration {
	var total time.Duration
	ends := make([]time.Duration, len(p))
	for i, item := range p {
		for _, blocker := range item.blockers {
			ends[i] = max(ends[i], ends[blocker])
		}
		ends[i] += item.work
		total += item.work
		if item.fails {
			total += item.work
		}
	}
	return max(slices.Max(ends), total/time.Duration(jobs))
}

// pages returns the board, planned at a commit. The last line of a page is for [nightAgent].
func (p plan) pages(base string) map[string]string {
	pages := map[string]string{}
	for i, item := range p {
		pages[pagePath(i)] = fmt.Sprintf(`---
title: Task %d
status: todo
blocked_by: [%s]
planned_base_sha: %q
planning_scope_refs: [src/%s.txt]
---
Takes %.3f %s
`, i, strings.Join(item.blockerIDs(), ", "), base, pageID(i), item.work.Seconds(), item.firstResult())
	}
	return pages
}

func (item plannedItem) blockerIDs() (ids []string) {
	for _, blocker := range item.blockers {
		ids = append(ids, pageID(blocker))
	}
	return ids
}

// firstResult is what the item's first start writes to its file.
func (item plannedItem) firstResult() string {
	if item.fails {
		return "broken"
	}
	return "sound"
}
