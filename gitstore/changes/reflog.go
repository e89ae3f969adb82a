package changes

import (
	"context"
	"math"
	"slices"
	"strconv"
	"strings"

	"pullwork/gitstore"
	"pullwork/gitstore/internal/git"
	"pullwork/gitstore/internal/objects"
	"pullwork/gitstore/internal/refs"
)

// mostMoves bounds how much of a reflog is read, from its end.
const mostMoves = 1000

// A Move is a commit that a ref has pointed to.
type Move struct {
	SHA string
	// Why is git's note, such as "commit: Add a test". It is empty for where the ref was before its log began.
	Why string
}

// BranchMoves returns where a local branch has been, oldest first, as far as its reflog tells.
func (r *Reader) BranchMoves(ctx context.Context, branch string) ([]Move, error) {
	return r.moves(ctx, refs.BranchPrefix+branch)
}

// UpstreamMoves is [Reader.BranchMoves] for this clone's copy of the target's upstream.
func (r *Reader) UpstreamMoves(ctx context.Context, t gitstore.Target) ([]Move, error) {
	if t.UpstreamSHA == "" {
		return nil, nil
	}
	config, err := r.repo.Config(ctx)
	if err != nil {
		return nil, err
	}
	_, tracking := config.Upstream(t.Remote, t.Branch)
	return r.moves(ctx, tracking)
}

func (r *Reader) moves(ctx context.Context, ref string) ([]Move, error) {
	if !refs.ValidName(ref) {
		return nil, nil
	}
	if r.repo.OpaqueRefs() {
		return r.askMoves(ctx, ref)
	}
	entries, err := refs.ReadLog(r.repo.CommonDir, ref, math.MaxInt)
	var moves []Move
	for _, e := range entries {
		if len(moves) == 0 || moves[len(moves)-1].SHA != e.Old {
			moves = append(moves, Move{SHA: e.Old})
		}
		moves = append(moves, Move{SHA: e.New, Why: e.Why})
	}
	moves = slices.DeleteFunc(moves, func(m Move) bool { return refs.IsNull(m.SHA) })
	return moves[max(0, len(moves)-mostMoves):], err
}

// askMoves is for refs that only git can read.
func (r *Reader) askMoves(ctx context.Context, ref string) ([]Move, error) {
	out, err := r.git("log", "--walk-reflogs", "--no-show-signature", "--no-patch", "--format=%H %gs",
		"--max-count="+strconv.Itoa(mostMoves), "--end-of-options", ref, "--").Line(ctx)
	if git.Said(err, "bad revision") {
		return nil, nil
	}
	var moves []Move
	for line := range strings.Lines(out) {
		sha, why, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		moves = append(moves, Move{SHA: sha, Why: why})
	}
	// One more than there are entries names where the ref was before the first, if it was anywhere.
	before, _ := r.git("rev-parse", "--quiet", "--verify", ref+"@{"+strconv.Itoa(len(moves))+"}").Line(ctx)
	if objects.IsID(before) && len(moves) > 0 {
		moves = append(moves, Move{SHA: before})
	}
	slices.Reverse(moves)
	return moves, err
}
