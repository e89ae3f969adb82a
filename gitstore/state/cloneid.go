package state

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"strings"

	"pullwork/gitstore/internal/disk"
)

// CloneID returns the random name that tells this clone from the others that
// share its leases. It is made on first use.
func (d Dir) CloneID(ctx context.Context) (string, error) {
	const version = "v1 "
	path := d.Path("clone-id")
	read := func() (string, error) {
		data, err := os.ReadFile(path)
		id, known := strings.CutPrefix(strings.TrimSpace(string(data)), version)
		if err == nil && !known {
			err = fs.ErrNotExist // a new name only makes this clone's leases look like another's
		}
		return id, err
	}
	id, err := read()
	if errors.Is(err, fs.ErrNotExist) {
		unlock, lockErr := d.Lock(ctx, "clone-id.lock", lockWait)
		if lockErr != nil {
			return "", lockErr
		}
		defer unlock()
		id, err = read()
		if errors.Is(err, fs.ErrNotExist) {
			id = strings.ToLower(rand.Text()[:16])
			err = disk.Replace(path+".tmp", path, []byte(version+id+"\n"), d.FileMode())
		}
	}
	if err != nil {
		return "", ErrorAt(path, err)
	}
	return id, nil
}
