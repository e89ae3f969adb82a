package selection

import "slices"

// A Stack is what a branch was given of work that had not landed. It is zero for work that began on the target.
type Stack struct {
	// Footings are the first that the branch was given, and the last two. One counts only once the branch has its commit.
	Footings []Footing `json:"footings,omitempty"`
	// Rebuilt is set once a landing has moved the work to another footing.
	Rebuilt Rebuild `json:"rebuilt,omitzero"`
}

// A Footing is the target with some finished work merged in. What a branch adds to it is that branch's own.
type Footing struct {
	Commit string `json:"commit"`
	// Supports are all the commits in it that are no part of the target, or were not then.
	Supports []Support `json:"supports,omitempty"`
	// Replaces is the commit that a rebuilding takes off the branch. While the branch has it, the footing does not count.
	Replaces string `json:"replaces,omitempty"`
}

// A Support is one version of an item's work. With no ID it is a commit that is only to be kept
// out of the target. With no commit it is work that has been taken out of the branch since.
type Support struct {
	ID     string `json:"id,omitempty"`
	Commit string `json:"commit,omitempty"`
	// Indirect marks work that the branch has only because a blocker was built on it.
	Indirect bool `json:"indirect,omitempty"`
	// Cover marks a merge of the tool's, which took other supports out of the branch.
	Cover bool `json:"cover,omitempty"`
}

// A Rebuild says that two commits have the same work, on different footings.
type Rebuild struct {
	From string `json:"from"`
	To   string `json:"to"`
	// Fork is where the first began, and so has the pages as its agent saw them.
	Fork string `json:"fork"`
}

// IDs returns the items that the footing has work of, each once.
func (f Footing) IDs() (ids []string) {
	for _, support := range f.Supports {
		if support.ID != "" && !slices.Contains(ids, support.ID) {
			ids = append(ids, support.ID)
		}
	}
	return ids
}

// Needs reports whether an item is one of those for which the footing was made.
func (f Footing) Needs(id string) bool {
	return slices.ContainsFunc(f.Supports, func(s Support) bool { return s.ID == id && !s.Indirect })
}

// MadeFor returns the footing with all its supports marked as indirect, but for those of some items.
func (f Footing) MadeFor(needed func(id string) bool) Footing {
	marked := Footing{Commit: f.Commit}
	for _, support := range f.Supports {
		support.Indirect = !needed(support.ID)
		marked.Add(support)
	}
	return marked
}

// Commits returns those of the supports.
func (f Footing) Commits() (commits []string) {
	for _, support := range f.Supports {
		if support.Commit != "" {
			commits = append(commits, support.Commit)
		}
	}
	return commits
}

// Add takes in some supports, but for those that it has.
func (f *Footing) Add(supports ...Support) {
	for _, support := range supports {
		if support.ID+support.Commit != "" && !slices.Contains(f.Supports, support) {
			f.Supports = append(slices.Clip(f.Supports), support)
		}
	}
}

// Last is the footing that the branch was last given, or zero.
func (s Stack) Last() Footing {
	if len(s.Footings) == 0 {
		return Footing{}
	}
	return s.Footings[len(s.Footings)-1]
}

// Given returns the stack of a branch that stands on one footing, which may be zero, and is about to get the next.
// It is stored before the branch moves, so it is right whether or not that happens.
func (s Stack) Given(current, next Footing) Stack {
	footings := slices.Clone(s.Footings[:min(len(s.Footings), 1)])
	for _, footing := range []Footing{current, next} {
		footings = slices.DeleteFunc(footings, func(old Footing) bool { return old.Commit == footing.Commit })
		if footing.Commit != "" {
			footings = append(footings, footing)
		}
	}
	return Stack{Footings: footings, Rebuilt: s.Rebuilt}
}

// Original is the commit that an agent made, of which tip is the same work. What was found
// or said of that one holds for tip.
func (s Stack) Original(tip string) string {
	if tip != "" && tip == s.Rebuilt.To {
		return s.Rebuilt.From
	}
	return tip
}

// Stacked returns the one of a branch's records that knows what it was built on, or nil. Any of them may be nil.
func Stacked(records []*Record) *Record {
	for _, r := range records {
		if r != nil && len(r.Submission.Stack.Footings) > 0 {
			return r
		}
	}
	return nil
}
