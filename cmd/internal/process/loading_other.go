//go:build unix && !linux

package process

import (
	"bytes"
	"runtime"

	"golang.org/x/sys/unix"
)

// tryLoading goes by the file's start, and gives the error that the system would.
func tryLoading(_ string, start head) error {
	isForLinux := runtime.GOOS == "darwin" && bytes.HasPrefix(start, []byte("\x7fELF"))
	if isForLinux || start.isText() {
		return unix.ENOEXEC
	}
	return nil
}
