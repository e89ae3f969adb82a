package blame

import (
	"slices"
	"strings"

	"pullwork/gitstore/footprints"
)

// Verbs that change the worktree that they run in, and verbs that can move a branch from anywhere.
var (
	worktreeVerbs = []string{
		"add", "am", "apply", "checkout", "checkout-index", "cherry-pick", "clean", "commit", "merge", "mv", "pull",
		"read-tree", "rebase", "reset", "restore", "revert", "rm", "stash", "switch",
	}
	refVerbs = []string{"branch", "fetch", "push", "update-ref"}
)

// Matters reports whether a command can change anything that is judged here.
func Matters(c footprints.Command) bool {
	partOfStash := len(c.Within) > 0 && c.Within[len(c.Within)-1] == "stash"
	if c.Verb == "stash" && stashAction(c) != "list" && stashAction(c) != "show" {
		return !has(c, "--help", "-h")
	}
	return !partOfStash && (writes(c) || slices.Contains(refVerbs, c.Verb))
}

// writes reports whether a command changes the worktree that it runs in.
func writes(c footprints.Command) bool {
	switch {
	case !slices.Contains(worktreeVerbs, c.Verb), has(c, "--dry-run", "--help", "-h"):
		return false
	case c.Verb == "stash":
		return slices.Contains([]string{"push", "save", "pop", "apply", "branch"}, stashAction(c))
	case c.Verb == "clean":
		return !hasLetter(c, "n")
	case c.Verb == "apply":
		return !has(c, "--check", "--stat")
	}
	return true
}

// WritesInCheckout returns the attempt's commands that may have changed the main checkout.
func (a Attempt) WritesInCheckout() (commands []footprints.Command) {
	for _, c := range a.Trace.Commands {
		if c.Dir == a.Checkout && writes(c) {
			commands = append(commands, c)
		}
	}
	return commands
}

func has(c footprints.Command, flags ...string) bool {
	return slices.ContainsFunc(c.Args, func(arg string) bool { return slices.Contains(flags, arg) })
}

// hasLetter reports whether a command has one of some short options, alone or as in -fd.
func hasLetter(c footprints.Command, letters string) bool {
	return slices.ContainsFunc(c.Args, func(arg string) bool {
		short := strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--")
		return short && strings.ContainsAny(arg, letters)
	})
}

// operands are the arguments that are no options. The values of options are among them.
func operands(c footprints.Command) []string {
	return slices.DeleteFunc(slices.Clone(c.Args), func(arg string) bool { return strings.HasPrefix(arg, "-") })
}

// stashAction is what a `git stash` does, such as "pop".
func stashAction(c footprints.Command) string {
	if len(c.Args) == 0 || strings.HasPrefix(c.Args[0], "-") {
		return "push"
	}
	return c.Args[0]
}
