package workspace

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"pullwork/gitstore"
	"pullwork/markdown"
)

// InstructionsPath is the file of what a project tells every agent and reviewer.
const InstructionsPath = ".kiwi/instructions.md"

// Instructions returns that file's text, or "" if there is none. It is the main worktree's
// while that is at the target's tip, and otherwise the target's, so no branch can choose it.
func Instructions(ctx context.Context, ws *Workspace, tip gitstore.Target) (string, error) {
	var data []byte
	var err error
	if tip.SHA == "" || ws.Repo.Main != "" && ws.mainIsAt(ctx, tip.SHA) {
		data, err = os.ReadFile(filepath.Join(ws.Repo.Main, filepath.FromSlash(InstructionsPath)))
	} else {
		data, err = committedInstructions(ctx, ws, tip.SHA)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return strings.TrimSpace(markdown.DecodeText(data)), err
}

func committedInstructions(ctx context.Context, ws *Workspace, commit string) ([]byte, error) {
	path, err := ws.History.RealPath(ctx, commit, InstructionsPath)
	if err != nil {
		return nil, err
	}
	data, _, err := ws.History.File(ctx, commit, path)
	return data, err
}
