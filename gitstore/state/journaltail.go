package state

import (
	"bytes"
	"context"
	"io"
	"os"

	"pullwork/gitstore/internal/disk"
)

// A JournalTail follows the journal. Its zero value is ready to use.
type JournalTail struct {
	started bool
	// last is the text that ended at offset. It tells the file that was read from
	// a new one, which can have the same inode.
	last   []byte
	offset int64
}

// tailLength is how much of a file's end is remembered, to recognise the file by.
const tailLength = 1 << 10

// Next returns the events since its last call, oldest first; the first call
// only finds the end. They include every change that an earlier read of the
// leases has shown.
func (t *JournalTail) Next(ctx context.Context, j Journal) ([]Event, error) {
	started := t.started
	current, older := j.Files()
	if !disk.Exists(current) && !disk.Exists(older) {
		*t = JournalTail{started: true}
		return nil, nil
	}
	unlock, err := j.dir.LockLeases(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	data, continued := t.after(current)
	if !continued {
		if t.offset > 0 {
			data, _ = t.after(older)
		}
		rest, _ := os.ReadFile(current) // the journal only explains, so an unreadable one says nothing
		data = append(data, rest...)
		t.offset = int64(len(rest))
		t.last = nil
		t.remember(rest)
	} else {
		t.offset += int64(len(data))
		t.remember(data)
	}
	t.started = true
	if !started {
		return nil, nil
	}
	var events []Event
	for text := range bytes.Lines(data) {
		if event, ok := decodeEvent(text); ok {
			events = append(events, event)
		}
	}
	return events, nil
}

func (t *JournalTail) remember(data []byte) {
	if len(data) > 0 {
		t.last = bytes.Clone(data[max(0, len(data)-tailLength):])
	}
}

// after returns what follows the tail's place in a file, if it is the file that was read.
func (t *JournalTail) after(path string) (data []byte, same bool) {
	file, err := os.Open(path)
	if err != nil {
		return nil, false
	}
	defer func() { _ = file.Close() }()
	data, err = io.ReadAll(io.NewSectionReader(file, t.offset-int64(len(t.last)), 1<<40))
	if err != nil {
		return nil, false
	}
	data, same = bytes.CutPrefix(data, t.last)
	if !same {
		return nil, false
	}
	return data, true
}
