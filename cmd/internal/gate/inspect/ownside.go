package inspect

import (
	"context"
	"slices"
	"strings"

	"pullwork/cmd/internal/plain"
	"pullwork/gitstore/changes"
)

// mostOwnSides bounds how many of the branch's meetings with the target are looked at.
const mostOwnSides = 4

// ownSides returns where the branch stood just before it took in the target, the latest first.
func (in *inspection) ownSides(ctx context.Context) ([]string, error) {
	var sides []string
	for _, c := range in.commits {
		if len(c.Parents) > 1 {
			sides = append(sides, c.Parents[0])
		}
	}
	for at, m := range slices.Backward(in.moves) {
		if at > 0 && strings.Contains(m.Why, "(finish)") { // of a rebase
			sides = append(sides, in.moves[at-1].SHA)
		}
	}
	for _, record := range in.Records {
		if record.Return != nil && record.Return.Commit != "" {
			sides = append(sides, record.Return.Commit)
		}
	}
	present, err := in.git.Present(ctx, sides)
	sides = slices.DeleteFunc(sides, func(side string) bool { return !slices.Contains(present, side) })
	return sides[:min(len(sides), mostOwnSides)], err
}

// ownVersions returns, for each landed change, its file as the branch last had it without that
// change. It is zero where that is not known.
func (in *inspection) ownVersions(ctx context.Context, landed []loss) ([]changes.Version, error) {
	if len(landed) == 0 {
		return nil, nil
	}
	sides, err := in.ownSides(ctx)
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, l := range landed {
		paths = append(paths, l.landed.Path)
	}
	versions := make([]changes.Version, len(landed))
	for _, side := range slices.Backward(sides) {
		since, err := in.git.Line(ctx, in.fork, []string{side}, mostLandings)
		if err != nil {
			return nil, err
		}
		entries, err := in.git.At(ctx, side, plain.Distinct(paths)...)
		if err != nil {
			return nil, err
		}
		lacks := shasOf(since)
		for at, l := range landed {
			entry := slices.IndexFunc(entries, func(e changes.Entry) bool { return e.Path == l.landed.Path })
			if entry >= 0 && lacks[l.commit.SHA] {
				versions[at] = entries[entry].Version
			}
		}
	}
	return versions, nil
}
