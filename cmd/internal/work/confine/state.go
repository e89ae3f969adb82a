package confine

import (
	"os"
	"slices"

	"pullwork/cmd/internal/sandbox"
	"pullwork/gitstore"
	"pullwork/gitstore/state"
)

// openFolders are those of the state folder that an agent's own commands write to: to claim, note, ask, file and finish.
// The journal and the locks lie beside them. All other folders there are closed.
var openFolders = []string{
	state.ClaimsFolder, state.HandoffsFolder,
	"adding", "bindings", "births", "cache", "created", "kept", "queues", "restructuring", "sessions", "turns",
}

// closedFolders are made beforehand, since one that a run adds later would be open.
var closedFolders = []string{
	"denials", "jobtrees", "landing", "live", "logs", "made", "models", "orders", "plans", "refusals", "remainders",
	"requests", "rescued", "reviews", "runs", "setups", "slots", "strays", "trash", "unprepared", "unpruned", "usage", "warnings",
}

// openState opens the state folder as a whole, since leases are renamed into place from its top, and closes most of it again.
func openState(repo *gitstore.Repo, box *sandbox.Box) error {
	dir := repo.State()
	for _, name := range closedFolders {
		if _, err := dir.Make(name); err != nil {
			return err
		}
	}
	entries, err := os.ReadDir(dir.Path())
	for _, entry := range entries {
		if entry.IsDir() && !slices.Contains(openFolders, entry.Name()) {
			box.ReadOnly = append(box.ReadOnly, dir.Path(entry.Name()))
		}
	}
	box.Writable = append(box.Writable, dir.Path())
	return err
}
