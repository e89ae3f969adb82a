package lsp

import (
	"context"
	"math"
	"sync"
	"time"

	"go.lsp.dev/protocol"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/watch"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/editor"
)

const (
	// pause lets a burst of keystrokes or events cost one check.
	pause = 50 * time.Millisecond
	// retry paces checks of a document that could not be checked, since the
	// cause, such as bad config, may also have kept a watcher from starting.
	retry = 2 * time.Second
)

func (s *server) wakeUp() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

// diagnose keeps every document's diagnostics up to date until ctx ends.
func (s *server) diagnose(ctx context.Context) {
	watchers := map[string]context.CancelFunc{}
	var running sync.WaitGroup
	defer running.Wait()
	var again <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case <-s.wake:
			time.Sleep(pause)
		case <-again:
		}
		for _, d := range s.takeDue() {
			if !s.check(ctx, d) {
				again = time.After(retry)
			}
		}
		roots := s.roots()
		for root, stop := range watchers {
			if !roots[root] {
				stop()
				delete(watchers, root)
			}
		}
		for root := range roots {
			if watchers[root] == nil {
				watching, stop := context.WithCancel(ctx)
				watchers[root] = stop
				running.Go(func() { s.watch(watching, root) })
			}
		}
	}
}

func (s *server) takeDue() []document {
	s.mu.Lock()
	defer s.mu.Unlock()
	var due []document
	for _, d := range s.documents {
		if d.due {
			due = append(due, *d)
			d.due = false
		}
	}
	return due
}

func (s *server) roots() map[string]bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	roots := map[string]bool{}
	for _, d := range s.documents {
		if d.root != "" {
			roots[d.root] = true
		}
	}
	return roots
}

// watch makes a worktree's pages due at any event: another page or the target
// can make a blocker dangle or a plan stale.
func (s *server) watch(ctx context.Context, root string) {
	options := s.options
	options.Dir = root
	// Run fails only if the worktree has gone, and its files are then no pages.
	_ = watch.Run(ctx, options, func(watch.Event) {
		s.mu.Lock()
		defer s.mu.Unlock()
		for _, d := range s.documents {
			d.due = d.due || d.root == root
		}
		s.wakeUp()
	})
}

// check publishes a document's findings, and reports whether it could be checked.
// If not, that is its one finding, since silence would read as unclaimed.
func (s *server) check(ctx context.Context, d document) bool {
	var findings []editor.Diagnostic
	err := s.withPage(ctx, d.uri, func(p *page) error {
		findings = p.Diagnose()
		return nil
	})
	if err != nil {
		findings = []editor.Diagnostic{{Severity: editor.Doubtful, Reason: api.AsError(err).Reason, Message: "not checked: " + describeFailure(err)}}
	}
	s.update(d.uri, func(current *document) {
		if current.version == d.version && current.text == d.text && ctx.Err() == nil {
			_ = s.publish(ctx, current, findings) // if the editor has gone, Serve is about to end
		}
		current.due = current.due || err != nil
	})
	return err == nil
}

// publish needs the server's lock, so that nothing is sent for a closed document.
func (s *server) publish(ctx context.Context, d *document, findings []editor.Diagnostic) error {
	if d.root == "" && !d.marked && findings == nil {
		return nil
	}
	d.marked = findings != nil
	text := splitLines(d.text)
	diagnostics := make([]protocol.Diagnostic, len(findings))
	for i, f := range findings {
		if f.Span.End == 0 {
			f.Span.End = math.MaxInt
		}
		diagnostics[i] = protocol.Diagnostic{
			Range: text.rangeOf(f.Span), Severity: protocol.DiagnosticSeverity(f.Severity), // the same four, in the same order
			Code: protocol.String(f.Reason), Source: protocol.NewOptional(serverName), Message: protocol.String(plain.Line(f.Message)),
		}
	}
	return s.client.PublishDiagnostics(ctx, &protocol.PublishDiagnosticsParams{URI: d.uri, Version: protocol.NewOptional(d.version), Diagnostics: diagnostics})
}

func describeFailure(err error) string {
	failure := api.AsError(err)
	if failure.Hint == nil {
		return failure.Error()
	}
	return failure.Error() + "; " + failure.Hint.String()
}
