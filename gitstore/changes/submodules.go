package changes

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pullwork/gitstore/internal/disk"
	"pullwork/gitstore/internal/git"
)

// A Submodule is an entry of .gitmodules.
type Submodule struct{ Name, Path, URL string }

// Submodules returns, by path, what a version of .gitmodules lists. One that git cannot read lists nothing.
func (r *Reader) Submodules(ctx context.Context, gitmodules Version) (map[string]Submodule, error) {
	if !gitmodules.IsFile() {
		return nil, nil
	}
	settings, err := r.content(nil, "config", "--no-includes", "-z", "--blob", gitmodules.ID, "--list").Fields(ctx)
	if git.Said(err, "bad config") {
		return nil, nil
	}
	paths := map[string]string{}
	urls := map[string]string{}
	for _, setting := range settings {
		key, value, _ := strings.Cut(setting, "\n")
		key, isSubmodule := strings.CutPrefix(key, "submodule.")
		if name, ok := strings.CutSuffix(key, ".path"); ok && isSubmodule {
			paths[name] = value
		} else if name, ok := strings.CutSuffix(key, ".url"); ok && isSubmodule {
			urls[name] = value
		}
	}
	listed := map[string]Submodule{}
	for name, path := range paths {
		listed[path] = Submodule{Name: name, Path: path, URL: urls[name]}
	}
	return listed, err
}

// Whereabouts is what this machine knows of a submodule's commit.
type Whereabouts int

// The whereabouts.
const (
	// Unseen is a commit that no checkout of the submodule has.
	Unseen Whereabouts = iota
	// OnlyHere is one that a checkout has, and has not seen on its remote.
	OnlyHere
	// Published is one that a checkout has fetched or pushed.
	Published
)

// Locate looks for a submodule's commit in each checkout of it: in worktree, which may be
// empty, in the main worktree, and in the folders where git keeps them. It uses no network.
func (r *Reader) Locate(ctx context.Context, s Submodule, commit, worktree string) (Whereabouts, error) {
	found := Unseen
	for _, gitDir := range r.checkoutsOf(ctx, s, worktree) {
		remotes, err := git.Cmd{
			Dir: gitDir, Env: []string{"GIT_DIR=" + gitDir, "GIT_WORK_TREE=" + gitDir, "GIT_NO_REPLACE_OBJECTS=1"},
			Args: []string{"for-each-ref", "--count=1", "--contains=" + commit, "refs/remotes/"},
		}.Line(ctx)
		switch {
		case ctx.Err() != nil:
			return Unseen, ctx.Err()
		case err != nil: // this checkout lacks the commit
		case remotes != "" || wasFetched(gitDir, commit):
			return Published, nil
		default:
			found = OnlyHere
		}
	}
	return found, nil
}

// wasFetched covers a commit that was fetched by its name or by a tag, as into a shallow checkout.
func wasFetched(gitDir, commit string) bool {
	fetched, _ := os.ReadFile(filepath.Join(gitDir, "FETCH_HEAD")) // a checkout need not have fetched
	return strings.Contains(string(fetched), commit+"\t")
}

func (r *Reader) checkoutsOf(ctx context.Context, s Submodule, worktree string) []string {
	var gitDirs []string
	for _, root := range []string{worktree, r.repo.Main} {
		checkout := filepath.Join(root, filepath.FromSlash(s.Path))
		if root == "" || !filepath.IsLocal(s.Path) || !disk.Exists(filepath.Join(checkout, ".git")) {
			continue
		}
		if gitDir, err := git.DirOf(ctx, checkout); err == nil {
			gitDirs = append(gitDirs, gitDir)
		}
	}
	if filepath.IsLocal(s.Name) {
		kept := filepath.Join("modules", filepath.FromSlash(s.Name))
		gitDirs = append(gitDirs, filepath.Join(r.repo.CommonDir, kept))
		linked, _ := os.ReadDir(filepath.Join(r.repo.CommonDir, "worktrees")) // there may be none
		for _, entry := range linked {
			gitDirs = append(gitDirs, filepath.Join(r.repo.CommonDir, "worktrees", entry.Name(), kept))
		}
	}
	slices.Sort(gitDirs)
	return slices.DeleteFunc(slices.Compact(gitDirs), func(dir string) bool { return !disk.Exists(filepath.Join(dir, "HEAD")) })
}
