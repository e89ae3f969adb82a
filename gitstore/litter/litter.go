// Package litter knows what a set-up command changed in a linked worktree, of the files that git
// does not ignore. That is nobody's work.
//
// There is one rule. A change is litter if it is the very change that the set-up made: from the
// same committed file, to the same content and mode. Whatever goes further is somebody's work.
package litter

import (
	"bytes"
	"context"
	"encoding/gob"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"pullwork/gitstore/internal/disk"
	"pullwork/gitstore/internal/git"
)

// File is the record's name in the worktree's own git folder, so it goes when the worktree does.
const File = "kiwi-litter-v1"

// An Entry is a file as git has it. It is zero where there is no file.
type Entry struct{ Mode, Blob string }

// A Change is what became of one file.
type Change struct{ From, To Entry }

// A Record is what the set-up changed in one worktree.
type Record struct {
	root, file string
	// written is when the file was last touched, by the file system's clock.
	written int64
	stored
}

// stored is what the file has. It is not JSON, since a path need not be UTF-8.
type stored struct {
	// Made is what the set-up changed, by path.
	Made map[string]version
	// Running is set from the start of a set-up until its end has been recorded.
	Running bool
	// Work is what was somebody's work when that set-up began.
	Work map[string]version
	// Outdated is set once some of Made has been put back, to make way for a merge.
	Outdated bool
}

// Read returns the record of the worktree at root. It is nil if the set-up changed nothing there,
// and if the record cannot be read: all changes then count as work.
func Read(ctx context.Context, root string) *Record {
	if info, err := os.Lstat(filepath.Join(root, ".git")); err != nil || info.IsDir() {
		return nil
	}
	gitDir, err := git.DirOf(ctx, root)
	if err != nil {
		return nil
	}
	r := &Record{root: root, file: filepath.Join(gitDir, File)}
	r.written = stampOf(r.file).Changed
	data, err := disk.Read(r.file)
	if err != nil || gob.NewDecoder(bytes.NewReader(data)).Decode(&r.stored) != nil {
		return nil
	}
	return r
}

func (r *Record) write() error {
	if !r.Running && len(r.Made) == 0 {
		return disk.Remove(r.file)
	}
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(r.stored); err != nil {
		return err
	}
	return disk.Replace(r.file+".new", r.file, data.Bytes(), 0o666)
}

// Changes returns what the set-up changed, by path.
func (r *Record) Changes() map[string]Change {
	changes := make(map[string]Change, len(r.Made))
	for path, made := range r.Made {
		changes[path] = made.Change
	}
	return changes
}

// MadeOn returns the commit from which the set-up made a change. It is "" if uncommitted work may have had a part in that.
func (r *Record) MadeOn(path string) string { return r.Made[path].On }

// Has reports whether a file or a repository is just as the set-up left it. The record may be nil.
func (r *Record) Has(ctx context.Context, path string) bool {
	if r == nil {
		return false
	}
	_, litter, err := r.sort(ctx, []string{path})
	_, is := litter[path]
	return is && err == nil
}

// CutShort reports whether a set-up began and did not end. The record may be nil.
func (r *Record) CutShort() bool { return r != nil && r.Running }

// Undone reports whether [Record.MakeWay] has put something back since the set-up ran. The record may be nil.
func (r *Record) Undone() bool { return r != nil && r.Outdated }

// Others lists the changed, staged and untracked files that are no litter, sorted. If under is
// given, only those files and folders count.
func (r *Record) Others(ctx context.Context, under ...string) ([]string, error) {
	files, litter, err := r.sort(ctx, under)
	var others []string
	for path, f := range files {
		if _, is := litter[path]; !is {
			others = append(others, f.listed)
		}
	}
	slices.Sort(others)
	return others, err
}

// Intact reports whether all that the set-up changed is still as it left it. The record may be nil.
func (r *Record) Intact(ctx context.Context) bool {
	if r == nil {
		return true
	}
	_, litter, err := r.sort(ctx, nil)
	whole := !r.Running && !r.Outdated
	return err == nil && whole && len(litter) == len(r.Made)
}

// sort returns all that git lists as uncommitted, and the litter among that.
func (r *Record) sort(ctx context.Context, under []string) (files map[string]file, litter map[string]version, err error) {
	files, err = status(ctx, r.root, under)
	if err != nil {
		return nil, nil, err
	}
	litter = map[string]version{}
	unsure := map[string]file{}
	for path, f := range files {
		made, known := r.Made[path]
		switch {
		case known && r.untouched(made, f):
			litter[path] = made
		case known || r.ranInto(path, f):
			unsure[path] = f
		}
	}
	versions, err := versionsOf(ctx, r.root, unsure, false)
	for path, now := range versions {
		if now.same(r.Made[path]) {
			now.On = r.Made[path].On
			litter[path] = now
		} else if r.ranInto(path, files[path]) {
			litter[path] = now
		}
	}
	maps.DeleteFunc(litter, func(path string, v version) bool {
		f := files[path]
		stagedOther := f.index != v.From && f.index != v.To
		return f.unmerged || stagedOther
	})
	return files, litter, err
}

// untouched reports whether a file is sure to be as it was made, without reading it.
func (r *Record) untouched(made version, f file) bool {
	reliable := made.Stamp.Regular && made.Stamp.Changed < r.written && !r.Running
	return reliable && made.Stamp == f.stamp && made.From == f.head
}

// ranInto reports whether a file was last changed while a set-up that has not ended was seen alive.
func (r *Record) ranInto(path string, f file) bool {
	_, isWork := r.Work[path]
	return r.Running && !isWork && f.stamp.Changed < r.written
}
