package markdown

import (
	"io/fs"
	"path"
	"strings"

	"pullwork/markdown/internal/filename"
	"pullwork/markdown/internal/gsd"
	"pullwork/markdown/internal/wording"
)

// Companions returns the paths in root of what lies beside a page and is about its work: all else
// in a task's own folder, a task's epic and analysis, or the context and research of a plan's phase.
func (d *Dialect) Companions(root fs.FS, file string) []string {
	if d.spec.Name != native || len(d.layout.placeOf(file).subfolders) == 0 {
		return nil
	}
	belongs := func(name string) bool {
		return isEpic(name) || strings.EqualFold(filename.Stem(name), filename.Stem(file)+"-analysis")
	}
	switch {
	case d.isPhasePlan(file):
		belongs = func(name string) bool {
			return wording.OneOf(strings.TrimPrefix(filename.Stem(name), gsd.Phase(file)+"-"), "context research")
		}
	case d.StandsForFolder(file):
		belongs = func(name string) bool { return name[0] != '.' }
	}
	var found []string
	entries, _ := fs.ReadDir(root, path.Dir(file)) // what cannot be listed has none
	for _, entry := range entries {
		if name := entry.Name(); name != path.Base(file) && belongs(name) {
			found = append(found, path.Join(path.Dir(file), name))
		}
	}
	return found
}
