package pages

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"pullwork/gitstore"
	"pullwork/gitstore/internal/cache"
	"pullwork/gitstore/internal/disk"
	"pullwork/gitstore/internal/git"
	"pullwork/gitstore/internal/scan"
	"pullwork/gitstore/workfile"
	"pullwork/markdown"
)

// Root returns the worktree whose pages are read and written, and whether
// git ignores the board. Such a board lives in the main worktree.
func Root(ctx context.Context, r *gitstore.Repo, d *markdown.Dialect) (root string, ignored bool) {
	answers := cache.In(r.State())
	defer answers.Trim()
	ignored = ignoreCheck{r, answers}.ignoresFolder(ctx, d.Dir())
	if !r.Linked() || r.Main == "" {
		return r.Root, ignored
	}
	// The rule may be in a file that was never committed, or not on this branch.
	if !ignored && !disk.Exists(filepath.Join(r.Root, d.Dir())) {
		ignored = ignoreCheck{r.MainWorktree(), answers}.ignoresFolder(ctx, d.Dir())
	}
	if ignored {
		return r.Main, true
	}
	return r.Root, false
}

// An ignoreCheck finds out whether git ignores a folder in one worktree.
type ignoreCheck struct {
	repo    *gitstore.Repo
	answers *cache.Dir
}

// ignoresFolder asks git only when the ignore rules have changed. Where a rule
// does match, the answer also depends on whether the index tracks the folder.
func (c ignoreCheck) ignoresFolder(ctx context.Context, dir string) bool {
	if dir == "." {
		return false
	}
	probe := dir + "/"
	if info, err := os.Lstat(filepath.Join(c.repo.Root, dir)); err == nil && !info.IsDir() {
		probe = dir
	}
	rules := append(c.ignoreRules(ctx, dir), probe)
	ruleMatches := func() (bool, error) { return c.ruleMatches(ctx, probe) }
	if !c.remember(append(rules, "matches"), ruleMatches) {
		return false
	}
	index, _ := scan.Identify(filepath.Join(c.repo.GitDir(), "index")) // none tracks nothing
	ignored := func() (bool, error) { return c.repo.Ignores(ctx, probe) }
	return c.remember(append(rules, "ignored", c.repo.GitDir(), fmt.Sprint(index)), ignored)
}

// remember answers a question from the cache if it can. One that fails is answered no.
func (c ignoreCheck) remember(key []string, question func() (bool, error)) bool {
	answer, err := c.answers.Remember(c.answers.Key(key...), func(w *cache.Writer) error {
		yes, err := question()
		w.Bool(yes)
		return err
	})
	return err == nil && answer.Bool()
}

// ruleMatches reports whether an ignore rule matches a path, tracked or not.
func (c ignoreCheck) ruleMatches(ctx context.Context, path string) (bool, error) {
	cmd := c.repo.Git("check-ignore", "--quiet", "--no-index", "--", "./"+path)
	cmd.Env = []string{git.UsualPathspecs}
	_, err := cmd.Output(ctx)
	if git.Exited(err, 1) {
		return false, nil
	}
	return true, err
}

// ignoreRules returns the text of every file whose rules can reach dir.
func (c ignoreCheck) ignoreRules(ctx context.Context, dir string) []string {
	config, _ := c.repo.Config(ctx) // git fails too if this does
	home, _ := os.UserHomeDir()
	global := config.Get("core.excludesFile")
	if rest, ok := strings.CutPrefix(global, "~/"); ok {
		global = filepath.Join(home, rest)
	} else if xdg := os.Getenv("XDG_CONFIG_HOME"); global == "" && xdg != "" {
		global = filepath.Join(xdg, "git", "ignore")
	} else if global == "" {
		global = filepath.Join(home, ".config", "git", "ignore")
	} else if !filepath.IsAbs(global) {
		global = filepath.Join(c.repo.Root, global)
	}
	files := []string{global, filepath.Join(c.repo.CommonDir, "info", "exclude")}
	folder := c.repo.Root
	for name := range strings.SplitSeq("./"+dir, "/") {
		folder = filepath.Join(folder, name)
		files = append(files, filepath.Join(folder, ".gitignore"))
	}
	rules := []string{config.Get("core.ignoreCase")}
	for _, file := range files {
		text, _ := workfile.ReadRegular(file, nil) // most are absent
		rules = append(rules, string(text))
	}
	return rules
}
