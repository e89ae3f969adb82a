package checkfiles

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const (
	// unknown stands for text that only a run would tell.
	unknown = "$_"
	// longestWord keeps variables that repeat each other from growing without bound.
	longestWord = 4096
)

var (
	printers  = names{"true", ":", "echo", "printf"}
	comparers = names{"grep", "egrep", "diff", "cmp"}
	// chores are commands whose failure says nothing about the code.
	chores = names{
		"cd", "pushd", "popd", "set", "shopt", "export", "unset", "trap", "exit", "return", "shift", "read", "umask", "ulimit", "wait", "sleep",
		"rm", "rmdir", "mkdir", "cp", "mv", "ln", "chmod", "touch", "kill", "pkill", "cat", "tee", "tail", "head", "ls", "pwd", "date", "which", "type",
	}
)

func (sh *shell) textOf(node syntax.Node) string {
	end := min(int(node.End().Offset()), len(sh.source))
	return sh.source[min(int(node.Pos().Offset()), end):end]
}

func (sh *shell) words(c *syntax.CallExpr) (words []string) {
	for _, argument := range c.Args {
		word := sh.word(argument.Parts)
		if _, isVariable := argument.Parts[0].(*syntax.ParamExp); isVariable {
			words = append(words, strings.Fields(word)...)
		} else {
			words = append(words, word)
		}
	}
	return words
}

func (sh *shell) word(parts []syntax.WordPart) string {
	var word strings.Builder
	for _, part := range parts {
		word.WriteString(sh.part(part))
		if word.Len() > longestWord {
			return unknown
		}
	}
	return word.String()
}

func (sh *shell) part(part syntax.WordPart) string {
	switch p := part.(type) {
	case *syntax.Lit:
		return strings.ReplaceAll(p.Value, `\ `, " ")
	case *syntax.SglQuoted:
		return p.Value
	case *syntax.DblQuoted:
		return sh.word(p.Parts)
	case *syntax.ParamExp:
		if p.Param != nil && sh.variables[p.Param.Value] != "" {
			return sh.variables[p.Param.Value]
		}
		if p.Exp != nil && p.Exp.Word != nil && p.Exp.Op == syntax.DefaultUnsetOrNull {
			return sh.word(p.Exp.Word.Parts)
		}
	case *syntax.CmdSubst:
		if text := sh.textOf(p); strings.Contains(text, "dirname") {
			return "/" + sh.home + strings.Repeat("/..", strings.Count(text, "/.."))
		} else if strings.Contains(text, "--show-toplevel") {
			return "/"
		}
	}
	return unknown
}

// cannotFail reports whether a statement only prints, or ends the script with success.
func (sh *shell) cannotFail(statement *syntax.Stmt) bool {
	if statement.Negated {
		return false
	}
	switch c := statement.Cmd.(type) {
	case *syntax.CallExpr:
		words := sh.words(c)
		succeeds := len(words) == 2 && oneOf(words[0], "exit", "return") && words[1] == "0"
		// What is written to a file may be a record of the failure.
		prints := len(words) > 0 && printers.has(words[0]) && !strings.Contains(sh.textOf(statement), ">>")
		return succeeds || prints
	case *syntax.Block:
		return !slices.ContainsFunc(c.Stmts, func(s *syntax.Stmt) bool { return !sh.cannotFail(s) })
	case *syntax.Subshell:
		return !slices.ContainsFunc(c.Stmts, func(s *syntax.Stmt) bool { return !sh.cannotFail(s) })
	}
	return false
}

// records reports whether a statement that follows && or || may act on the outcome before it,
// as an exit, an assignment or a function of the script's own does.
func (sh *shell) records(statement *syntax.Stmt) bool {
	c, simple := statement.Cmd.(*syntax.CallExpr)
	if !simple || len(c.Args) == 0 {
		return !sh.cannotFail(statement)
	}
	program := sh.word(c.Args[0].Parts)
	isOwn := strings.Contains(sh.source, program+"()") || oneOf(program, "exit", "return", "die", "fail*")
	return isOwn && !sh.cannotFail(statement)
}

// checks reports whether a command can find fault with anything.
func (c call) checks() bool { return !printers.has(c.words[0]) && !chores.has(c.words[0]) }

// key is the same for two commands that do one job, though their flags may differ.
func (c call) key() string {
	if comparers.has(c.words[0]) || c.words[0] == "[" || c.words[0] == "test" {
		return c.text
	}
	return c.words[0] + " " + firstOperand(c.words[1:])
}
