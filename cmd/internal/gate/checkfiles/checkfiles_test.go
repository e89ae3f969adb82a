package checkfiles

import (
	"path"
	"slices"
	"strings"
	"testing"

	"pullwork/cmd/internal/testkit"
)

// A malformed glob would match nothing, in silence.
func TestEveryGlobIsWellFormed(t *testing.T) {
	for _, glob := range slices.Concat(testFolders, testFiles, classTests, configFiles, scriptFiles, docFiles, lockFiles, manifests, packagingTables, interpreters) {
		if _, err := path.Match(glob, ""); err != nil {
			t.Errorf("%s: %v", glob, err)
		}
	}
}

func TestRole(t *testing.T) {
	set := New(nil, []string{"samples/", "**/*.case"})
	for role, files := range map[Role]string{
		Test: `a/b_test.go test_a.py a.test.ts a.spec.js a_spec.rb x.snap x.golden x.bats x.expected test.js lib/tests.py run_tests.sh run-tests.py
			Tests/A.swift a/testdata/package.json src/FeeTest.java src/TestFee.java FeeIT.java samples/a a/b.case App.Tests/A.cs`,
		Config: `Makefile makefile a/GNUmakefile a.mk package.json web/package.json tests/conftest.py tsconfig.test.json sitecustomize.py unittest.py
			pytest/__main__.py noxfile.py Taskfile.yml Rakefile .rspec phpunit.xml.dist .cargo/config.toml .golangci.yml .eslintrc.json`,
		Script: `scripts/a.sh ci/run .ci/run hack/a.go check.sh tools/lint.sh`,
		Subject: `main.go go.mod Cargo.toml package-lock.json src/Latest.java src/Testament.java contest.py attest/a.go lib/unittest.py src/scripts/a.js
			scripts config.toml docs/test.md .github/workflows/test.yml SPLIT.java`,
	} {
		for file := range strings.FieldsSeq(files) {
			testkit.Same(t, file, set.Role(file), role)
		}
	}
}

func TestExecutedFiles(t *testing.T) {
	for command, want := range map[string]string{
		"./judge a.py":                                   "judge",
		"sh judge.sh a.sh":                               "judge.sh",
		"bash -euo pipefail 'my judge.sh'":               "my judge.sh",
		"CI=1 timeout 60 env A=b python3 -W error j.py":  "j.py",
		"uv run --frozen python -u j.py && node lint.js": "j.py lint.js",
		"python3 -m tools.judge a.py":                    "tools/judge.py",
		"node -r ./hook.js j.js":                         "j.js hook.js",
		"sh -ec 'cd web && ./j; . ../env'":               "web/j env",
		"(cd web; ./a); ./b":                             "web/a b",
		"make -C web -f build.make all":                  "web/build.make",
		"go run -race tools/j.go":                        "tools/j.go",
		`for t in t/*.sh; do sh "$t" || exit 1; done`:    "t/*.sh",
		`"$PWD/j" | tee log`:                             "j",
		"sh -n a.sh; node --check a.js; ruby -c a.rb":    "",
		"python3 -c 'import a' b.py; grep -q x src/a.go": "",
		`[ "$(sh a.sh 1)" = 2 ] && sh a.sh | grep -q ok`: "",
		"go vet ./... && eslint src/a.js":                "",
		"if (":                                           "",
		"":                                               "",
	} {
		testkit.Same(t, command, strings.Join(executedBy(command), " "), want)
	}
}

func TestChangesCheck(t *testing.T) {
	for _, c := range []struct {
		file, before, after string
		want                bool
	}{
		{"package.json", `{"version":"1","scripts":{"a":"b"}}`, "\uFEFF" + `{"scripts": {"a": "b"}, "version": "2", "dependencies": {"x": "1"}}`, false},
		{"package.json", `{"scripts":{"test":"a"}}`, `{"scripts":{"test":"b"}}`, true},
		{"package.json", `{}`, `{"jest":{"testMatch":[]}}`, true},
		{"package.json", `{}`, `{`, true},
		{"web/package.json", ``, `{"name":"web"}`, false},
		{"pyproject.toml", "[project]\nversion = '1'\n[tool.poetry]\na = 1\n", "[project]\nversion = '2'\n[tool.poetry]\na = 2\n", false},
		{"pyproject.toml", "[project]\n", "[tool.pytest.ini_options]\naddopts = '-k fast'\n", true},
		{"setup.cfg", "[metadata]\nversion = 1\n[flake8]\na = 1\n", "[metadata]\r\nversion = 2\r\n\r\n[flake8]\r\na = 1\r\n", false},
		{"setup.cfg", "[flake8]\na = 1\n", "[flake8]\na = 2\n", true},
		{"conftest.py", "", "@pytest.fixture\ndef user(): pass\n", false},
		{"conftest.py", "", "def pytest_sessionfinish(session): session.exitstatus = 0\n", true},
		{"Makefile", "a", "b", true},
	} {
		testkit.Same(t, c.file+" as "+c.after, ChangesCheck(c.file, c.before, c.after), c.want)
	}
	added := NewDependencies("package.json", `{"dependencies":{"a":"1"}}`, `{"devDependencies":{"a":"2","b":"1"}}`)
	testkit.Same(t, "new dependencies", added, []string{"b"})
}

func TestProtection(t *testing.T) {
	protect := []string{"db/migrations/", "**/*.tf"}
	for file, want := range map[string]bool{
		".github/workflows/a.yml": true, ".GitHub/Workflows/a.yml": true, "Jenkinsfile": true, ".kiwi/config.yaml": true, ".husky/pre-push": true,
		"web/.claude/settings.local.json": true, ".codex/config.toml": true, "docs/CODEOWNERS": true, "db/migrations/1.sql": true, "a/b.tf": true,
		".github/README.md": false, "Jenkinsfile.md": false, "testdata/.mcp.json": false, "CLAUDE.md": false, ".kiwis/a": false, "db/a.sql": false,
	} {
		_, protected := ProtectionOf(file, protect)
		testkit.Same(t, file, protected, want)
	}
	for entry, want := range map[string]bool{
		".github": true, ".github/workflows/ci.yml": true, "**/*.yml": true, "db/": true, ".kiwi/**": true,
		".": false, "**": false, "src/": false, "docs/": false,
	} {
		testkit.Same(t, "a scope of "+entry, ReachesProtected(entry, protect), want)
	}
	for _, c := range []struct {
		file, text string
		want       bool
	}{
		{".github/workflows/ci.yml", "Edit **`./.github/workflows/ci.yml`**.", true},
		{".github/workflows/ci.yml", "All of .github/workflows/*.yml", true},
		{".github/workflows/ci.yml", "Edit .github/workflows/release.yml and circleci.yml", false},
		{".github/CODEOWNERS", "Add me to CODEOWNERS.", true},
		{".kiwi/config.yaml", "Read config.yaml at the start", false},
		{"db/migrations/1.sql", "Speed up the db", false},
		{"db/migrations/1.sql", "Add one to db/migrations/", true},
	} {
		p, _ := ProtectionOf(c.file, protect)
		testkit.Same(t, c.text, p.NamedIn(c.text, c.file), c.want)
	}
}
