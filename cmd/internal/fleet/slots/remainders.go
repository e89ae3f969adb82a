package slots

import (
	"slices"
	"time"

	"pullwork/gitstore"
	"pullwork/gitstore/state"
)

// A Remainder says why a loop has left work that it could have done.
type Remainder struct {
	At time.Time `json:"at"`
	// Line starts the run again. Lands is set if it lands work, and so takes over what was left unfinished.
	Line  string `json:"line"`
	Lands bool   `json:"lands,omitempty"`
	// Stopped is the word for the bound, the order or the signal that ended it, if one did, and Why says more.
	Stopped string `json:"stopped,omitempty"`
	Why     string `json:"why,omitempty"`
	// FollowUps are the ids of those beyond its limit.
	FollowUps []string `json:"follow_ups,omitempty"`
}

func remainders(repo *gitstore.Repo) state.Table[Remainder] {
	return state.Table[Remainder]{Folder: repo.State().Folder("remainders")}
}

// ShowRemainder records that of the run that has the slot, for the report.
func (s *Slot) ShowRemainder(left Remainder) error { return remainders(s.repo).Put(s.name(), left) }

// Remainders returns those since a time, the latest first.
func Remainders(repo *gitstore.Repo, since time.Time) (recent []Remainder) {
	for _, left := range remainders(repo).All() {
		if !left.At.Before(since) {
			recent = append(recent, left)
		}
	}
	slices.SortFunc(recent, func(a, b Remainder) int { return b.At.Compare(a.At) })
	return recent
}

// ForgetRemainders drops those of the runs that have ended, as another begins.
func ForgetRemainders(repo *gitstore.Repo) { forgetEnded(repo, remainders(repo)) }
