package changes

import (
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"pullwork/gitstore"
	"pullwork/gitstore/internal/disk"
	"pullwork/gitstore/internal/git"
	"pullwork/gitstore/internal/objects"
	"pullwork/gitstore/internal/refs"
)

// Bounds on how much of a reflog is read, from its end.
const (
	mostMoves   = 1000
	reflogBytes = 512 << 10
)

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
	text, err := disk.ReadEnd(filepath.Join(r.repo.CommonDir, "logs", filepath.FromSlash(ref)), reflogBytes)
	var moves []Move
	for line := range strings.Lines(text) {
		// A line is "old new who when<tab>why".
		head, why, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
		fields := strings.SplitN(head, " ", 3)
		if len(fields) < 3 || !objects.IsID(fields[0]) || !objects.IsID(fields[1]) {
			continue
		}
		if len(moves) == 0 || moves[len(moves)-1].SHA != fields[0] {
			moves = append(moves, Move{SHA: fields[0]})
		}
		moves = append(moves, Move{SHA: fields[1], Why: why})
	}
	moves = slices.DeleteFunc(moves, func(m Move) bool { return strings.Trim(m.SHA, "0") == "" })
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
