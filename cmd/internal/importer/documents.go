package importer

import (
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/board"
)

// mostDocuments is how many files a page tells its agent to read.
const mostDocuments = 20

var (
	// documentNames are what Kiro, OpenSpec, spec-kit and Conductor keep in the folder of a plan, in the order in which to read them.
	documentNames = []string{"proposal", "requirements", "bugfix", "spec", "design", "plan", "research", "data-model", "quickstart"}
	// sharedFolders hold many things, so a design.md in one need not be about the plan.
	sharedFolders = []string{".", "doc", "docs", "plans", "tasks", "todo", "todos", "specs", "notes", ".github"}
	// planEndings and twinEndings follow the name that a plan and its design have in common.
	planEndings = []string{"-implementation-plan", "-implementation", "-plan", "-tasks", ".plan"}
	twinEndings = []string{"-requirements", "-prd", "-spec", "-design"}
)

// documentsBeside returns the design and requirement files that belong to the plan at a path
// in root. Names match in any letter case.
func documentsBeside(root fs.FS, planPath string) []string {
	if planPath == "" {
		return nil
	}
	found := slices.Concat(inOwnFolder(root, path.Dir(planPath)), ofGSD(root, planPath), twinsOf(root, planPath))
	var documents []string
	for _, file := range found {
		canBeNamed := !strings.ContainsFunc(file, func(r rune) bool { return r == '`' || unicode.IsControl(r) })
		if canBeNamed && file != planPath && !slices.Contains(documents, file) && len(documents) < mostDocuments {
			documents = append(documents, file)
		}
	}
	return documents
}

func inOwnFolder(root fs.FS, dir string) []string {
	if plain.ContainsFold(sharedFolders, path.Base(dir)) {
		return nil
	}
	found := named(root, dir, documentNames...)
	entries, _ := fs.ReadDir(root, dir) // what cannot be listed has no documents
	for _, entry := range entries {
		below := path.Join(dir, entry.Name())
		switch name := strings.ToLower(entry.Name()); {
		case !entry.IsDir():
		case name == "specs":
			found = append(found, filesBelow(root, below, func(name string) bool { return strings.EqualFold(name, "spec.md") })...)
		case name == "contracts" && len(named(root, dir, "spec")) > 0: // elsewhere it may be source code
			found = append(found, filesBelow(root, below, func(string) bool { return true })...)
		}
	}
	return found
}

// ofGSD returns the project's files for a plan anywhere in .planning, and those of its phase.
func ofGSD(root fs.FS, planPath string) []string {
	above, _, inside := strings.Cut("/"+planPath, "/.planning/")
	if !inside {
		return nil
	}
	dir := path.Dir(planPath)
	phase, _, _ := strings.Cut(path.Base(dir), "-")
	return slices.Concat(
		named(root, path.Join(".", above, ".planning"), "project", "requirements"),
		named(root, dir, phase+"-context", phase+"-research"),
	)
}

// twinsOf finds sso-design.md for sso-plan.md: beside it, or in specs/ for a plan in plans/.
func twinsOf(root fs.FS, planPath string) []string {
	name := strings.ToLower(board.StemOf(path.Base(planPath)))
	for _, ending := range planEndings {
		name = strings.TrimSuffix(name, ending)
	}
	var names []string
	for _, ending := range twinEndings {
		names = append(names, name+ending)
	}
	if feature, found := strings.CutPrefix(name, "tasks-"); found {
		names = append(names, "prd-"+strings.TrimPrefix(feature, "prd-"))
	}
	dir := path.Dir(planPath)
	found := named(root, dir, names...)
	if strings.EqualFold(path.Base(dir), "plans") {
		found = append(found, named(root, path.Join(path.Dir(dir), "specs"), names...)...)
	}
	return found
}

// named returns the markdown files in dir that have some names, in the order of those.
func named(root fs.FS, dir string, names ...string) []string {
	entries, _ := fs.ReadDir(root, dir) // what cannot be listed has no documents
	var files []string
	for _, name := range names {
		for _, entry := range entries {
			if !entry.IsDir() && board.IsMarkdown(entry.Name()) && strings.EqualFold(board.StemOf(entry.Name()), name) {
				files = append(files, path.Join(dir, entry.Name()))
			}
		}
	}
	return files
}

func filesBelow(root fs.FS, dir string, wanted func(name string) bool) []string {
	var files []string
	_ = fs.WalkDir(root, dir, func(file string, entry fs.DirEntry, err error) error { // it skips what it cannot read
		switch {
		case len(files) == mostDocuments:
			return fs.SkipAll
		case err == nil && entry.Type().IsRegular() && entry.Name()[0] != '.' && wanted(entry.Name()):
			files = append(files, file)
		}
		return nil
	})
	return files
}

// uncommittedSources returns those of the plan and its documents that a worktree made from HEAD would lack, or have otherwise.
func (im *importing) uncommittedSources(ctx context.Context) ([]string, error) {
	if im.origin.path == "" {
		return nil, nil
	}
	sources := append([]string{im.origin.path}, im.documents...)
	if im.target.SHA == "" {
		return sources, nil
	}
	dirty, err := im.ws.Repo.Dirty(ctx, im.ws.Repo.Root, sources...)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(sources, func(file string) bool {
		_, committed, err := im.ws.History.File(ctx, "HEAD", file) // one that git ignores is not dirty
		return (committed || err != nil) && !slices.Contains(dirty, file)
	}), nil
}
