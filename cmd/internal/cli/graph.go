package cli

import (
	"context"
	"fmt"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"pullwork/cmd/internal/cli/tty"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/kanban"
	"pullwork/cmd/internal/work/workspace"
)

// deepestBranch bounds a tree's indentation, which would otherwise make the
// output of a chain quadratic in its length.
const deepestBranch = 12

func (a *app) graphCommand() *cobra.Command {
	var req kanban.BlockersRequest
	var mermaid bool
	cmd := &cobra.Command{
		Use:     "graph [ITEM]",
		GroupID: groupBoard,
		Short:   "Print what waits on what, as a tree or as Mermaid",
		Long: "Print what waits on what, as a tree or as Mermaid.\n\n" +
			"In the tree an item stands above its blockers and its open children. With ITEM, only what it\n" +
			"waits on and what waits on it is shown.",
		Example:           "  git pull-work graph\n  git pull-work graph add-sso --mermaid > blockers.mmd",
		Args:              arguments(0, 1),
		ValidArgsFunction: a.completeItems,
		RunE: func(cmd *cobra.Command, args []string) error {
			if mermaid && a.json {
				return api.Usage("--mermaid and --json are two formats", "choose one")
			}
			if len(args) > 0 {
				req.Item = args[0]
				if req.Item == "" {
					return api.Usage("the item's name is empty", "name an item, or leave it out for the whole board")
				}
			}
			show := printBlockerTree
			if mermaid {
				show = printMermaid
			}
			return answer(a, cmd, func(ctx context.Context, ws *workspace.Workspace) (*kanban.BlockerGraph, error) {
				return kanban.Blockers(ctx, ws, req)
			}, show)
		},
	}
	cmd.Flags().BoolVar(&mermaid, "mermaid", false, "print a Mermaid flowchart")
	cmd.Flags().BoolVar(&req.All, "all", false, "follow the links of finished items too")
	return cmd
}

// A blockerTree prints each node's blockers once, however many wait on it.
type blockerTree struct {
	out     *tty.Stream
	nodes   []kanban.BlockerNode
	waitsOn [][]kanban.BlockerEdge
	// expanded marks the nodes whose blockers are printed or queued, and above
	// those on the branch being printed.
	expanded, above []bool
	queued          []int
}

func printBlockerTree(p *tty.Printer, g *kanban.BlockerGraph) {
	if len(g.Nodes) == 0 {
		p.Say("No open item waits on another.")
		return
	}
	count := len(g.Nodes)
	t := &blockerTree{out: &p.Out, nodes: g.Nodes, waitsOn: make([][]kanban.BlockerEdge, count), expanded: make([]bool, count), above: make([]bool, count)}
	awaited := make([]bool, count)
	for _, edge := range g.Edges {
		t.waitsOn[edge.Waiter] = append(t.waitsOn[edge.Waiter], edge)
		awaited[edge.Blocker] = true
	}
	for n := range count {
		if !awaited[n] {
			t.tree(n)
		}
	}
	// What is left is in a cycle, or under one.
	for n := range count {
		if !t.expanded[n] && len(t.waitsOn[n]) > 0 {
			t.tree(n)
		}
	}
}

func (t *blockerTree) tree(root int) {
	note := ""
	for t.queued = []int{root}; len(t.queued) > 0; t.queued = t.queued[1:] {
		t.node("", t.queued[0], note)
		t.branch(t.queued[0], "", 1)
		note = "continued"
	}
}

func (t *blockerTree) branch(n int, indent string, depth int) {
	t.expanded[n] = true
	t.above[n] = true
	for at, edge := range t.waitsOn[n] {
		fork := "├─ "
		trunk := "│  "
		if at == len(t.waitsOn[n])-1 {
			fork = "└─ "
			trunk = "   "
		}
		var notes []string
		if edge.Child {
			notes = append(notes, "child")
		}
		next := edge.Blocker
		descend := false
		switch {
		case len(t.waitsOn[next]) == 0:
		case t.above[next]:
			notes = append(notes, "cycle")
		case t.expanded[next]:
			notes = append(notes, "repeated")
		case depth == deepestBranch:
			notes = append(notes, "continued below")
			t.expanded[next] = true
			t.queued = append(t.queued, next)
		default:
			descend = true
		}
		t.node(indent+fork, next, strings.Join(notes, ", "))
		if descend {
			t.branch(next, indent+trunk, depth+1)
		}
	}
	t.above[n] = false
}

func (t *blockerTree) node(lead string, n int, note string) {
	node := t.nodes[n]
	state := strings.ReplaceAll(string(node.Column), "_", " ")
	style := tty.Dim
	switch node.Column {
	case "":
		state = "no such item"
		style = tty.Red
	case kanban.ColumnReady:
		style = tty.Green
	case kanban.ColumnInProgress, kanban.ColumnReview:
		style = tty.Yellow
	default:
	}
	if note != "" {
		state += ", " + note
	}
	title := ""
	if node.Title != "" && node.Title != node.ID {
		title = "  " + plain.Clip(node.Title, 60)
	}
	t.out.Line(tty.Dim(lead), tty.Bold(plain.Clip(node.ID, 100)), tty.Plain(title+"  "), style("("+state+")"))
}

// printMermaid draws an arrow from each blocker to what it unblocks.
func printMermaid(p *tty.Printer, g *kanban.BlockerGraph) {
	p.Out.WriteString("flowchart LR\n")
	for n, node := range g.Nodes {
		label := node.ID
		class := "missing"
		if node.Title != "" && node.Title != node.ID {
			label += ": " + node.Title
		}
		if node.Column != "" {
			class = string(node.Column)
		}
		fmt.Fprintf(&p.Out, "  n%d[\"%s\"]:::%s\n", n, mermaidText(label), class)
	}
	for _, edge := range g.Edges {
		arrow := "-->"
		if edge.Child {
			arrow = "-.->"
		}
		fmt.Fprintf(&p.Out, "  n%d %s n%d\n", edge.Blocker, arrow, edge.Waiter)
	}
	p.Out.WriteString("  classDef ready stroke:#2f9e63,stroke-width:2px\n  classDef in_progress stroke:#3b76e1,stroke-width:2px\n" +
		"  classDef done opacity:0.5\n  classDef missing stroke:#d64545,stroke-dasharray:4\n")
}

// mermaidText writes all but words as entity codes, since Mermaid reads
// markdown, HTML, icons, formulas and directives even inside a quoted label.
func mermaidText(text string) string {
	var out strings.Builder
	text = plain.Line(text)
	for at, r := range text {
		// Mermaid takes any line with `direction TB` in it for that statement.
		space := r == ' ' && at > 0 && !strings.HasSuffix(text[:at], "direction")
		if unicode.IsLetter(r) || unicode.IsDigit(r) || space || r == ',' || r == '-' && at > 0 {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, "#%d;", r)
		}
	}
	return out.String()
}
