package disk

import (
	"errors"
	"io"
	"os"
)

// ReadEnd returns at most limit bytes from the end of a file, and "" if there is no such file.
func ReadEnd(path string, limit int64) (string, error) {
	file, err := os.Open(path)
	if IsAbsent(err) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || info.IsDir() {
		return "", err
	}
	end := make([]byte, min(info.Size(), limit))
	n, err := file.ReadAt(end, info.Size()-int64(len(end)))
	if errors.Is(err, io.EOF) { // it has just been shortened
		err = nil
	}
	return string(end[:n]), err
}
