package progress

import (
	"slices"

	"pullwork/selection"
)

// A Stand is the footing that a branch is on. It is zero for work that began on the target.
type Stand struct {
	selection.Footing
	// Lost is set if the branch has none of the footings that it was given, as after a rebase.
	// It may still have a copy of the last.
	Lost bool
}

// Stand returns what a commit of a record's branch stands on. r may be nil.
func (in *Inspector) Stand(r *selection.Record, tip string) Stand {
	if r == nil || len(r.Submission.Stack.Footings) == 0 {
		return Stand{}
	}
	var lost Stand
	for _, footing := range slices.Backward(r.Submission.Stack.Footings) {
		switch {
		case in.Reaches(tip, footing.Replaces):
		case in.Reaches(tip, footing.Commit):
			return Stand{Footing: footing}
		case !lost.Lost:
			lost = Stand{Footing: footing, Lost: true}
		}
	}
	return lost
}

// Reaches reports whether commit is tip or one of its ancestors. One that this clone lacks is neither.
func (in *Inspector) Reaches(tip, commit string) bool {
	if tip == "" || commit == "" || tip == commit {
		return tip == commit && tip != ""
	}
	pair := [2]string{tip, commit}
	reaches, known := in.reaches[pair]
	if !known {
		reaches, _ = in.ws.Repo.Reaches(in.ctx, tip, commit)
		in.reaches[pair] = reaches
	}
	return reaches
}

// Fork returns the commit after which a record's own work on a branch begins: where that
// left the target, or its footing. It is "" if the two share no history. r may be nil.
func (in *Inspector) Fork(r *selection.Record, tip string) (string, error) {
	fork, err := in.ws.Repo.MergeBase(in.ctx, tip, in.target.SHA)
	if err != nil {
		return "", err
	}
	return in.ForkOrFooting(r, tip, fork), nil
}

// ForkOrFooting is [Inspector.Fork] for a caller that knows where tip left the target.
func (in *Inspector) ForkOrFooting(r *selection.Record, tip, fork string) string {
	if stand := in.Stand(r, tip); !stand.Lost && in.Reaches(stand.Commit, fork) {
		return stand.Commit
	}
	return fork
}
