package cursor

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"pullwork/cmd/internal/importer/plan"
)

type frontMatter struct {
	Name, Overview string
	Todos          []yaml.Node
	// A plan that is a project has its to-dos in phases.
	Phases []struct {
		Name  string
		Todos []yaml.Node
	}
}

type entry struct {
	ID, Content, Title, Status string
	Dependencies               []string
	DependsOn                  []string `yaml:"depends_on"`
}

var (
	closingLine = plan.Pattern(`(?m)^---[ \t]*$`)
	// listsTodos tells a plan from another document, whose front matter need not be sound.
	listsTodos = plan.Pattern(`(?m)^[ -]*todos:\s*(?:#.*\s*)*(?:- |\[\s*[^\s\]])`)
)

// readFrontMatter returns a document with no to-dos if the front matter lists none.
func readFrontMatter(text string) (*document, error) {
	const largest = 1 << 20
	front, body := split(text)
	if strings.Contains(front, "todos: []") && !listsTodos().MatchString(front) {
		// Cursor puts empty front matter before one that it does not recognise.
		if second, rest := split(strings.Repeat("\n", strings.Count(front, "\n")) + body); listsTodos().MatchString(second) && len(rest) < len(body) {
			front = second
			body = rest
		}
	}
	d := &document{body: body, bodyLine: 1 + strings.Count(text[:len(text)-len(body)], "\n")}
	if !strings.Contains(front, "todos:") || !listsTodos().MatchString(front) {
		return d, nil
	}
	if len(front) > largest {
		return nil, plan.OverLimit(largest>>20, "MiB of front matter")
	}
	var root yaml.Node
	if err := yaml.Unmarshal([]byte(quoted(front)), &root); err != nil {
		return nil, unreadable(err)
	}
	if alias := findAlias(&root); alias != nil {
		return nil, unreadable(fmt.Errorf("line %d: an alias stands for a value", alias.Line))
	}
	var f frontMatter
	if err := root.Decode(&f); err != nil {
		return nil, unreadable(err)
	}
	d.name = f.Name
	d.overview = f.Overview
	var err error
	d.todos, err = readTodos(f.Todos, "")
	if err != nil {
		return nil, err
	}
	for _, phase := range f.Phases {
		todos, err := readTodos(phase.Todos, phase.Name)
		if err != nil {
			return nil, err
		}
		d.todos = append(d.todos, todos...)
	}
	return d, nil
}

// split returns the front matter with its opening line, so that YAML counts lines
// as the file does. Front matter that never closes runs to the end.
func split(text string) (front, body string) {
	first, _, _ := strings.Cut(strings.TrimLeft(text, "\n"), "\n")
	if strings.TrimSpace(first) != "---" {
		return "", text
	}
	opened := strings.Index(text, first) + len(first)
	closing := closingLine().FindStringIndex(text[opened:])
	if closing == nil {
		return text, text
	}
	return text[:opened+closing[0]], text[opened+closing[1]:]
}

var proseField = plan.Pattern(`^([ -]*)(?:name|overview|content): +([^\s"'|>].*)`)

// quoted puts quotes around the prose that stands bare on one line. Agents edit
// these plans as text, and YAML would refuse "Phase 1: setup" and cut "fix #12" short.
func quoted(front string) string {
	lines := strings.Split(front, "\n")
	for i, line := range lines {
		found := proseField().FindStringSubmatchIndex(line)
		if found == nil || i+1 < len(lines) && indentOf(lines[i+1]) > found[3] {
			continue
		}
		prose := strings.TrimSpace(line[found[4]:])
		lines[i] = line[:found[4]] + "'" + strings.ReplaceAll(prose, "'", "''") + "'"
	}
	return strings.Join(lines, "\n")
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// findAlias returns an alias, a few of which can stand for gigabytes. Cursor writes none.
func findAlias(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node
	}
	for _, child := range node.Content {
		if alias := findAlias(child); alias != nil {
			return alias
		}
	}
	return nil
}

func readTodos(nodes []yaml.Node, phase string) ([]todo, error) {
	var todos []todo
	for i := range nodes {
		var e entry
		if nodes[i].Kind == yaml.ScalarNode {
			e.Content = nodes[i].Value
		} else if err := nodes[i].Decode(&e); err != nil {
			return nil, unreadable(err)
		}
		content := strings.TrimSpace(cmp.Or(e.Content, e.Title))
		if content == "" {
			return nil, unreadable(fmt.Errorf("line %d: a to-do has no content", nodes[i].Line))
		}
		todos = append(todos, todo{
			line: nodes[i].Line, id: e.ID, content: content, status: e.Status, phase: phase,
			dependencies: slices.Concat(e.Dependencies, e.DependsOn),
		})
	}
	return todos, nil
}

var yamlFault = plan.Pattern(`line (\d+): (.*)`)

func unreadable(err error) error {
	refusal := &plan.Error{Fault: plan.Unreadable, Hint: "correct it, or " + plan.AskAnAgent}
	cause := err.Error()
	if found := yamlFault().FindStringSubmatch(cause); found != nil {
		refusal.Line, _ = strconv.Atoi(found[1]) // the pattern has only digits there
		cause = found[2]
	}
	if strings.HasPrefix(cause, "cannot unmarshal") { // the rest speaks of Go's types
		cause = "a value is not of the kind that Cursor writes"
	}
	refusal.Message = "its front matter cannot be read: " + plan.OneLine(cause)
	return refusal
}
