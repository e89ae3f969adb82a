package beads

import (
	"io/fs"
	"slices"
	"strings"

	"pullwork/cmd/internal/importer/jsonat"
)

// Folder is where beads keeps its files.
const Folder = ".beads"

type metadata struct {
	Database, Backend string
	Mode              string `json:"dolt_mode"`
}

// HasDatabase reports whether bd has a database to export, given beads' folder.
// Git ignores the database, so a fresh clone has none unless it is on a server.
func HasDatabase(folder fs.FS) bool {
	settings := jsonat.DecodeFile[metadata](folder, "metadata.json")
	if strings.HasSuffix(settings.Mode, "server") {
		return true
	}
	if !exists(folder, "metadata.json") && !exists(folder, "config.yaml") {
		return false // any folder may have a file with one of these names
	}
	return slices.ContainsFunc([]string{"embeddeddolt", "dolt", "beads.db", "redirect"}, func(name string) bool { return exists(folder, name) })
}

// mayBeStale reports whether an export in a folder is only a copy. Since beads
// moved to Dolt, it refreshes that copy only where it is told to.
func mayBeStale(folder fs.FS) bool {
	settings := jsonat.DecodeFile[metadata](folder, "metadata.json")
	return settings.Database == "dolt" || settings.Backend == "dolt" || HasDatabase(folder)
}

func exists(folder fs.FS, name string) bool {
	if folder == nil {
		return false
	}
	_, err := fs.Stat(folder, name)
	return err == nil
}
