package state

import (
	"os"
	"strings"
	"time"

	"pullwork/gitstore/internal/disk"
)

const stampVersion = "v1 "

// A Stamp is a file that holds a time, such as that of the last good fetch. One that
// is unwritten, torn or from another version reads as the zero time.
type Stamp struct {
	dir  Dir
	name string
}

// Stamp returns the stamp of that name.
func (d Dir) Stamp(name string) Stamp { return Stamp{dir: d, name: name} }

// Read returns the time that was last written.
func (s Stamp) Read() time.Time {
	line, _ := disk.ReadLine(s.dir.Path(s.name))
	text, known := strings.CutPrefix(line, stampVersion)
	if at, err := time.Parse(time.RFC3339Nano, text); known && err == nil {
		return at
	}
	return time.Time{}
}

// Write stores a time, if it can.
func (s Stamp) Write(at time.Time) {
	line := stampVersion + at.UTC().Format(time.RFC3339Nano) + "\n"
	_ = os.WriteFile(s.dir.Path(s.name), []byte(line), s.dir.FileMode())
}

// Clear removes the stamp, if there is one.
func (s Stamp) Clear() { _ = os.Remove(s.dir.Path(s.name)) }
