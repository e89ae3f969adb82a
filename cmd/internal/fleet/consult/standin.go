package consult

import (
	"fmt"
	"os"
	"path/filepath"
)

// standIn takes the place of this program. A hook gets an empty answer, which changes nothing.
const standIn = `#!/bin/sh
[ "$1" = hooks ] && exit 0
echo "error: a %s does not use git pull-work" >&2
exit 1
`

// WithoutTheTool returns an environment in which `git pull-work` does nothing. Clients start hooks
// and MCP servers outside their sandboxes, and ours would offer them work.
func (s *Session) WithoutTheTool(env []string) ([]string, error) {
	folder := filepath.Join(s.Scratch, "bin")
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, err
	}
	err := os.WriteFile(filepath.Join(folder, "git-pull-work"), fmt.Appendf(nil, standIn, s.terms.Role.Title), 0o700)
	return append(env, "PATH="+folder+string(os.PathListSeparator)+os.Getenv("PATH")), err
}
