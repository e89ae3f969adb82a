package review

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"pullwork/cmd/internal/fleet/consult"
	"pullwork/gitstore/exhibit"
)

const (
	// diffRoom bounds the patches of the whole work, and laterDiffRoom those since an earlier review.
	// Together they leave most of a context of 200,000 tokens for reading.
	diffRoom      = 160 << 10
	laterDiffRoom = 60 << 10
	// longestGenerated bounds the patch of a lock file or a generated one.
	longestGenerated = 8 << 10
	// shortestPart is the least of a patch that is worth showing without its end.
	shortestPart = 2 << 10
	// largestCompared bounds the time that git takes over one file, and mostCompared the calls of git.
	largestCompared = 4 << 20
	mostCompared    = 400
)

// A rank orders files by how much a reviewer needs their patch.
type rank int

const (
	// notInCheckout is for a file that was put back, so that only the patch shows it.
	notInCheckout rank = iota
	ordinary
	generated
)

// A file is one that differs, and what the prompt shows of it.
type file struct {
	exhibit.Change
	rank  rank
	patch string
	// lack says why patch is not the whole of it, or is "".
	lack string
}

// A diff is in the order of rank, and then of path.
type diff []*file

// readDiff reads a range, and keeps as much of its patches as fits in room.
func readDiff(ctx context.Context, work exhibit.Range, putBack []string, room int) (diff, error) {
	changes, err := work.Changes(ctx)
	if err != nil {
		return nil, err
	}
	files := make(diff, len(changes))
	for i, change := range changes {
		files[i] = &file{Change: change, rank: rankOf(change.Path, putBack), lack: notShown}
	}
	slices.SortStableFunc(files, func(a, b *file) int { return cmp.Compare(a.rank, b.rank) })
	for _, f := range files[:min(len(files), mostCompared)] {
		if err := f.read(ctx, work, room); err != nil {
			return nil, err
		}
	}
	files.fit(room)
	return files, nil
}

// rankOf goes by the path alone. An attribute or a comment that says "generated" is the author's word.
func rankOf(file string, putBack []string) rank {
	if _, found := slices.BinarySearch(putBack, file); found {
		return notInCheckout
	}
	names := []string{"*.lock", "*.lockb", "*-lock.json", "*-lock.yaml", "*.lock.json", "npm-shrinkwrap.json", "go.sum", "go.work.sum",
		"*.min.js", "*.min.css", "*.map", "*.pb.go", "*_pb2.py", "*.generated.*", "*_generated.*", "*.svg"}
	named := slices.ContainsFunc(names, func(pattern string) bool {
		matches, _ := path.Match(pattern, path.Base(file)) // the patterns are sound
		return matches
	})
	inFolder := slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(folder string) bool {
		return slices.Contains([]string{"vendor", "node_modules", "dist"}, folder)
	})
	if named || inFolder {
		return generated
	}
	return ordinary
}

// read gets the patch, or a little more of it than there is room for.
func (f *file) read(ctx context.Context, work exhibit.Range, room int) error {
	if max(f.Before.Size, f.After.Size) > largestCompared {
		return nil
	}
	// The margin is for line ends, which are shown shorter than they may be.
	patch, err := work.Patch(ctx, f.Change, 2*room+2)
	if looksBinary(patch) {
		f.lack = binaryNotShown
		return err
	}
	f.patch = consult.Visible(patch)
	f.lack = ""
	return err
}

// looksBinary asks for more than git does, since one NUL in a comment would hide a program.
func looksBinary(patch string) bool {
	_, lines, _ := strings.Cut(patch, "\n@@ ")
	odd := 0
	for _, r := range lines {
		if r == 0 || r == utf8.RuneError {
			odd++
		}
	}
	return strings.Contains(lines, "\x00") && odd > len(lines)/10
}

// fit gives room to the short patches of a rank first, so that one long file cannot crowd the others out.
func (d diff) fit(room int) {
	byNeed := slices.SortedStableFunc(slices.Values(d), func(a, b *file) int {
		return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(len(a.patch), len(b.patch)))
	})
	for _, f := range byNeed {
		most := room
		if f.rank == generated {
			most = min(room, longestGenerated)
		}
		f.cut(most)
		room -= len(f.patch)
	}
}

// cut shortens the patch to whole lines of at most so many bytes.
func (f *file) cut(most int) {
	if len(f.patch) <= most {
		return
	}
	ending := restLeftOut + "\n"
	end := strings.LastIndexByte(f.patch[:max(0, most-len(ending))], '\n') + 1
	if f.rank == generated || end < shortestPart {
		f.patch = ""
		f.lack = notShown
		return
	}
	f.patch = f.patch[:end] + ending
	f.lack = partlyShown
}

func (d diff) patch() string {
	var text strings.Builder
	for _, f := range d {
		text.WriteString(f.patch)
	}
	return text.String()
}

// missing counts the files whose patch is not shown whole.
func (d diff) missing() (count int) {
	for _, f := range d {
		if f.lack != "" {
			count++
		}
	}
	return count
}
