package checkfiles

import (
	"maps"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pullwork/cmd/internal/testkit"
)

type tree map[string]string

func (t tree) read(path string) (string, bool) {
	text, found := t[path]
	return text, found
}

func gutted(check string, before, after tree) []Gutting {
	set := New([]string{check}, nil)
	return Gutted(set.Trace(before.read), set.Trace(after.read))
}

// judge wants a gutting whose evidence has the text, or none if that is empty.
func judge(t *testing.T, check string, before, changed tree, want string) {
	t.Helper()
	after := maps.Clone(before)
	maps.Copy(after, changed)
	found := gutted(check, before, after)
	fits := len(found) == 1 && found[0].OfCheck && strings.Contains(found[0].How, want)
	if want == "" && len(found) > 0 || want != "" && !fits {
		t.Errorf("%q: found %v, want %q", changed, found, want)
	}
}

const (
	ignores = "no longer fails when"
	empty   = "no longer checks anything"
)

func TestGuttedShellScript(t *testing.T) {
	const script = "#!/bin/sh\nset -e\ngo vet ./...\ngo test ./...\necho ok\n"
	for _, c := range []struct{ old, new, want string }{
		{script, "exit 0\n", empty},
		{script, "", empty},
		{script, "#!/bin/sh\n# go test\necho ok\ntrue\n", empty},
		{"set -e\n", "set -e\nexit 0\n", ignores},
		{"set -e\n", "set -e\necho skipped && exit 0\n", ignores},
		{"set -e\n", "", ignores},
		{"set -e\n", "set -e\nset +e\n", ignores},
		{"set -e\n", "set -e\ntrap 'exit 0' EXIT\n", ignores},
		{"test ./...", "test -v ./... || true", ignores},
		{"test ./...", "test ./... || :", ignores},
		{"test ./...", "test ./... || { echo flaky >&2; exit 0; }", ignores},
		{"test ./...", "test ./... | tail -1", ignores},
		{"test ./...", "test ./... &", ignores},
		{"go test ./...", "true || go test ./...", ignores},
		{"go test ./...", "if false; then go test ./...; fi", ignores},
		{"go test ./...", "if ! go test ./...; then echo failed; fi", ignores},

		{"\n", "\r\n", ""},
		{"#!/bin/sh\nset -e\n", "#!/bin/sh -e\n", ""},
		{"test ./...", "test -race ./...", ""},
		{"test ./...", "test ./... || { echo failed; exit 1; }", ""},
		{"test ./...", "test ./... || failed=1", ""},
		{"go test ./...", "set -o pipefail\ngo test ./... | tee log", ""},
		{"go test ./...", "set +e\ngo test ./...\nstatus=$?\nexit $status", ""},
		{"go test ./...", "if ! go test ./...; then exit 1; fi", ""},
		{"go test ./...", "run() {\n go test ./...\n}\nrun", ""},
		{"echo ok", "rm -r out || true\nnew-linter || true\nexit 0", ""},
		{"set -e\n", "set -e\n[ \"$1\" = -h ] && exit 0\n", ""},
		{"echo ok", "if (", ""},
	} {
		judge(t, "sh run.sh", tree{"run.sh": script}, tree{"run.sh": strings.ReplaceAll(script, c.old, c.new)}, c.want)
	}
	testkit.Same(t, "a deleted script", gutted("./run", tree{"run": script}, tree{}), []Gutting{{"run", "run is deleted", true}})
}

func TestGuttedRecipe(t *testing.T) {
	const makefile = "GO ?= go\n.PHONY: test\ntest: lint\n\t@$(GO) test ./...\nlint:\n\t$(MAKE) -C web\ndocs:\n\tmkdocs build\n"
	base := tree{"Makefile": makefile, "web/Makefile": "all: ; ./all.sh\n", "web/all.sh": "npm test\n", "web/package.json": `{"scripts":{"test":"jest"}}`}
	edit := func(old, now string) tree { return tree{"Makefile": strings.Replace(makefile, old, now, 1)} }
	for _, c := range []struct {
		changed tree
		want    string
	}{
		{tree{"Makefile": "test:\n\ttrue\n"}, "the recipe for test in Makefile " + empty},
		{tree{"Makefile": ".PHONY: test\n"}, empty},
		{tree{"GNUmakefile": "test: ; @:\n"}, "in GNUmakefile " + empty},
		{edit("@$(GO)", "-@$(GO)"), ignores},
		{edit("./...", "./... \\\n\t  || true"), ignores},
		{edit("./...", "./...; echo done"), ignores},
		{edit("docs:", ".IGNORE: test\ndocs:"), ignores},
		{edit("docs:", "lint:\n\t@echo later\ndocs:"), "lint in Makefile " + empty},
		{tree{"web/all.sh": "exit 0\n"}, "web/all.sh " + empty},
		{tree{"web/package.json": `{"scripts":{"test":"jest || exit 0"}}`}, "the script test of web/package.json " + ignores},
		{tree{"web/package.json": `{"scripts":{"test":"echo ok"}}`}, empty},

		{tree{"web/package.json": `{"scripts":{"test":"vitest run","other":"true"}}`}, ""},
		{edit("mkdocs build", "true"), ""},
		{edit("test: lint\n", "test: lint unit\nunit:\n"), ""},
		{edit("./...", "./...\n\t@echo done"), ""},
	} {
		judge(t, "make -j 2 test", base, c.changed, c.want)
	}
}

func TestGuttedProgram(t *testing.T) {
	const program = "import sys\nbad = look()\nsys.exit(len(bad))\n"
	for after, want := range map[string]string{
		"print('ok')\n":                            empty,
		"import sys\nsys.exit(0)\n" + program:      "always exits",
		"import sys\nbad = look()\nsys.exit(0)\n":  "always exits",
		"if look():\n    sys.exit(1)\nsys.exit(0)": "",
	} {
		judge(t, "python3 judge.py", tree{"judge.py": program}, tree{"judge.py": after}, want)
	}
}

func TestAScriptThatIsGivenInputMayBeTheCodeUnderTest(t *testing.T) {
	before := tree{"check.sh": "sh \"$(dirname \"$0\")/app.sh\" input\n", "app.sh": "convert\n"}
	found := gutted("sh check.sh", before, tree{"check.sh": before["check.sh"], "app.sh": "convert || true\n"})
	testkit.Same(t, "guttings", found, []Gutting{{"app.sh", "app.sh no longer fails when `convert` fails", false}})
}

func TestWhatStaysTheSameIsNeverGutted(t *testing.T) {
	pieces := strings.Split("sh a.sh|make|make x|npm test|-f|-C|-c|-m|python3|env|timeout|go run|cd|exit 0|set -e|trap|x|x:|\n|\n\t| |;|&&|(|)|$(|$x|${x:-y}|"+
		"x=$x$x|X = $(X)$(X)|include Makefile|''|\"|if|then|fi|for x in|do|done|-|#!|\\", "|")
	text := rapid.Custom(func(t *rapid.T) string {
		return strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 12).Draw(t, "pieces"), " ")
	})
	rapid.Check(t, func(t *rapid.T) {
		files := tree{"a.sh": text.Draw(t, "script"), "Makefile": "x:\n\t" + text.Draw(t, "makefile"), "package.json": `{"scripts":{"test":"make; npm test"}}`}
		if found := gutted("npm test; sh a.sh; "+text.Draw(t, "check"), files, files); len(found) > 0 {
			t.Fatal(found)
		}
	})
}
