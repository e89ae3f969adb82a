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

// examinePatience is how long a check waits for the lock before it calls its owner stuck.
const examinePatience = 5 * time.Second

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
	if e.shape(e.dir.Path(), true) {
		e.sharedState(ctx)
	}
	gitDirs, _ := os.ReadDir(filepath.Join(e.commonDir, "worktrees")) // most repositories have none
	for _, gitDir := range gitDirs {
		linked := dir.Worktree("", filepath.Join(e.commonDir, "worktrees", gitDir.Name()))
		if gitDir.IsDir() && e.shape(linked.BindingPath(), false) {
			_, err := linked.Binding()
			e.report(linked.BindingPath(), err)
		}
	}
	return e.faults
}

type examination struct {
	commonDir string
	dir       state.Dir
	leases    leasefile.Store
	repair    bool
	faults    []Fault
	// quarantine is made for the first file that is set aside.
	quarantine string
}

func (e *examination) sharedState(ctx context.Context) {
	if !disk.Exists(e.dir.Path()) {
		e.writable(e.commonDir)
		return
	}
	lockFile := e.dir.Path(state.LeaseLock)
	writable := e.writable(e.dir.Path())
	if !e.shape(lockFile, false) {
		return
	}
	if unlock, err := e.dir.Lock(ctx, state.LeaseLock, examinePatience); err == nil {
		defer unlock()
	} else if writable {
		e.report(lockFile, err)
		return
	}
	e.shape(e.dir.Path(state.HandoffsFolder), true)
	journal, olderJournal := e.dir.Journal().Files()
	e.shape(journal, false)
	e.shape(olderJournal, false)
	if !e.shape(e.leases.Dir(), true) {
		return
	}
	if e.shape(e.leases.BatchFile(), false) && disk.Exists(e.leases.BatchFile()) {
		e.batch()
	}
	if !disk.Exists(e.leases.Dir()) {
		return
	}
	if writable {
		e.writable(e.leases.Dir())
	}
	names, err := e.leases.List(leasefile.All)
	e.report(e.leases.Dir(), err)
	first := len(e.faults)
	for _, name := range names {
		if path := filepath.Join(e.leases.Dir(), name); e.shape(path, false) {
			_, err := e.leases.Load([]string{name})
			e.report(path, err)
		}
	}
	e.attribute(e.faults[first:])
}

// batch finishes a change that a crash cut short, as any command would. What a
// damaged one meant to do is unknown, so its staged files go aside with it.
func (e *examination) batch() {
	if _, err := e.dir.Make(state.ClaimsFolder); err != nil {
		e.report(e.leases.Dir(), err)
	} else if err := e.leases.FinishBatch(); err != nil && e.report(e.leases.BatchFile(), err) {
		entries, _ := os.ReadDir(e.dir.Path()) // any that stay are overwritten by the next change
		for _, entry := range entries {
			if strings.HasPrefix(entry.Name(), "staged-") {
				_, _ = e.setAside(e.dir.Path(entry.Name()))
			}
		}
	}
}

// shape reports whether path is absent, or is a folder or a file as it should be.
func (e *examination) shape(path string, folder bool) bool {
	if _, err := os.Lstat(path); disk.IsAbsent(err) {
		return true
	}
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrPermission):
		return e.report(path, err)
	case folder && (err != nil || !info.IsDir()):
		return e.report(path, fmt.Errorf("%w: it is not a folder", state.ErrDamaged))
	case !folder && (err != nil || !info.Mode().IsRegular()):
		return e.report(path, fmt.Errorf("%w: it is not a file", state.ErrDamaged))
	}
	return true
}

// writable tries, because permissions do not show what a sandbox or a full disk refuses.
func (e *examination) writable(folder string) bool {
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

// attribute finds whose leases the files held, by the path that each name digests.
func (e *examination) attribute(faults []Fault) {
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
		if fault := unknown[key]; fault != nil && (!event.ExpiresAt.IsZero() || event.Outcome != "") {
			fault.Last = &event
			delete(unknown, key)
		}
		return len(unknown) > 0
	})
}
