package markdown

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"pullwork/markdown/internal/filename"
	"pullwork/markdown/internal/wording"
)

// areaWords name a status, and just as well a part of a project.
var areaWords = []string{"testing", "qa", "verify", "verification", "review", "codereview", "triage"}

// featureWords name a status, and just as well something to build.
var featureWords = []string{"archive", "trash", "draft", "drafts", "ideas", "duplicate"}

// areas tells a folder such as testing/ beside backend/ from one beside todo/.
type areas struct {
	// root is the working tree.
	root fs.FS
	// words are areaWords and features are featureWords, less those to which config gives a status.
	words, features []string
	// divided remembers for each folder whether its subfolders are areas.
	divided sync.Map
}

func newAreas(root fs.FS, configured map[string]string) *areas {
	a := &areas{root: root, words: slices.Clone(areaWords), features: slices.Clone(featureWords)}
	for word := range configured {
		isMapped := func(own string) bool { return own == wording.Fold(word) }
		a.words = slices.DeleteFunc(a.words, isMapped)
		a.features = slices.DeleteFunc(a.features, isMapped)
	}
	return a
}

func (a *areas) mayBe(name string) bool {
	return a.mayBeIn(name) && slices.Contains(a.words, folderWord(name))
}

// mayBeFeature takes 07-archive, and not archive-2025.
func (a *areas) mayBeFeature(name string) bool {
	return slices.Contains(a.features, strings.ToLower(strings.TrimLeft(name, "0123456789-")))
}

// mayBeIn spares most paths a closer look.
func (a *areas) mayBeIn(path string) bool {
	lower := strings.ToLower(path)
	return slices.ContainsFunc(a.words, func(word string) bool { return strings.Contains(lower, strings.TrimPrefix(word, "code")) })
}

// InArea reports whether a page is in a folder that would name a status, but for the folders
// beside it. That is all that [Dialect.Parse] knows of other files, so a cache has to check it.
func (d *Dialect) InArea(path string) bool {
	if d.layout.statuses == nil || !d.layout.areas.mayBeIn(path) {
		return false
	}
	at := d.layout.placeOf(path)
	for i := range at.subfolders {
		if d.layout.isArea(at, i) {
			return true
		}
	}
	return false
}

// isArea reports whether one of a place's subfolders is an area that is named like a status.
func (l *layout) isArea(at place, subfolder int) bool {
	if !l.areas.mayBe(at.subfolders[subfolder]) {
		return false
	}
	parent := path.Join(".", at.folder.Path, path.Join(at.subfolders[:subfolder]...))
	known, ok := l.areas.divided.Load(parent)
	if !ok {
		known, _ = l.areas.divided.LoadOrStore(parent, l.isDividedByArea(parent))
	}
	return known == true
}

// isDividedByArea reports whether more of a folder's subfolders are plainly areas than are plainly statuses.
func (l *layout) isDividedByArea(parent string) bool {
	entries, _ := fs.ReadDir(l.areas.root, parent) // what cannot be read is no area
	var others []string
	statuses := 0
	for _, entry := range entries {
		switch name := entry.Name(); {
		case !entry.IsDir(), name[0] == '.', l.areas.mayBe(name), filename.HoldsNoTasks(name):
		case folderWords[folderWord(name)] != "": // boards of both kinds have an archive
		case l.statusInName(name) != "":
			statuses++
		default:
			others = append(others, name)
		}
	}
	found := 0
	for _, name := range others {
		if found <= statuses && l.holdsPages(path.Join(parent, name)) {
			found++
		}
	}
	return found > statuses
}

// holdsPages reports whether a folder has pages, and is not itself one task.
func (l *layout) holdsPages(dir string) bool {
	isTask := func(e fs.DirEntry) bool { return filename.StandsForFolder(path.Base(dir), e.Name()) }
	return !slices.ContainsFunc(firstEntries(l.areas.root, dir), isTask) && hasPageBelow(l.areas.root, dir)
}

func hasPageBelow(root fs.FS, dir string) bool {
	return slices.ContainsFunc(firstEntries(root, dir), func(e fs.DirEntry) bool {
		if e.IsDir() {
			return hasPageBelow(root, path.Join(dir, e.Name()))
		}
		return filename.IsPage(e.Name(), true)
	})
}

// firstEntries lists enough of a folder to tell what it is for, less what is hidden.
func firstEntries(root fs.FS, dir string) []fs.DirEntry {
	const enough = 200
	file, err := root.Open(dir)
	if err != nil {
		return nil
	}
	defer file.Close()
	folder, ok := file.(fs.ReadDirFile)
	if !ok {
		return nil
	}
	entries, _ := folder.ReadDir(enough) // what cannot be read has no pages
	return slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return e.Name()[0] == '.' })
}
