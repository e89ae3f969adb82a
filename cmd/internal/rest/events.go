package rest

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"pullwork/cmd/internal/watch"
	"pullwork/cmd/internal/work/api"
)

const (
	eventsMedia = "text/event-stream"
	// heartbeat keeps proxies from closing a quiet stream, finds a client that has gone,
	// and lets a client tell a quiet server from a frozen one.
	heartbeat = 4 * time.Second
	// stallTimeout is how long a client may take to accept one event.
	stallTimeout = 10 * time.Second
)

// watch runs the one watcher that every stream shares.
func (s *Server) watch(ctx context.Context) error {
	return watch.Run(ctx, s.host.Options(), func(event watch.Event) {
		if event.Event == watch.Watching {
			s.started = event
			close(s.watching)
			return
		}
		if event.Event == watch.Failed {
			s.config.Warn(event.Error)
		}
		s.events.publish(frame(event))
	})
}

func frame(event watch.Event) []byte {
	data, _ := json.Marshal(event) // it is only text and times
	return fmt.Appendf(nil, "event: %s\ndata: %s\n\n", event.Event, data)
}

// streamEvents opens each stream with the watcher's first event, after which no
// change is missed. Nothing is replayed: a client that reconnects reads anew.
func (s *Server) streamEvents(w http.ResponseWriter, r *http.Request) error {
	if r.URL.RawQuery != "" {
		return refuse(http.StatusBadRequest, api.ReasonBadUsage, "the events take no parameters",
			"they cover every worktree's leases, and the pages of the server's worktree")
	}
	events, leave := s.events.subscribe()
	defer leave()
	select {
	case <-s.watching:
	case <-s.stopping:
		return nil
	case <-r.Context().Done():
		return nil
	}
	w.Header().Set("Content-Type", eventsMedia)
	w.Header().Set("X-Accel-Buffering", "no")
	control := http.NewResponseController(w)
	ticker := time.NewTicker(heartbeat)
	defer ticker.Stop()
	for data, open := frame(s.started), r.Method != http.MethodHead; open; {
		_ = control.SetWriteDeadline(time.Now().Add(stallTimeout)) // it fails only if the write will
		if _, err := w.Write(data); err != nil || control.Flush() != nil {
			break
		}
		select {
		case data, open = <-events:
		case <-ticker.C:
			data = []byte(": still here\n\n")
		case <-s.stopping:
			open = false
		case <-r.Context().Done():
			open = false
		}
	}
	_ = control.SetWriteDeadline(time.Now().Add(stallTimeout)) // for the stream's last chunk
	return nil
}
