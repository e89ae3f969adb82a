package manual

import (
	"go/build"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pullwork/cmd/internal/testkit"
)

// useCases returns the packages in the architecture's table of use cases, in its order.
func useCases(t *testing.T) (packages []string) {
	t.Helper()
	page, err := os.ReadFile(filepath.Join(testkit.Root(t), "docs", "architecture.md"))
	if err != nil {
		t.Fatal(err)
	}
	_, table, found := strings.Cut(string(page), "| Use case | Job |")
	if !found {
		t.Fatal("docs/architecture.md has no table of use cases")
	}
	table, _, _ = strings.Cut(table, "\n\n")
	for _, row := range regexp.MustCompile("(?m)^\\| `([a-z/]+)` \\|").FindAllStringSubmatch(table, -1) {
		packages = append(packages, row[1])
	}
	return packages
}

func TestUseCasesImportOnlyThoseAboveThem(t *testing.T) {
	order := useCases(t)
	internal := filepath.Join(testkit.Root(t), "cmd", "internal")
	for place, name := range order {
		pkg, err := build.ImportDir(filepath.Join(internal, name), 0)
		if err != nil {
			t.Fatal(err)
		}
		for _, path := range pkg.Imports {
			imported := strings.TrimPrefix(path, "pullwork/cmd/internal/")
			if slices.Contains(order[place:], imported) {
				t.Errorf("%s imports %s, which is below it in docs/architecture.md", name, imported)
			}
		}
	}
}

func TestEveryUseCaseIsInTheArchitecture(t *testing.T) {
	order := useCases(t)
	for _, group := range []string{"work", "fleet", "gate", "github", "setup"} {
		entries, err := os.ReadDir(filepath.Join(testkit.Root(t), "cmd", "internal", group))
		if err != nil {
			t.Fatal(err)
		}
		for _, entry := range entries {
			name := group + "/" + entry.Name()
			if entry.IsDir() && entry.Name() != "testdata" && !slices.Contains(order, name) {
				t.Errorf("docs/architecture.md lacks %s", name)
			}
		}
	}
}
