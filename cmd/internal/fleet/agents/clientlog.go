package agents

import (
	"bytes"
	"io"
)

// Stderr returns a writer for a copy of the client's standard error, where some tell of a limit. It passes nothing on.
func (t *Transcript) Stderr() io.Writer { return clientLog{t} }

type clientLog struct{ t *Transcript }

func (l clientLog) Write(data []byte) (int, error) {
	const longest = 64 << 10
	t := l.t
	t.mu.Lock()
	defer t.mu.Unlock()
	for piece := range bytes.Lines(data) {
		t.logLine = append(t.logLine, piece[:min(len(piece), longest-len(t.logLine))]...)
		if piece[len(piece)-1] == '\n' {
			t.endLogLine()
		}
	}
	return len(data), nil
}

func (t *Transcript) endLogLine() {
	if t.preset.logged != nil {
		t.preset.logged(t, string(t.logLine))
	}
	t.logLine = t.logLine[:0]
}
