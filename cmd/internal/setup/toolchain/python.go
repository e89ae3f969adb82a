package toolchain

import (
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"pullwork/cmd/internal/plain"
)

// A pyproject is what matters of a pyproject.toml.
type pyproject struct {
	Package struct {
		Name         string
		Dependencies []string
		Dynamic      []string
		Extras       map[string][]string `toml:"optional-dependencies"`
	} `toml:"project"`
	// Groups hold names, and tables that include other groups.
	Groups map[string][]any `toml:"dependency-groups"`
	Tool   struct{ UV, Poetry, Tox *struct{} }
}

// A pythonProject is a folder with Python's tests in it.
type pythonProject struct {
	folder
	pyproject
	tests []string
}

// pythonTests are the names of files with tests.
var pythonTests = []string{"test_*.py", "tests.py", "*_test.py"}

func (f folder) declaresPython() bool {
	return f.has("pyproject.toml", "setup.py", "setup.cfg", "tox.ini", "pytest.ini", "requirements.txt", "Pipfile")
}

// topOf returns the first folder in a file's path, or ".".
func topOf(file string) string {
	top, _, _ := strings.Cut(path.Dir(file), "/")
	return top
}

// allPythonTests returns the files with tests at any depth, but for those of other projects, by their paths from the folder.
func (f folder) allPythonTests() (files []string) {
	_ = fs.WalkDir(f.Files, f.dir, func(file string, entry fs.DirEntry, err error) error { // what cannot be read has none
		name := strings.TrimPrefix(file, f.dir+"/")
		switch {
		case err != nil || file == f.dir:
		case entry.IsDir() && f.isForeign(name):
			return fs.SkipDir
		case !entry.IsDir() && fits(entry.Name(), pythonTests...):
			files = append(files, name)
		}
		return nil
	})
	return files
}

// isForeign reports whether a folder below holds none of this project's Python tests.
func (f folder) isForeign(dir string) bool {
	if fits(path.Base(dir), ".*", "node_modules", "venv", "site-packages") {
		return true
	}
	if strings.Contains(dir, "/") || fits(dir, "test", "tests") {
		return false
	}
	ownProject := !f.declaresPython() && folder{f.Project, path.Join(f.dir, dir)}.declaresPython()
	return ownProject || fits(dir, "vendor", "build", "example*", "doc", "docs")
}

func python(f folder) recipe {
	declared := f.declaresPython()
	if !declared && (f.dir != "." || len(f.names("*.py", "test", "tests")) == 0) {
		return recipe{}
	}
	near := f.filesBelow(pythonTests...)
	if !declared { // other folders may be projects of their own
		near = slices.DeleteFunc(near, func(file string) bool { return !fits(topOf(file), ".", "test", "tests") })
	}
	if len(near) == 0 {
		return recipe{}
	}
	p := pythonProject{folder: f, tests: f.allPythonTests()}
	_ = toml.Unmarshal([]byte(f.read("pyproject.toml")), &p.pyproject) // the other files say enough
	tox := p.Tool.Tox != nil || f.has("tox.toml") || strings.Contains(f.read("tox.ini"), "[testenv]")
	switch {
	case f.has("uv.lock") || p.Tool.UV != nil:
		return p.withUV()
	case f.has("poetry.lock") || p.Tool.Poetry != nil:
		return p.managed("poetry", "poetry install"+flagFor("--extras", p.Package.Extras))
	case f.has("pdm.lock"):
		return p.managed("pdm", "pdm install")
	case f.has("Pipfile"):
		return p.managed("pipenv", "pipenv install --dev")
	case tox && f.Installed("tox"):
		return recipe{check: "tox -e py"}
	case !p.hasDependencies() && p.unittest() != "":
		return p.bare()
	case !declared && f.Installed("pytest"):
		return recipe{check: p.python() + " -m pytest", needs: p.python()}
	case tox:
		return p.inVenv("tox", "tox -e py")
	}
	return p.inVenv(p.requirements(), p.runner())
}

// runner is the module or the script that runs the tests, with its arguments.
func (p pythonProject) runner() string {
	if p.has("manage.py") && !p.mentions("pytest") {
		return "manage.py test"
	}
	return "pytest"
}

// mentions reports whether one of the files that configure the project has a word.
func (p pythonProject) mentions(word string) bool {
	files := append(p.requirementFiles(), "pyproject.toml", "setup.py", "setup.cfg", "pytest.ini", "Pipfile")
	return slices.ContainsFunc(files, func(file string) bool { return strings.Contains(p.read(file), word) })
}

func (p pythonProject) withUV() recipe {
	flags := flagFor("--group", p.groups())
	if flags == "" {
		flags = flagFor("--extra", p.Package.Extras)
	}
	r := recipe{setup: "uv sync" + flags, needs: "uv", within: "uv run "}
	if p.runner() == "pytest" && !strings.Contains(p.read("pyproject.toml"), `"pytest`) {
		flags += " --with pytest"
	}
	r.check = "uv run" + flags + " python " + asModule(p.runner())
	return r
}

// managed is for a tool that keeps the environment itself, and has pytest only if the project asks for it.
func (p pythonProject) managed(tool, setup string) recipe {
	runner := p.runner()
	if runner == "pytest" && !p.mentions("pytest") && p.unittest() != "" {
		runner = p.unittest()
	}
	return recipe{check: tool + " run python " + asModule(runner), setup: setup, needs: tool, within: tool + " run "}
}

func asModule(runner string) string {
	if strings.HasPrefix(runner, "manage.py") {
		return runner
	}
	return "-m " + runner
}

// bare runs tests that need nothing but Python.
func (p pythonProject) bare() recipe {
	r := recipe{check: p.python() + " -m " + p.unittest(), needs: p.python()}
	if p.has("src") {
		r.check = "PYTHONPATH=src " + r.check
	}
	return r
}

// inVenv installs into an environment of the worktree's own, so that no test imports another checkout's code.
func (p pythonProject) inVenv(packages, runner string) recipe {
	setup := p.python() + " -m venv .venv"
	if !p.Ignored(path.Join(p.dir, ".venv") + "/") {
		setup += ` && echo "*" >.venv/.gitignore`
	}
	programs := ".venv/bin"
	if p.Windows {
		programs = ".venv/Scripts"
	}
	return recipe{
		setup: setup + " && " + programs + "/pip install -q " + packages, check: programs + "/python " + asModule(runner),
		needs: p.python(), within: `PATH="$PWD/` + programs + `:$PATH" `,
	}
}

// python is the interpreter's name. Its installer for Windows makes no python3.
func (p pythonProject) python() string {
	if p.Windows {
		return "python"
	}
	return "python3"
}

// requirements are pip's arguments for the project and its tests.
func (p pythonProject) requirements() string {
	var args []string
	if p.Package.Name != "" || p.has("setup.py") || strings.Contains(p.read("setup.cfg"), "[metadata]") {
		project := "."
		if extra := forTests(p.Package.Extras); extra != "" {
			project += "[" + extra + "]"
		}
		args = append(args, "-e "+plain.Arg(project))
	}
	for _, file := range p.requirementFiles() {
		args = append(args, "-r "+plain.Arg(file))
	}
	groups := p.groups()
	for _, name := range groups[forTests(groups)] {
		args = append(args, plain.Arg(name))
	}
	if p.runner() == "pytest" && !slices.Contains(args, "pytest") {
		args = append(args, "pytest")
	}
	return strings.Join(args, " ")
}

// requirementFiles are the project's own, and the one for its tests.
func (p pythonProject) requirementFiles() []string {
	files := []string{p.first("requirements.txt"), p.first(
		"requirements-test.txt", "requirements_test.txt", "test-requirements.txt", "test_requirements.txt", "requirements/test.txt", "requirements/tests.txt",
		"requirements/testing.txt", "tests/requirements.txt", "requirements-dev.txt", "requirements_dev.txt", "dev-requirements.txt", "requirements/dev.txt")}
	return slices.DeleteFunc(files, func(file string) bool { return file == "" })
}

func (p pythonProject) hasDependencies() bool {
	listed := len(p.Package.Dependencies) > 0 || slices.Contains(p.Package.Dynamic, "dependencies")
	ofTests := forTests(p.Package.Extras) != "" || forTests(p.groups()) != ""
	return listed || ofTests || p.has("requirements.txt") || p.mentions("install_requires")
}

// groups returns the names of the packages in each group.
func (p pythonProject) groups() map[string][]string {
	groups := map[string][]string{}
	for group, entries := range p.Groups {
		for _, entry := range entries {
			if name, ok := entry.(string); ok {
				groups[group] = append(groups[group], name)
			}
		}
	}
	return groups
}

// flagFor returns a flag that chooses the set of packages for the tests, with a space before it, or "".
func flagFor(flag string, sets map[string][]string) string {
	if name := forTests(sets); name != "" {
		return " " + flag + " " + plain.Arg(name)
	}
	return ""
}

// forTests returns the name of the set of packages that the tests need, or "".
func forTests(sets map[string][]string) string {
	for _, name := range []string{"test", "tests", "testing"} {
		if len(sets[name]) > 0 {
			return name
		}
	}
	for _, name := range append([]string{"dev"}, slices.Sorted(maps.Keys(sets))...) {
		if slices.ContainsFunc(sets[name], func(requirement string) bool { return strings.HasPrefix(requirement, "pytest") }) {
			return name
		}
	}
	return ""
}

// unittest returns the arguments with which that module finds every test, or "" if it would miss one.
func (p pythonProject) unittest() string {
	ofPytest := regexp.MustCompile(`(?m)^(async def test|def test|class Test\w*(\(object\))?:|\s*(import|from) pytest)`)
	dirs := map[string]bool{}
	for _, file := range p.tests {
		if !strings.HasPrefix(path.Base(file), "test") || ofPytest.MatchString(p.read(file)) {
			return ""
		}
		dirs[path.Dir(file)] = true
	}
	for _, start := range slices.Concat([]string{"."}, slices.Sorted(maps.Keys(dirs))) {
		missed := func(dir string) bool { return !p.discovers(start, dir) }
		switch {
		case slices.ContainsFunc(slices.Collect(maps.Keys(dirs)), missed):
		case start == ".":
			return "unittest"
		default:
			return "unittest discover -s " + plain.Arg(start)
		}
	}
	return ""
}

// discovers reports whether unittest looks into a folder when it starts from another. It only goes down into packages.
func (p pythonProject) discovers(start, dir string) bool {
	if dir == start || dir == "." {
		return dir == start
	}
	return p.has(path.Join(dir, "__init__.py")) && p.discovers(start, path.Dir(dir))
}
