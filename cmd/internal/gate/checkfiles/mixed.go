package checkfiles

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

var (
	// checkKeys are those of package.json that test runners and linters read.
	checkKeys = names{
		"scripts", "config", "workspaces", "jest", "vitest", "mocha", "ava", "tap", "nyc", "c8", "tsd",
		"eslintConfig", "eslintIgnore", "xo", "standard", "prettier", "wireit",
	}
	dependencyKeys = []string{"dependencies", "devDependencies", "optionalDependencies"}
	// packagingTables are the parts of pyproject.toml's `tool`, and of setup.cfg, that no check reads.
	packagingTables = names{
		"metadata", "options*", "bdist*", "sdist", "egg_info", "bump*version*", "poetry", "setuptools*", "flit", "uv", "maturin",
		"towncrier", "commitizen", "semantic_release", "cibuildwheel",
	}
	// conftestPowers are how a conftest.py reaches tests that do not ask for it.
	conftestPowers = []string{"def pytest_", "collect_ignore", "pytest_plugins", "autouse"}
)

// ChangesCheck reports whether a change to a Config or a Script can change what the check does.
// It cannot if a file of mixed content, such as package.json, has only another version or dependency.
func ChangesCheck(file, before, after string) bool {
	switch nameOf(file) {
	case "package.json":
		return differs(packageSettings, before, after)
	case "pyproject.toml":
		return differs(toolTables, before, after)
	case "setup.cfg":
		return !slices.Equal(checkSections(before), checkSections(after))
	case "conftest.py":
		return slices.ContainsFunc(conftestPowers, func(power string) bool { return strings.Contains(before+after, power) })
	}
	return true
}

// settings are free-form, since each tool has its own.
type settings map[string]any

// differs is true too if either version cannot be read.
func differs(read func(text string) (settings, error), before, after string) bool {
	old, oldErr := read(before)
	now, nowErr := read(after)
	if oldErr != nil || nowErr != nil {
		return true
	}
	return len(old)+len(now) > 0 && !reflect.DeepEqual(old, now)
}

// readPackage reads a package.json. An absent one is empty.
func readPackage(text string, into any) error {
	if text == "" {
		return nil
	}
	return json.Unmarshal([]byte(strings.TrimPrefix(text, "\uFEFF")), into)
}

func packageSettings(text string) (all settings, err error) {
	err = readPackage(text, &all)
	maps.DeleteFunc(all, func(key string, _ any) bool { return !checkKeys.has(key) })
	return all, err
}

func toolTables(text string) (settings, error) {
	var project struct{ Tool settings }
	err := toml.Unmarshal([]byte(text), &project)
	maps.DeleteFunc(project.Tool, func(key string, _ any) bool { return packagingTables.has(key) })
	return project.Tool, err
}

func checkSections(text string) (lines []string) {
	counts := true
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "[") {
			counts = !packagingTables.has(strings.Trim(line, "[] \t\r\n"))
		}
		line = strings.TrimSpace(line)
		if counts && line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// NewDependencies returns those that a change adds to a package.json, in order. The old tests run with them installed.
func NewDependencies(file, before, after string) []string {
	if nameOf(file) != "package.json" || before == "" {
		return nil
	}
	old := dependencies(before)
	return slices.DeleteFunc(dependencies(after), func(name string) bool {
		_, had := slices.BinarySearch(old, name)
		return had
	})
}

func dependencies(text string) (all []string) {
	var keys map[string]json.RawMessage
	_ = readPackage(text, &keys) // ChangesCheck tells of a file that cannot be read
	for _, key := range dependencyKeys {
		var versions map[string]string
		_ = json.Unmarshal(keys[key], &versions) // it may have none
		all = slices.AppendSeq(all, maps.Keys(versions))
	}
	slices.Sort(all)
	return slices.Compact(all)
}
