package review

import (
	"io"
	"strings"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/secret"
	"pullwork/cmd/internal/work/lease"
)

const (
	// keptStart is as much as a [start] keeps. It is far more than a record holds.
	keptStart = 64 << 10
	// longestEnd is the most characters that are kept of each end of a text that does not fit a record.
	longestEnd = 1450
	gap        = "\n… (cut; the whole is in the item's logs) …\n"
)

// A start keeps the beginning of a command's output. A log has the end at hand.
type start struct {
	data []byte
	cut  bool
}

func (s *start) Write(data []byte) (int, error) {
	room := keptStart - len(s.data)
	s.data = append(s.data, data[:min(len(data), room)]...)
	s.cut = s.cut || len(data) > room
	return len(data), nil
}

func (s *start) andTo(log io.Writer) io.Writer { return io.MultiWriter(s, log) }

// withEnd returns the output as plain text. end is used if the start is not all of it.
func (s *start) withEnd(end string) string {
	if !s.cut {
		return plain.Text(string(s.data))
	}
	safe, _ := secret.Split(string(s.data))
	return plain.Text(safe) + gap + end
}

// lastLine returns the output's last line, or "" if that was not kept.
func (s *start) lastLine() string {
	if s.cut {
		return ""
	}
	text := strings.TrimSpace(s.withEnd(""))
	return text[strings.LastIndexByte(text, '\n')+1:]
}

// fitBothEnds makes a reviewer's words fit a record. Some tools lead with what matters, and others end with it.
func fitBothEnds(text string) string {
	text = strings.TrimSpace(secret.Hide(plain.Text(text)))
	runes := []rune(text)
	for keep := min(longestEnd, len(runes)/2); lease.FitEnd(text) != text; keep = keep * 9 / 10 {
		text = string(runes[:keep]) + gap + string(runes[len(runes)-keep:])
	}
	return text
}
