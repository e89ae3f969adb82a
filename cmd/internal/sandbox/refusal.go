package sandbox

import (
	"bytes"
	"strings"
)

// longestLine bounds what is kept of a line of output.
const longestLine = 4096

// Refusals reads a confined command's output, for signs that it was refused a write.
type Refusals struct {
	line []byte
	last string
}

// Write never fails.
func (r *Refusals) Write(data []byte) (int, error) {
	for part := range bytes.Lines(data) {
		r.line = append(r.line, part[:min(len(part), longestLine-len(r.line))]...)
		if part[len(part)-1] == '\n' {
			r.endLine()
		}
	}
	return len(data), nil
}

func (r *Refusals) endLine() {
	// Go and Node.js spell the system's message in lower case.
	if bytes.Contains(r.line, []byte("ead-only file system")) {
		r.last = strings.TrimSpace(string(r.line))
	}
	r.line = r.line[:0]
}

// Last is the last line that tells of a refusal, or "". It may be asked for once the command has ended.
func (r *Refusals) Last() string {
	r.endLine()
	return r.last
}
