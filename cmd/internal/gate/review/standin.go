package review

import (
	"os"
	"path/filepath"
)

// standIn takes the place of this program. A hook gets an empty answer, which changes nothing.
const standIn = `#!/bin/sh
[ "$1" = hooks ] && exit 0
echo "error: a reviewer does not use git pull-work" >&2
exit 1
`

// withoutTheTool returns an environment in which `git pull-work` does nothing. Clients start hooks
// and MCP servers outside their sandboxes, and ours would offer work to a reviewer.
func withoutTheTool(env []string, scratch string) ([]string, error) {
	folder := filepath.Join(scratch, "bin")
	if err := os.Mkdir(folder, 0o700); err != nil {
		return nil, err
	}
	err := os.WriteFile(filepath.Join(folder, "git-pull-work"), []byte(standIn), 0o700)
	return append(env, "PATH="+folder+string(os.PathListSeparator)+os.Getenv("PATH")), err
}
