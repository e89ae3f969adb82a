package graph

import (
	"fmt"
	"strings"
	"unicode"

	"pullwork/cmd/internal/cli/tty"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/kanban"
)

// PrintMermaid draws an arrow from each blocker to what it unblocks.
func PrintMermaid(p *tty.Printer, g *kanban.BlockerGraph) {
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
		inWord := unicode.IsLetter(r) || unicode.IsDigit(r)
		punctuation := r == ',' || r == '-' && at > 0
		if inWord || space || punctuation {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, "#%d;", r)
		}
	}
	return out.String()
}
