package flowagents

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestMechanicalModel(t *testing.T) {
	for config, want := range map[string]string{
		`{"roles": {"delegate-mechanical": "small"}}`:                       "small (",
		"\uFEFF" + `{"roles": {"delegate-mechanical": {"model": "small"}}}`: "small (",
		`{"roles": {"other": "large"}}`:                                     "none is set",
		`{"roles": {"delegate-mechanical": null}}`:                          "none is set",
		`{"roles": `: "unknown: cannot read .datum/config.json",
	} {
		root := t.TempDir()
		if err := os.Mkdir(filepath.Join(root, ".datum"), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(root, ".datum", "config.json"), []byte(config), 0o644); err != nil {
			t.Fatal(err)
		}
		if got := MechanicalModel(t.TempDir(), "", root); !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %s", config, got)
		}
	}
}
