package disk

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"syscall"

	"pullwork/gitstore/internal/scan"
)

// Exists reports whether anything, even a dangling link, is at path.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// IsAbsent reports whether reading a file failed because there is none.
func IsAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// ReadLine reads a file of one line, such as git's HEAD, without its line end.
func ReadLine(path string) (string, error) {
	file, err := scan.Open(path) // a command may read thousands
	if err != nil {
		return "", naming("open", path, err)
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(file)
	return strings.TrimRight(string(data), "\r\n"), naming("read", path, err)
}

// naming adds a file's path to an error of the system that lacks it.
func naming(operation, path string, err error) error {
	if _, named := errors.AsType[*fs.PathError](err); named || err == nil {
		return err
	}
	return &fs.PathError{Op: operation, Path: path, Err: err}
}

// Digest returns the first hex digits of text's SHA-256, for use in a file's name.
func Digest(text string, digits int) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:digits/2])
}
