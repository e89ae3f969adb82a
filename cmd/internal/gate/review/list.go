package review

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"pullwork/cmd/internal/plain"
)

const (
	// listRoom bounds the list of files, which then has some 2,000 lines.
	listRoom = 120 << 10
	// mostFolders is how many top folders of the other files are named.
	mostFolders = 50
)

// list has a line for each file, with its size. Of too many, the last are counted by their top folder.
func (d diff) list() string {
	var lines strings.Builder
	for i, f := range d {
		if lines.Len() > listRoom {
			return lines.String() + d[i:].summary()
		}
		lines.WriteString(shownPath(f.Path) + "  (" + f.describe() + ")")
		if f.lack != "" {
			lines.WriteString("  " + f.lack)
		}
		lines.WriteString("\n")
	}
	return lines.String()
}

func (d diff) summary() string {
	counts := map[string]int{}
	for _, f := range d {
		top, _, _ := strings.Cut(f.Path, "/")
		counts[top]++
	}
	var folders []string
	for _, top := range slices.Sorted(maps.Keys(counts)) {
		folders = append(folders, fmt.Sprintf("%d in %s", counts[top], shownPath(top)))
	}
	return fmt.Sprintf("and %s: %s  %s\n", plain.Count(len(d), "other file"), plain.Some(folders, mostFolders), notShown)
}

func (f *file) describe() string {
	switch {
	case f.After.IsSubmodule():
		return "a submodule"
	case !f.After.Exists():
		return fmt.Sprintf("deleted, had %d bytes", f.Before.Size)
	case f.After.IsLink():
		return "a symbolic link"
	case !f.Before.Exists():
		return fmt.Sprintf("new, %d bytes", f.After.Size)
	case f.From != "":
		return fmt.Sprintf("renamed from %s, %d bytes, had %d", shownPath(f.From), f.After.Size, f.Before.Size)
	}
	return fmt.Sprintf("changed, %d bytes, had %d", f.After.Size, f.Before.Size)
}

// shownPath quotes a path that could otherwise pass for several lines, or for another path.
func shownPath(path string) string {
	if quoted := strconv.Quote(path); quoted != `"`+path+`"` {
		return quoted
	}
	return path
}
