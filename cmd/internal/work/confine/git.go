package confine

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"pullwork/cmd/internal/process"
	"pullwork/cmd/internal/sandbox"
	"pullwork/gitstore"
	"pullwork/gitstore/checkout"
	"pullwork/gitstore/gitenv"
)

// openGit adds what git's config calls for: remotes on this machine, and stores that git would make on first use.
func openGit(ctx context.Context, repo *gitstore.Repo, box *sandbox.Box, spec *process.Spec) error {
	settings, err := repo.Config(ctx)
	if err != nil {
		return err
	}
	for _, remote := range settings.Remotes() {
		box.Needed = append(box.Needed, strings.TrimPrefix(settings.Get("remote."+remote+".url"), "file://"))
	}
	if settings.Get("filter.lfs.clean") != "" || settings.Get("filter.lfs.process") != "" {
		box.Stores = append(box.Stores, "lfs")
	}
	if settings.IsTrue("rerere.enabled") {
		box.Stores = append(box.Stores, "rr-cache")
	}
	if storage := settings.Get("lfs.storage"); filepath.IsAbs(storage) {
		box.Writable = append(box.Writable, storage)
	}
	include := gitenv.Setting{Key: checkout.IncludeKey(repo.GitDir()), Value: filepath.Join(repo.GitDir(), gitSettings)}
	spec.Env = append(spec.Env, gitenv.Add(sandbox.Variable(spec.Env, gitenv.Count), include)...)
	if settings.IsTrue("commit.gpgsign") {
		startSigner(ctx, settings.Get, spec.Env)
	}
	return writeGitSettings(ctx, repo, settings.Remotes())
}

// gitSettings is a config file in a worktree's git folder, which counts only in the sandbox.
const gitSettings = "kiwi-sandbox-config"

// writeGitSettings spares git what it could not do: to register submodules, to tidy the repository up, and to prune when it fetches.
func writeGitSettings(ctx context.Context, repo *gitstore.Repo, remotes []string) error {
	worktree := checkout.Checkout{Dir: repo.Root, GitDir: repo.GitDir(), CommonDir: repo.CommonDir}
	submodules, err := worktree.UnregisteredSubmodules(ctx)
	if err != nil {
		return err
	}
	text := "[maintenance]\nauto = false\n[gc]\nauto = 0\n[fetch]\nprune = false\n"
	for _, remote := range remotes {
		text += `[remote "` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(remote) + "\"]\nprune = false\n"
	}
	file := filepath.Join(repo.GitDir(), gitSettings)
	_ = os.Remove(file) // the last command may have left a link there
	return os.WriteFile(file, []byte(text+submodules), 0o666)
}
