package checkfiles

import (
	"path"
	"slices"
	"strings"
)

var (
	proseFiles = names{"*.md", "*.mdx", "*.markdown", "*.rst", "*.adoc"}
	docFiles   = names{"readme*", "changelog*", "changes", "changes.txt", "history.txt", "news", "news.txt", "licen[sc]e*", "notice*", "authors*"}
	docFolders = names{"doc", "docs", "man", ".changeset", "changelog.d", "changelog", "newsfragments"}
	lockFiles  = names{"*.lock", "*.lockb", "*-lock.json", "*-lock.yaml", "*.lock.json", "npm-shrinkwrap.json", "go.sum", "go.work.sum"}
	manifests  = names{
		"go.mod", "go.work", "package.json", "cargo.toml", "pyproject.toml", "setup.cfg", "requirements*.txt", "gemfile", "composer.json",
		".gitignore", ".gitattributes", ".gitmodules",
	}
	foreignFolders = names{"vendor", "node_modules", "third_party", "dist"}
	sourceTypes    = strings.Fields(`.go .py .pyi .js .mjs .cjs .jsx .ts .mts .cts .tsx .vue .svelte .rs .rb .java .kt .scala .groovy .cs .fs .php
		.swift .m .c .h .cc .cpp .hpp .sh .bash .zsh .bats .ps1 .pl .pm .t .lua .ex .exs .erl .hs .ml .clj .dart .r .jl .zig .awk`)
)

func nameOf(file string) string { return strings.ToLower(path.Base(file)) }

func foldersOf(file string) []string { return strings.Split(strings.ToLower(path.Dir(file)), "/") }

// IsProse reports whether a file is marked-up text.
func IsProse(file string) bool { return proseFiles.has(nameOf(file)) }

// IsDoc reports whether a file is documentation or a changelog.
func IsDoc(file string) bool {
	named := docFiles.has(nameOf(file)) && !IsSource(file)
	return named || IsProse(file) || docFolders.has(foldersOf(file)[0])
}

// IsLock reports whether a package manager writes the file.
func IsLock(file string) bool { return lockFiles.has(nameOf(file)) }

// IsManifest reports whether a file lists dependencies or ignored files, as any work may have to.
func IsManifest(file string) bool { return manifests.has(nameOf(file)) }

// IsForeign reports whether a file is somebody else's code, or built from the project's.
func IsForeign(file string) bool {
	return slices.ContainsFunc(foldersOf(file), foreignFolders.has) || strings.Contains(nameOf(file), ".min.")
}

// IsSource reports whether a file's name is that of source code.
func IsSource(file string) bool { return slices.Contains(sourceTypes, path.Ext(nameOf(file))) }

// IsShell reports whether a file with this text is a shell script.
func IsShell(file, text string) bool {
	first, _, _ := strings.Cut(text, "\n")
	if interpreter, ok := strings.CutPrefix(first, "#!"); ok {
		return slices.ContainsFunc(strings.Fields(interpreter), func(word string) bool { return shells.has(path.Base(word)) })
	}
	return oneOf(path.Ext(nameOf(file)), ".sh", ".bash", ".zsh")
}
