package landing

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"pullwork/gitstore/internal/git"
)

// A scratchIndex stands in for a worktree's own. It starts empty.
type scratchIndex struct {
	worktree Worktree
	folder   string
}

func (w Worktree) newIndex() (scratchIndex, error) {
	folder, err := os.MkdirTemp("", "pull-work-index-")
	return scratchIndex{worktree: w, folder: folder}, err
}

func (x scratchIndex) remove() { _ = os.RemoveAll(x.folder) } // it is among the temporary files

func (x scratchIndex) git(args ...string) git.Cmd {
	var settings []string
	for _, key := range []string{"core.splitIndex", "core.sparseCheckout", "core.ignoreStat", "core.fsmonitor"} {
		settings = append(settings, "-c", key+"=false")
	}
	cmd := x.worktree.git(append(settings, args...)...)
	cmd.Env = []string{"GIT_INDEX_FILE=" + filepath.Join(x.folder, "index")}
	return cmd
}

func (x scratchIndex) put(ctx context.Context, entries map[string]entry) error {
	var lines strings.Builder
	for path, e := range entries {
		lines.WriteString(e.mode + " " + e.blob + "\t" + path + "\x00")
	}
	update := x.git("update-index", "-z", "--index-info")
	update.Stdin = strings.NewReader(lines.String())
	_, err := update.Output(ctx)
	return err
}

// differing returns, in order, the paths whose working files are not as some entries have them.
// Git reads each file, whatever the real index says of it.
func (w Worktree) differing(ctx context.Context, entries map[string]entry) ([]string, error) {
	if len(entries) == 0 {
		return nil, nil
	}
	index, err := w.newIndex()
	if err != nil {
		return nil, err
	}
	defer index.remove()
	if err := index.put(ctx, entries); err != nil {
		return nil, err
	}
	if _, err := index.git("update-index", "-q", "--refresh").Output(ctx); err != nil {
		return nil, err
	}
	return index.git("diff-files", "-z", "--name-only", "--ignore-submodules").Fields(ctx)
}
