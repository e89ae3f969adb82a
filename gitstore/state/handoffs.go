package state

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"pullwork/gitstore/internal/disk"
)

// keptHandoffs bounds the default folder of handoffs.
const keptHandoffs = 2000

// Handoffs is the texts that tell an agent about the work it took.
type Handoffs struct{ dir Dir }

// Handoffs returns the clone's handoffs.
func (d Dir) Handoffs() Handoffs { return Handoffs{dir: d} }

// Dir is the default folder of handoffs, by its real path.
func (h Handoffs) Dir() string { return h.dir.Path(HandoffsFolder) }

// Write puts a handoff at name, an absolute path, by rename. It is not
// flushed: a handoff explains a lease, and a crash that loses one loses no claim.
func (h Handoffs) Write(name string, data []byte) error {
	folder := filepath.Dir(name)
	if filepath.Dir(folder) == h.Dir() {
		if _, err := h.dir.Make(HandoffsFolder, filepath.Base(folder)); err != nil {
			return err
		}
	} else if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	return disk.Publish(name, data, h.dir.FileMode())
}

// Trim removes the oldest handoffs from the default folder once it is
// over its bound, less those whose folder keep asks for.
func (h Handoffs) Trim(keep func(folder string) bool) {
	entries, err := os.ReadDir(h.Dir())
	if err != nil || len(entries) <= keptHandoffs {
		return
	}
	type aged struct {
		name string
		at   time.Time
	}
	var folders []aged
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && !keep(entry.Name()) {
			folders = append(folders, aged{entry.Name(), info.ModTime()})
		}
	}
	slices.SortFunc(folders, func(a, b aged) int { return b.at.Compare(a.at) })
	for _, old := range folders[min(len(folders), keptHandoffs*3/4):] {
		_ = os.RemoveAll(filepath.Join(h.Dir(), old.name)) // the next trim tries again
	}
}
