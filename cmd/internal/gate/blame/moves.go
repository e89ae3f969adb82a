package blame

import (
	"slices"
	"strings"
	"time"

	"pullwork/gitstore/footprints"
)

// A Move is an entry that a reflog has gained since the attempt began.
type Move struct {
	footprints.Move
	// Written is when its new commit was made here, or zero.
	Written time.Time
}

// Logs are the moves of the refs that an agent should leave alone, oldest first.
type Logs struct {
	Target, Upstream []Move
	// Heads has those of HEAD, for each of [Attempt.Elsewhere].
	Heads map[string][]Move
}

// A Made is a move, and the agent's command that made it.
type Made struct {
	Move
	By footprints.Command
}

// Moved is what an agent moved.
type Moved struct {
	Target, Upstream []Made
	// Checkout has the moves of the main checkout's HEAD that are no moves of the target: to another branch, or on one.
	Checkout []Made
}

// Elsewhere returns the worktrees in which the agent may have worked on another branch than its own.
func (a Attempt) Elsewhere() (dirs []string) {
	for _, c := range a.Trace.Commands {
		switches := c.Verb == "checkout" || c.Verb == "switch"
		leaves := c.Dir != a.Worktree || switches && a.namesTarget(operands(c)...)
		if writes(c) && leaves && !slices.Contains(dirs, c.Dir) {
			dirs = append(dirs, c.Dir)
		}
	}
	return dirs
}

// MayHaveMoved reports whether [Attempt.Moved] could find anything, whatever the logs have.
func (a Attempt) MayHaveMoved() bool {
	return len(a.Elsewhere()) > 0 || slices.ContainsFunc(a.Trace.Commands, a.setsTarget)
}

// Moved finds the agent's among some moves. Each has to have the note that one of its commands leaves,
// and to date from while that ran.
func (a Attempt) Moved(logs Logs) (moved Moved) {
	moved.Target = a.made(logs.Target, func(c footprints.Command, m Move) bool {
		if a.setsTarget(c) {
			return strings.HasPrefix(strings.ToLower(m.Why), noteOfSetting(c)) && (m.Why == "" || noteOfSetting(c) != "")
		}
		return leavesNote(c, m) && a.movedWithHead(c, m, logs.Heads[c.Dir])
	})
	moved.Upstream = a.made(logs.Upstream, func(c footprints.Command, m Move) bool {
		return c.Verb == "push" && m.Why == "update by push" && a.setsTarget(c)
	})
	moved.Checkout = a.made(logs.Heads[a.Checkout], func(c footprints.Command, m Move) bool {
		ofTarget := slices.ContainsFunc(moved.Target, func(made Made) bool { return made.By.Session == c.Session })
		return c.Dir == a.Checkout && leavesNote(c, m) && !ofTarget
	})
	if returned(moved.Checkout) {
		moved.Checkout = nil
	}
	return moved
}

// movedWithHead reports whether a command's worktree was on the target, and went with a move of it. The
// agent's own branch may have gone to the same commit.
func (a Attempt) movedWithHead(c footprints.Command, m Move, heads []Move) bool {
	mayBeOnIt := c.Dir != a.Worktree
	for _, head := range heads {
		if _, to, switched := head.Switch(); switched {
			mayBeOnIt = to == a.Target
		} else if mayBeOnIt && head.New == m.New && leavesNote(c, head) {
			return true
		}
	}
	return false
}

func (a Attempt) made(moves []Move, fits func(footprints.Command, Move) bool) (made []Made) {
	for _, m := range moves {
		if _, _, switched := m.Switch(); m.Old == m.New && !switched {
			continue
		}
		at := slices.IndexFunc(a.Trace.Commands, func(c footprints.Command) bool { return fits(c, m) && a.during(c, m) })
		if at >= 0 {
			made = append(made, Made{m, a.Trace.Commands[at]})
		}
	}
	return made
}

// during reports whether a command ran when a move was made.
func (a Attempt) during(c footprints.Command, m Move) bool {
	if c.Verb == "commit" && !m.Written.IsZero() { // this tells it from a person's commit in the same second
		return a.spanOf(c).meets(m.Written, m.Written)
	}
	second := time.Unix(m.Second, 0)
	backdated := !a.Spans(second, second)
	return backdated || a.spanOf(c).meets(second, second)
}

// leavesNote reports whether a move has the note that a command leaves as it moves HEAD.
func leavesNote(c footprints.Command, m Move) bool {
	if !writes(c) || c.Failed && c.Verb == "commit" {
		return false
	}
	verb := c.Verb
	if verb == "switch" {
		verb = "checkout"
	}
	return strings.HasPrefix(m.Why, verb+":") || strings.HasPrefix(m.Why, verb+" ")
}

// setsTarget reports whether a command names the target as a ref to write.
func (a Attempt) setsTarget(c footprints.Command) bool {
	if c.Failed {
		return false
	}
	names := operands(c)
	inCheckout := c.Dir == a.Checkout
	switch c.Verb {
	case "update-ref":
		return a.namesTarget(names...) || has(c, "--stdin") || inCheckout && has(c, footprints.Head)
	case "branch":
		return (hasLetter(c, "fMC") || has(c, "--force")) && a.namesTarget(names...)
	case "checkout", "switch":
		return hasLetter(c, "BC") && len(names) > 0 && a.namesTarget(names[0])
	case "fetch":
		return slices.ContainsFunc(names, func(refspec string) bool { return strings.Contains(refspec, ":") && a.namesTarget(refspec) })
	case "push":
		return inCheckout || has(c, "--all", "--mirror") || a.namesTarget(names...)
	}
	return false
}

// noteOfSetting is how the note of a command for which setsTarget holds begins, in lower case.
func noteOfSetting(c footprints.Command) string {
	switch c.Verb {
	case "fetch", "push":
		return c.Verb
	case "update-ref":
		if at := slices.Index(c.Args, "-m"); at >= 0 && at+1 < len(c.Args) {
			return strings.ToLower(strings.TrimSpace(c.Args[at+1]))
		}
		return ""
	}
	return "branch: "
}

// namesTarget reports whether some name is the target's, or a refspec that ends there.
func (a Attempt) namesTarget(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		name = strings.TrimPrefix(name[strings.LastIndex(name, ":")+1:], "+")
		return strings.TrimPrefix(strings.TrimPrefix(name, "refs/"), "heads/") == a.Target
	})
}

// Switch returns the branches or commits between which a checkout moved HEAD.
func (m Move) Switch() (from, to string, switched bool) {
	names, isCheckout := strings.CutPrefix(m.Why, "checkout: moving from ")
	from, to, _ = strings.Cut(names, " to ")
	return from, to, isCheckout && from != to
}

// returned reports whether some moves only went to other branches and came back.
func returned(moves []Made) bool {
	var start, end string
	for at, m := range moves {
		from, to, switched := m.Switch()
		if !switched {
			return false
		}
		if at == 0 {
			start = from
		}
		end = to
	}
	return start == end
}
