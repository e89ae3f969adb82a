package winetest

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pullwork/cmd/internal/testkit"
)

// It is one test, since Wine takes long to set up.
func TestUnderWine(t *testing.T) {
	testkit.DependOnSources(t)
	w := newWine(t)
	shims := filepath.Join(w.dir, "shims")
	w.run(t, testkit.NeedProgram(t, "node"), "testdata/shims.cjs", testkit.NeedProgram(t, "npm"), shims)

	for _, folder := range []string{"cmd/internal/process", "gitstore/state"} {
		name := filepath.Base(folder)
		t.Run(name, func(t *testing.T) {
			tests := filepath.Join(w.dir, name+".test.exe")
			w.build(t, tests, folder, name+"_test", "test", "-c", "-vet=off")
			env := append(slices.Clone(w.env), "PULLWORK_TEST_SHIMS="+onWindows(shims))
			output, status := w.try(t, w.dir, env, w.program, tests, "-test.v", "-test.timeout=15m")
			t.Log(output)
			if status != 0 || !strings.Contains(output, "--- PASS") {
				t.Errorf("the tests exited %d", status)
			}
		})
	}

	t.Run("binary", func(t *testing.T) {
		bin := w.install(t, shims)
		t.Run("refuses", func(t *testing.T) { w.newProject(t, bin).refusesBeforeClaiming() })
		t.Run("codex", func(t *testing.T) { w.newProject(t, bin).givesCodexItsSandbox() })
		t.Run("lands", func(t *testing.T) { w.newProject(t, bin).landsAnItem() })
		t.Run("stops", func(t *testing.T) { w.newProject(t, bin).stopsARun() })
	})
}
