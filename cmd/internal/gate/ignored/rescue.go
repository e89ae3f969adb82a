package ignored

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore/state"
)

const (
	// rescueDays is how long copies stay.
	rescueDays = 30
	// mostRescued and mostRescuedBytes bound the copies from one worktree.
	mostRescued      = 500
	mostRescuedBytes = 16 << 20
)

// rescued has a folder of plain copies for each worktree that had any. The tool never reads them.
func rescued(ws *workspace.Workspace) state.Folder { return ws.Repo.State().Folder("rescued") }

// Rescue copies the new ignored files of a worktree that is about to go, to a folder of the clone's
// state with the given name. It returns a sentence that says so if some of them are written source, and
// otherwise "". The rest are usually of no value, but may be somebody's notes or local settings.
func Rescue(ctx context.Context, ws *workspace.Workspace, worktree, name string) (string, error) {
	trim(rescued(ws))
	files, err := newFiles(ctx, ws, worktree)
	if err != nil {
		return "", err
	}
	written, err := writtenSource(ctx, worktree, files)
	if err != nil {
		return "", err
	}
	isWritten := setOf(written)
	others := slices.DeleteFunc(files, func(file string) bool {
		return isWritten[file] || !isSmallAndReadable(filepath.Join(worktree, file))
	})
	files = slices.Concat(written, others)
	if len(files) == 0 {
		return "", nil
	}
	folder := filepath.Join("rescued", name)
	copied, err := copyFiles(ws.Repo.State(), worktree, files, folder)
	if err != nil {
		return "", fmt.Errorf("cannot keep a copy of the ignored files %s: %w", plain.Some(files, 2), err)
	}
	if len(written) == 0 {
		return "", nil
	}
	told := fmt.Sprintf("git ignored %s in %s; a copy stays in %s for %d days",
		plain.Some(written, 3), worktree, ws.Repo.State().Path(folder), rescueDays)
	if copied < len(written) {
		told += fmt.Sprintf(", but only of the first %d", copied)
	}
	return plain.Line(told), nil
}

// isSmallAndReadable leaves out links, pipes, built programs, and what a container's root has locked.
func isSmallAndReadable(file string) bool {
	info, err := os.Lstat(file)
	if err != nil || !info.Mode().IsRegular() || info.Size() > largestSource {
		return false
	}
	opened, err := os.Open(file)
	if err != nil {
		return false
	}
	return opened.Close() == nil
}

// copyFiles copies files, with their permissions, until it reaches a bound.
func copyFiles(dir state.Dir, worktree string, files []string, folder string) (copied int, err error) {
	size := 0
	for _, file := range files {
		if copied == mostRescued || size > mostRescuedBytes {
			break
		}
		from := filepath.Join(worktree, file)
		info, err := os.Stat(from)
		if err != nil {
			return copied, err
		}
		data, err := os.ReadFile(from)
		if err != nil {
			return copied, err
		}
		to := filepath.Join(folder, file)
		if err := dir.Folder(filepath.Dir(to)).Make(); err != nil {
			return copied, err
		}
		if err := os.WriteFile(dir.Path(to), data, info.Mode().Perm()|0o200); err != nil {
			return copied, err
		}
		copied++
		size += len(data)
	}
	return copied, os.Chtimes(dir.Path(folder), time.Time{}, time.Now()) // its days start again
}

// trim removes old copies, by the system's clock. What fails is tried again next time.
func trim(folder state.Folder) {
	entries, _ := os.ReadDir(folder.Path)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > rescueDays*24*time.Hour {
			_ = os.RemoveAll(filepath.Join(folder.Path, entry.Name()))
		}
	}
}
