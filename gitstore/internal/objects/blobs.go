package objects

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
)

const (
	// fetchTimeout bounds a partial clone's fetch of what it left out.
	fetchTimeout = 20 * time.Second
	// blobsPerProcess bounds how much of git's output is held at once.
	blobsPerProcess = 2048
	// manyBlobs is where git's faster inflating repays its process.
	manyBlobs = 32
)

// Blobs calls each with the index and the content of every blob in ids, in order.
func (s *Store) Blobs(ctx context.Context, ids []string, each func(i int, data []byte)) error {
	done := 0
	if len(ids) > 0 && len(ids) < manyBlobs && s.open(ids[0]) {
		for ; done < len(ids); done++ {
			data, err := s.read(plumbing.BlobObject, plumbing.NewHash(ids[done]))
			if err != nil {
				break
			}
			each(done, data)
		}
	}
	for chunk := range slices.Chunk(ids[done:], blobsPerProcess) {
		out, err := s.content(ctx, chunk, "cat-file", "--batch", "--buffer")
		if err != nil {
			return err
		}
		for _, id := range chunk {
			header, rest, _ := bytes.Cut(out, []byte{'\n'})
			size, err := strconv.Atoi(strings.TrimPrefix(string(header), id+" blob "))
			if err != nil || size >= len(rest) {
				return fmt.Errorf("this clone lacks the file %s", id)
			}
			each(done, rest[:size:size])
			done++
			out = rest[size+1:]
		}
	}
	return nil
}

// content asks git for trees or blobs. A partial clone may then fetch what it
// left out, as it would for `git show`: otherwise it could not read a page that
// changed on the target. That moves no ref. History is never fetched for.
func (s *Store) content(ctx context.Context, input []string, args ...string) ([]byte, error) {
	cmd := s.git(args...)
	if input != nil {
		cmd.Stdin = strings.NewReader(strings.Join(input, "\n") + "\n")
	}
	if slices.ContainsFunc(s.names("pack"), func(name string) bool { return strings.HasSuffix(name, ".promisor") }) {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, fetchTimeout)
		defer cancel()
		cmd.Network = true
	}
	out, err := cmd.Output(ctx)
	if cmd.Network && errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("this partial clone could not fetch what it lacks: %w", err)
	}
	return out, err
}
