package moves

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"time"

	"pullwork/gitstore/internal/disk"
	"pullwork/gitstore/state"
	"pullwork/gitstore/workfile"
	"pullwork/selection"
)

const (
	planVersion = 1
	planFolder  = "restructuring"
)

// A Plan changes several files of one worktree as one. It is stored
// before its first step and dropped after its last. The files themselves show
// how far it got, so after a crash it can be finished or undone.
type Plan struct {
	// Root is the worktree whose files change.
	Root string `json:"root"`
	// Command is what was asked for, as it is shown to people.
	Command string           `json:"command"`
	Holder  selection.Holder `json:"holder"`
	At      time.Time        `json:"at"`
	// Moves happen first, then Edits in their order, at the new paths.
	Moves []FileMove `json:"moves"`
	Edits []FileEdit `json:"edits"`
}

// A FileMove takes a file, and its record, to a new name.
type FileMove struct {
	From string `json:"from"`
	To   string `json:"to"`
	// FromID and ToID are empty for a file that is no page.
	FromID string `json:"from_id,omitempty"`
	ToID   string `json:"to_id,omitempty"`
	// Merged means that To exists already, and that edits join the two files.
	Merged bool `json:"merged,omitempty"`
	// Claimed means that the holder's lease on From is to become one on To.
	Claimed bool `json:"claimed,omitempty"`
}

// A FileEdit replaces a file's content, or removes the file.
type FileEdit struct {
	Path   string `json:"path"`
	Before []byte `json:"before"`
	After  []byte `json:"after"`
	Remove bool   `json:"remove,omitempty"`
}

type planFile struct {
	Version int `json:"version"`
	*Plan
}

// A Store keeps each worktree's unfinished plan, and takes or reverts its steps. Its
// methods need [state.Dir.LockPages].
type Store struct {
	dir    state.Dir
	writer workfile.Writer
}

// NewStore returns the store in a clone's state folder.
func NewStore(dir state.Dir) Store { return Store{dir: dir, writer: workfile.NewWriter(dir)} }

func (s Store) pathOf(root string) string {
	return s.dir.Path(planFolder, disk.Digest(root, 16)+".json")
}

// Save makes a plan durable.
func (s Store) Save(plan *Plan) error {
	folder, err := s.dir.Make(planFolder)
	if err != nil {
		return err
	}
	data, err := json.Marshal(planFile{planVersion, plan})
	if err != nil {
		return err
	}
	name := s.pathOf(plan.Root)
	if err := disk.Replace(filepath.Join(folder, "plan.tmp"), name, data, s.dir.FileMode()); err != nil {
		return state.ErrorAt(name, err)
	}
	return nil
}

// Load returns the unfinished plan of the worktree at root, or nil.
func (s Store) Load(root string) (*Plan, error) {
	name := s.pathOf(root)
	data, err := disk.Read(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, state.ErrorAt(name, err)
	}
	file := planFile{Plan: &Plan{}}
	err = json.Unmarshal(data, &file)
	switch {
	case file.Version > planVersion:
		return nil, state.ErrorAt(name, state.ErrNewerFormat)
	case err != nil:
		return nil, state.ErrorAt(name, fmt.Errorf("%w: %w", state.ErrDamaged, err))
	case file.Version < 1 || file.Root != root || !file.staysInRoot():
		return nil, state.ErrorAt(name, state.ErrDamaged)
	}
	return file.Plan, nil
}

// Drop forgets a plan that has been finished or undone.
func (s Store) Drop(plan *Plan) error {
	name := s.pathOf(plan.Root)
	if err := disk.Remove(name); err != nil {
		return state.ErrorAt(name, err)
	}
	disk.SyncFolder(filepath.Dir(name))
	return nil
}

func (p *Plan) staysInRoot() bool {
	for _, move := range p.Moves {
		if !fs.ValidPath(move.From) || !fs.ValidPath(move.To) {
			return false
		}
	}
	for _, edit := range p.Edits {
		if !fs.ValidPath(edit.Path) {
			return false
		}
	}
	return true
}
