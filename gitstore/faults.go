package gitstore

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
)

// examinePatience is how long a check waits for the lock before it calls its owner stuck.
const examinePatience = 5 * time.Second

// A Fault is a part of the state that cannot be used.
type Fault struct {
	// StateError names the file. Its cause wraps [ErrDamaged] if moving the file
	// away would let the tool work again.
	*StateError
	// Last is the journal's last word on the lease that the file held, if it has one.
	Last *Event
	// SetAside is where the file now is, if it was moved.
	SetAside string
}

// Faults checks every file of the shared state, and each worktree's binding. With
// repair it moves damaged ones to a folder of their own, bytes intact. It never
// moves one that a newer version wrote or that it may not read, and it makes no
// state where there is none.
func (r *Repo) Faults(ctx context.Context, repair bool) []Fault {
	e := &examination{repo: r, repair: repair}
	if e.shape(r.StateDir(), true) {
		e.sharedState(ctx)
	}
	gitDirs, _ := os.ReadDir(filepath.Join(r.CommonDir, "worktrees")) // most repositories have none
	for _, dir := range gitDirs {
		linked := &Repo{gitDir: filepath.Join(r.CommonDir, "worktrees", dir.Name()), CommonDir: r.CommonDir}
		if dir.IsDir() && e.shape(linked.bindingPath(), false) {
			_, err := linked.Binding()
			e.report(linked.bindingPath(), err)
		}
	}
	return e.faults
}

type examination struct {
	repo   *Repo
	repair bool
	faults []Fault
	// quarantine is made for the first file that is set aside.
	quarantine string
}

func (e *examination) sharedState(ctx context.Context) {
	r := e.repo
	leases := e.repo.Leases()
	if !present(r.StateDir()) {
		e.writable(r.CommonDir)
		return
	}
	lockFile := filepath.Join(r.StateDir(), leaseLock)
	writable := e.writable(r.StateDir())
	if !e.shape(lockFile, false) {
		return
	}
	if unlock, err := r.lock(ctx, leaseLock, examinePatience); err == nil {
		defer unlock()
	} else if writable {
		e.report(lockFile, err)
		return
	}
	e.shape(filepath.Join(r.StateDir(), handoffsFolder), true)
	for _, name := range []string{journalName, olderJournalName} {
		e.shape(filepath.Join(r.StateDir(), name), false)
	}
	if !e.shape(leases.Dir(), true) {
		return
	}
	if e.shape(leases.batchFile(), false) && present(leases.batchFile()) {
		e.batch(leases)
	}
	if !present(leases.Dir()) {
		return
	}
	if writable {
		e.writable(leases.Dir())
	}
	names, err := leases.list(Query{All: true})
	e.report(leases.Dir(), err)
	first := len(e.faults)
	for _, name := range names {
		if path := filepath.Join(leases.Dir(), name); e.shape(path, false) {
			_, err := leases.load([]string{name})
			e.report(path, err)
		}
	}
	e.attribute(e.faults[first:])
}

// batch finishes a change that a crash cut short, as any command would. What a
// damaged one meant to do is unknown, so its staged files go aside with it.
func (e *examination) batch(leases *Leases) {
	if _, err := e.repo.stateFolder(claimsFolder); err != nil {
		e.report(leases.Dir(), err)
	} else if err := leases.recoverBatch(); err != nil && e.report(leases.batchFile(), err) {
		entries, _ := os.ReadDir(e.repo.StateDir()) // any that stay are overwritten by the next change
		for _, entry := range entries {
			if strings.HasPrefix(entry.Name(), "staged-") {
				_, _ = e.setAside(filepath.Join(e.repo.StateDir(), entry.Name()))
			}
		}
	}
}

// shape reports whether path is absent, or is a folder or a file as it should be.
func (e *examination) shape(path string, folder bool) bool {
	if _, err := os.Lstat(path); isAbsent(err) {
		return true
	}
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrPermission):
		return e.report(path, err)
	case folder && (err != nil || !info.IsDir()):
		return e.report(path, fmt.Errorf("%w: it is not a folder", ErrDamaged))
	case !folder && (err != nil || !info.Mode().IsRegular()):
		return e.report(path, fmt.Errorf("%w: it is not a file", ErrDamaged))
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
		if folder == e.repo.CommonDir {
			folder = e.repo.StateDir()
		}
		e.report(folder, &StateError{Path: folder, Err: fmt.Errorf("cannot be written: %w", cause.Err)})
	}
	return err == nil
}

// report notes a fault, if err is one, and returns whether it is out of the way.
func (e *examination) report(path string, err error) bool {
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		return true
	}
	cause, ok := errors.AsType[*StateError](err)
	if !ok {
		cause, _ = errors.AsType[*StateError](stateError(path, err))
	}
	fault := Fault{StateError: cause}
	if e.repair && errors.Is(err, ErrDamaged) {
		fault.SetAside, err = e.setAside(path)
		if err != nil {
			fault.Err = fmt.Errorf("%s, and it cannot be set aside: %w", fault.Err.Error(), err)
		}
	}
	e.faults = append(e.faults, fault)
	return fault.SetAside != ""
}

// setAside moves a file beside the state folder, which may itself be what is damaged.
func (e *examination) setAside(path string) (string, error) {
	if e.quarantine == "" {
		folder, err := os.MkdirTemp(e.repo.CommonDir, "kiwi-damaged-")
		if err != nil {
			return "", err
		}
		_ = os.Chmod(folder, e.repo.folderMode()) // it only lets other users look
		e.quarantine = folder
	}
	name, err := filepath.Rel(e.repo.CommonDir, path)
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
		stem := strings.TrimSuffix(filepath.Base(faults[i].Path), leaseSuffix)
		if key := stem[strings.LastIndexByte(stem, '.')+1:]; len(key) >= keyDigits {
			unknown[key[:pathDigits]] = &faults[i]
		}
	}
	if len(unknown) == 0 {
		return
	}
	_ = e.repo.Journal(func(event Event) bool { // without a journal the holder stays unknown
		key := digest(event.Path, pathDigits)
		if fault := unknown[key]; fault != nil && (!event.ExpiresAt.IsZero() || event.Outcome != "") {
			fault.Last = &event
			delete(unknown, key)
		}
		return len(unknown) > 0
	})
}

// BrokenLinks lists this worktree's links that do not lead to the shared state,
// from its root. [Repo.Relink] restores those that it can.
func (r *Repo) BrokenLinks() []string {
	var broken []string
	for _, name := range []string{claimsFolder, handoffsFolder} {
		shared, err := os.Stat(filepath.Join(r.StateDir(), name))
		if err != nil || !shared.IsDir() {
			continue
		}
		if linked, err := os.Stat(filepath.Join(r.Root, filepath.FromSlash(stateLinks), name)); err != nil || !os.SameFile(shared, linked) {
			broken = append(broken, stateLinks+"/"+name)
		}
	}
	return broken
}

// NetworkFileSystem names the file system under the lock if it is one that other
// machines share, where a lock may not exclude them. Otherwise it is "".
func (r *Repo) NetworkFileSystem() string {
	if present(r.StateDir()) {
		return disk.Network(r.StateDir())
	}
	return disk.Network(r.CommonDir)
}
