package web

import (
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

// In a circle, a module can run before one that it imports and find its constants unset.
func TestNoModulesImportEachOtherInACircle(t *testing.T) {
	imports := readImports(t, files)
	if len(imports["assets/main.js"]) == 0 {
		t.Fatal("found no imports in main.js")
	}
	if circle := findCircle(imports); circle != nil {
		t.Errorf("these modules import each other: %s", strings.Join(circle, " -> "))
	}
}

func TestACircleIsFound(t *testing.T) {
	imports := readImports(t, fstest.MapFS{
		"a.js":     {Data: []byte(`import { b } from "./b.js";`)},
		"b.js":     {Data: []byte("import {\n  c,\n} from './sub/c.js';")},
		"sub/c.js": {Data: []byte(`export * from "../d.js";`)},
		"d.js":     {Data: []byte("/** @type {import(\"./a.js\").T} */\nimport \"./b.js\";")},
	})
	want := []string{"b.js", "sub/c.js", "d.js", "b.js"}
	if got := findCircle(imports); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// readImports returns the modules that each module loads. A type that a comment imports loads none.
func readImports(t *testing.T, root fs.FS) map[string][]string {
	t.Helper()
	statement := regexp.MustCompile(`(?m)^(?:import|export)\s*(?:[\w\s{},*$]*\bfrom\s*)?["']([^"']+)["']`)
	imports := map[string][]string{}
	err := fs.WalkDir(root, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".js" {
			return err
		}
		text, err := fs.ReadFile(root, name)
		for _, match := range statement.FindAllStringSubmatch(string(text), -1) {
			imports[name] = append(imports[name], path.Join(path.Dir(name), match[1]))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return imports
}

// findCircle returns a chain of imports that ends where it starts, or nil.
func findCircle(imports map[string][]string) []string {
	cleared := map[string]bool{}
	var follow func(chain, modules []string) []string
	follow = func(chain, modules []string) []string {
		for _, module := range modules {
			if start := slices.Index(chain, module); start >= 0 {
				return append(chain[start:], module)
			}
			if cleared[module] {
				continue
			}
			if circle := follow(append(chain, module), imports[module]); circle != nil {
				return circle
			}
			cleared[module] = true
		}
		return nil
	}
	return follow(nil, slices.Sorted(maps.Keys(imports)))
}
