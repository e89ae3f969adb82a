package pages

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"pullwork/gitstore/internal/cache"
	"pullwork/gitstore/internal/disk"
	"pullwork/gitstore/internal/scan"
)

// explainAbsences gives a working file to each page that has none although nobody
// deleted it: its folder cannot be listed, or a sparse checkout leaves it out.
func (v *view) explainAbsences(ctx context.Context, files []workFile) error {
	h := v.history
	for i := range files {
		if folder := &files[i]; folder.kind == scan.Folder {
			first, _ := v.find(folder.path + "/")
			for j := first; j < len(v.rows) && scan.IsBelow(v.rows[j].path, folder.path); j++ {
				page := problemPage(h.dialect, v.rows[j].path, fmt.Errorf("its folder %s cannot be listed", folder.path))
				v.rows[j].work = &workFile{path: page.Path, parse: encodePage(&page)}
			}
		}
	}
	if v.tip == "" || !disk.Exists(filepath.Join(h.repo.GitDir(), "info", "sparse-checkout")) {
		return nil
	}
	skipped, err := h.skipped(ctx)
	if err != nil {
		return err
	}
	parses := h.trees.parseOrExplain(ctx, skipped)
	var added []row
	for _, s := range skipped {
		file := &workFile{path: s.path, blob: s.blob, parse: parses[s.path], sparse: true}
		if at, ok := v.find(s.path); !ok {
			added = append(added, row{path: s.path, work: file})
		} else if v.rows[at].work == nil {
			v.rows[at].work = file
		}
	}
	if len(added) > 0 {
		v.rows = append(v.rows, added...)
		slices.SortFunc(v.rows, func(a, b row) int { return strings.Compare(a.path, b.path) })
	}
	return nil
}

func (v *view) find(path string) (int, bool) {
	return slices.BinarySearchFunc(v.rows, path, func(r row, path string) int { return strings.Compare(r.path, path) })
}

// skipped returns the pages that git's index holds but keeps out of the worktree.
func (h *History) skipped(ctx context.Context) ([]version, error) {
	index, _ := scan.Identify(filepath.Join(h.repo.GitDir(), "index")) // none skips nothing
	answer, err := h.cache.Remember(h.scope.key("skipped", h.repo.GitDir(), fmt.Sprint(index)), func(w *cache.Writer) error {
		lines, err := h.repo.Git("ls-files", "-z", "-t", "--stage", "--", h.dialect.Dir()).Fields(ctx)
		for _, line := range lines {
			// A line is "tag mode blob stage<tab>path".
			status, path, _ := strings.Cut(line, "\t")
			if fields := strings.Fields(status); len(fields) == 4 && fields[0] == "S" && h.dialect.IsPage(path) {
				w.String(path)
				w.String(fields[2])
				w.Bool(fields[1] == "120000")
			}
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	var skipped []version
	for answer.More() {
		skipped = append(skipped, version{answer.Text(), answer.Text(), answer.Bool()})
	}
	return skipped, nil
}
