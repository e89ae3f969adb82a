package state

import (
	"errors"
	"io/fs"
)

// These are causes of an [Error].
var (
	// ErrLockTimeout means that another process kept a lock for too long.
	ErrLockTimeout = errors.New("timed out waiting for the lock")
	// ErrDamaged means that a file does not hold what the tool wrote.
	ErrDamaged = errors.New("damaged")
	// ErrNewerFormat means that a later release wrote a file.
	ErrNewerFormat = errors.New("written by a newer version")
)

// An Error means that shared state cannot be opened or trusted.
type Error struct {
	Path string
	Err  error
}

func (e *Error) Error() string { return e.Path + ": " + e.Err.Error() }

func (e *Error) Unwrap() error { return e.Err }

// ErrorAt returns err as an [*Error] about path, or about the file that err itself names.
func ErrorAt(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		path = pathErr.Path
		err = pathErr.Err
	}
	return &Error{Path: path, Err: err}
}

// failure is [ErrorAt] for a caller whose path says more than that of a scratch file
// would. It is nil if err is.
func failure(path string, err error) error {
	if err == nil {
		return nil
	}
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	return &Error{Path: path, Err: err}
}
