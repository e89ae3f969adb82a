package graph

import (
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pullwork/cmd/internal/cli/tty"
	"pullwork/cmd/internal/work/kanban"
)

func numberedBlockers(count int, blockersOf func(n int) []int) *kanban.BlockerGraph {
	g := &kanban.BlockerGraph{}
	for n := range count {
		g.Nodes = append(g.Nodes, kanban.BlockerNode{ID: "item-" + strconv.Itoa(n), Column: kanban.ColumnBlocked})
		for _, blocker := range blockersOf(n) {
			if blocker < count {
				g.Edges = append(g.Edges, kanban.BlockerEdge{Waiter: n, Blocker: blocker})
			}
		}
	}
	return g
}

func TestBlockerTreeIsLinear(t *testing.T) {
	const count, longestLine = 100_000, 120
	for name, blockersOf := range map[string]func(int) []int{
		"chain":    func(n int) []int { return []int{n + 1} },
		"diamonds": func(n int) []int { return []int{n/2*2 + 2, n/2*2 + 3} },
		"cycle":    func(n int) []int { return []int{(n + 1) % count} },
	} {
		g := numberedBlockers(count, blockersOf)
		p := &tty.Printer{}
		PrintTree(p, g)
		if most := longestLine * (count + len(g.Edges)); p.Out.Len() > most {
			t.Errorf("%s: %d bytes, want at most %d", name, p.Out.Len(), most)
		}
		if drawn := strings.Count(p.Out.String(), "─ "); drawn != len(g.Edges) {
			t.Errorf("%s: %d edges drawn, want %d", name, drawn, len(g.Edges))
		}
	}
}

func TestBlockerTreeDrawsEveryEdgeOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		count := rapid.IntRange(1, 40).Draw(t, "count")
		g := numberedBlockers(count, func(int) []int {
			return rapid.SliceOfNDistinct(rapid.IntRange(0, count), 0, 2, rapid.ID).Draw(t, "blockers")
		})
		p := &tty.Printer{}
		PrintTree(p, g)

		drawn := map[kanban.BlockerEdge]int{}
		var branch []int
		for line := range strings.Lines(p.Out.String()) {
			lead, rest, _ := strings.Cut(line, "item-")
			n, err := strconv.Atoi(strings.Fields(rest)[0])
			if err != nil {
				t.Fatal(err)
			}
			depth := len([]rune(lead)) / 3
			branch = append(branch[:depth], n)
			if depth > 0 {
				drawn[kanban.BlockerEdge{Waiter: branch[depth-1], Blocker: n}]++
			}
		}
		for _, edge := range g.Edges {
			if drawn[edge] != 1 {
				t.Fatalf("%v is drawn %d times in\n%s", edge, drawn[edge], p.Out.String())
			}
		}
		if len(drawn) != len(g.Edges) {
			t.Fatalf("%d edges drawn, want %d, in\n%s", len(drawn), len(g.Edges), p.Out.String())
		}
	})
}

func TestMermaidReadsNoMarkupInALabel(t *testing.T) {
	got := mermaidText(`-a "b" <i>, x-y direction TB`)
	if want := "#45;a #34;b#34; #60;i#62;, x-y direction#32;TB"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
