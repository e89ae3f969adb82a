package hooks

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pullwork/gitstore"
	"pullwork/hooks/internal/script"
)

// A Report says whether the hooks fire in one worktree.
type Report struct {
	// Dir is the hooks folder that was looked at.
	Dir string `json:"dir"`
	// Active means that every hook fires.
	Active bool   `json:"active"`
	Hooks  []Hook `json:"hooks"`
	// Changed are the files that an installation or a removal wrote or deleted.
	Changed []string `json:"changed"`
	// Notes are what else the user should know or do.
	Notes []string `json:"notes"`
}

// A Hook is the state of one hook.
type Hook struct {
	Name   string `json:"name"`
	Active bool   `json:"active"`
	// File is where the guard is, or would go.
	File string `json:"file"`
	// Manager is "husky", "lefthook" or "pre-commit" if one of them runs the hook.
	Manager string `json:"manager,omitempty"`
	// Kept is the earlier hook that runs before the guard.
	Kept string `json:"kept,omitempty"`
	// InConfig means that a hook in git's config calls the guard, whatever becomes
	// of the folder. If only that does, File is the config.
	InConfig bool `json:"in_config,omitempty"`
	// Problem says why the guard does not fire, and Fix what to do. Lines are
	// the text that Fix says to add.
	Problem string `json:"problem,omitempty"`
	Fix     string `json:"fix,omitempty"`
	Lines   string `json:"lines,omitempty"`
}

// An obstacle keeps the guard from firing. The zero value is none.
type obstacle struct{ problem, fix, lines string }

// Inspect reports whether git would run each hook in this worktree. With dir,
// it looks at that folder and not at the one that git uses.
func Inspect(ctx context.Context, repo *gitstore.Repo, dir string) (Report, error) {
	s, err := findDir(ctx, repo, dir)
	if err != nil {
		return Report{}, err
	}
	return s.report(ctx, nil), nil
}

func (s hookDir) report(ctx context.Context, changed []string) Report {
	report := Report{Dir: s.dir, Active: true, Changed: []string{}, Notes: []string{}}
	for _, path := range changed {
		report.Changed = append(report.Changed, s.show(path))
	}
	config := &configHooks{repo: s.repo}
	reachable := programReachable(ctx, s.repo)
	for _, name := range Names() {
		hook := s.inspect(ctx, name, config, reachable)
		report.Active = report.Active && hook.Active
		report.Hooks = append(report.Hooks, hook)
	}
	// Every worktree has the config.
	if report.Active && !report.Hooks[0].InConfig {
		report.Notes = append(report.Notes, s.unguardedWorktrees(ctx)...)
	}
	return report
}

func (s hookDir) inspect(ctx context.Context, name string, config *configHooks, reachable bool) Hook {
	at := s.slot(name)
	hook := Hook{Name: name, File: s.show(at.file), Manager: at.manager, InConfig: config.run(ctx, name)}
	stop := s.obstacle(at)
	configWouldHelp := !config.unsupported && (s.used || s.blank)
	switch {
	case stop == obstacle{}:
		if kept := s.kept(name); reachable && executable(kept) {
			hook.Kept = s.show(kept)
		}
	case hook.InConfig:
		hook.File = s.show(configFile(s.repo))
		hook.Manager = ""
		stop = obstacle{}
	case configWouldHelp && s.repo.GitConfig(ctx, configKey(name, "event")) == "":
		stop.fix = "run `git pull-work hooks install`"
		stop.lines = ""
	}
	if stop == (obstacle{}) && !reachable {
		stop = obstacle{problem: "git-pull-work is not on PATH", fix: "put it on PATH, or " + s.installHint()}
	}
	hook.Active = stop == obstacle{}
	hook.Problem = stop.problem
	hook.Fix = stop.fix
	hook.Lines = stop.lines
	return hook
}

func (s hookDir) obstacle(at slot) obstacle {
	text := readText(at.file)
	switch {
	case s.blank:
		return obstacle{
			problem: "core.hooksPath is set to nothing here, so git runs no hook file",
			fix:     "run `git pull-work hooks install` with git 2.54 or later, or commit and push with `git -c core.hooksPath=" + s.show(s.dir) + "`",
		}
	case s.mainOnly():
		return obstacle{
			problem: "core.hooksPath is " + s.show(s.dir) + ", which only the main worktree has",
			fix:     "run `git config core.hooksPath " + filepath.ToSlash(filepath.Join(s.repo.Main, s.show(s.dir))) + "`",
		}
	case !script.Calls(text, at.hook):
		_, fits := script.Insert(text, at.hook)
		editable := fits && regular(at.file)
		if exists(at.file) && !s.private() && !editable {
			return obstacle{
				problem: s.show(at.file) + " is a link or not a shell script, so it was left alone",
				fix:     "make it run this command, with the hook's arguments and input, and fail when that fails",
				lines:   "git pull-work hooks run " + at.hook + ` -- "$@"` + "\n",
			}
		}
		if ownShim(s.slot(otherThan(at.hook)).entry) && exists(at.file) {
			return obstacle{problem: "another program has replaced " + s.show(at.file), fix: s.installHint()}
		}
		return obstacle{problem: "not installed", fix: s.installHint()}
	case !s.used:
		return obstacle{problem: "git does not look for hooks in " + s.show(s.dir), fix: "run `git config core.hooksPath " + s.show(s.dir) + "`"}
	case at.manager == husky && (!exists(at.entry) || !exists(filepath.Join(s.dir, "husky.sh"))):
		return obstacle{problem: "husky is not set up in this worktree", fix: "run `npx husky`"}
	case !executable(at.entry):
		return notExecutable(s.show(at.entry))
	case at.manager == preCommit && !executable(at.file):
		return notExecutable(s.show(at.file))
	case at.manager == husky && os.Getenv("HUSKY") == "0":
		return obstacle{problem: "HUSKY=0 turns husky off", fix: "unset HUSKY"}
	case at.manager == lefthook && slices.Contains([]string{"0", "false"}, os.Getenv("LEFTHOOK")):
		return obstacle{problem: "LEFTHOOK=" + os.Getenv("LEFTHOOK") + " turns lefthook off", fix: "unset LEFTHOOK"}
	case at.manager == lefthook:
		return readLefthook(s.repo.Root).obstacle(at.hook)
	}
	return obstacle{}
}

// otherThan names a hook that shows whether the hooks were installed.
func otherThan(hook string) string {
	if hook == preApplyPatchHook {
		return preMergeCommitHook
	}
	return preApplyPatchHook
}

func notExecutable(file string) obstacle {
	return obstacle{problem: file + " is not executable", fix: "run `chmod +x " + file + "`"}
}

func (s hookDir) installHint() string {
	if info, err := os.Stat(s.dir); err == nil && !info.IsDir() {
		return "point core.hooksPath at a folder, or unset it, and run `git pull-work hooks install`"
	}
	if !s.used && !s.blank || s.foreign() {
		return "run `git pull-work hooks install --dir " + s.show(s.dir) + "`"
	}
	return "run `git pull-work hooks install`"
}

// programReachable looks for the program as a shim does.
func programReachable(ctx context.Context, repo *gitstore.Repo) bool {
	return slices.ContainsFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool {
		return executable(filepath.Join(dir, "git-pull-work")) || executable(filepath.Join(dir, "git-pull-work.exe"))
	}) || executable(repo.GitConfig(ctx, script.ProgramKey))
}

// unguardedWorktrees names the other worktrees in which the commit guard does not
// fire, as happens when hooks depend on files that they lack.
func (s hookDir) unguardedWorktrees(ctx context.Context) []string {
	if s.private() && s.slot(preCommitHook).manager != lefthook {
		return nil
	}
	dirs, unguarded, err := s.everyWorktree(ctx)
	if err != nil {
		return []string{"the other worktrees were not checked: " + err.Error()}
	}
	for _, other := range dirs {
		if other.obstacle(other.slot(preCommitHook)) != (obstacle{}) {
			unguarded = append(unguarded, other.repo.Root)
		}
	}
	if len(unguarded) == 0 {
		return nil
	}
	return []string{"the hooks do not run in these worktrees; `git pull-work hooks status` there says why: " + strings.Join(unguarded, ", ")}
}
