package brought

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"pullwork/gitstore/internal/objects"
)

// Read calls each with the place and the content of every object in ids, in order. It holds
// only a few small ones in memory, and each need not read to the end.
func (r Range) Read(ctx context.Context, ids []string, each func(at int, content io.Reader) error) error {
	if len(ids) == 0 {
		return nil
	}
	contents, ok := objects.SessionOf(ctx).Contents(ids)
	if !ok {
		return r.stream(ctx, ids, each)
	}
	for at, content := range contents {
		if err := each(at, bytes.NewReader(content)); err != nil {
			return err
		}
	}
	return nil
}

// stream is Read through git.
func (r Range) stream(ctx context.Context, ids []string, each func(at int, content io.Reader) error) error {
	output, sink, err := os.Pipe()
	if err != nil {
		return err
	}
	cmd := r.git(ids, "cat-file", "--batch", "--buffer")
	cmd.Stdout = sink
	ended := make(chan error, 1)
	go func() {
		_, err := cmd.Output(ctx)
		sink.Close()
		ended <- err
	}()
	err = readBatch(bufio.NewReaderSize(output, 64<<10), ids, each)
	output.Close() // which stops git, if it has more to say
	failure := <-ended
	if err == io.EOF { //nolint:errorlint // readBatch returns it bare
		return cmp.Or(failure, io.ErrUnexpectedEOF)
	}
	return cmp.Or(err, failure)
}

// readBatch returns [io.EOF] if the output ends early.
func readBatch(output *bufio.Reader, ids []string, each func(at int, content io.Reader) error) error {
	for at, id := range ids {
		header, err := output.ReadString('\n')
		if err != nil {
			return err
		}
		header = strings.TrimSpace(header)
		size, err := strconv.ParseInt(header[strings.LastIndexByte(header, ' ')+1:], 10, 64)
		if err != nil {
			return fmt.Errorf("this clone lacks the object %s", id)
		}
		content := &io.LimitedReader{R: output, N: size}
		if err := each(at, content); err != nil {
			return err
		}
		if _, err := io.CopyN(io.Discard, output, content.N+1); err != nil { // a line end follows it
			return err
		}
	}
	return nil
}
