package hooks

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/robustio"

	"pullwork/gitstore"
	"pullwork/hooks/internal/script"
)

// Uninstall takes our hooks out of the places where [Install] puts them, or out
// of dir if that is given, and puts back those that they replaced.
func Uninstall(ctx context.Context, repo *gitstore.Repo, dir string) (Report, error) {
	s, err := findDir(ctx, repo, dir)
	if err != nil {
		return Report{}, err
	}
	var dirs []hookDir
	if dir != "" || !s.foreign() {
		dirs = append(dirs, s)
	}
	if usual := filepath.Join(repo.CommonDir, "hooks"); dir == "" && s.dir != usual {
		// Shims from before core.hooksPath was set would wake up if it were unset.
		dirs = append(dirs, hookDir{repo: repo, dir: usual})
	}
	var done removal
	if err := done.unequip(ctx, s); err != nil {
		return Report{}, err
	}
	for _, from := range dirs {
		if err := done.clear(from); err != nil {
			return Report{}, err
		}
	}
	if dir == "" || s.used {
		if err := done.clearLefthook(s); err != nil {
			return Report{}, err
		}
		var wrote bool
		wrote, err = uninstallFromConfig(ctx, repo)
		if wrote {
			done.changed = append(done.changed, configFile(repo))
		}
	}
	report := s.report(ctx, done.changed)
	report.Notes = append(report.Notes, done.notes...)
	return report, err
}

// A removal is what an uninstall has done so far.
type removal struct{ changed, notes []string }

func (r *removal) clear(s hookDir) error {
	for _, hook := range Names() {
		at := s.slot(hook)
		files := []string{at.entry, at.entry + ".legacy", at.entry + ".old"} // where managers move a hook
		if at.manager == husky {
			files = []string{at.file}
		}
		for _, file := range files {
			if err := r.strip(file, s.kept(hook)); err != nil {
				return err
			}
		}
		if kept := s.kept(hook); exists(kept) && !exists(at.entry) {
			if err := robustio.Rename(kept, at.entry); err != nil {
				return err
			}
			r.changed = append(r.changed, at.entry)
		} else if exists(kept) {
			r.notes = append(r.notes, fmt.Sprintf("%s was not put back, because another program has written to %s", s.show(kept), s.show(at.entry)))
		}
	}
	entries, _ := os.ReadDir(s.kept(""))
	for _, entry := range entries {
		if link, _ := os.Readlink(s.kept(entry.Name())); link == s.neighbourLink(entry.Name()) {
			if err := os.Remove(s.kept(entry.Name())); err != nil {
				return err
			}
		}
	}
	_ = os.Remove(s.kept("")) // it stays while it holds a hook
	return nil
}

// clearLefthook leaves a script that the config still names: without it lefthook
// would fail every commit.
func (r *removal) clearLefthook(s hookDir) error {
	config := readLefthook(s.repo.Root)
	for _, hook := range Names() {
		file := config.script(hook)
		if !exists(file) {
			continue
		}
		if config.mayList(hook) {
			r.notes = append(r.notes, fmt.Sprintf("remove the script %s from %s in %s, then uninstall again", lefthookScript, hook, config.file()))
			continue
		}
		if err := r.strip(file, ""); err != nil {
			return err
		}
		if os.Remove(filepath.Dir(file)) == nil {
			_ = os.Remove(filepath.Dir(filepath.Dir(file))) // it stays while it holds other scripts
		}
	}
	return nil
}

// strip takes the marked lines out of a file. If nothing else is left, kept
// takes its place, or it goes.
func (r *removal) strip(file, kept string) error {
	text := readText(file)
	if _, _, marked := script.Cut(text); !marked || !regular(file) {
		return nil
	}
	r.changed = append(r.changed, file)
	if rest := script.Remove(text); rest != "" {
		return rewrite(file, rest)
	}
	if exists(kept) {
		return robustio.Rename(kept, file)
	}
	return os.Remove(file)
}
