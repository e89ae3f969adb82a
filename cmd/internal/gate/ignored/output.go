package ignored

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pullwork/selection"
)

// Each list has a space on both sides of every word.
const (
	// toolFolders are only ever made by package managers, compilers, test runners, editors and agents' clients.
	toolFolders = " node_modules bower_components .pnpm-store .yarn .npm .next .nuxt .output .svelte-kit .astro .angular .docusaurus" +
		" .turbo .nx .vite .parcel-cache .expo .vercel .wrangler .husky .nyc_output dist storybook-static playwright-report test-results" +
		" __pycache__ .venv venv site-packages .tox .nox .eggs .hypothesis .pytest_cache .mypy_cache .ruff_cache .ipynb_checkpoints htmlcov" +
		" .gradle .bundle .build _build _site Pods DerivedData .dart_tool .stack-work dist-newstyle .zig-cache zig-out CMakeFiles" +
		" .terraform .direnv .cache __generated__ .idea .vscode .vs .claude .codex .gemini .opencode "
	// usualFolders are output at the top of a project, and may be a module's name among its source.
	usualFolders = " build target out bin obj coverage vendor deps gen generated cache tmp temp log logs "
	// sourceFolders hold a project's source.
	sourceFolders = " src lib app internal pkg cmd "

	outputEndings = " .pyc .pyo .o .a .so .dylib .dll .exe .obj .class .test .out .prof .log .pid .tmp .swp .orig .map" +
		" .tsbuildinfo .gcda .gcno .profraw .lcov .coverage .eslintcache .DS_Store "
	outputNames = " coverage.xml coverage.txt lcov.info junit.xml Thumbs.db next-env.d.ts "
)

func among(word, list string) bool {
	return word != "" && !strings.Contains(word, " ") && strings.Contains(list, " "+word+" ")
}

func isOutputFile(file string) bool {
	return among(path.Ext(file), outputEndings) || among(path.Base(file), outputNames)
}

// isOutputFolder reports whether a tool made a folder of the worktree at root, and all that it holds.
func isOutputFolder(root, folder string) bool {
	name := path.Base(folder)
	if among(name, toolFolders) || strings.HasSuffix(name, ".egg-info") {
		return true
	}
	if among(name, usualFolders) && !isAmongSource(root, path.Dir(folder)) {
		return true
	}
	isMarked := func(marker string) bool { return exists(filepath.Join(root, folder), marker) }
	return slices.ContainsFunc([]string{"CACHEDIR.TAG", "pyvenv.cfg", "CMakeCache.txt"}, isMarked)
}

// isAmongSource reports whether a folder is one of source, and not the top of a project.
func isAmongSource(root, folder string) bool {
	if !slices.ContainsFunc(strings.Split(folder, "/"), func(name string) bool { return among(name, sourceFolders) }) {
		return false
	}
	entries, _ := os.ReadDir(filepath.Join(root, folder)) // in doubt, it is source
	return !slices.ContainsFunc(entries, func(e os.DirEntry) bool {
		return selection.IsManifest(e.Name()) || among(path.Ext(e.Name()), " .csproj .fsproj .vbproj ")
	})
}
