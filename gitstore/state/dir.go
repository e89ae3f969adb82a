package state

import (
	"io/fs"
	"os"
	"path/filepath"

	"pullwork/gitstore/internal/disk"
)

// The folders to which each worktree has a link.
const (
	ClaimsFolder   = "claims"
	HandoffsFolder = "handoffs"
)

// A Dir is a clone's state folder. It may not exist: nothing is made until
// something is written.
type Dir struct{ commonDir string }

// In returns the state folder of the repository with the given common directory.
func In(commonDir string) Dir { return Dir{commonDir: commonDir} }

// Path returns the absolute path of the folder, or of something below it.
func (d Dir) Path(names ...string) string {
	return filepath.Join(append([]string{d.commonDir, "kiwi"}, names...)...)
}

// FolderMode copies the permissions of git's own folder, so that whoever may
// write to a shared repository may also claim in it.
func (d Dir) FolderMode() fs.FileMode {
	info, err := os.Stat(d.commonDir)
	if err != nil {
		return 0o755
	}
	return info.Mode()&(fs.ModePerm|fs.ModeSetgid) | 0o700
}

// FileMode is [Dir.FolderMode] for a file.
func (d Dir) FileMode() fs.FileMode { return d.FolderMode() & 0o666 }

// Make returns the path of the state folder, or of a folder below it, made if need be.
func (d Dir) Make(names ...string) (string, error) {
	folder := Folder{dir: d, Path: d.Path(names...)}
	if err := folder.Make(); err != nil {
		return "", err
	}
	return folder.Path, nil
}

// NetworkFileSystem names the file system under the lock if it is one that other
// machines share, where a lock may not exclude them. Otherwise it is "".
func (d Dir) NetworkFileSystem() string {
	if disk.Exists(d.Path()) {
		return disk.Network(d.Path())
	}
	return disk.Network(d.commonDir)
}
