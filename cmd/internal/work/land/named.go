package land

import (
	"os"
	"path"
	"slices"
	"strings"

	"pullwork/cmd/internal/gate/checkfiles"
	"pullwork/cmd/internal/gate/signs"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/worktree"
	"pullwork/gitstore/changes"
)

// largestTest is the size of the largest file in which the names of tests are looked for.
const largestTest = 1 << 20

// outputOf reads the whole output of a failure, or its end if the log has gone.
func outputOf(failure worktree.Ran) string {
	data, err := os.ReadFile(failure.Log)
	if err != nil {
		return failure.Tail
	}
	_, output, _ := strings.Cut(string(data), "\n") // the title has the command line
	return plain.Text(output)
}

// namedTest returns a test, or a file of tests, that a link changes and that is among some failures. It is "" if there is none.
func (r *round) namedTest(l link, failures signs.Failures) (named string, err error) {
	git := changes.In(r.ws.Repo)
	files, err := git.Between(r.ctx, l.onto, l.commit)
	if err != nil {
		return "", err
	}
	checks := checkfiles.New([]string{r.commands.Check}, r.commands.Tests)
	isTest := func(file string) bool { return checks.Role(file) == checkfiles.Test && !r.ws.Board.IsPage(file) }
	files = slices.DeleteFunc(files, func(f changes.File) bool {
		mayHaveTests := isTest(f.Path) || path.Ext(f.Path) == ".rs" // Rust's lie beside the code
		return !mayHaveTests || !f.New.IsFile()
	})
	packages, err := r.goPackages(l.commit, files)
	if err != nil {
		return "", err
	}
	err = git.ReadAll(r.ctx, files, largestTest, func(text changes.Text) {
		file := signs.TestFile{Path: text.Path, Package: packages[path.Dir(text.Path)]}
		names := signs.TouchedTests(text.Before, text.After)
		if at := slices.IndexFunc(names, func(name string) bool { return failures.NameTest(file, name) }); at >= 0 {
			named = names[at]
		} else if named == "" && isTest(text.Path) && failures.NameFile(file) {
			named = text.Path
		}
	})
	return named, err
}

// goPackages has the import paths of some files' Go packages, by their folders.
func (r *round) goPackages(commit string, files []changes.File) (packages map[string]string, err error) {
	packages = map[string]string{}
	for _, f := range files {
		folder := path.Dir(f.Path)
		if _, known := packages[folder]; known || path.Ext(f.Path) != ".go" {
			continue
		}
		packages[folder], err = r.importPath(commit, folder)
		if err != nil {
			return nil, err
		}
	}
	return packages, nil
}

// importPath goes by the nearest go.mod. It is "" for a folder that is in no module.
func (r *round) importPath(commit, folder string) (string, error) {
	text, err := r.git.File(r.ctx, commit, path.Join(folder, "go.mod"))
	for line := range strings.Lines(string(text)) {
		if words := strings.Fields(line); len(words) > 1 && words[0] == "module" {
			return strings.Trim(words[1], `"`), nil
		}
	}
	if err != nil || folder == "." {
		return "", err
	}
	above, err := r.importPath(commit, path.Dir(folder))
	if above == "" {
		return "", err
	}
	return path.Join(above, path.Base(folder)), nil
}
