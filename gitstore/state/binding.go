package state

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"pullwork/gitstore/internal/disk"
)

const bindingVersion = 1

// A Binding is the actor that a linked worktree works for. It is kept in the
// worktree's own git folder, so it goes when the worktree does.
type Binding struct {
	Actor    string `json:"actor"`
	Inferred bool   `json:"inferred,omitempty"`
	// Former are the holders from whom the worktree was taken over.
	Former []FormerHolder `json:"former,omitempty"`
}

// A FormerHolder is a superseded actor, and the runtime that ran it.
type FormerHolder struct {
	Actor   string `json:"actor"`
	Runtime string `json:"runtime,omitempty"`
}

type bindingFile struct {
	Version int `json:"version"`
	Binding
	// Made tells the worktree from a later one of the same name. Only a file in
	// the state folder has it.
	Made int64 `json:"worktree_made,omitempty"`
}

const bindingsFolder = "bindings"

// BindingPath is the file that usually holds the binding.
func (w Worktree) BindingPath() string { return filepath.Join(w.gitDir, "kiwi-actor.json") }

// spareBindingPath is used where a sandbox lets only the state folder be written.
func (w Worktree) spareBindingPath() string {
	return w.dir.Path(bindingsFolder, filepath.Base(w.gitDir)+".json")
}

// made is when git made this linked worktree, by a file that it never rewrites.
func (w Worktree) made() int64 {
	info, err := os.Stat(filepath.Join(w.gitDir, "commondir"))
	if err != nil {
		return 0
	}
	return info.ModTime().UnixNano()
}

// Binding returns this worktree's binding. Its Actor is empty if it has none.
func (w Worktree) Binding() (Binding, error) {
	if w.linked() {
		spare, err := readBinding(w.spareBindingPath())
		ours := spare.Actor != "" && spare.Made == w.made()
		if err != nil || ours {
			return spare.Binding, err
		}
	}
	file, err := readBinding(w.BindingPath())
	return file.Binding, err
}

func readBinding(path string) (bindingFile, error) {
	data, err := disk.Read(path)
	if disk.IsAbsent(err) {
		return bindingFile{}, nil
	}
	if err != nil {
		return bindingFile{}, ErrorAt(path, err)
	}
	var file bindingFile
	err = json.Unmarshal(data, &file)
	switch {
	case file.Version > bindingVersion:
		return bindingFile{}, ErrorAt(path, ErrNewerFormat)
	case err != nil || file.Actor == "":
		return bindingFile{}, ErrorAt(path, fmt.Errorf("%w: it does not name the worktree's actor", ErrDamaged))
	}
	return file, nil
}

// Bind replaces this worktree's binding, or with no Actor removes it.
func (w Worktree) Bind(ctx context.Context, binding Binding) error {
	unlock, err := w.dir.LockPages(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	file := bindingFile{Version: bindingVersion, Binding: binding}
	spare := w.spareBindingPath()
	if binding.Actor == "" {
		for _, path := range []string{spare, w.BindingPath()} {
			if err := os.Remove(path); err != nil && !disk.IsAbsent(err) {
				return ErrorAt(path, err)
			}
		}
		return nil
	}
	if !disk.Exists(spare) {
		err := w.writeBinding(w.BindingPath(), file)
		readOnly := errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS)
		if !w.linked() || !readOnly {
			return err
		}
	}
	if _, err := w.dir.Make(bindingsFolder); err != nil {
		return err
	}
	file.Made = w.made()
	return w.writeBinding(spare, file)
}

func (w Worktree) writeBinding(path string, file bindingFile) error {
	data, err := json.Marshal(file)
	if err != nil {
		return err
	}
	if err := disk.Replace(path+".tmp", path, data, w.dir.FileMode()); err != nil {
		return ErrorAt(path, err)
	}
	return nil
}
