package checkout

import (
	"context"
	"slices"

	"pullwork/gitstore/internal/git"
)

// A Watch knows how a checkout's tracked files were at some moment.
type Watch struct {
	checkout Checkout
	then     inventory
}

// Watch notes how the tracked files are now.
func (c Checkout) Watch() Watch {
	then := c.readInventory()
	then.stampAll(c.Dir)
	return Watch{c, then}
}

// Edited lists the tracked files that have been written since, and that differ from the commit, in order.
func (w Watch) Edited(ctx context.Context) ([]string, error) {
	written := map[string]bool{}
	for name, e := range w.then.Entries {
		if e.isFile() && stampAt(w.checkout.Dir, name) != e.Stamp {
			written[name] = true
		}
	}
	if len(written) == 0 {
		return nil, nil
	}
	cmd := git.Cmd{Dir: w.checkout.Dir, Args: exactly("diff", "-z", "--name-only", "--no-renames", "--no-ext-diff", "--ignore-submodules", w.then.Commit, "--")}
	// The files' own link to git, and the index, may have been changed too.
	cmd.Env = []string{"GIT_DIR=" + w.checkout.GitDir, "GIT_WORK_TREE=" + w.checkout.Dir, "GIT_INDEX_FILE=" + w.checkout.own(savedIndex)}
	differing, err := cmd.Fields(ctx)
	return slices.DeleteFunc(differing, func(name string) bool { return !written[name] }), err
}
