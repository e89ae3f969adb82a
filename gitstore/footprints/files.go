package footprints

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"pullwork/gitstore"
	"pullwork/gitstore/internal/scan"
)

// A Name is a path from the top of a checkout. JSON keeps all of its bytes, whether or not they are UTF-8.
type Name string

// MarshalText implements [encoding.TextMarshaler].
func (n Name) MarshalText() ([]byte, error) {
	quoted := strconv.Quote(string(n))
	return []byte(quoted[1 : len(quoted)-1]), nil
}

// UnmarshalText implements [encoding.TextUnmarshaler].
func (n *Name) UnmarshalText(text []byte) error {
	name, err := strconv.Unquote(`"` + string(text) + `"`)
	*n = Name(name)
	return err
}

// A File is a path in a checkout, as it is now.
type File struct {
	Path   Name        `json:"path"`
	Absent bool        `json:"absent,omitempty"`
	Mode   fs.FileMode `json:"mode,omitempty"`
	Size   int64       `json:"size,omitempty"`
	// Changed is when it last changed. For an absent file that is its folder's time, which may be later.
	Changed time.Time `json:"changed"`
}

// Same reports whether nothing has touched the file between two looks.
func (f File) Same(other File) bool {
	if f.Absent || other.Absent {
		return f.Absent == other.Absent
	}
	return f.Size == other.Size && f.Changed.Equal(other.Changed)
}

// Stat describes a path below root. It follows no link at the path itself.
func Stat(root string, name Name) File {
	path := filepath.Join(root, filepath.FromSlash(string(name)))
	info, err := os.Lstat(path)
	if err != nil {
		for err != nil && len(path) > len(root) {
			path = filepath.Dir(path)
			info, err = os.Lstat(path)
		}
		if err != nil {
			return File{Path: name, Absent: true}
		}
		return File{Path: name, Absent: true, Changed: info.ModTime()}
	}
	f := File{Path: name, Mode: info.Mode(), Size: info.Size(), Changed: info.ModTime()}
	// A file that was moved here, or unpacked, has an old time of modification.
	if stamp, _ := scan.Identify(path); stamp.Changed != 0 && f.Mode.IsRegular() {
		f.Changed = time.Unix(0, stamp.Changed)
	}
	return f
}

// Uncommitted lists a checkout's changed, staged and untracked files: first those that git tracks, and
// then the latest first. It leaves out submodules and other repositories.
func Uncommitted(ctx context.Context, checkout *gitstore.Repo) ([]File, error) {
	entries, err := checkout.Git("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=all").Fields(ctx)
	if err != nil {
		return nil, err
	}
	var tracked, untracked []File
	listed := map[Name]bool{}
	for _, entry := range entries {
		name := Name(entry[len("XY "):])
		switch {
		case listed[name], strings.HasSuffix(entry, "/"):
		case strings.HasPrefix(entry, "??"):
			untracked = append(untracked, Stat(checkout.Root, name))
		default:
			tracked = append(tracked, Stat(checkout.Root, name))
		}
		listed[name] = true
	}
	slices.SortFunc(untracked, func(a, b File) int { return cmp.Or(b.Changed.Compare(a.Changed), cmp.Compare(a.Path, b.Path)) })
	return append(tracked, untracked...), nil
}
