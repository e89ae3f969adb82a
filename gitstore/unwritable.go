package gitstore

import (
	"errors"
	"fmt"
	"regexp"

	"pullwork/gitstore/internal/git"
)

// ErrUnwritable means that git could not write to the repository. It is returned wrapped.
var ErrUnwritable = errors.New("the repository is read-only or its disk is full")

// markUnwritable wraps [ErrUnwritable] around a failure of git's that is one. A server or
// ssh may use the same words, but not about a file that this git makes.
func markUnwritable(err error) error {
	failure, ok := errors.AsType[*git.Error](err)
	if ok && regexp.MustCompile(`(?im)^(error|fatal): (insufficient permission for adding|.*(unable to|cannot|could not) (create|write|append|open|update|lock).*`+
		`: (Permission denied|Read-only file system|Operation not permitted|No space left on device)|.*unable to create directory for )`).MatchString(failure.Stderr) {
		return fmt.Errorf("%w: %w", ErrUnwritable, err)
	}
	return err
}
