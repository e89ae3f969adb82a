package checkout

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"time"
)

// A sweep removes from a checkout all that a new one of some commit would not have. It looks at the
// files themselves, since ignore rules and the flags of an index would hide some from git. It follows no link.
type sweep struct {
	top string
	// had is what git last wrote there, and want what it is to write next.
	had, want inventory
	keep      Keep
	// keepsAll keeps whatever neither commit tracks.
	keepsAll bool

	// kept is set once something untracked has stayed, and keptSubmodule once a submodule's files have.
	kept, keptSubmodule bool
	// newest is the time of the newest file that has gone.
	newest time.Time
}

// A region is what holds for all that is below some folder.
type region struct {
	// keeping is set where untracked files stay.
	keeping bool
	// rewriting is set where git may write a file otherwise than it did, as with other line ends.
	rewriting bool
}

func (s *sweep) file(name string) string { return filepath.Join(s.top, filepath.FromSlash(name)) }

// compareInputs gives up the named folders if they were made from other files.
func (s *sweep) compareInputs() {
	if s.keep.Input == nil {
		return
	}
	inputs := s.want.digest(s.keep.Input)
	if inputs != s.had.Inputs {
		s.keep.Named = nil
	}
	if inputs == s.had.Inputs || !s.keepsAll { // otherwise the folders stay, and are made from both
		s.want.Inputs = inputs
	}
}

// run leaves the top folder, if nothing else.
func (s *sweep) run() error {
	info, err := os.Lstat(s.top)
	if err == nil {
		err = s.visit(".", info, region{keeping: s.keepsAll, rewriting: s.had.Settings != s.want.Settings})
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.MkdirAll(s.top, 0o777)
}

func (s *sweep) visit(name string, info fs.FileInfo, in region) error {
	if info.IsDir() {
		return s.visitFolder(name, info, in)
	}
	had := s.had.Entries[name]
	want := s.want.Entries[name]
	intact := had.isFile() && had.Stamp == stampOf(info)
	if intact && had.sameContent(want) && !in.rewriting {
		return nil
	}
	if in.keeping && !had.tracked() && !want.tracked() {
		s.kept = true
		return nil
	}
	return s.remove(name, info)
}

func (s *sweep) visitFolder(name string, info fs.FileInfo, in region) error {
	had := s.had.Entries[name]
	want := s.want.Entries[name]
	in.keeping = in.keeping || s.isNamed(name)
	switch {
	case want.isSubmodule():
		if s.keepsAll || in.keeping && had.sameContent(want) {
			s.kept = true
			s.keptSubmodule = true
			return nil
		}
		return s.remove(name, info)
	case want.isFolder() && !had.isSubmodule():
		return s.enter(name, info, in)
	case had.isFolder() && !want.tracked() && s.keepsAll:
		return s.enter(name, info, in)
	case had.tracked() || want.tracked():
		return s.remove(name, info) // a cache must not keep alive a folder that the commit has dropped
	case in.keeping || s.isTaggedCache(name):
		s.kept = true
		return nil
	case s.keep.Named != nil && !s.isRepository(name):
		return s.enter(name, info, in)
	}
	return s.remove(name, info)
}

// enter sweeps what a folder holds. The folder goes too if that leaves it empty, for git to make anew.
func (s *sweep) enter(name string, info fs.FileInfo, in region) error {
	mode := info.Mode() | 0o700
	if had := s.had.Entries[name].Stamp.Mode; had.IsDir() {
		mode = had
	}
	if mode != info.Mode() {
		if err := os.Chmod(s.file(name), mode); err != nil {
			return err
		}
	}
	attributes := path.Join(name, ".gitattributes")
	in.rewriting = in.rewriting || !s.had.Entries[attributes].sameContent(s.want.Entries[attributes])
	err := s.each(name, func(child string, info fs.FileInfo) error {
		if path.Base(child) == ".git" && (name == "." || !in.keeping) {
			return removeTree(s.file(child), info, func(fs.FileInfo) {}) // no cache knows of it
		}
		return s.visit(child, info, in)
	})
	if err == nil && name != "." {
		_ = os.Remove(s.file(name)) // it fails unless the folder is empty
	}
	return err
}

// each visits what a folder holds.
func (s *sweep) each(folder string, visit func(name string, info fs.FileInfo) error) error {
	entries, err := os.ReadDir(s.file(folder))
	if err != nil {
		return err
	}
	for _, e := range entries {
		info, err := e.Info()
		if err == nil {
			err = visit(path.Join(folder, e.Name()), info)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

func (s *sweep) remove(name string, info fs.FileInfo) error {
	return removeTree(s.file(name), info, func(gone fs.FileInfo) {
		if gone.ModTime().After(s.newest) {
			s.newest = gone.ModTime()
		}
	})
}

// removeTree is [os.RemoveAll] that also removes read-only folders, and tells of each file.
func removeTree(file string, info fs.FileInfo, removed func(fs.FileInfo)) error {
	if !info.IsDir() {
		removed(info)
		return os.Remove(file)
	}
	if info.Mode()&0o700 != 0o700 {
		_ = os.Chmod(file, 0o700) // the removal says what is wrong
	}
	entries, _ := os.ReadDir(file) // so it does here
	for _, e := range entries {
		if info, err := e.Info(); err == nil {
			_ = removeTree(filepath.Join(file, e.Name()), info, removed) // and here
		}
	}
	return os.RemoveAll(file) // it also reaches paths that are too long to name
}

func (s *sweep) isNamed(folder string) bool {
	return folder != "." && s.keep.Named != nil && s.keep.Named(folder)
}

func (s *sweep) isRepository(folder string) bool {
	_, err := os.Lstat(s.file(folder + "/.git"))
	return err == nil
}

// cacheSignature starts a valid CACHEDIR.TAG.
const cacheSignature = "Signature: 8a477f597d28d172789f06886806bc55"

// isTaggedCache is false below an untracked folder, which would have to stay too, and might pass for a finished build.
func (s *sweep) isTaggedCache(folder string) bool {
	if !s.keep.Tagged || !s.want.Entries[path.Dir(folder)].isFolder() {
		return false
	}
	tag := s.file(folder + "/CACHEDIR.TAG")
	if info, err := os.Lstat(tag); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(tag)
	if err != nil {
		return false
	}
	defer file.Close()
	start := make([]byte, len(cacheSignature))
	_, err = io.ReadFull(file, start)
	return err == nil && string(start) == cacheSignature
}
