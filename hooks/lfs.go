package hooks

import (
	"context"
	"path/filepath"
	"strings"

	"pullwork/gitstore"
	"pullwork/gitstore/githooks"
	"pullwork/hooks/internal/script"
)

// UploadLFS runs the pre-push hook of Git LFS, if the repository uses that and
// no other hook will. LFS installs its hook on first use, and gives up in silence
// if the file exists, so that a push would leave every large file behind.
func UploadLFS(ctx context.Context, repo *gitstore.Repo, remote, url, refs string) error {
	if url == "" || !usesLFS(ctx, repo) {
		return nil
	}
	if s, err := findDir(ctx, repo, ""); err != nil || s.runsLFS() {
		return err
	}
	return githooks.UploadLFS(ctx, repo.Root, remote, url, refs)
}

// usesLFS reports whether LFS has stored something here, and is still installed.
func usesLFS(ctx context.Context, repo *gitstore.Repo) bool {
	stored := exists(filepath.Join(repo.CommonDir, "lfs")) || repo.GitConfig(ctx, "lfs.storage") != ""
	return stored && (repo.GitConfig(ctx, "filter.lfs.process") != "" || repo.GitConfig(ctx, "filter.lfs.clean") != "")
}

func (s hookDir) runsLFS() bool {
	at := s.slot(PrePush)
	if !s.used || !executable(at.entry) {
		return false
	}
	if at.manager == lefthook {
		return true // It runs the hooks of LFS by itself.
	}
	if callsLFS(at.entry) || callsLFS(at.file) {
		return true
	}
	return executable(s.kept(PrePush)) && callsLFS(s.kept(PrePush))
}

// callsLFS errs towards no, since a second upload finds nothing to do.
func callsLFS(file string) bool {
	for line := range strings.Lines(script.Remove(readText(file))) {
		line = strings.TrimPrefix(strings.TrimSpace(line), "exec ")
		if strings.HasPrefix(line, "git lfs pre-push ") || strings.HasPrefix(line, "git-lfs pre-push ") {
			return true
		}
	}
	return false
}
