package front

import (
	"errors"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"

	"pullwork/markdown/internal/source"
)

var (
	errDeep  = errors.New("is nested deeper than the limit of 32 levels; flatten it")
	errLarge = errors.New("has aliases that expand past the limit of 64 KiB; write the values out")
)

// decode gives the entries that the hand reader left to the YAML library, as
// one document so that aliases find their anchors. Other lines are blank in
// it, which keeps the line numbers.
func (b *Block) decode(hard []*Entry) error {
	var doc strings.Builder
	number := 1
	for _, e := range hard {
		e.byLibrary = true
		doc.WriteString(strings.Repeat("\n", e.Line-number))
		lines := b.indent + "k: " + b.Text[e.afterColon:e.End]
		for line := range strings.Lines(lines) {
			rest := strings.TrimLeft(line, "\t")
			doc.WriteString(strings.Repeat("    ", len(line)-len(rest)))
			doc.WriteString(rest)
		}
		number = e.Line + strings.Count(lines, "\n")
	}
	var root yaml.Node
	if err := yaml.Unmarshal([]byte(doc.String()), &root); err != nil {
		return explain(err, hard)
	}
	pairs := root.Content[0].Content
	if len(pairs) != 2*len(hard) {
		return explain(errors.New("a quote or bracket is left open"), hard)
	}
	budget := MaxSize
	for i, e := range hard {
		node := pairs[2*i+1]
		if err := measure(node, 1, false, &budget); err != nil {
			return source.Errorf(e.Line, "%q %v", e.Key, err)
		}
		e.fill(node)
	}
	return nil
}

// Unmarshal reads a whole YAML file, within the limits on depth and aliases.
func Unmarshal(text []byte, into any) error {
	var root yaml.Node
	if err := yaml.Unmarshal(text, &root); err != nil {
		return err
	}
	budget := MaxSize
	if err := measure(&root, 0, false, &budget); err != nil {
		return fmt.Errorf("the file %w", err)
	}
	return root.Decode(into)
}

func explain(err error, hard []*Entry) error {
	cause := strings.TrimPrefix(err.Error(), "yaml: ")
	line := 0
	if _, err := fmt.Sscanf(cause, "line %d:", &line); err == nil {
		_, cause, _ = strings.Cut(cause, ": ")
	}
	at := hard[0]
	for _, e := range hard {
		if e.Line <= line {
			at = e
		}
	}
	if strings.Contains(cause, "max depth") {
		return source.Errorf(at.Line, "%q %v", at.Key, errDeep)
	}
	return source.Errorf(at.Line, "the value of %q is not valid YAML (%s); check its quotes, brackets and indentation", at.Key, cause)
}

// measure walks a value as if its aliases were expanded, and stops at a limit.
func measure(n *yaml.Node, depth int, aliased bool, budget *int) error {
	if n.Kind == yaml.AliasNode {
		n = n.Alias
		aliased = true
	}
	if aliased {
		*budget -= len(n.Value) + 1
		if *budget < 0 {
			return errLarge
		}
	}
	if n.Kind != yaml.ScalarNode && depth >= MaxDepth {
		return errDeep
	}
	for _, child := range n.Content {
		if err := measure(child, depth+1, aliased, budget); err != nil {
			return err
		}
	}
	return nil
}

func (e *Entry) fill(n *yaml.Node) {
	n = resolve(n)
	items := []*yaml.Node{n}
	if n.Kind == yaml.SequenceNode {
		items = n.Content
		e.Kind = BlockList
		if n.Style&yaml.FlowStyle != 0 {
			e.Kind = FlowList
		}
	}
	for _, item := range items {
		item = resolve(item)
		for item.Kind == yaml.SequenceNode && len(item.Content) == 1 { // [[link]]
			item = resolve(item.Content[0])
		}
		if item.Kind != yaml.ScalarNode {
			e.Kind = Nested
			e.Values = nil
			return
		}
		if item.ShortTag() != "!!null" {
			e.Values = append(e.Values, Value{item.Value, e.From, e.To})
		}
	}
}

func resolve(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}
