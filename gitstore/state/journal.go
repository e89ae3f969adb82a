package state

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"time"

	"pullwork/gitstore/internal/disk"
)

const (
	journalVersion = 1
	journalName    = "journal.jsonl"
	// At journalLimit bytes the journal replaces the older one and starts anew.
	olderJournalName = "journal.1.jsonl"
	journalLimit     = 4 << 20
)

// An Event is one line of the journal: who did what, when and why.
type Event struct {
	At    time.Time `json:"at"`
	Event string    `json:"event"`
	Actor string    `json:"actor"`
	Path  string    `json:"path,omitempty"`
	// ID is the item's id, for a page.
	ID     string `json:"id,omitempty"`
	Reason string `json:"reason,omitempty"`
	// Outcome is what became of the item at a release.
	Outcome   string    `json:"outcome,omitempty"`
	Branch    string    `json:"branch,omitempty"`
	Worktree  string    `json:"worktree,omitempty"`
	ExpiresAt time.Time `json:"expires_at,omitzero"`
	Takeover  *Takeover `json:"override,omitempty"`
	Gap       *Gap      `json:"accepted_gap,omitempty"`
	*Settlement
}

// A Settlement is the record of a path that two clones held at once.
type Settlement struct {
	Verdict string `json:"verdict_reason"`
	Winner  string `json:"winner_actor"`
	Loser   string `json:"loser_actor"`
	// Conceded is true in the clone that lost.
	Conceded bool `json:"conceded"`
}

// A Takeover is the record of selection taking an item that was not free.
type Takeover struct {
	Requester string `json:"requester"`
	// Authorization is the flag, config key or person that allowed it.
	Authorization string `json:"authorization"`
	Reason        string `json:"reason"`
	Consequence   string `json:"consequence"`
	// Class is what the item was, and Superseded who had it.
	Class       string `json:"class"`
	Superseded  string `json:"superseded,omitempty"`
	Reclaimable bool   `json:"reclaimable_override"`
}

// A Gap is the record of a plan being accepted though it is not known to be fresh.
type Gap struct {
	Classification string `json:"classification"`
	Reason         string `json:"reason"`
	TargetRef      string `json:"target_ref"`
	TargetSHA      string `json:"target_sha"`
	// PageCommit is the page's last commit, and empty if it has none.
	PageCommit string `json:"page_commit"`
}

type journalLine struct {
	Version int `json:"version"`
	Event
}

// A Journal is the record of what happened in a clone. It only explains: the leases
// are the truth.
type Journal struct{ dir Dir }

// Journal returns the clone's journal.
func (d Dir) Journal() Journal { return Journal{dir: d} }

// Files returns the journal's file, and the older one that it replaces when it is full.
func (j Journal) Files() (current, older string) {
	return j.dir.Path(journalName), j.dir.Path(olderJournalName)
}

// Log adds events that change no lease to the journal.
func (j Journal) Log(ctx context.Context, events ...Event) error {
	unlock, err := j.dir.LockLeases(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	return j.Append(events)
}

// Append is [Journal.Log] for a caller that holds [Dir.LockLeases].
func (j Journal) Append(events []Event) error {
	if len(events) == 0 {
		return nil
	}
	var lines bytes.Buffer
	encoder := json.NewEncoder(&lines)
	for _, event := range events {
		if err := encoder.Encode(journalLine{journalVersion, event}); err != nil {
			return err
		}
	}
	name := j.dir.Path(journalName)
	size, err := disk.Append(name, lines.Bytes(), j.dir.FileMode())
	if err == nil && size >= journalLimit {
		err = disk.Rename(name, j.dir.Path(olderJournalName))
	}
	if err != nil {
		return ErrorAt(name, err)
	}
	return nil
}

// Read calls yield for each event, newest first, until it returns false. It
// skips lines that a crash tore.
func (j Journal) Read(yield func(Event) bool) error {
	for _, name := range []string{journalName, olderJournalName} {
		path := j.dir.Path(name)
		data, err := os.ReadFile(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return ErrorAt(path, err)
		}
		for len(data) > 0 {
			start := bytes.LastIndexByte(data[:len(data)-1], '\n') + 1
			event, ok := decodeEvent(data[start:])
			if ok && !yield(event) {
				return nil
			}
			data = data[:start]
		}
	}
	return nil
}

// decodeEvent reads a line of the journal. It reports false for one that a crash tore.
func decodeEvent(text []byte) (Event, bool) {
	var line journalLine
	err := json.Unmarshal(text, &line)
	return line.Event, err == nil && line.Version > 0
}
