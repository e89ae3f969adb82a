package litter

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"pullwork/gitstore/internal/disk"
	"pullwork/gitstore/internal/git"
)

const (
	// beatEvery is how often the record is touched while the set-up runs. After a kill, its time
	// tells what the set-up wrote from what somebody wrote later.
	beatEvery = 50 * time.Millisecond
	// doubtFor is how long after the last beat a killed set-up may still have written.
	doubtFor = time.Second
)

// Watch calls setUp, records what that changes in the linked worktree at root, and returns the paths
// of all litter there. Uncommitted work that was there before is put back if setUp changes it.
// setUp is not called if that work cannot be kept safe.
func Watch(ctx context.Context, root string, setUp func()) ([]string, error) {
	r, err := begin(ctx, root)
	if err != nil {
		return nil, err
	}
	stop := r.beat()
	setUp()
	stop()
	if err := r.end(context.WithoutCancel(ctx)); err != nil {
		return nil, err
	}
	return slices.Sorted(maps.Keys(r.Made)), nil
}

// begin stores a record that says which of the uncommitted files are work.
func begin(ctx context.Context, root string) (*Record, error) {
	gitDir, err := git.DirOf(ctx, root)
	if err != nil {
		return nil, err
	}
	old := Read(ctx, root)
	if old == nil {
		old = &Record{root: root}
	}
	files, litter, err := old.sort(ctx, nil)
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(files, func(path string, _ file) bool {
		_, is := litter[path]
		return is
	})
	work, err := versionsOf(ctx, root, files, true)
	if err != nil {
		return nil, err
	}
	for path, v := range work {
		_, wasWork := old.Work[path]
		v.Doubtful = old.Running && !wasWork && v.Stamp.Changed < old.written+int64(doubtFor)
		work[path] = v
	}
	for path, v := range old.Work {
		if stampOf(old.abs(path)).Changed < old.written {
			work[path] = v // the set-up that was killed may have overwritten it
		}
	}
	r := &Record{root: root, file: filepath.Join(gitDir, File), stored: stored{Made: litter, Running: true, Work: work}}
	return r, r.write()
}

func (r *Record) abs(path string) string { return filepath.Join(r.root, filepath.FromSlash(path)) }

// beat touches the record until stop is called.
func (r *Record) beat() (stop func()) {
	stopped := make(chan struct{})
	go func() {
		ticker := time.NewTicker(beatEvery)
		defer ticker.Stop()
		for {
			select {
			case <-stopped:
				return
			case now := <-ticker.C:
				_ = os.Chtimes(r.file, now, now) // without it, more counts as work after a kill
			}
		}
	}()
	return func() { stopped <- struct{}{} }
}

// end records as litter all that is uncommitted, but for the work.
func (r *Record) end(ctx context.Context) error {
	files, err := status(ctx, r.root, nil)
	if err != nil {
		return err
	}
	on, _ := ownIndex(r.root)("rev-parse", "--quiet", "--verify", "HEAD").Line(ctx) // without it, nothing is taken out of commits
	earlier := r.Made
	r.Made, err = versionsOf(ctx, r.root, files, false)
	if err != nil {
		return err
	}
	overwritten := map[string]Entry{}
	for path, was := range r.Work {
		now, uncommitted := r.Made[path]
		if was.Doubtful && now.Stamp != was.Stamp {
			continue // this set-up writes it too
		}
		delete(r.Made, path)
		on = ""
		changed := !uncommitted || now.To != was.To
		if changed && !was.Stamp.Folder {
			overwritten[path] = was.To
		}
	}
	for path, made := range r.Made {
		made.On = on
		if was := earlier[path]; made.same(was) && was.On != "" {
			made.On = was.On
		}
		r.Made[path] = made
	}
	if err := r.restore(ctx, overwritten); err != nil {
		return err
	}
	r.Running = false
	r.Work = nil
	return r.write()
}

// restore makes some working files what their entries say. The index stays as it is.
func (r *Record) restore(ctx context.Context, entries map[string]Entry) (err error) {
	var present []string
	for path, e := range entries {
		if e == (Entry{}) {
			err = errors.Join(err, r.remove(path))
		} else {
			present = append(present, path)
		}
	}
	if err != nil || len(present) == 0 {
		return err
	}
	return withScratchIndex(ctx, r.root, entries, func(scratch index) error { return scratch.checkOut(ctx, present) })
}

// remove deletes a file or a link. It leaves a folder, and whatever lies beyond a link.
func (r *Record) remove(path string) error {
	for above := filepath.Dir(filepath.FromSlash(path)); above != "."; above = filepath.Dir(above) {
		if !stampOf(r.abs(above)).Folder {
			return nil
		}
	}
	if stampOf(r.abs(path)).Folder {
		return nil
	}
	return disk.Remove(r.abs(path))
}
