package checkfiles

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// longestScript bounds the work of the parser, and the depth of its recursion.
const longestScript = 128 << 10

// A call is one simple command of a script.
type call struct {
	words []string
	// text is the command as it is written.
	text string
	// dir is the folder that it runs in, from the repository's root.
	dir string
	// heeded is set if it is run, and its failure can fail the script.
	heeded bool
	// judged is set if another command examines its output, as with the code under test.
	judged bool
}

// A shell follows a script without running it. Where it cannot tell, a failure is heeded.
type shell struct {
	source string
	// dir is the current folder, and home that of the script's file.
	dir, home         string
	errexit, pipefail bool
	variables         map[string]string
	// conditional is set in code that may not run, and ended in code that never does.
	conditional, ended bool
	judged             bool
	calls              []call
}

// A position is what becomes of the status of a statement.
type position struct {
	// decides is set if its failure is that of the script, and muted if not even `set -e` heeds it.
	decides, muted bool
}

// read returns the script's commands. ok is false if it cannot be parsed.
func (sh shell) read(text string) (calls []call, ok bool) {
	if len(text) > longestScript {
		return nil, false
	}
	sh.source = strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r\n", "\n")
	sh.variables = map[string]string{"PWD": "."}
	file, err := syntax.NewParser().Parse(strings.NewReader(sh.source), "")
	if err != nil {
		return nil, false
	}
	if first, _, _ := strings.Cut(sh.source, "\n"); strings.HasPrefix(first, "#!") {
		sh.set(strings.Fields(first))
	}
	sh.list(file.Stmts, position{decides: true})
	return sh.calls, true
}

func (sh *shell) list(statements []*syntax.Stmt, whole position) {
	for i, statement := range statements {
		at := position{decides: sh.errexit && !whole.muted, muted: whole.muted}
		if i == len(statements)-1 {
			at.decides = at.decides || whole.decides
		} else if next := sh.textOf(statements[i+1]); next == "exit" || strings.Contains(next, "$?") || strings.Contains(next, "PIPESTATUS") {
			at.decides = true
		}
		sh.statement(statement, at)
	}
}

// branch is list for statements that may not run.
func (sh *shell) branch(statements []*syntax.Stmt, at position, never bool) {
	conditional := sh.conditional
	ended := sh.ended
	sh.conditional = true
	sh.ended = ended || never
	sh.list(statements, at)
	sh.conditional = conditional
	sh.ended = ended
}

func (sh *shell) statement(statement *syntax.Stmt, at position) {
	if statement.Background && !strings.Contains(sh.source, "wait") {
		at = position{muted: true}
	}
	switch c := statement.Cmd.(type) {
	case *syntax.CallExpr:
		sh.call(c, at)
	case *syntax.TestClause, *syntax.ArithmCmd:
		sh.add([]string{"test"}, c, at)
	case *syntax.BinaryCmd:
		sh.binary(c, at)
	case *syntax.Block:
		sh.list(c.Stmts, at)
	case *syntax.Subshell:
		dir := sh.dir
		sh.branch(c.Stmts, at, false)
		sh.dir = dir
	case *syntax.IfClause:
		sh.choice(c, at)
	case *syntax.ForClause:
		if loop, ok := c.Loop.(*syntax.WordIter); ok && len(loop.Items) > 0 {
			sh.variables[loop.Name.Value] = sh.word(loop.Items[0].Parts)
		}
		sh.branch(c.Do, at, false)
	case *syntax.WhileClause:
		sh.branch(c.Do, at, false)
	case *syntax.CaseClause:
		for _, item := range c.Items {
			sh.branch(item.Stmts, at, false)
		}
	case *syntax.FuncDecl:
		sh.branch([]*syntax.Stmt{c.Body}, position{decides: true}, false)
	case *syntax.TimeClause:
		if c.Stmt != nil {
			sh.statement(c.Stmt, at)
		}
	}
}

func (sh *shell) binary(c *syntax.BinaryCmd, at position) {
	right := []*syntax.Stmt{c.Y}
	switch c.Op {
	case syntax.AndStmt:
		sh.statement(c.X, position{decides: at.decides || sh.records(c.Y), muted: at.muted})
		if sh.cannotFail(c.X) {
			sh.statement(c.Y, at)
		} else {
			sh.branch(right, at, false)
		}
	case syntax.OrStmt:
		ignored := sh.cannotFail(c.Y)
		sh.statement(c.X, position{decides: !ignored && (at.decides || sh.records(c.Y)), muted: ignored})
		sh.branch(right, at, sh.cannotFail(c.X))
	default:
		judged := sh.judged
		reader, _, _ := strings.Cut(sh.textOf(c.Y), " ")
		sh.judged = judged || comparers.has(reader)
		sh.statement(c.X, position{decides: at.decides && sh.pipefail, muted: at.muted || !sh.pipefail})
		sh.judged = judged
		sh.statement(c.Y, at)
	}
}

func (sh *shell) choice(c *syntax.IfClause, at position) {
	harmless := true
	for clause := c; clause != nil; clause = clause.Else {
		harmless = harmless && !slices.ContainsFunc(clause.Then, func(s *syntax.Stmt) bool { return !sh.cannotFail(s) })
	}
	for clause := c; clause != nil; clause = clause.Else {
		sh.branch(clause.Cond, position{decides: !harmless, muted: true}, false)
		never := len(clause.Cond) == 1 && strings.TrimSuffix(sh.textOf(clause.Cond[0]), ";") == "false"
		sh.branch(clause.Then, at, never)
	}
}

func (sh *shell) call(c *syntax.CallExpr, at position) {
	for _, assignment := range c.Assigns {
		if assignment.Name != nil && assignment.Value != nil {
			sh.variables[assignment.Name.Value] = sh.word(assignment.Value.Parts)
		}
	}
	words := unwrapped(sh.words(c))
	if len(words) == 0 {
		return
	}
	sh.add(words, c, at)
	switch words[0] {
	case "cd", "pushd":
		sh.dir = resolve(sh.dir, words[len(words)-1])
	case "set":
		sh.set(words[1:])
	case "exit", "return":
		sh.ended = sh.ended || !sh.conditional
	case "trap":
		alwaysSucceeds := len(words) > 2 && strings.HasSuffix(words[1], "exit 0") && oneOf(words[2], "EXIT", "ERR", "0")
		sh.ended = sh.ended || alwaysSucceeds
	}
}

func (sh *shell) add(words []string, node syntax.Node, at position) {
	sh.calls = append(sh.calls, call{words: words, text: sh.textOf(node), dir: sh.dir, heeded: at.decides && !sh.ended, judged: sh.judged})
}

// set takes in the shell's options.
func (sh *shell) set(options []string) {
	on := true
	for _, option := range options {
		isFlag := len(option) > 1 && strings.ContainsAny(option[:1], "-+") && option[1] != '-'
		if isFlag {
			on = option[0] == '-'
		}
		if option == "errexit" || isFlag && strings.Contains(option, "e") {
			sh.errexit = on
		} else if option == "pipefail" {
			sh.pipefail = on
		}
	}
}

// resolve returns the path from the root of a name that is used in dir. A leading slash stands for the root.
func resolve(dir, name string) string {
	if strings.HasPrefix(name, "/") {
		return path.Join(".", name)
	}
	return path.Join(dir, name)
}
