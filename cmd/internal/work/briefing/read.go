package briefing

import (
	"context"
	"errors"
	"io/fs"
	"os"

	"pullwork/cmd/internal/handoff"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/workspace"
)

// HandoffNote is the note that a selection pass left.
type HandoffNote struct {
	// Artifact is its absolute path.
	Artifact string `json:"artifact"`
	Markdown string `json:"markdown"`
}

// ReadHandoff returns the handoff of the last pass that selected the item or,
// with no name, of the caller's last pass that selected nothing.
func ReadHandoff(ctx context.Context, ws *workspace.Workspace, name string) (*HandoffNote, error) {
	subject, err := handoffSubject(ctx, ws, name)
	if err != nil {
		return nil, err
	}
	return readHandoff(ws, subject)
}

// HandoffOf is [ReadHandoff] for a caller that has read the board.
func HandoffOf(v *backlog.View, i int) (*HandoffNote, error) {
	return readHandoff(v.WS, v.Graph.Ref(i))
}

func readHandoff(ws *workspace.Workspace, subject string) (*HandoffNote, error) {
	path := handoff.Path(ws.HandoffDir(), subject)
	// A branch may put a link in a handoff_dir of its own, to any file at all.
	dir, err := os.OpenRoot(ws.HandoffDir())
	var data []byte
	if err == nil {
		defer dir.Close()
		data, err = dir.ReadFile(handoff.Path("", subject))
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, api.Fail(api.NotFound, api.ReasonNoHandoff, "there is no handoff for "+subject, "one is written when an item is claimed with %s", api.Run(""))
	}
	if err != nil {
		return nil, err
	}
	return &HandoffNote{Artifact: path, Markdown: string(data)}, nil
}

func handoffSubject(ctx context.Context, ws *workspace.Workspace, name string) (string, error) {
	if name == "" {
		who, err := ws.Identity(ctx)
		return actorSubject(who.Actor), err
	}
	v, i, err := backlog.ReadItem(ctx, ws, name)
	if err != nil {
		return "", err
	}
	return v.Graph.Ref(i), nil
}
