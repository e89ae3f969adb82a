package cache

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

const (
	maxSmallFiles = 2048
	maxLargeBytes = 64 << 20
	// minLargeFiles stay whatever their size, so that the worktrees of a huge
	// board do not push each other's indexes out.
	minLargeFiles = 32
)

// Trim drops the oldest answers from each shelf that this Dir filled too far.
func (d *Dir) Trim() {
	if folder := filepath.Join(d.path, smallShelf); d.grown[smallShelf] {
		// Halving keeps the status calls rare.
		if names := namesIn(folder); len(names) > maxSmallFiles {
			dropOldest(folder, names, maxSmallFiles/2, 0)
		}
	}
	if folder := filepath.Join(d.path, largeShelf); d.grown[largeShelf] {
		if names := namesIn(folder); len(names) > minLargeFiles {
			dropOldest(folder, names, minLargeFiles, maxLargeBytes)
		}
	}
	clear(d.grown)
}

func namesIn(folder string) []string {
	file, err := os.Open(folder)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	names, _ := file.Readdirnames(0) // what it could list is enough to trim
	return names
}

// dropOldest keeps the newest files: at least count, and more while they fit in size.
func dropOldest(folder string, names []string, count int, size int64) {
	files := make([]fs.FileInfo, 0, len(names))
	for _, name := range names {
		if info, err := os.Lstat(filepath.Join(folder, name)); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for i, file := range files {
		size -= file.Size()
		if i >= count && size <= 0 {
			_ = os.Remove(filepath.Join(folder, file.Name()))
		}
	}
}
