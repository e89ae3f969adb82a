package landing

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"pullwork/gitstore"
	"pullwork/gitstore/state"
)

// A move is a worktree on its way from one commit to another. It is stored while git
// writes the files, so that what a failure or a kill leaves can be told from the user's edits.
type move struct {
	Worktree verbatim  `json:"worktree"`
	Branch   verbatim  `json:"branch"`
	At       time.Time `json:"at"`
	// Files are those that git has to write or remove.
	Files []movedFile `json:"files"`
}

// verbatim is a name that JSON must not take for UTF-8.
type verbatim = []byte

// A movedFile is one path in which the two commits differ.
type movedFile struct {
	Path verbatim `json:"path"`
	// Old and New are a mode and an id with a space between, or "" for no file.
	Old string `json:"old,omitempty"`
	New string `json:"new,omitempty"`
	// Before is the working file before the move.
	Before stamp `json:"before"`
}

func (e entry) String() string { return strings.TrimSpace(e.mode + " " + e.blob) }

func entryOf(text string) entry {
	mode, blob, _ := strings.Cut(text, " ")
	return entry{mode: mode, blob: blob}
}

func moves(repo *gitstore.Repo) state.Table[move] {
	return state.Table[move]{Folder: repo.State().Folder("landing/moves")}
}

func (w Worktree) key() string { return strconv.Quote(string(w)) }

// takeTurn waits until no other move is under way in the clone, not even by the git of a
// process that was killed. Git is to be run in the context that it returns.
func takeTurn(ctx context.Context, repo *gitstore.Repo) (_ context.Context, done func(), err error) {
	lock, err := repo.State().Folder("landing").Lock(ctx, "move", func() {})
	if err != nil {
		return nil, nil, err
	}
	guard, release := lock.ShareGuard()
	return KeepOpen(context.WithoutCancel(ctx), guard), func() {
		release()
		lock.Unlock()
	}, nil
}

// BetweenMoves calls look while no landing is writing a worktree's files, so that those cannot pass for edits.
func BetweenMoves(ctx context.Context, repo *gitstore.Repo, look func() error) error {
	_, done, err := takeTurn(ctx, repo)
	if err != nil {
		return err
	}
	defer done()
	return look()
}

// planMove fails with [ErrInTheWay] for an edit that a mark hides, which git may not notice.
func (w Worktree) planMove(ctx context.Context, branch, from, to string) (*move, error) {
	fields, err := w.git("diff-tree", "-r", "-z", "--raw", "--no-abbrev", "--no-renames", "--ignore-submodules=none", "--end-of-options", from, to).Fields(ctx)
	if err != nil {
		return nil, err
	}
	index, err := w.Index(ctx)
	if err != nil {
		return nil, err
	}
	m := &move{Worktree: verbatim(w), Branch: verbatim(branch)}
	for ; len(fields) >= 2; fields = fields[2:] {
		// A change is ":mode mode id id status", and then its path.
		change := strings.Fields(strings.TrimPrefix(fields[0], ":"))
		old := presentEntry(change[0], change[2])
		next := presentEntry(change[1], change[3])
		if file := fields[1]; index.entries[file] != next {
			before, _ := w.stampOf(file)
			m.Files = append(m.Files, movedFile{Path: verbatim(file), Old: old.String(), New: next.String(), Before: before})
		}
	}
	hidden, err := index.HiddenEdits(ctx, m.paths())
	if err != nil {
		return nil, err
	}
	if len(hidden) > 0 {
		return nil, inTheWay(hidden[0] + " has an edit that " + index.Marks(hidden[0])[0] + " hides")
	}
	index.refreshMarked(ctx, m.paths())
	m.At = time.Now()
	return m, nil
}

func presentEntry(mode, blob string) entry {
	if mode == noFile {
		return entry{}
	}
	return entry{mode: mode, blob: blob}
}

func (m *move) paths() (paths []string) {
	for _, f := range m.Files {
		paths = append(paths, string(f.Path))
	}
	return paths
}

// ignoredInTheWay returns a file that the move would overwrite and that git ignores, or "".
// Unlike a merge, git read-tree does not spare those.
func (m *move) ignoredInTheWay(ctx context.Context) string {
	w := Worktree(m.Worktree)
	var places []string
	for _, f := range m.Files {
		file := string(f.Path)
		if _, free := w.stampOf(file); free || f.Old != "" {
			continue
		}
		// What is there is at the path itself, below it, or in the place of a folder above it.
		place := file
		for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
			if above, _ := w.stampOf(folder); above != (stamp{}) {
				place = folder
			}
		}
		places = append(places, place)
	}
	for some := range slices.Chunk(places, foldersPerCall) {
		untracked, err := w.git(append([]string{"ls-files", "-z", "--others", "--"}, some...)...).Fields(ctx)
		if err != nil || len(untracked) > 0 {
			return append(untracked, some...)[0]
		}
	}
	return ""
}

// A stamp changes when a file is written. It is zero where there is no file.
type stamp struct {
	Mode    fs.FileMode `json:"mode,omitempty"`
	Size    int64       `json:"size,omitempty"`
	Written int64       `json:"written,omitempty"`
}

// stampOf follows no link. free is set if nothing is in the way of a new file there.
func (w Worktree) stampOf(file string) (_ stamp, free bool) {
	for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
		if info, err := os.Lstat(w.file(folder)); err == nil && !info.IsDir() {
			return stamp{}, false
		}
	}
	info, err := os.Lstat(w.file(file))
	if err != nil || info.IsDir() {
		return stamp{}, errors.Is(err, fs.ErrNotExist)
	}
	return stamp{Mode: info.Mode(), Size: info.Size(), Written: info.ModTime().UnixNano()}, false
}
