package markdown

import (
	"path"
	"strings"

	"pullwork/markdown/internal/filename"
	"pullwork/markdown/internal/gsd"
	"pullwork/markdown/internal/wording"
)

// placeOf returns where a page lies. One that its folder names, as search/task.md, is read as if it were search.md.
func (d *Dialect) placeOf(file string) place {
	at := d.layout.placeOf(file)
	if d.standsForFolder(at) {
		at.path = path.Dir(file) + ".md"
		at.subfolders = at.subfolders[:len(at.subfolders)-1]
		at.byFolder = true
	}
	return at
}

// standsForFolder reports whether a page is named by its folder, as search/task.md is.
func (d *Dialect) standsForFolder(at place) bool {
	if d.spec.Name != native || len(at.subfolders) == 0 {
		return false
	}
	folder := at.subfolders[len(at.subfolders)-1]
	if gsd.IsPlan(at.path) {
		return !strings.Contains(filename.Base(at.path), "-")
	}
	if !filename.StandsForFolder(folder, at.path) {
		return false
	}
	return d.mayNameWork(at)
}

// mayNameWork reports whether a page's folder can have the name of a task or an epic, as done/ cannot.
func (d *Dialect) mayNameWork(at place) bool {
	folder := at.subfolders[len(at.subfolders)-1]
	if d.layout.statusInName(folder) == "" || d.layout.areas.mayBe(folder) {
		return true
	}
	// Further down, search/archive/task.md is an old copy of search/task.md.
	return len(at.subfolders) == 1 && d.layout.areas.mayBeFeature(folder)
}

// StandsForFolder reports whether a page is that of a task with a folder of its own.
func (d *Dialect) StandsForFolder(path string) bool {
	return filename.IsBareTask(path) && d.standsForFolder(d.layout.placeOf(path))
}

// Owners are the folders of a board in which files are notes on some task. Of one
// page alone that cannot be told, so [Dialect.Parse] takes those for items.
type Owners struct {
	d *Dialect
	// tasks are folders with a task.md. epics have an epic.md, and numbered has pages
	// such as 35.md: CCPM's epics have both.
	tasks, epics, numbered map[string]bool
}

// Owners returns an empty set, to which the caller adds the board's pages.
func (d *Dialect) Owners() *Owners {
	return &Owners{d: d, tasks: map[string]bool{}, epics: map[string]bool{}, numbered: map[string]bool{}}
}

// Add notes that the board has an item at a path.
func (o *Owners) Add(file string) {
	if o.d.spec.Name != native || !strings.Contains(strings.TrimPrefix(file, o.d.layout.folders[0].Path), "/") {
		return
	}
	switch stem := filename.Stem(file); {
	case isEpic(file):
		o.epics[path.Dir(file)] = true
	case wording.IsDigits(stem):
		o.numbered[path.Dir(file)] = true
	case o.d.StandsForFolder(file):
		o.tasks[path.Dir(file)] = true
	}
}

// LeaveOut sets the LeftOut of a page that is a note on some task.
func (o *Owners) LeaveOut(file string, it *Item) {
	if len(o.tasks)+len(o.epics) == 0 || it.LeftOut != "" || it.BaseSHA != "" || filename.IsBareTask(file) {
		return
	}
	stem := filename.Stem(file)
	for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
		isNote := o.tasks[dir] && !it.Declared
		if o.epics[dir] && o.numbered[dir] {
			isItem := it.Declared || wording.IsDigits(stem)
			isNote = !isItem || strings.HasPrefix(file, dir+"/updates/")
		}
		if isNote {
			it.LeftOut = leftNote
			return
		}
	}
}
