package markdown

import (
	"fmt"
	"path"
	"strings"

	"pullwork/markdown/internal/filename"
	"pullwork/markdown/internal/gsd"
	"pullwork/markdown/internal/neutral"
	"pullwork/markdown/internal/vocabulary"
	"pullwork/markdown/internal/wording"
)

// layout knows which folders hold a board's pages, and what their names say.
type layout struct {
	folders   []Folder // paths are from the repository's root, with a final slash
	recursive bool     // folders include their subfolders
	// statuses reads the names of subfolders. It is nil on another tool's board, where they say nothing.
	statuses *vocabulary.Statuses
	areas    *areas
}

// A place is where a file lies on a board.
type place struct {
	path string
	// folder is nil for a file outside the board.
	folder *Folder
	// subfolders are those between folder and the file.
	subfolders []string
	// byFolder is set for a page that its folder names. path and subfolders are then those of a file of that name.
	byFolder bool
}

func newLayout(s *spec, statuses *vocabulary.Statuses, areas *areas) (layout, error) {
	l := layout{recursive: s.Recursive, areas: areas}
	if s.NeutralWords {
		l.statuses = statuses
	}
	for _, f := range s.Folders {
		if !isInside(path.Clean(f.Path)) {
			return layout{}, fmt.Errorf("the folder %q is not inside the board: give a path relative to %s", f.Path, s.Dir)
		}
		if f.Status != "" {
			status, ok := statuses.Of(f.Status)
			if !ok {
				return layout{}, wording.Unknown("status", f.Status, neutral.StatusNames())
			}
			f.Status = status
		}
		f.Path = path.Join(s.Dir, f.Path) + "/"
		if f.Path == "./" {
			f.Path = ""
		}
		l.folders = append(l.folders, f)
	}
	return l, nil
}

// folderOf returns the innermost folder that holds path, or nil.
func (l *layout) folderOf(path string) *Folder {
	var best *Folder
	for i := range l.folders {
		f := &l.folders[i]
		rest, ok := strings.CutPrefix(path, f.Path)
		if !ok || best != nil && len(best.Path) > len(f.Path) {
			continue
		}
		hidden := strings.HasPrefix(rest, ".") || strings.Contains(rest, "/.")
		if !hidden && (l.recursive || !strings.Contains(rest, "/")) {
			best = f
		}
	}
	return best
}

func (l *layout) placeOf(path string) place {
	at := place{path: path, folder: l.folderOf(path)}
	if at.folder == nil {
		return at
	}
	if between := path[len(at.folder.Path) : len(path)-len(filename.Base(path))]; between != "" {
		at.subfolders = strings.Split(between[:len(between)-1], "/")
	}
	return at
}

// statusAt returns the status that the subfolders of a place name, or "".
func (l *layout) statusAt(at place) string {
	if l.statuses == nil {
		return ""
	}
	found := ""
	for i, name := range at.subfolders {
		status := l.statusInName(name)
		isPhase := i == len(at.subfolders)-1 && gsd.Phase(at.path) != ""
		if status == "" || isPhase || l.isArea(at, i) {
			continue
		}
		if found == "" || neutral.IsFinished(status) && found != neutral.Done {
			found = status
		}
	}
	return found
}

// folderWords name a status only as a folder.
var folderWords = map[string]string{
	"archive": neutral.Cancelled, "archives": neutral.Cancelled, "old": neutral.Cancelled, "trash": neutral.Cancelled,
	"drafts": neutral.Backlog, "ideas": neutral.Backlog,
}

// statusInName reads "done", and also "3_Done", "done-2025" and "completed-tasks".
func (l *layout) statusInName(name string) string {
	if status, ok := l.statuses.Of(name); ok {
		return status
	}
	word := folderWord(name)
	if status, ok := l.statuses.Of(word); ok {
		return status
	}
	return folderWords[word]
}

// folderWord is a folder's name without numbers, punctuation and the word "tasks".
func folderWord(name string) string {
	return strings.TrimSuffix(strings.TrimPrefix(strings.Trim(wording.Fold(name), "0123456789"), "tasks"), "tasks")
}
