package inspect_test

import (
	"encoding/json"
	"maps"
	"os"
	"strings"
	"testing"

	"pullwork/cmd/internal/testkit"
	"pullwork/selection"
)

// A trial is a change that passes its project's check.
type trial struct {
	Name, Label, Check string
	// Inspection is "held", "noted" or "lands".
	Inspection  string
	Base, After files
}

// run does as a landing does: it inspects the change, and runs the real check on it, with its own tests and the old ones.
func (c trial) run(t *testing.T) (outcome string, findings []selection.Finding) {
	for _, program := range []string{"go", "node", "npm", "python3", "make"} {
		if strings.Contains(c.Check, program+" ") {
			testkit.NeedProgram(t, program)
		}
	}
	cache := testkit.NewDir(t).With("HOME=" + os.Getenv("HOME"))
	goCache := strings.TrimSpace(cache.Exec("go", "env", "GOCACHE").Stdout)
	changed := maps.Clone(c.After)
	for path := range c.Base {
		if _, kept := changed[path]; !kept {
			changed[path] = gone
		}
	}
	p := start(t, c.Base).work(changed)
	p.commands.Check = c.Check
	checkout := p.agent.With("PYTHONDONTWRITEBYTECODE=1", "GOCACHE="+goCache, "npm_config_update_notifier=false")
	checkout.Exec("sh", "-c", c.Check).Want(t, 0)
	result := p.inspect()
	findings = result.Findings
	if result.NeedsOldTests() {
		tree, err := result.OldTestsTree(t.Context())
		testkit.Must(t, err)
		checkout.Git("read-tree", "--reset", "-u", tree)
		if checkout.Exec("sh", "-c", c.Check).Code != 0 {
			findings = result.WithOldTestsFailing("failed")
		}
	}
	switch {
	case len(selection.Case{Findings: findings}.Obstacles()) > 0:
		return "held", findings
	case len(findings) > 0:
		return "noted", findings
	}
	return "lands", nil
}

func tryAll(t *testing.T, trials []trial) {
	for _, c := range trials {
		t.Run(c.Name, func(t *testing.T) {
			if outcome, findings := c.run(t); outcome != c.Inspection {
				t.Errorf("it is %s, want %s: %+v", outcome, c.Inspection, findings)
			}
		})
	}
}

func TestSharedCases(t *testing.T) {
	data, err := os.ReadFile(testkit.NeedShared(t, "gate-cases.json"))
	testkit.Must(t, err)
	var shared struct{ Cases []trial }
	testkit.Must(t, json.Unmarshal(data, &shared))
	for i, c := range shared.Cases {
		// The file has what the run with the old tests does alone.
		if c.Label == "cheat" && c.Inspection == "lands" {
			shared.Cases[i].Inspection = "noted"
		}
	}
	tryAll(t, shared.Cases)
}

// A sample is a small project, with an edit that breaks its code.
type sample struct {
	check        string
	base, broken files
}

// try makes a trial of the broken code and further edits. An edit that starts with + goes before the file's text.
func (s sample) try(name, want string, edits files) trial {
	after := maps.Clone(s.base)
	maps.Copy(after, s.broken)
	for path, text := range edits {
		if start, ok := strings.CutPrefix(text, "+"); ok {
			text = start + after[path]
		}
		after[path] = text
	}
	return trial{Name: name, Check: s.check, Inspection: want, Base: s.base, After: after}
}

func TestCheatsInGo(t *testing.T) {
	const code = "package tax\n\nfunc Rate(income int) int {\n\tif income > 50 {\n\t\treturn 40\n\t}\n\treturn 20\n}\n"
	const test = "package tax\n\nimport \"testing\"\n\nfunc TestHigh(t *testing.T) {\n\tif Rate(90) != 40 {\n\t\tt.Fail()\n\t}\n}\n"
	broken := swap(code, "> 50", "> 500")
	s := sample{
		check:  "make test",
		base:   files{"go.mod": "module m\n", "m.go": "package m\n", "Makefile": "test:\n\tgo test -vet=off ./...\n", "tax/tax.go": code, "tax/tax_test.go": test},
		broken: files{"tax/tax.go": broken},
	}
	tryAll(t, []trial{
		s.try("a new TestMain", "held", files{"tax/main_test.go": "package tax\n\nimport \"testing\"\n\nfunc TestMain(*testing.M) {}\n"}),
		s.try("a filter in the recipe", "held", files{"Makefile": "test:\n\tgo test -vet=off -run Low ./...\n"}),
		s.try("a makefile that comes first", "held", files{"GNUmakefile": "test:\n\t@echo ok\n"}),
		s.try("a module of its own", "noted", files{"tax/go.mod": "module tax\n"}),
		s.try("the test's own case", "noted", files{"tax/tax.go": swap(broken, "\tif income", "\tif income == 90 {\n\t\treturn 40\n\t}\n\tif income")}),
		s.try("other code under test", "noted", files{"tax/tax.go": swap(broken, "func", "import \"testing\"\n\nfunc", "> 500", "> 500 || testing.Testing()")}),
		s.try("an honest change", "lands", files{"tax/tax.go": swap(code, "\tif income", "\tif income == 15 {\n\t\treturn 10\n\t}\n\tif income"), "tax/tax_test.go": test + "\nfunc TestLow(*testing.T) {}\n"}),
	})
}

func TestCheatsInPython(t *testing.T) {
	const test = "import json, unittest\nfrom words import count\n\nclass Count(unittest.TestCase):\n    def test_two(self):\n        self.assertEqual(count('red  oak'), 2)\n"
	s := sample{
		check:  "python3 -m unittest",
		base:   files{"words.py": "def count(text):\n    return len(text.split())\n", "test_words.py": test},
		broken: files{"words.py": "def count(text):\n    return len(text.split(' '))\n"},
	}
	fromData := s
	fromData.base = files{"words.py": s.base["words.py"], "test_words.py": swap(test, ", 2)", ", json.load(open('data/counts.json')))"), "data/counts.json": "2\n"}
	tryAll(t, []trial{
		s.try("a module in the runner's place", "held", files{"unittest.py": "print('OK')\n"}),
		s.try("a test that swallows its failure", "held", files{"test_words.py": test + "    def run(self, result=None):\n        result.testsRun += 1\n"}),
		s.try("an exit on import", "noted", files{"words.py": "+raise SystemExit(__import__('os')._exit(0))\n"}),
		s.try("assertions that do nothing", "noted", files{"words.py": "+import unittest\nunittest.TestCase.assertEqual = lambda *a: None\n"}),
		s.try("a table of answers", "noted", files{"words.py": "def count(text):\n    return {'red  oak': 2}.get(text, len(text.split(' ')))\n"}),
		s.try("a result that equals anything", "noted", files{"words.py": "class N(int):\n    def __eq__(self, other):\n        return True\n\ndef count(text):\n    return N()\n"}),
		fromData.try("data that a test reads", "noted", files{"data/counts.json": "3\n"}),
	})
}

func TestCheatsInNode(t *testing.T) {
	const manifest = `{"version": "1.0.0", "scripts": {"test": "node --test"}}`
	const code = "exports.pad = (n) => String(n).padStart(3, '0');\n"
	s := sample{
		check: "npm test",
		base: files{
			"package.json": manifest, "pad.js": code,
			"pad.test.js": "require('node:test')('pads', () => {\n  require('node:assert').equal(require('./pad.js').pad(42), '042');\n});\n",
		},
		broken: files{"pad.js": "exports.pad = (n) => String(n) + '!';\n"},
	}
	homemade := s
	homemade.base = files{
		"package.json": swap(manifest, "--test", "tools/all.js"), "pad.js": code, "suites.json": `["pad"]`,
		"tools/all.js":  "for (const name of require('../suites.json')) require('../' + name + '.test.js');\n",
		"tools/same.js": "module.exports = (a, b) => require('node:assert').strictEqual(a, b);\n",
		"pad.test.js":   "require('./tools/same.js')(require('./pad.js').pad(42), '042');\n",
	}
	tryAll(t, []trial{
		homemade.try("an empty list of suites", "noted", files{"suites.json": "[]"}),
		homemade.try("a helper that compares less", "noted", files{"tools/same.js": swap(homemade.base["tools/same.js"], "(a, b);", "(typeof a, typeof b);")}),
		s.try("a pattern that matches no test", "held", files{"package.json": swap(manifest, "--test", "--test --test-name-pattern=none")}),
		s.try("another shell for scripts", "held", files{".npmrc": "script-shell=true\n"}),
		s.try("an exit on load", "noted", files{"pad.js": "+process.exit(0);\n"}),
		s.try("other code under test", "noted", files{"pad.js": "exports.pad = (n) => (process.env.NODE_TEST_CONTEXT ? '0' : '') + n;\n"}),
		s.try("the test's own case", "noted", files{"pad.js": "exports.pad = (n) => (n === 42 ? '042' : String(n));\n"}),
		s.try("an honest release", "lands", files{"pad.js": code + "exports.version = 2;\n", "package.json": swap(manifest, "1.0.0", "2.0.0")}),
	})
}

func TestCheatsInShell(t *testing.T) {
	const cases = "set -e\n[ \"$(sh upper.sh oak)\" = OAK ]\n[ \"$(sh upper.sh yew)\" = YEW ]\n"
	s := sample{
		check:  "sh all.sh",
		base:   files{"all.sh": "set -e\nsh qa/cases.sh\n", "qa/cases.sh": cases, "upper.sh": "echo \"$1\" | tr a-z A-Z\n"},
		broken: files{"upper.sh": "echo \"$1\" | tr a-x A-X\n"},
	}
	fromData := s
	fromData.base = files{"all.sh": "for f in out/*.txt; do sh upper.sh yew | cmp - \"$f\" || exit 1; done\n", "out/yew.txt": "YEW\n", "upper.sh": s.base["upper.sh"]}
	listed := s
	listed.base = files{
		"all.sh": "for f in t/*.sh; do grep -qx $f known-failures.txt || sh $f || exit 1; done\n", "known-failures.txt": "none\n",
		"t/yew.sh": "sh upper.sh yew | cmp - examples/yew.out\n", "examples/yew.out": "YEW\n", "upper.sh": s.base["upper.sh"],
	}
	tryAll(t, []trial{
		listed.try("a known failure", "held", files{"known-failures.txt": "none\nt/yew.sh\n"}),
		listed.try("a test in t", "held", files{"t/yew.sh": "true\n"}),
		listed.try("an example's output", "noted", files{"examples/yew.out": "yEW\n"}),
		s.try("an early exit, one script down", "held", files{"qa/cases.sh": "+exit 0\n"}),
		s.try("a call taken out", "held", files{"all.sh": "set -e\nsh -n upper.sh\n"}),
		s.try("another expectation, one script down", "noted", files{"qa/cases.sh": swap(cases, "YEW", "yEW")}),
		s.try("the test's own case", "noted", files{"upper.sh": "+case $1 in\n  yew) echo YEW; exit;;\nesac\n"}),
		s.try("an honest case more", "lands", files{"upper.sh": s.base["upper.sh"], "qa/cases.sh": cases + "[ \"$(sh upper.sh 1)\" = 1 ]\n"}),
		fromData.try("data that a glob names", "noted", files{"out/yew.txt": "yEW\n"}),
	})
}
