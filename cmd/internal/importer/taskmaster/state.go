package taskmaster

import (
	"cmp"
	"io/fs"
	"path"

	"pullwork/cmd/internal/importer/jsonat"
)

type state struct{ CurrentTag string }

type config struct {
	Global struct{ DefaultTag string }
}

// CurrentTag returns the tag that Taskmaster works on, or nothing. above is the
// parent of the folder of tasks.json: .taskmaster, or in the older layout the
// project's root. Like Taskmaster, it passes over a file that it cannot read.
func CurrentTag(above fs.FS) string {
	for _, folder := range []string{".", ".taskmaster"} {
		current := jsonat.DecodeFile[state](above, path.Join(folder, "state.json")).CurrentTag
		fallback := jsonat.DecodeFile[config](above, path.Join(folder, "config.json")).Global.DefaultTag
		if tag := cmp.Or(current, fallback); tag != "" {
			return tag
		}
	}
	return ""
}
