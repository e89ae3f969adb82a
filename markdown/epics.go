package markdown

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"pullwork/markdown/internal/filename"
	"pullwork/markdown/internal/page"
	"pullwork/markdown/internal/wording"
)

func isEpic(file string) bool { return strings.EqualFold(filename.Stem(file), "epic") }

// idInEpic returns the id of a page whose name alone does not tell it from those of other
// epics, or "": epic-auth for auth/epic.md, and 001-auth for an auth/001.md that has a namesake.
func (d *Dialect) idInEpic(at place, stem string) string {
	if d.spec.Name != native || len(at.subfolders) == 0 || at.byFolder {
		return ""
	}
	folder := at.subfolders[len(at.subfolders)-1]
	switch {
	case isEpic(at.path) && d.mayNameWork(at):
		return "epic-" + folder
	case slices.Contains(d.sharedNumbers, stem):
		return stem + "-" + folder
	}
	return ""
}

// findSharedNumbers returns the names, such as 001, that would be the id of a task in several
// of CCPM's epics. It counts the tasks of each from 001, until they have issues.
func (d *Dialect) findSharedNumbers(root fs.FS) []string {
	if d.spec.Name != native || path.Base(d.Dir()) != "epics" {
		return nil
	}
	epics := slices.Concat(unsyncedEpics(root, d.Dir()), unsyncedEpics(root, d.Dir()+"/archived"))
	if len(epics) < 2 {
		return nil
	}
	var shared []string
	unnamed := map[string]int{}
	for _, epic := range epics {
		entries, _ := fs.ReadDir(root, epic) // what cannot be listed has no tasks
		for _, entry := range entries {
			stem := filename.Stem(entry.Name())
			if !wording.IsDigits(stem) || unnamed[stem] == 2 || d.statesID(root, epic, entry) {
				continue
			}
			unnamed[stem]++
			if unnamed[stem] == 2 {
				shared = append(shared, stem)
			}
		}
	}
	slices.Sort(shared)
	return shared
}

// unsyncedEpics returns the folders in dir that have a 001.md.
func unsyncedEpics(root fs.FS, dir string) []string {
	var epics []string
	entries, _ := fs.ReadDir(root, dir) // it need not exist
	for _, entry := range entries {
		epic := path.Join(dir, entry.Name())
		if _, err := fs.Stat(root, epic+"/001.md"); err == nil && entry.Name()[0] != '.' {
			epics = append(epics, epic)
		}
	}
	return epics
}

func (d *Dialect) statesID(root fs.FS, dir string, entry fs.DirEntry) bool {
	if info, err := entry.Info(); err != nil || !info.Mode().IsRegular() || info.Size() > MaxPageSize {
		return false
	}
	data, _ := fs.ReadFile(root, path.Join(dir, entry.Name())) // the board reports what cannot be read
	return page.SalvageID(data, d.keys) != ""
}
