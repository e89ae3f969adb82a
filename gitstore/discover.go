package gitstore

import (
	"os"
	"path/filepath"
	"strings"

	"pullwork/gitstore/internal/disk"
	"pullwork/gitstore/internal/gitconfig"
	"pullwork/gitstore/internal/refs"
)

// discover is Open without a process. It returns nil for anything but an
// ordinary worktree of the user's own, and leaves the verdict to git.
func discover(dir string, env []string) *Repo {
	root := worktreeTop(dir)
	if root == "" {
		return nil
	}
	r := &Repo{Root: root, Main: root, gitDir: gitDirAt(root)}
	if r.gitDir == "" || !r.agreesWith(dir, env) {
		return nil
	}
	r.CommonDir = r.gitDir
	if common, err := disk.ReadLine(filepath.Join(r.gitDir, "commondir")); err == nil {
		r.CommonDir = resolveFrom(r.gitDir, common)
	}
	if r.CommonDir == "" || !r.looksOrdinary() {
		return nil
	}
	if r.Linked() {
		r.Main = worktreeAround(r.CommonDir)
	}
	return r
}

// worktreeTop returns the nearest folder at or above dir that has a .git, or ""
// if git's own search might end elsewhere.
func worktreeTop(dir string) string {
	for at := dir; ; at = filepath.Dir(at) {
		if disk.Exists(filepath.Join(at, ".git")) {
			if at != dir && (os.Getenv("GIT_CEILING_DIRECTORIES") != "" || !sameDevice(at, dir)) {
				return ""
			}
			return at
		}
		if at == filepath.Dir(at) || disk.Exists(filepath.Join(at, "HEAD")) {
			return ""
		}
	}
}

// gitDirAt returns the directory that root's .git is or names, or "".
func gitDirAt(root string) string {
	dotGit := filepath.Join(root, ".git")
	info, err := os.Lstat(dotGit)
	if err != nil {
		return ""
	}
	if info.IsDir() {
		return dotGit
	}
	line, err := disk.ReadLine(dotGit)
	if path, ok := strings.CutPrefix(line, "gitdir: "); ok && err == nil {
		return resolveFrom(root, path)
	}
	return ""
}

// locationEnv returns the variables by which the caller tells git where the
// repository of dir is.
func locationEnv(dir string) []string {
	var env []string
	for _, name := range []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR"} {
		if value := os.Getenv(name); value != "" {
			env = append(env, name+"="+value)
		}
	}
	if len(env) > 0 {
		if cwd, err := realPath("."); err != nil || cwd != dir {
			return nil
		}
	}
	return env
}

// agreesWith reports whether env only repeats what was discovered, as it does
// inside a hook.
func (r *Repo) agreesWith(dir string, env []string) bool {
	found := map[string]string{"GIT_DIR": r.gitDir, "GIT_WORK_TREE": r.Root}
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		if want, ok := found[name]; !ok || resolveFrom(dir, value) != want {
			return false
		}
	}
	return true
}

// looksOrdinary reports whether git would accept the repository, with this
// worktree and with refs stored as files.
func (r *Repo) looksOrdinary() bool {
	if !ownedByUser(r.Root, filepath.Join(r.Root, ".git"), r.gitDir) ||
		!disk.Exists(filepath.Join(r.CommonDir, "objects")) || !disk.Exists(filepath.Join(r.CommonDir, "refs")) {
		return false
	}
	if _, ok := refs.ReadHead(r.gitDir); !ok {
		return false
	}
	config := gitconfig.Config{}
	if !config.ReadRepository(r.CommonDir, r.gitDir) {
		return false
	}
	// The main worktree's own config can say that it is bare, or elsewhere.
	if r.Linked() && !config.ReadFile(filepath.Join(r.CommonDir, "config.worktree")) {
		return false
	}
	for key := range config {
		switch key {
		case "extensions.worktreeconfig", "extensions.objectformat", "extensions.partialclone",
			"extensions.preciousobjects", "extensions.relativeworktrees":
		default:
			if key == "core.worktree" || strings.HasPrefix(key, "extensions.") {
				return false
			}
		}
	}
	for _, bare := range config["core.bare"] {
		if bare != "false" {
			return false
		}
	}
	version := config.Get("core.repositoryformatversion")
	return version == "0" || version == "1"
}

// worktreeAround returns the worktree whose .git folder is gitDir, or "".
func worktreeAround(gitDir string) string {
	if filepath.Base(gitDir) != ".git" {
		return ""
	}
	return filepath.Dir(gitDir)
}

// realPath makes a path absolute and resolves its symlinks.
func realPath(path string) (string, error) {
	abs, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(abs)
}

// resolveFrom is realPath for a path relative to base, and "" if it is absent.
func resolveFrom(base, path string) string {
	if !filepath.IsAbs(path) {
		// Not filepath.Join: ".." after a symlink must not be cleaned away.
		path = base + string(filepath.Separator) + path
	}
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		return ""
	}
	return resolved
}
