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
	// followed is set if more was said after last.
	followed bool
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
		r.followed = false
	} else if len(bytes.TrimSpace(r.line)) > 0 {
		r.followed = true
	}
	r.line = r.line[:0]
}

// Last is the last line that tells of a refusal, or "", and whether the output went on
// after it. It may be asked for once the command has ended.
func (r *Refusals) Last() (line string, followed bool) {
	r.endLine()
	return r.last, r.followed
}
