package strays

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"pullwork/cmd/internal/gate/blame"
	"pullwork/gitstore/footprints"
)

// Bounds on the copies of one look.
const (
	mostCopies  = 2000
	largestCopy = 8 << 20
	copiesBytes = 64 << 20
)

// linkPrefix begins the name of a copy that holds where a symbolic link leads.
const linkPrefix = "link-"

// A copied is an uncommitted file of the checkout.
type copied struct {
	footprints.File
	// Copy names its content in the folder of the copies. It is "" if there is no copy, or else [blame.Deleted].
	Copy string `json:"copy,omitempty"`
}

func (s store) copyFile(name string) string { return filepath.Join(s.folder("copies").Path, name) }

// copyAll keeps a copy of as many of some files as the bounds allow, in their order. known are those of the last look.
func (s store) copyAll(root string, files []footprints.File, known map[footprints.Name]copied) map[footprints.Name]copied {
	all := map[footprints.Name]copied{}
	var count, size int64
	for _, file := range files {
		c := copied{File: file}
		fits := count < mostCopies && file.Size <= min(largestCopy, copiesBytes-size)
		switch was, seen := known[file.Path]; {
		case file.Absent:
			c.Copy = blame.Deleted
		case seen && was.Same(file):
			c.Copy = was.Copy
		case fits:
			c.Copy, _ = s.copy(root, file) // a deed then says that there is none
		}
		if c.Copy != "" && !file.Absent {
			count++
			size += file.Size
		}
		all[file.Path] = c
	}
	return all
}

func (s store) copy(root string, file footprints.File) (name string, err error) {
	path := filepath.Join(root, string(file.Path))
	if !file.Mode.IsRegular() {
		target, err := os.Readlink(path)
		if err != nil {
			return "", err
		}
		return s.keep(linkPrefix+nameOf([]byte(target)), []byte(target), 0o600)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	return s.keep(nameOf(data), data, file.Mode.Perm())
}

// keep writes a copy, unless it is there, and returns its name.
func (s store) keep(name string, data []byte, mode fs.FileMode) (string, error) {
	if _, err := os.Stat(s.copyFile(name)); err == nil {
		return name, nil
	}
	if err := s.folder("copies").Make(); err != nil {
		return "", err
	}
	// The copy is no easier to read than the file. A kill leaves only a part that has no name.
	part := s.copyFile("part")
	_ = os.Remove(part) // as after such a kill
	if err := os.WriteFile(part, data, mode|0o600); err != nil {
		return "", err
	}
	if err := os.Rename(part, s.copyFile(name)); err != nil {
		return "", err
	}
	return name, nil
}

func nameOf(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:8])
}

// dropCopies removes those that neither the survey nor a deed names.
func (s store) dropCopies(v *survey) {
	entries, _ := os.ReadDir(s.folder("copies").Path) // there may be none
	if len(entries) == 0 {
		return
	}
	needed := map[string]bool{}
	for _, file := range v.Files {
		needed[file.Copy] = true
	}
	for _, h := range v.Changed {
		for _, change := range h.Changes {
			needed[change.Before] = true
		}
	}
	for _, deed := range s.deeds().All() {
		for _, name := range deed.Copies {
			needed[name] = true
		}
	}
	for _, entry := range entries {
		if !needed[entry.Name()] {
			_ = os.Remove(s.copyFile(entry.Name())) // the next look tries again
		}
	}
}

// writeBack makes a file of the checkout as a copy has it. It writes nothing outside the checkout, and through no link at the path.
func (s store) writeBack(checkout string, path footprints.Name, name string) error {
	root, err := os.OpenRoot(checkout)
	if err != nil {
		return err
	}
	defer root.Close()
	file := filepath.FromSlash(string(path))
	if name == blame.Deleted {
		return root.Remove(file)
	}
	data, err := os.ReadFile(s.copyFile(name))
	if err != nil {
		return err
	}
	info, err := os.Stat(s.copyFile(name))
	if err != nil {
		return err
	}
	if err := root.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		return err
	}
	if err := root.Remove(file); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if strings.HasPrefix(name, linkPrefix) {
		return root.Symlink(string(data), file)
	}
	return root.WriteFile(file, data, info.Mode().Perm())
}
