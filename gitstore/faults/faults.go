// Package faults checks a clone's state for files that cannot be used, and sets damaged
// ones aside.
package faults

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"pullwork/gitstore/internal/disk"
	"pullwork/gitstore/internal/leasefile"
	"pullwork/gitstore/state"
)

// lockWait is how long a check waits for the lock before it calls its owner stuck.
const lockWait = 5 * time.Second

// A Fault is a part of the state that cannot be used.
type Fault struct {
	// Cause names the file. It wraps [state.ErrDamaged] if moving the file away would
	// let the tool work again.
	Cause *state.Error
	// Last is the journal's last word on the lease that the file held, if it has one.
	Last *state.Event
	// SetAside is where the file now is, if it was moved.
	SetAside string
}

// Find checks every file of the shared state, and each worktree's binding. With
// repair it moves damaged ones to a folder of their own, bytes intact. It never
// moves one that a newer version wrote or that it may not read, and it makes no
// state where there is none.
func Find(ctx context.Context, commonDir string, repair bool) []Fault {
	dir := state.In(commonDir)
	e := &examination{commonDir: commonDir, dir: dir, leases: leasefile.In(dir), repair: repair}
	if e.checkFolder(e.dir.Path()) {
		e.checkSharedState(ctx)
	}
	gitDirs, _ := os.ReadDir(filepath.Join(e.commonDir, "worktrees")) // most repositories have none
	for _, gitDir := range gitDirs {
		linked := dir.Worktree("", filepath.Join(e.commonDir, "worktrees", gitDir.Name()))
		if gitDir.IsDir() && e.checkFile(linked.BindingPath()) {
			_, err := linked.Binding()
			e.report(linked.BindingPath(), err)
		}
	}
	return e.faults
}

// An examination is one run of [Find].
type examination struct {
	commonDir string
	dir       state.Dir
	leases    leasefile.Store
	repair    bool
	faults    []Fault
	// quarantine is made for the first file that is set aside.
	quarantine string
}

func (e *examination) checkSharedState(ctx context.Context) {
	if !disk.Exists(e.dir.Path()) {
		e.checkWritable(e.commonDir)
		return
	}
	lockFile := e.dir.Path(state.LeaseLock)
	writable := e.checkWritable(e.dir.Path())
	if !e.checkFile(lockFile) {
		return
	}
	if unlock, err := e.dir.Lock(ctx, state.LeaseLock, lockWait); err == nil {
		defer unlock()
	} else if writable {
		e.report(lockFile, err)
		return
	}
	e.checkFolder(e.dir.Path(state.HandoffsFolder))
	journal, olderJournal := e.dir.Journal().Files()
	e.checkFile(journal)
	e.checkFile(olderJournal)
	e.checkLeases(writable)
}

// checkLeases needs the lease lock, unless the state folder is not writable.
func (e *examination) checkLeases(writable bool) {
	if !e.checkFolder(e.leases.Dir()) {
		return
	}
	if e.checkFile(e.leases.BatchFile()) && disk.Exists(e.leases.BatchFile()) {
		e.finishBatch()
	}
	if !disk.Exists(e.leases.Dir()) {
		return
	}
	if writable {
		e.checkWritable(e.leases.Dir())
	}
	names, err := e.leases.List(leasefile.All)
	e.report(e.leases.Dir(), err)
	first := len(e.faults)
	for _, name := range names {
		if path := filepath.Join(e.leases.Dir(), name); e.checkFile(path) {
			_, err := e.leases.Load([]string{name})
			e.report(path, err)
		}
	}
	e.findHolders(e.faults[first:])
}

// finishBatch finishes a change that a crash cut short, as any command would. What a
// damaged one meant to do is unknown, so its staged files go aside with it.
func (e *examination) finishBatch() {
	if _, err := e.dir.Make(state.ClaimsFolder); err != nil {
		e.report(e.leases.Dir(), err)
		return
	}
	err := e.leases.FinishBatch()
	if err == nil || !e.report(e.leases.BatchFile(), err) {
		return
	}
	for _, staged := range e.leases.StagedFiles() {
		_, _ = e.setAside(staged) // any that stay are overwritten by the next change
	}
}

// checkFolder reports whether path is absent or is a folder, if need be after a repair.
func (e *examination) checkFolder(path string) bool {
	return e.checkKind(path, "folder", fs.FileMode.IsDir)
}

// checkFile reports whether path is absent or is a regular file, if need be after a repair.
func (e *examination) checkFile(path string) bool {
	return e.checkKind(path, "file", fs.FileMode.IsRegular)
}

func (e *examination) checkKind(path, kind string, is func(fs.FileMode) bool) bool {
	if _, err := os.Lstat(path); disk.IsAbsent(err) {
		return true
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrPermission):
		return e.report(path, err)
	case err != nil || !is(info.Mode()):
		return e.report(path, fmt.Errorf("%w: it is not a %s", state.ErrDamaged, kind))
	}
	return true
}

// checkWritable tries, because permissions do not show what a sandbox or a full disk refuses.
func (e *examination) checkWritable(folder string) bool {
	probe, err := os.CreateTemp(folder, "probe-*.tmp")
	if err == nil {
		_, err = probe.WriteString("\n")
		err = errors.Join(err, probe.Close(), os.Remove(probe.Name()))
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		if folder == e.commonDir {
			folder = e.dir.Path()
		}
		e.report(folder, &state.Error{Path: folder, Err: fmt.Errorf("cannot be written: %w", cause.Err)})
	}
	return err == nil
}

// report notes a fault, if err is one, and returns whether it is out of the way.
func (e *examination) report(path string, err error) bool {
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		return true
	}
	cause, ok := errors.AsType[*state.Error](err)
	if !ok {
		cause, _ = errors.AsType[*state.Error](state.ErrorAt(path, err))
	}
	fault := Fault{Cause: cause}
	if e.repair && errors.Is(err, state.ErrDamaged) {
		fault.SetAside, err = e.setAside(path)
		if err != nil {
			cause.Err = fmt.Errorf("%s, and it cannot be set aside: %w", cause.Err.Error(), err)
		}
	}
	e.faults = append(e.faults, fault)
	return fault.SetAside != ""
}

// setAside moves a file beside the state folder, which may itself be what is damaged.
func (e *examination) setAside(path string) (string, error) {
	if e.quarantine == "" {
		folder, err := os.MkdirTemp(e.commonDir, "kiwi-damaged-")
		if err != nil {
			return "", err
		}
		_ = os.Chmod(folder, e.dir.FolderMode()) // it only lets other users look
		e.quarantine = folder
	}
	name, err := filepath.Rel(e.commonDir, path)
	if err != nil {
		return "", err
	}
	moved := filepath.Join(e.quarantine, strings.ReplaceAll(filepath.ToSlash(name), "/", "_"))
	if err := disk.Rename(path, moved); err != nil {
		return "", err
	}
	disk.SyncFolder(filepath.Dir(path))
	return moved, nil
}

// findHolders finds whose leases the files held, by the path that each name digests.
func (e *examination) findHolders(faults []Fault) {
	unknown := map[string]*Fault{}
	for i := range faults {
		if hash, ok := leasefile.PathHashIn(filepath.Base(faults[i].Cause.Path)); ok {
			unknown[hash] = &faults[i]
		}
	}
	if len(unknown) == 0 {
		return
	}
	_ = e.dir.Journal().Read(func(event state.Event) bool { // without a journal the holder stays unknown
		key := leasefile.PathHash(event.Path)
		aboutLease := !event.ExpiresAt.IsZero() || event.Outcome != ""
		if fault := unknown[key]; fault != nil && aboutLease {
			fault.Last = &event
			delete(unknown, key)
		}
		return len(unknown) > 0
	})
}
