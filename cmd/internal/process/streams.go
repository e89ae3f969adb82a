package process

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"slices"
	"sync"
	"time"
)

// streams are a command's standard files, and the copying behind those that are pipes.
type streams struct {
	files [3]*os.File
	// theirs are the pipes' ends that the command gets, and ours the others.
	theirs, ours []*os.File
	relays       []*relay
	copying      sync.WaitGroup
}

func connect(spec Spec) (*streams, error) {
	s := &streams{}
	pipe := func(slot int) (*os.File, error) {
		from, to, err := os.Pipe()
		if err != nil {
			closeAll(slices.Concat(s.theirs, s.ours)...)
			return nil, err
		}
		if slot == 0 {
			from, to = to, from
		}
		s.files[slot] = to
		s.theirs = append(s.theirs, to)
		s.ours = append(s.ours, from)
		return from, nil
	}
	if file, ok := spec.Stdin.(*os.File); ok {
		s.files[0] = file
	} else if spec.Stdin != nil {
		to, err := pipe(0)
		if err != nil {
			return nil, err
		}
		go func() { _, _ = io.Copy(to, spec.Stdin); _ = to.Close() }() // the command need not read it all
	}
	for i, output := range []io.Writer{spec.Stdout, spec.Stderr} {
		switch file, isFile := output.(*os.File); {
		case isFile || output == nil:
			s.files[i+1] = file
		case i == 1 && output == spec.Stdout:
			s.files[2] = s.files[1]
		default:
			from, err := pipe(i + 1)
			if err != nil {
				return nil, err
			}
			r := &relay{to: output}
			s.relays = append(s.relays, r)
			s.copying.Go(func() { _, _ = io.Copy(r, from) }) // it ends when the pipe does
		}
	}
	return s, nil
}

// attach gives cmd the files. A nil one must stay a nil interface.
func (s *streams) attach(cmd *exec.Cmd) {
	if s.files[0] != nil {
		cmd.Stdin = s.files[0]
	}
	if s.files[1] != nil {
		cmd.Stdout = s.files[1]
	}
	if s.files[2] != nil {
		cmd.Stderr = s.files[2]
	}
}

// drain returns once all output has been copied.
func (s *streams) drain() {
	closeAll(s.theirs...)
	for _, r := range s.relays {
		r.hold()
	}
	late := time.AfterFunc(drainWait, func() { closeAll(s.ours...) })
	s.copying.Wait()
	late.Stop()
	closeAll(s.ours...)
	for _, r := range s.relays {
		_, _ = r.held.WriteTo(r.to) // as for the rest of it
	}
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}

// mostHeld is far more than a pipe holds, and bounds only what a stray process goes on writing.
const mostHeld = 16 << 20

// A relay passes output on until it is told to hold it. That keeps a slow reader, such as a
// pager, from using up the time in which the pipe of an ended command is emptied.
type relay struct {
	mu      sync.Mutex
	to      io.Writer
	holding bool
	held    bytes.Buffer
}

func (r *relay) Write(data []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case !r.holding:
		return r.to.Write(data)
	case r.held.Len() > mostHeld:
		return 0, io.ErrShortWrite
	}
	return r.held.Write(data)
}

// hold waits for a write that is under way.
func (r *relay) hold() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.holding = true
}
