package blame

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pullwork/gitstore/footprints"
)

// Discards returns the attempt's commands that throw away, or stash for good, what is uncommitted in the main
// checkout. isFile tells a path there from a branch.
func (a Attempt) Discards(isFile func(path string) bool) (commands []footprints.Command) {
	for _, c := range a.WritesInCheckout() {
		isStep := len(c.Within) > 0 && slices.Contains(worktreeVerbs, c.Within[len(c.Within)-1]) // as of a rebase
		switch {
		case c.Failed || isStep:
		case discards(c, isFile):
			commands = append(commands, c)
		case c.Verb == "stash":
			commands = withoutLastStash(commands)
		}
	}
	return commands
}

func withoutLastStash(commands []footprints.Command) []footprints.Command {
	for at, c := range slices.Backward(commands) {
		if c.Verb == "stash" {
			return slices.Delete(commands, at, at+1)
		}
	}
	return commands
}

func discards(c footprints.Command, isFile func(string) bool) bool {
	forced := hasLetter(c, "f") || has(c, "--force", "--discard-changes")
	switch c.Verb {
	case "clean":
		return true
	case "reset":
		return has(c, "--hard", "--merge")
	case "stash":
		return stashAction(c) == "push" || stashAction(c) == "save"
	case "restore":
		inIndex := hasLetter(c, "S") || has(c, "--staged")
		return !inIndex || hasLetter(c, "W") || has(c, "--worktree")
	case "checkout":
		makesBranch := hasLetter(c, "bB") || has(c, "--orphan")
		namesFiles := slices.ContainsFunc(operands(c), func(name string) bool { return isPattern(name) || isFile(name) })
		return forced || !makesBranch && (namesFiles || len(operands(c)) > 1 || has(c, "--"))
	case "switch", "checkout-index", "mv":
		return forced
	case "rm":
		return forced && !has(c, "--cached")
	case "read-tree":
		return has(c, "--reset") && has(c, "-u")
	}
	return false
}

// isPattern reports whether a word can match more than one file by its form. No branch has such a name.
func isPattern(word string) bool {
	word = path.Clean(word)
	return word == "." || strings.HasPrefix(word, "..") || strings.ContainsAny(word, "*?[:")
}

// Named returns the paths to which a command is limited, from the top of the checkout. It is empty if the command has no limit.
func (a Attempt) Named(c footprints.Command) (paths []string) {
	names := operands(c)
	if at := slices.Index(c.Args, "--"); at >= 0 {
		names = c.Args[at+1:]
	} else if c.Verb == "stash" || c.Verb == "reset" {
		return nil
	}
	for _, name := range names {
		if isPattern(name) {
			return nil
		}
		if name != footprints.Head {
			paths = append(paths, path.Clean(strings.TrimPrefix(filepath.ToSlash(name), a.Checkout+"/")))
		}
	}
	return paths
}

// Claims reports whether the agent named a file of the checkout to git or to a tool, as it does with its own work.
func (a Attempt) Claims(file string) bool {
	byGit := slices.ContainsFunc(a.WritesInCheckout(), func(c footprints.Command) bool { return slices.Contains(a.Named(c), file) })
	return byGit || slices.ContainsFunc(a.Calls, func(call Call) bool { return call.names(file) })
}
