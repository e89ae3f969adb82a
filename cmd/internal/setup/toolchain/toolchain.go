// Package toolchain tells from a project's files how its tests are run, and what a new checkout needs first.
// It runs nothing. What it is not sure of, it leaves out.
package toolchain

import (
	"io/fs"
	"path"
	"slices"
	"strings"
)

// A Project is a repository's files.
type Project struct {
	Files fs.FS
	// Ignored reports whether git ignores a path, which a new worktree then lacks.
	Ignored func(path string) bool
	// Installed reports whether a program is on this machine's PATH.
	Installed func(program string) bool
	// Windows is set if this machine runs that.
	Windows bool
}

// Commands are shell lines for the top of a worktree. Either may be empty.
type Commands struct {
	Check, Setup string
	// Keep are the folders that the set-up brings up to date by itself, so that they may stay between checks.
	Keep []string
	// Missing are the programs that the lines need, and that are not installed.
	Missing []string
}

// A recipe is how one language's part of a folder is tested.
type recipe struct {
	check, setup string
	// needs is the program that has to be installed, if any.
	needs, keep string
	// within goes before another command, to run that with what the set-up installed.
	within string
}

// languages each return the zero recipe for a folder that has no project of theirs.
func languages() []func(folder) recipe {
	return []func(folder) recipe{golang, rust, node, python, jvm, ruby, dotnet, php, elixir}
}

// Find returns the commands for the project in a folder, or in the nearest one above it that has tests.
func (p Project) Find(start string) Commands {
	dir := path.Clean(start)
	found := p.findIn(dir)
	for found.Check == "" && dir != "." {
		dir = path.Dir(dir)
		found = p.findIn(dir)
	}
	if found.Check != "" && (folder{p, "."}).has(".gitmodules") {
		found.Setup = join("git submodule update --init --recursive", found.Setup)
	}
	return found
}

// findIn joins the recipes of a folder, and those of other languages directly below it. A test
// target of make or just is taken to run them all.
func (p Project) findIn(dir string) (c Commands) {
	top := folder{p, dir}
	target := taskRunner(top, "test")
	parts := top.parts()
	for _, language := range languages() {
		own := language(top)
		var below Commands
		for _, part := range parts {
			if own.check != "" {
				break
			}
			if inner := language(part); inner.check != "" {
				below.add(part, inner)
			}
		}
		if own.check != "" || below.Check != "" || target.check != "" {
			c.add(top, own)
			c.merge(below)
		}
		if target.check != "" {
			target.check = own.within + target.check
		}
	}
	if target.check == "" && c.Check == "" {
		target = taskRunner(top, "check") // which often only lints
	}
	if target.check != "" {
		c.Check = ""
		c.add(top, target)
	}
	return c
}

func (c *Commands) add(f folder, r recipe) {
	more := Commands{Check: f.line(r.check), Setup: f.line(r.setup)}
	if r.keep != "" {
		more.Keep = []string{path.Join(f.dir, r.keep)}
	}
	if r.needs != "" && !f.Installed(r.needs) {
		more.Missing = []string{r.needs}
	}
	c.merge(more)
}

func (c *Commands) merge(more Commands) {
	c.Check = join(c.Check, more.Check)
	c.Setup = join(c.Setup, more.Setup)
	c.Keep = append(c.Keep, more.Keep...)
	c.Missing = slices.Compact(append(c.Missing, more.Missing...))
}

// join makes one shell line of those that are not empty.
func join(lines ...string) string {
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), " && ")
}
