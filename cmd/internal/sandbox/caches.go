package sandbox

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pullwork/cmd/internal/process"
)

// A cache is a folder that a build tool writes to outside the project.
type cache struct {
	// program is the tool. The folder is made only where that is installed, or if this is empty.
	program string
	folder  string
}

// cacheVariables each name a folder that takes the place of a usual one.
var cacheVariables = []string{
	"PIP_CACHE_DIR", "UV_CACHE_DIR", "POETRY_CACHE_DIR", "PYTHONPYCACHEPREFIX", "PRE_COMMIT_HOME", "YARN_CACHE_FOLDER", "COREPACK_HOME",
	"NODE_COMPILE_CACHE", "DENO_DIR", "CARGO_TARGET_DIR", "SCCACHE_DIR", "CCACHE_DIR", "GOLANGCI_LINT_CACHE", "COMPOSER_CACHE_DIR",
}

// Caches returns the folders of the build tools, and makes those that are missing. It
// leaves out where tools install programs, such as ~/go/bin and ~/.cargo/bin.
func Caches(env []string) (folders []string) {
	home := Variable(env, "HOME")
	for _, c := range knownCaches(env) {
		// A variable may name the home itself.
		if filepath.IsAbs(c.folder) && !Within(c.folder, home) && c.exists() {
			folders = append(folders, c.folder)
		}
	}
	return append(folders, cargoLocks(env)...)
}

func (c cache) exists() bool {
	if _, err := os.Stat(c.folder); err == nil {
		return true
	}
	if _, err := process.Find(c.program); err != nil && c.program != "" {
		return false
	}
	return os.MkdirAll(c.folder, 0o777) == nil
}

func knownCaches(env []string) []cache {
	goEnv := cmp.Or(Variable(env, "GOENV"), filepath.Join(folderOf(env, "XDG_CONFIG_HOME", ".config"), "go", "env"))
	ofGo := slices.Concat(settingsIn(goEnv), env)
	goPath, _, _ := strings.Cut(folderOf(ofGo, "GOPATH", "go"), ":")
	npmrc := settingsIn(inHome(env, ".npmrc"))
	npm := cmp.Or(Variable(env, "npm_config_cache"), Variable(env, "NPM_CONFIG_CACHE"), Variable(npmrc, "cache"), inHome(env, ".npm"))
	all := []cache{
		{"", folderOf(env, "XDG_CACHE_HOME", ".cache")},
		{"go", Variable(ofGo, "GOCACHE")},
		{"go", Variable(ofGo, "GOMODCACHE")},
		{"go", filepath.Join(goPath, "pkg")},
		{"npm", npm},
		{"pnpm", pnpmFolder(env)},
		{"yarn", inHome(env, ".yarn/berry")},
		{"bun", filepath.Join(folderOf(env, "BUN_INSTALL", ".bun"), "install", "cache")},
		{"cargo", filepath.Join(folderOf(env, "CARGO_HOME", ".cargo"), "registry")},
		{"cargo", filepath.Join(folderOf(env, "CARGO_HOME", ".cargo"), "git")},
		{"java", inHome(env, ".m2/repository")},
		{"java", inHome(env, ".m2/wrapper")},
		{"java", folderOf(env, "GRADLE_USER_HOME", ".gradle")},
		{"dotnet", folderOf(env, "NUGET_PACKAGES", ".nuget/packages")},
		{"ccache", inHome(env, ".ccache")},
	}
	for _, name := range cacheVariables {
		all = append(all, cache{"", Variable(env, name)})
	}
	return all
}

// cargoLocks are the files by which one cargo keeps others out of its cache. It would go on without them.
func cargoLocks(env []string) (files []string) {
	for _, name := range []string{".package-cache", ".package-cache-mutate"} {
		path := filepath.Join(folderOf(env, "CARGO_HOME", ".cargo"), name)
		if !filepath.IsAbs(path) {
			continue
		}
		if file, err := os.OpenFile(path, os.O_RDONLY|os.O_CREATE, 0o666); err == nil {
			_ = file.Close() // nothing was written
			files = append(files, path)
		}
	}
	return files
}

// pnpmFolder is where pnpm keeps its store.
func pnpmFolder(env []string) string {
	own := cmp.Or(Variable(env, "PNPM_HOME"), filepath.Join(folderOf(env, "XDG_DATA_HOME", ".local/share"), "pnpm"))
	npmrc := settingsIn(inHome(env, ".npmrc"))
	return cmp.Or(Variable(env, "pnpm_config_store_dir"), Variable(env, "npm_config_store_dir"), Variable(npmrc, "store-dir"), filepath.Join(own, "store"))
}

// pnpmStore names that store to a project that uses pnpm. No hard link leads from one
// mount to another, for which reason pnpm would start a new store in the worktree.
func pnpmStore(worktree string, env []string) []string {
	if _, err := os.Stat(filepath.Join(worktree, "pnpm-lock.yaml")); err != nil {
		return nil
	}
	folder := pnpmFolder(env)
	return []string{"npm_config_store_dir=" + folder, "pnpm_config_store_dir=" + folder}
}

// folderOf is the folder that a variable names, or else the usual one below the home.
func folderOf(env []string, name, usual string) string {
	return cmp.Or(Variable(env, name), inHome(env, usual))
}

// inHome is a relative path if there is no home.
func inHome(env []string, path string) string { return filepath.Join(Variable(env, "HOME"), path) }

// settingsIn returns the NAME=VALUE lines of a tool's file, as an environment has them.
func settingsIn(file string) (pairs []string) {
	data, _ := os.ReadFile(file) // most users have none
	for line := range strings.Lines(string(data)) {
		if name, value, ok := strings.Cut(line, "="); ok {
			pairs = append(pairs, strings.TrimSpace(name)+"="+strings.TrimSpace(value))
		}
	}
	return pairs
}
