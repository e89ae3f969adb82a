package agents

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// longestLine bounds a line that is parsed as shell.
const longestLine = 64 << 10

// A call is one simple command of a line for the shell, with its words as they were written.
type call struct {
	// settings are the NAME=VALUE words before the program.
	settings []string
	words    []string
}

// callsIn returns the simple commands of a line at any depth, or none if it cannot be parsed.
func callsIn(line string) (calls []call) {
	if len(line) > longestLine {
		return nil
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return nil
	}
	text := func(node syntax.Node) string {
		end := min(int(node.End().Offset()), len(line))
		return line[min(int(node.Pos().Offset()), end):end]
	}
	for node := range syntax.Preorder(file) {
		simple, isCall := node.(*syntax.CallExpr)
		if !isCall || len(simple.Args) == 0 {
			continue
		}
		var c call
		for _, setting := range simple.Assigns {
			c.settings = append(c.settings, text(setting))
		}
		for _, word := range simple.Args {
			c.words = append(c.words, text(word))
		}
		calls = append(calls, c)
	}
	return calls
}

func (c call) String() string { return strings.Join(slices.Concat(c.settings, c.words), " ") }

func (c call) program() string { return path.Base(c.words[0]) }

// wrappers run the command that follows them.
var wrappers = []string{
	"env", "time", "timeout", "nice", "nohup", "exec", "command", "xargs", "xvfb-run", "mise", "direnv", "corepack",
	"builtin", "setsid", "stdbuf", "ionice", "flock", "watch", "parallel", "script", "strace", "chroot", "unshare", "busybox", "caffeinate",
	"dotenv", "cross-env", "concurrently", "asdf", "nix", "nix-shell", "devbox", "tmux", "screen",
}

// programs returns the names of those that the call may start.
func (c call) programs() (names []string) {
	if !slices.Contains(wrappers, c.program()) {
		return []string{c.program()}
	}
	for _, word := range c.words {
		names = append(names, path.Base(word))
	}
	return names
}

// begins reports whether a command is prefix, with any further arguments.
func begins(command, prefix string) bool { return strings.HasPrefix(command+" ", prefix+" ") }

// fits is begins for a pattern, in which a star stands for any text.
func fits(command, pattern string) bool {
	parts := strings.Split(pattern+" ", "*")
	rest, found := strings.CutPrefix(command+" ", parts[0])
	for _, part := range parts[1:] {
		if !found {
			break
		}
		_, rest, found = strings.Cut(rest, part)
	}
	return found
}
