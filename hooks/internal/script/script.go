// Package script writes and recognises the shell that calls the guard.
//
// All of it lies between two marker lines, so that it can be taken out of a file
// again whatever was added around it. It is the same on every machine and can be
// committed: where the program was installed from is kept in git config.
package script

import (
	"path"
	"slices"
	"strings"
)

// ProgramKey is the git config key for where the program was installed from.
const ProgramKey = "kiwi.program"

// KeptSuffix names the folder beside the hooks folder in which a shim finds the
// hook that it replaced. There that hook keeps its name and its depth, on which
// hooks and their symlinks rely.
const KeptSuffix = ".kept"

// FromConfig is the variable that marks a call from git's config. A flag would
// make an older build fail, and with it the commit.
const FromConfig = "KIWI_CONFIG_HOOK"

const (
	prePush = "pre-push"
	shebang = "#!/bin/sh\n"
	begin   = "# >>> git pull-work"
	end     = "# <<< git pull-work"
)

// Shim is a whole hook file. It runs the hook that it replaced, then the guard.
func Shim(hook string) string { return shebang + block(hook, true) }

// Block is the lines that run the guard from the top of another script, and leave
// that script its arguments and its input.
func Block(hook string) string { return block(hook, false) }

func block(hook string, shim bool) string {
	version := "1"
	feed := ""
	var lines []string
	add := func(more ...string) { lines = append(lines, more...) }
	if hook == prePush {
		version = "2"
		feed = "pull_work_refs | "
		add(`pull_work_input=$(cat)`, `pull_work_refs() { [ -z "$pull_work_input" ] || printf '%s\n' "$pull_work_input"; }`)
	}
	if shim {
		add(`pull_work_kept="${0%/*}`+KeptSuffix+`/`+hook+`"`,
			`if [ -x "$pull_work_kept" ]; then `+feed+`"$pull_work_kept" "$@" || exit; fi`)
	}
	add(findProgram...)
	add(`if `+condition(hook)+`; then`, "\t"+feed+call(hook)+` || exit`)
	if refuses(hook) {
		add(`else`, "\t"+warning)
	}
	if hook == prePush {
		// The guard stands in for the hook of Git LFS, whose place this file took.
		add("\t" + `if [ -d "$(git rev-parse --git-common-dir)/lfs" ] && git config filter.lfs.clean >/dev/null; then`)
		add("\t\t"+feed+`git lfs pre-push "$@" || exit`, "\tfi")
	}
	add(`fi`)
	if feed != "" && !shim {
		add(`[ -z "$pull_work_input" ] || exec <<PULL_WORK`, `$pull_work_input`, `PULL_WORK`)
	}
	return begin + " (v" + version + "): `git pull-work hooks uninstall` removes these lines.\n" + strings.Join(append(lines, end, ""), "\n")
}

// Command is one line that runs the guard from git's config. Git adds the arguments.
func Command(hook string) string {
	line := strings.Join(findProgram, "; ") + `; if ` + condition(hook) + `; then ` + FromConfig + `=1 ` + call(hook)
	if refuses(hook) {
		line += `; else ` + warning
	}
	return `pull_work_v1() { ` + line + `; fi; }; pull_work_v1`
}

var findProgram = []string{
	`pull_work=git-pull-work`,
	`command -v $pull_work >/dev/null 2>&1 || pull_work=$(git config --default $pull_work ` + ProgramKey + `)`,
}

const warning = `echo "warning: git-pull-work is not on PATH, so claims were not checked" >&2`

func condition(hook string) string {
	const found = `command -v "$pull_work" >/dev/null 2>&1`
	if hook == "commit-msg" {
		// This hook has work only after an editor, and git says when there is none.
		return `[ "${GIT_EDITOR-}" != : ] && ` + found
	}
	return found
}

func call(hook string) string { return `"$pull_work" hooks run ` + hook + ` -- "$@"` }

// refuses reports whether a hook can stop git, and does not only add a trailer.
func refuses(hook string) bool { return !strings.HasSuffix(hook, "-msg") }

// Cut returns what stands before and after the marked lines of a file.
func Cut(text string) (before, after string, found bool) {
	before, rest, opened := strings.Cut(text, begin)
	_, rest, closed := strings.Cut(rest, end)
	if !opened || !closed {
		return text, "", false
	}
	_, after, _ = strings.Cut(rest, "\n")
	return before, after, true
}

// Refresh brings the marked lines of a file up to date.
func Refresh(text, hook string) string {
	before, after, _ := Cut(text)
	return before + block(hook, strings.Contains(text, "pull_work_kept=")) + after
}

// Remove takes the marked lines out. It returns "" if they were all that the
// file did.
func Remove(text string) string {
	before, after, _ := Cut(text)
	if after == "" && strings.TrimSpace(before) == strings.TrimSpace(shebang) && strings.Contains(text, "pull_work_kept=") {
		return ""
	}
	return before + after
}

// Insert puts the guard at the top of a shell script, where no exit can skip it. It
// reports false for any other kind of file.
func Insert(text, hook string) (string, bool) {
	if !strings.HasPrefix(text, "#!") {
		return Block(hook) + text, !strings.ContainsRune(text, 0)
	}
	first, rest, complete := strings.Cut(text, "\n")
	isShell := slices.ContainsFunc(strings.Fields(first[2:]), func(word string) bool {
		return slices.Contains([]string{"sh", "bash", "dash", "ksh", "zsh"}, path.Base(word))
	})
	return first + "\n" + Block(hook) + rest, complete && isShell
}

// Calls reports whether a script runs the guard, in these lines or its author's own.
func Calls(text, hook string) bool {
	for line := range strings.Lines(text) {
		code, _, _ := strings.Cut(line, "#")
		if strings.Contains(code, "pull") && strings.Contains(code, "hooks run "+hook) {
			return true
		}
	}
	return false
}
