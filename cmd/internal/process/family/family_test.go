package family_test

import (
	"slices"
	"testing"

	"pullwork/cmd/internal/process/family"
)

const guard = 100

// others are the system, the user's shell, the run, and the run's guard of another command with that command.
var others = []family.Process{
	{PID: 0}, {PID: 1, Group: 1}, {PID: 10, Parent: 1, Group: 10}, {PID: 20, Parent: 10, Group: 20},
	{PID: 30, Parent: 20, Group: 30}, {PID: 31, Parent: 30, Group: 30}, {PID: guard, Parent: 20, Group: guard},
}

func child(pid, parent, group int) family.Process {
	return family.Process{PID: pid, Parent: parent, Group: group}
}

func TestWhoBelongsToACommand(t *testing.T) {
	type processes = []family.Process
	agent := child(101, guard, guard)
	shell := child(102, 101, 102)
	for name, c := range map[string]struct {
		before, now  processes
		marked, want []int
	}{
		"a detached child, by its parent":    {now: processes{agent, shell, child(103, 102, 103)}, want: []int{101, 102, 103}},
		"an orphan in the guard's group":     {now: processes{child(102, 1, guard)}, want: []int{102}},
		"an orphan, by its mark":             {now: processes{child(102, 1, 102), child(103, 102, 103)}, marked: []int{guard, 102}, want: []int{102, 103}},
		"an orphan that was seen before":     {before: processes{agent, shell}, now: processes{child(102, 1, 102)}, want: []int{102}},
		"an orphan in a member's old group":  {before: processes{agent, shell}, now: processes{child(103, 1, 102)}, want: []int{103}},
		"not a stranger with a reused id":    {before: processes{agent, shell}, now: processes{{PID: 102, Parent: 10, Group: 102, Began: 5}, child(104, 102, 102)}},
		"not a group that a member joined":   {before: processes{child(101, guard, 20)}, now: processes{child(101, guard, 20)}, want: []int{101}},
		"not the first process, if it marks": {marked: []int{0, 1}},
	} {
		f := family.Family{Root: guard}
		f.Members(slices.Concat(others, c.before), nil)
		got := f.Members(slices.Concat(others, c.now), func(pid int) bool { return slices.Contains(c.marked, pid) })
		slices.Sort(got)
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestAFamilyWithNoRootHasOnlyWhatIsMarked(t *testing.T) {
	var f family.Family
	got := f.Members(slices.Concat(others, []family.Process{child(2, 0, 0)}), func(pid int) bool { return pid == 30 })
	if !slices.Equal(got, []int{30, 31}) {
		t.Errorf("got %v", got)
	}
}
