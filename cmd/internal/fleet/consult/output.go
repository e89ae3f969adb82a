package consult

import (
	"io"
	"strings"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/secret"
)

// keptStart is as much as a [Start] keeps. It is far more than a record holds.
const keptStart = 64 << 10

// A Start keeps the beginning of a command's output. A log has the end at hand.
type Start struct {
	data []byte
	cut  bool
}

// Write implements [io.Writer].
func (s *Start) Write(data []byte) (int, error) {
	room := keptStart - len(s.data)
	s.data = append(s.data, data[:min(len(data), room)]...)
	s.cut = s.cut || len(data) > room
	return len(data), nil
}

// AndTo returns a writer to both s and log.
func (s *Start) AndTo(log io.Writer) io.Writer { return io.MultiWriter(s, log) }

// WithEnd returns the output as plain text. end is added if the start is not all of it.
func (s *Start) WithEnd(end string) string {
	if !s.cut {
		return plain.Text(string(s.data))
	}
	safe, _ := secret.Split(string(s.data))
	return plain.Text(safe) + end
}

// lastLine returns the output's last line, or "" if that was not kept.
func (s *Start) lastLine() string {
	if s.cut {
		return ""
	}
	text := strings.TrimSpace(s.WithEnd(""))
	return text[strings.LastIndexByte(text, '\n')+1:]
}
