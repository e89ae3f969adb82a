package landing

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pullwork/gitstore/internal/git"
)

// IncludedOutside is [Worktree.Included] less what is in folders with certain names, which
// git then need not walk.
func (w Worktree) IncludedOutside(ctx context.Context, names []string) ([]string, error) {
	if _, err := os.Stat(filepath.Join(string(w), includeFile)); err != nil {
		return nil, nil
	}
	list := []string{"ls-files", "-z", "--others", "--ignored", "--exclude-from=" + includeFile}
	shallow := append(slices.Clone(list), "--directory")
	for _, name := range names {
		shallow = append(shallow, "--exclude="+name+"/") // git does not enter a folder that it lists whole
	}
	entries, err := w.git(shallow...).Fields(ctx)
	if err != nil {
		return nil, err
	}
	var named, folders []string
	for _, entry := range innermost(entries) {
		if !strings.HasSuffix(entry, "/") {
			named = append(named, entry)
		} else if !slices.Contains(names, path.Base(entry)) {
			folders = append(folders, entry)
		}
	}
	for some := range slices.Chunk(folders, foldersPerCall) {
		files, err := w.git(slices.Concat(list, []string{"--"}, some)...).Fields(ctx)
		if err != nil {
			return nil, err
		}
		named = append(named, files...)
	}
	return w.Ignored(ctx, named)
}

// foldersPerCall keeps a command line within every system's limit.
const foldersPerCall = 100

// innermost drops the folders that git lists only because all that they hold is listed too.
func innermost(entries []string) (kept []string) {
	for at, entry := range entries {
		holdsNext := at+1 < len(entries) && strings.HasPrefix(entries[at+1], entry)
		if !holdsNext || !strings.HasSuffix(entry, "/") {
			kept = append(kept, entry)
		}
	}
	return kept
}

// AllIgnored lists the untracked files that git ignores. A folder that a rule names is not
// entered, and is listed with a slash at its end.
func (w Worktree) AllIgnored(ctx context.Context) ([]string, error) {
	entries, err := w.git("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory").Fields(ctx)
	return innermost(entries), err
}

// An IgnoreRule is a line of a file such as .gitignore.
type IgnoreRule struct {
	File, Line, Pattern string
}

// IgnoreRules returns the rules that hide some ignored files, each once.
func (w Worktree) IgnoreRules(ctx context.Context, files []string) (rules []IgnoreRule, err error) {
	const fieldsPerFile = 4
	cmd := w.git("check-ignore", "-z", "--verbose", "--stdin")
	cmd.Stdin = strings.NewReader("./" + strings.Join(files, "\x00./")) // a leading colon would be magic
	cmd.Env = []string{git.UsualPathspecs}
	fields, err := cmd.Fields(ctx)
	if err != nil && !git.Exited(err, 1) {
		return nil, err
	}
	for ; len(fields) >= fieldsPerFile; fields = fields[fieldsPerFile:] {
		rule := IgnoreRule{File: fields[0], Line: fields[1], Pattern: fields[2]}
		if !slices.Contains(rules, rule) {
			rules = append(rules, rule)
		}
	}
	return rules, nil
}

// Tracked lists the files in the worktree's index.
func (w Worktree) Tracked(ctx context.Context) ([]string, error) {
	return w.git("ls-files", "-z").Fields(ctx)
}
