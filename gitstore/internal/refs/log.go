package refs

import (
	"path/filepath"
	"strconv"
	"strings"

	"pullwork/gitstore/internal/disk"
	"pullwork/gitstore/internal/objects"
)

// logBytes bounds how much of a reflog is read, from its end.
const logBytes = 512 << 10

// A LogEntry is one line of a reflog. Old or New is all zeros where the ref did not exist.
type LogEntry struct {
	Old, New, Why string
	// Second is in Unix time, or 0.
	Second int64
}

// ReadLog returns the entries in the last lines of a ref's log file, oldest first. gitDir is the folder that has the ref.
func ReadLog(gitDir, ref string, mostLines int) (entries []LogEntry, err error) {
	text, err := disk.ReadEnd(filepath.Join(gitDir, "logs", filepath.FromSlash(ref)), logBytes)
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	for _, line := range lines[max(0, len(lines)-mostLines):] {
		// A line is "old new who second zone<tab>why".
		head, why, _ := strings.Cut(line, "\t")
		fields := strings.Fields(head)
		if len(fields) < 4 || !objects.IsID(fields[0]) || !objects.IsID(fields[1]) {
			continue
		}
		second, _ := strconv.ParseInt(fields[len(fields)-2], 10, 64) // 0 is a time that says nothing
		entries = append(entries, LogEntry{Old: fields[0], New: fields[1], Why: why, Second: second})
	}
	return entries, err
}

// IsNull reports whether an id names no object: it is empty, or git's zeros.
func IsNull(id string) bool { return strings.Trim(id, "0") == "" }
