package markdown

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"pullwork/markdown/internal/filename"
	"pullwork/markdown/internal/source"
	"pullwork/markdown/internal/wording"
)

// Options are what config says about the board. All may be left out.
type Options struct {
	Board    string            // the board's folder
	Dialect  string            // the name of a built-in dialect
	Statuses map[string]string // from the board's word to a neutral status
	Custom   *Definition
	// Now, if set, dates the edits of which the board's tool keeps the time.
	Now func() time.Time
}

// AmbiguousError reports that a repository has several boards and nothing chose one.
type AmbiguousError struct {
	names []string // of their dialects
}

func (e *AmbiguousError) Error() string {
	return "this repository has several boards (" + strings.Join(e.names, ", ") + "): name one as `dialect` in the config"
}

// Detect finds the board in a repository's root from a few well-known paths
// and the config of the board's own tool. With none there, the board is native.
func Detect(root fs.FS, o Options) (*Dialect, error) {
	board := ""
	if o.Board != "" {
		board = path.Clean(strings.ReplaceAll(o.Board, `\`, "/"))
		if !isInside(board) {
			return nil, fmt.Errorf("the board %q is not a folder inside the repository: give a path relative to its root", o.Board)
		}
	}
	name := o.Dialect
	if o.Custom != nil && o.Custom.Base != "" {
		name = o.Custom.Base
	}
	s, err := choose(root, name, board)
	if err != nil {
		return nil, err
	}
	s.Dir = path.Clean(s.Dir)
	if !isInside(s.Dir) {
		return nil, fmt.Errorf("the %s config puts its board at %q, outside the repository: name a folder inside it as `board` in the config", s.Name, s.Dir)
	}
	return compile(root, s, o)
}

// BoardsIn returns the folders of the boards that a project has at the usual paths
// below its own folder. Those and project are slash-separated paths from root. A
// native board counts only if it has pages.
func BoardsIn(root fs.FS, project string) []string {
	below, err := fs.Sub(root, project)
	if err != nil {
		return nil
	}
	var boards []string
	for _, s := range builtins() {
		found, _ := s.findAtTop(below, "") // Detect says what is wrong with a config
		dir := path.Join(project, s.Dir)
		if !isInside(dir) || slices.Contains(boards, dir) {
			continue
		}
		if !found && s.Name == native {
			found = hasPages(below, s) || hasFiledPages(below, s)
		}
		if found {
			boards = append(boards, dir)
		}
	}
	return boards
}

func isInside(dir string) bool { return fs.ValidPath(dir) && !strings.Contains(dir, ":") }

func choose(root fs.FS, name, board string) (*spec, error) {
	all := builtins()
	if name != "" {
		s, err := named(all, name)
		if err != nil {
			return nil, err
		}
		_, err = s.find(root, board)
		if err == nil && board != "" && !s.livesIn(board) {
			s.Dir = board
		}
		return s, err
	}
	var found []*spec
	var names []string
	var broken error
	for _, s := range all[1:] {
		ok, err := s.find(root, board)
		if ok && (board == "" || s.livesIn(board)) {
			found = append(found, s)
			names = append(names, s.Name)
			broken = errors.Join(broken, err)
		}
	}
	own := all[0]
	switch {
	case len(found) == 0:
		if board != "" {
			own.Dir = board
		}
		return own, nil
	case board == "" && !slices.ContainsFunc(found, func(s *spec) bool { return s.livesIn(own.Dir) }) && hasPages(root, own):
		names = append(names, native)
	}
	if len(names) > 1 {
		return nil, &AmbiguousError{names}
	}
	return found[0], broken
}

func named(all []*spec, name string) (*spec, error) {
	var names []string
	for _, s := range all {
		if wording.Fold(name) == wording.Fold(s.Name) || wording.Fold(name)+"md" == wording.Fold(s.Name) {
			return s, nil
		}
		names = append(names, s.Name)
	}
	return nil, wording.Unknown("dialect", name, names)
}

// livesIn reports whether dir is the board's folder, or the one with its open pages.
func (s *spec) livesIn(dir string) bool {
	return dir == path.Clean(s.Dir) || len(s.Folders) > 0 && dir == path.Join(s.Dir, s.Folders[0].Path)
}

// find reports whether the tool's board is there, and applies its config. In a
// monorepo, that is in some folder above the board.
func (s *spec) find(root fs.FS, board string) (bool, error) {
	for project := path.Dir(board); project != "."; project = path.Dir(project) {
		below, err := fs.Sub(root, project)
		if err != nil {
			return false, err
		}
		there := *s
		there.Folders = slices.Clone(s.Folders)
		ok, err := there.findAtTop(below, "")
		there.Dir = path.Join(project, there.Dir)
		if ok && there.livesIn(board) {
			*s = there
			if err != nil {
				return true, fmt.Errorf("in %s: %w", project, err)
			}
			return true, nil
		}
	}
	return s.findAtTop(root, board)
}

func (s *spec) findAtTop(root fs.FS, board string) (bool, error) {
	files := s.configs
	if s.configKey != "" && board != "" {
		files = append([]string{path.Join(board, "config.yml")}, files...)
	}
	for _, file := range files {
		info, err := fs.Stat(root, file)
		if err != nil || !info.Mode().IsRegular() {
			continue
		}
		if s.configure == nil {
			return true, nil
		}
		text, err := readConfig(root, file, info.Size())
		if err == nil && !slices.Contains(s.configs, file) && !s.ownsConfig(text) {
			continue
		}
		if err == nil {
			err = s.configure(s, file, []byte(text))
		}
		if err != nil {
			return true, fmt.Errorf("cannot read %s, the config of the %s board: %w", file, s.Name, err)
		}
		return true, nil
	}
	// Without a config, only a hidden folder is a name that nothing else would use.
	if !strings.HasPrefix(s.Dir, ".") {
		return false, nil
	}
	info, err := fs.Stat(root, s.Dir)
	return err == nil && info.IsDir(), nil
}

func (s *spec) ownsConfig(text string) bool { return strings.Contains("\n"+text, "\n"+s.configKey+":") }

func readConfig(root fs.FS, file string, size int64) (string, error) {
	if size > MaxPageSize {
		return "", errors.New("it is over the limit of 4 MiB")
	}
	data, err := fs.ReadFile(root, file)
	if err != nil {
		return "", err
	}
	text, _, err := source.Decode(data)
	return text, err
}

// hasPages tells a native board from a folder of scripts that is also called tasks.
func hasPages(root fs.FS, s *spec) bool {
	if info, err := fs.Stat(root, s.Dir); err != nil || !info.IsDir() {
		return false
	}
	entries, _ := fs.ReadDir(root, s.Dir)
	return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return filename.IsPage(e.Name(), s.SkipIndexes) })
}

// hasFiledPages finds a board whose pages are all in folders, such as tasks/todo.
func hasFiledPages(root fs.FS, s *spec) bool {
	paths, _ := fs.Glob(root, s.Dir+"/*/*.md") // the pattern is sound
	return slices.ContainsFunc(paths, func(p string) bool { return filename.IsPage(p, s.SkipIndexes) })
}
