package notify

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"pullwork/cmd/internal/awake"
	"pullwork/cmd/internal/gate/secrets"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/process"
	"pullwork/cmd/internal/secret"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/workspace"
)

// patience is how long the command has for one event.
const patience = 10 * time.Second

// A command is the person's shell line. No message shows the line, which may hold a webhook's address.
type command struct {
	line, dir string
	// hung is set if its last call ran out of time.
	hung bool
}

// send runs the command for one event. Its error completes the words "the notify command".
func send[T Need | Ended](ctx context.Context, c *command, header Header, event T) error {
	input, err := workspace.Encode(event)
	if err != nil {
		return fmt.Errorf("was not run: %w", err)
	}
	var output ending
	spec := process.Shell(c.line, c.dir)
	spec.Env = append(spec.Env, "KIWI_EVENT="+header.Event, "KIWI_MESSAGE="+header.Text)
	spec.Stdin = bytes.NewReader(append(input, '\n'))
	spec.Stdout = &output
	spec.Stderr = &output
	ctx, cancel := awake.WithTimeout(ctx, patience, process.ErrUrgent)
	defer cancel()
	status, err := process.Run(ctx, spec, 0, nil)
	c.hung = errors.Is(err, process.ErrUrgent)
	switch {
	case c.hung:
		return errors.New("was stopped after " + api.Span(patience))
	case err != nil:
		return fmt.Errorf("did not start: %w", err)
	case status != 0:
		return fmt.Errorf("exited %d%s", status, output.lastLine())
	}
	return nil
}

// An ending keeps the end of what is written to it.
type ending struct{ kept []byte }

func (e *ending) Write(data []byte) (int, error) {
	const most = 16 << 10
	e.kept = append(e.kept, data...)
	e.kept = e.kept[max(0, len(e.kept)-most):]
	return len(data), nil
}

// lastLine is "", or starts with a colon.
func (e *ending) lastLine() string {
	text := strings.TrimSpace(secrets.HideKeys(secret.Hide(string(e.kept))))
	if text == "" {
		return ""
	}
	return ": " + plain.Clip(plain.Line(text[strings.LastIndexByte(text, '\n')+1:]), 200)
}
