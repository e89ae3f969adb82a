package undo

import (
	"regexp"
	"slices"
	"strings"

	"pullwork/gitstore/landing"
)

// A step is a commit that can be reverted by itself: one that changed the target, with all that it merged.
type step struct {
	*landing.Node
	// items are the ids of those whose work it says it is.
	items []string
	// landed is set if a landing or a pull request made it, and not a person.
	landed bool
	// age is its place among the steps, counted from the newest.
	age int
}

// A lineReader divides a target's history into steps. They are its first-parent line, except where two
// copies of the target were merged, as by `git pull`. Such a merge has everybody's work, so both sides are read.
type lineReader struct {
	nodes map[string]*landing.Node
	// noted are the items of commits that GitHub made.
	noted map[string]string
	// pulled matches git's subject for a merge of the target.
	pulled *regexp.Regexp

	seen  map[string]bool
	steps []*step
}

// stepsOf returns the steps that led to tip of a branch, newest first.
func stepsOf(nodes map[string]*landing.Node, tip, branch string, noted map[string]string) []*step {
	r := lineReader{
		nodes: nodes, noted: noted, seen: map[string]bool{},
		pulled: regexp.MustCompile(`^Merge (remote-tracking branch '\S+/|branch '|\S+/)` + regexp.QuoteMeta(strings.ToValidUTF8(branch, "")) + `('| into |$)`),
	}
	r.read(tip)
	slices.Reverse(r.steps)
	for age, s := range r.steps {
		s.age = age
	}
	return r.steps
}

// read adds the steps that tip has and that are not yet seen, oldest first.
func (r *lineReader) read(tip string) {
	var line []*landing.Node
	for node := r.nodes[tip]; node != nil && !r.seen[node.SHA]; node = r.nodes[node.Parents[0]] {
		line = append(line, node)
		if len(node.Parents) == 0 {
			break
		}
	}
	for _, node := range slices.Backward(line) {
		r.seen[node.SHA] = true
		merged := r.mergedBy(node)
		if r.joinsTargets(node, merged) {
			for _, parent := range node.Parents[1:] {
				r.read(parent)
			}
			continue
		}
		s := &step{Node: node, items: slices.Clone(node.Items), landed: r.isLanding(node)}
		if id := r.noted[node.SHA]; id != "" {
			s.items = append(s.items, id)
		}
		for _, other := range merged {
			r.seen[other.SHA] = true
			if len(node.Items) == 0 {
				s.items = append(s.items, other.Items...)
			}
		}
		slices.Sort(s.items)
		s.items = slices.Compact(s.items)
		r.steps = append(r.steps, s)
	}
}

// mergedBy returns the commits that a merge brought in.
func (r *lineReader) mergedBy(merge *landing.Node) (merged []*landing.Node) {
	if len(merge.Parents) < 2 {
		return nil
	}
	listed := map[string]bool{}
	for next := slices.Clone(merge.Parents[1:]); len(next) > 0; next = next[1:] {
		if node := r.nodes[next[0]]; node != nil && !r.seen[node.SHA] && !listed[node.SHA] {
			listed[node.SHA] = true
			merged = append(merged, node)
			next = append(next, node.Parents...)
		}
	}
	return merged
}

// joinsTargets reports whether what a commit merged was once the target itself.
func (r *lineReader) joinsTargets(merge *landing.Node, merged []*landing.Node) bool {
	if len(merged) == 0 || r.isLanding(merge) {
		return false
	}
	madeOnTarget := func(node *landing.Node) bool { return r.isLanding(node) || len(node.Undone) > 0 }
	return r.pulled.MatchString(merge.Subject) || slices.ContainsFunc(merged, madeOnTarget)
}

func (r *lineReader) isLanding(node *landing.Node) bool {
	if r.noted[node.SHA] != "" {
		return true
	}
	return len(node.Items) > 0 && (node.Landing || strings.HasPrefix(node.Subject, "Land "+node.Items[0]))
}
