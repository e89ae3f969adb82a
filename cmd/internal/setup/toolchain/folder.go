package toolchain

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"pullwork/cmd/internal/plain"
)

// A folder is one of a project's, by its path from the top.
type folder struct {
	Project
	dir string
}

// line is a command that runs in the folder, as a line for the top.
func (f folder) line(command string) string {
	if command == "" || f.dir == "." {
		return command
	}
	return "(cd " + plain.Arg("./"+f.dir) + " && " + command + ")"
}

// has reports whether a new worktree would have one of some files or folders.
func (f folder) has(names ...string) bool { return f.first(names...) != "" }

// first returns the first of some names that a new worktree would have, or "".
func (f folder) first(names ...string) string {
	for _, name := range names {
		file := path.Join(f.dir, name)
		if _, err := fs.Stat(f.Files, file); err == nil && !f.Ignored(file) {
			return name
		}
	}
	return ""
}

// read returns a file's text, or "" if it is missing, is no plain file or is too large for a manifest.
func (f folder) read(name string) string {
	const largest = 1 << 20
	file := path.Join(f.dir, name)
	if info, err := fs.Stat(f.Files, file); err != nil || !info.Mode().IsRegular() || info.Size() > largest {
		return ""
	}
	data, _ := fs.ReadFile(f.Files, file) // one that cannot be read says nothing
	return strings.ReplaceAll(strings.TrimPrefix(string(data), "\ufeff"), "\r\n", "\n")
}

// names returns those of the folder's entries that fit one of some patterns, in order.
func (f folder) names(patterns ...string) (names []string) {
	entries, _ := fs.ReadDir(f.Files, f.dir) // one that cannot be read has none
	for _, entry := range entries {
		if fits(entry.Name(), patterns...) {
			names = append(names, entry.Name())
		}
	}
	return names
}

func fits(name string, patterns ...string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := path.Match(pattern, name) // the patterns are this package's own
		return matched
	})
}

// parts are the folders directly below that may hold a part of the product.
func (f folder) parts() (parts []folder) {
	entries, _ := fs.ReadDir(f.Files, f.dir) // one that cannot be read has none
	for _, entry := range entries {
		aside := fits(strings.ToLower(entry.Name()), ".*", "_*", "doc", "docs", "documentation", "website", "site", "example*", "sample*", "demo*", "playground", "template*",
			"bench*", "fuzz*", "test*", "spec", "e2e", "fixtures", "vendor", "third*party", "external", "deps", "node_modules", "contrib", "tools", "scripts", "hack")
		part := folder{f.Project, path.Join(f.dir, entry.Name())}
		if entry.IsDir() && !aside && len(part.names(".git")) == 0 {
			parts = append(parts, part)
		}
	}
	return parts
}

// filesBelow returns some of the files near the folder whose names fit a pattern, by their paths from it.
func (f folder) filesBelow(patterns ...string) (files []string) {
	const deepest, most = 3, 200
	_ = fs.WalkDir(f.Files, f.dir, func(file string, entry fs.DirEntry, err error) error { // what cannot be read has none
		name := strings.TrimPrefix(file, f.dir+"/")
		switch {
		case err != nil || file == f.dir:
		case len(files) == most:
			return fs.SkipAll
		case entry.IsDir() && (strings.Count(name, "/") >= deepest || fits(entry.Name(), ".*", "node_modules", "venv", "vendor", "build", "example*", "doc*")):
			return fs.SkipDir
		case fits(entry.Name(), patterns...):
			files = append(files, name)
		}
		return nil
	})
	return files
}
