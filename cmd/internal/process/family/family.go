// Package family tells which of a system's processes a command has started, however they have
// detached themselves. It does no I/O: Linux and macOS each supply a list of their processes.
package family

// A Process is one that has not ended.
type Process struct {
	PID, Parent, Group int
	// Began tells it from a later one with the same id, in any unit.
	Began int64
}

// A Family is a command's processes. It remembers those that it has seen, since a system
// that gives an orphan to process 1 keeps no record of where the orphan came from.
type Family struct {
	// Root, unless it is zero, is the process that started the command. It is no member.
	Root int

	began map[int]int64
	// groups are those that a member has led. A group's id is not reused while it has a process.
	groups map[int]bool
}

// Members returns the ids of those among all that belong to the family. These are the processes that
// were members before, those that are marked, and the children and the groups of the root and of members.
// marked may be nil.
func (f *Family) Members(all []Process, marked func(pid int) bool) []int {
	f.forgetReused(all)
	followers := map[int][]Process{}
	var found []Process
	for _, p := range all {
		if p.PID == f.Root || p.PID <= 1 {
			continue
		}
		followers[p.Parent] = append(followers[p.Parent], p)
		followers[p.Group] = append(followers[p.Group], p)
		if f.remembers(p) || marked != nil && marked(p.PID) {
			found = append(found, p)
		}
	}
	if f.Root != 0 {
		found = append(found, followers[f.Root]...)
	}

	began := map[int]int64{}
	var members []int
	for next := 0; next < len(found); next++ {
		p := found[next]
		if _, seen := began[p.PID]; seen {
			continue
		}
		began[p.PID] = p.Began
		members = append(members, p.PID)
		found = append(found, followers[p.PID]...)
	}
	f.remember(found, began)
	return members
}

// forgetReused forgets the members whose ids have gone to other processes, and their groups.
func (f *Family) forgetReused(all []Process) {
	for _, p := range all {
		began, seen := f.began[p.PID]
		if !seen || began != p.Began {
			delete(f.began, p.PID)
			delete(f.groups, p.PID)
		}
	}
}

func (f *Family) remembers(p Process) bool {
	_, seen := f.began[p.PID]
	return seen || f.groups[p.Group]
}

// remember leaves out a group that a member has only joined, since the others in it are not ours.
func (f *Family) remember(members []Process, began map[int]int64) {
	groups := map[int]bool{}
	for _, p := range members {
		_, ledByMember := began[p.Group]
		if ledByMember || f.groups[p.Group] {
			groups[p.Group] = true
		}
	}
	f.began = began
	f.groups = groups
}
