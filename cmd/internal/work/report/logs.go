package report

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"pullwork/cmd/internal/fleet/logs"
	"pullwork/cmd/internal/fleet/slots"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/secret"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/land"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore/state"
)

// Logs are what was printed for an item, or by the landings, oldest first.
type Logs struct {
	// ID is empty for the landings'.
	ID   string `json:"id"`
	Logs []Log  `json:"logs"`
}

// A Log is one command's output, or the part of it that is new.
type Log struct {
	// Kind is attempt, setup or check, or the kind of a text that was too long for a record.
	Kind string `json:"kind"`
	Path string `json:"path"`
	// Text cannot steer a terminal.
	Text string `json:"text"`
}

// A Reader reads the logs of one item, as they grow.
type Reader struct {
	ws      *workspace.Workspace
	id, key string
	// offsets say how far each log has been read.
	offsets map[string]int64
}

// OpenLogs finds the logs of an item or, with no name, those of the landings.
func OpenLogs(ctx context.Context, ws *workspace.Workspace, name string) (*Reader, error) {
	r := &Reader{ws: ws, key: logs.Target, offsets: map[string]int64{}}
	if name == "" {
		return r, nil
	}
	v, i, err := backlog.ReadItem(ctx, ws, name)
	if err == nil {
		r.id = v.ID(i)
		r.key = v.Key(i).Item
	} else if r.id, r.key = name, ws.Board.Key(name); len(logs.Of(ws.Repo, r.key).Paths()) == 0 { // logs outlive a page
		return nil, err
	}
	return r, nil
}

// Next returns what has been written since the last call. Of a command that is still
// running it returns only whole lines.
func (r *Reader) Next(running bool) (*Logs, error) {
	found := &Logs{ID: r.id, Logs: []Log{}}
	for _, path := range logs.Of(r.ws.Repo, r.key).Paths() {
		data, next, err := logs.Read(path, r.offsets[path])
		if errors.Is(err, fs.ErrNotExist) {
			continue // it has just been trimmed
		} else if err != nil {
			return nil, api.AsError(&state.Error{Path: path, Err: err})
		}
		text := string(data)
		if running {
			text = text[:strings.LastIndexAny(text, "\r\n")+1]
		}
		r.offsets[path] = next - int64(len(data)-len(text))
		if text != "" {
			name := strings.TrimSuffix(filepath.Base(path), ".log")
			found.Logs = append(found.Logs, Log{name[strings.LastIndexByte(name, '-')+1:], path, secret.Hide(plain.Text(text))})
		}
	}
	return found, nil
}

// Running reports whether some command is still writing to these logs.
func (r *Reader) Running() bool {
	if r.key == logs.Target {
		return land.Now(r.ws) != nil
	}
	return slots.RunningItem(r.ws.Repo, r.key)
}
