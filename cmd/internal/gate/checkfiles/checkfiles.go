// Package checkfiles tells what a file is to the gate: one of the check's own, a protected one,
// or code. It also follows the check through its scripts, to tell when one has been gutted.
// It does no I/O.
package checkfiles

import (
	"path"
	"slices"
	"strings"

	"pullwork/selection"
)

// A Role is what a file is to the check.
type Role int

// The roles. A file with any but the first is a check file.
const (
	// Subject is a file that the check judges.
	Subject Role = iota
	// Test is a test, or its data.
	Test
	// Config tells a test runner, a linter or a build tool what to do.
	Config
	// Script is one that the check may execute.
	Script
)

// Names are matched in lower case, unless it says otherwise.
var (
	testFolders = names{
		"test", "tests", "__tests__", "spec", "specs", "e2e", "testdata", "test_data", "test-data", "testsuite", "unittests",
		"fixtures", "__fixtures__", "__snapshots__", "__mocks__", "goldens", "golden", "cypress",
		"*_tests", "*-tests", "*.tests", "test-d", "testutil*", "test_util*", "test-util*", "testhelper*", "test_helper*", "test-helper*", "testlib",
	}
	testFiles = names{
		"*_test.*", "*_tests.*", "*-test.*", "*-tests.*", "*_unittest.*", "test_*", "test-*.*", "*.test.*", "*.tests.*",
		"*.spec.*", "*_spec.*", "*.test-d.*", "*.e2e.*", "*.cy.*", "test.*", "tests.*", "run_test*", "run-test*", "runtests*",
		"*.snap", "*.golden", "*.bats", "*.expected", "*.expected.*", "*.approved.*", "*.feature", "*.t", "*.txtar", "*.tftest.hcl",
		"setuptests.*", "testutil*", "testhelper*", "testlib.*",
	}
	// classTests are matched as they are written: Latest.java is no test.
	classTests     = names{"*Test", "*Tests", "*TestCase", "*Spec", "*[a-z]IT", "Test[A-Z]*"}
	classLanguages = names{".java", ".kt", ".scala", ".groovy", ".cs", ".fs", ".php", ".swift", ".m", ".cpp", ".cc"}

	configFiles = names{
		"conftest.py", "sitecustomize.py", "usercustomize.py", "pytest.ini", ".pytest.ini", "pytest.toml", "tox.ini", "tox.toml", "noxfile.py",
		"setup.cfg", "pyproject.toml", ".coveragerc", "ruff.toml", ".ruff.toml", "mypy.ini", ".mypy.ini", "pyrightconfig.json",
		".flake8", ".pylintrc", "pylintrc",
		"package.json", ".npmrc", "jest.config.*", "jest.setup.*", "vitest.config.*", "vitest.setup.*", "vitest.workspace.*",
		"playwright.config.*", "cypress.config.*", "karma.conf.*", "ava.config.*", ".taprc", ".mocharc*", ".nycrc*", "nyc.config.*", ".c8rc*",
		".eslintrc*", ".eslintignore", "eslint.config.*", "xo.config.*", ".oxlintrc*", "biome.json*", ".prettierignore", "tsconfig*.json",
		".golangci.*", "staticcheck.conf", "clippy.toml", ".clippy.toml", "nextest.toml", ".shellcheckrc",
		".rspec", ".rubocop*.yml", "phpunit.xml*", "phpstan*.neon*", "psalm.xml*",
		"makefile", "gnumakefile", "*.mk", "justfile", ".justfile", "taskfile.y*ml", "rakefile", "magefile.go",
		"*known_fail*", "*known-fail*", "*expected_fail*", "*expected-fail*", "xfail*.txt", "skip*list*.txt", "quarantine*.txt",
	}
	configPaths = names{".cargo/config", ".cargo/config.toml", ".mvn/maven.config"}
	// runnerShadows are top-level modules that `python -m` would run in place of the real tool.
	runnerShadows = names{"unittest", "pytest", "doctest", "coverage", "mypy", "ruff", "flake8"}

	scriptFolders = names{"scripts", "script", "ci", ".ci", "hack"}
	scriptFiles   = names{"check.sh", "checks.sh", "run_checks.sh", "run-checks.sh", "verify.sh", "lint.sh", "ci.sh"}
)

// names are globs.
type names []string

func (n names) has(name string) bool {
	return slices.ContainsFunc(n, func(glob string) bool {
		matches, _ := path.Match(glob, name) // a malformed glob matches nothing
		return matches || glob == name
	})
}

func oneOf(name string, globs ...string) bool { return names(globs).has(name) }

// A Set is the check files of one project.
type Set struct {
	// commands are the shell lines that make up the check.
	commands []string
	tests    []string
	executed names
}

// New returns the default check files, with those that some shell lines execute and the
// paths and globs of config `tests`. What those scripts run in turn is not among them,
// since that is the code under test.
func New(commands, tests []string) *Set {
	s := &Set{commands: commands, tests: tests}
	for _, command := range commands {
		s.executed = append(s.executed, executedBy(command)...)
	}
	return s
}

// Role says what the file at a path from the repository's root is to the check.
func (s *Set) Role(file string) Role {
	lower := strings.ToLower(file)
	name := path.Base(lower)
	top, _, nested := strings.Cut(lower, "/")
	inScripts := nested && scriptFolders.has(top)
	switch {
	case name == "conftest.py":
		return Config
	case isTest(file) || len(selection.Intersect(s.tests, []string{file})) > 0:
		return Test
	case configFiles.has(name) || configPaths.has(lastTwo(lower)) || shadowsRunner(lower):
		return Config
	case inScripts || scriptFiles.has(name) || s.executed.has(file):
		return Script
	}
	return Subject
}

func isTest(file string) bool {
	folders := strings.Split(strings.ToLower(file), "/")
	name := folders[len(folders)-1]
	if slices.ContainsFunc(folders[:len(folders)-1], testFolders.has) || strings.HasPrefix(file, "t/") {
		return true
	}
	if testFiles.has(name) {
		// A test's settings, such as tsconfig.test.json, are no test, and nor is a page about tests.
		return !configFiles.has(name) && !IsProse(name) && !IsCI(file)
	}
	extension := path.Ext(name)
	return classLanguages.has(extension) && classTests.has(strings.TrimSuffix(path.Base(file), path.Ext(file)))
}

func shadowsRunner(file string) bool {
	for _, suffix := range []string{".py", "/__init__.py", "/__main__.py"} {
		if module, ok := strings.CutSuffix(file, suffix); ok && runnerShadows.has(module) {
			return true
		}
	}
	return false
}

// lastTwo returns a file's name with that of its folder.
func lastTwo(file string) string { return path.Base(path.Dir(file)) + "/" + path.Base(file) }

// TestFolders returns the usual top-level folders of tests.
func TestFolders() []string {
	return []string{"test", "tests", "Tests", "t", "spec", "__tests__", "src/test"}
}
