//go:build linux || darwin

package disk

import "golang.org/x/sys/unix"

// room returns how many more bytes the file system that holds path takes.
func room(path string) (bytes uint64, known bool) {
	var status unix.Statfs_t
	if unix.Statfs(path, &status) != nil || status.Blocks == 0 {
		return 0, false
	}
	if status.Files > 0 && status.Ffree == 0 {
		return 0, true
	}
	return status.Bavail * uint64(status.Bsize), true
}
