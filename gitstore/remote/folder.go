package remote

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

// Folder returns the git folder that leases are pushed to if that is on this machine, and otherwise "".
func (l *Leases) Folder(ctx context.Context) string {
	ask := l.repo.GitForRemote("remote", "get-url", "--push", "--", l.name)
	url, err := ask.Line(ctx)
	if err != nil {
		url = l.name // it is no remote's name
	}
	path := strings.TrimPrefix(url, "file://")
	if !filepath.IsAbs(path) {
		path = filepath.Join(ask.Dir, path)
	}
	for _, folder := range []string{filepath.Join(path, ".git"), path, path + ".git"} {
		if _, err := os.Stat(filepath.Join(folder, "objects")); err == nil {
			return folder
		}
	}
	return ""
}
