package cmdline

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
)

// ReadFile reads a file, or standard input for "-". It stops one byte past
// limit, so that the caller can refuse an endless input, and when ctx ends.
func ReadFile(ctx context.Context, stdin io.Reader, name string, limit int64) ([]byte, error) {
	var data []byte
	failed := make(chan error, 1)
	go func() {
		from := stdin
		if name != "-" {
			file, err := os.Open(name)
			if err != nil {
				failed <- err
				return
			}
			defer file.Close()
			from = file
		}
		var err error
		data, err = io.ReadAll(io.LimitReader(from, limit+1))
		failed <- err
	}()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case err := <-failed:
		if cause, ok := errors.AsType[*fs.PathError](err); ok {
			return nil, api.Fail(api.Invalid, api.ReasonBadPath, "cannot read "+name+": "+cause.Err.Error(), "name a file, or - for standard input")
		}
		return data, err
	}
}

// ReadText is ReadFile for text of at most limit bytes.
func ReadText(ctx context.Context, stdin io.Reader, name string, limit int64) (string, error) {
	data, err := ReadFile(ctx, stdin, name, limit)
	if err != nil {
		return "", err
	}
	if int64(len(data)) > limit {
		return "", api.Fail(api.Invalid, api.ReasonTooLarge, fmt.Sprintf("%s is over the limit of %d MiB", name, limit>>20), "keep logs and data in files of their own")
	}
	text, badLine := plain.Decode(data)
	if badLine > 0 {
		return "", api.Fail(api.Invalid, api.ReasonBadValue, api.At(name, badLine)+": it is not UTF-8 text", "save it as UTF-8")
	}
	return text, nil
}
