package toolchain

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

// project has files that are given as "name" or "name=content". Git ignores .venv, and any file whose content is "ignored".
func project(files ...string) Project {
	fsys := fstest.MapFS{}
	for _, file := range files {
		name, content, _ := strings.Cut(file, "=")
		fsys[name] = &fstest.MapFile{Data: []byte(content), Mode: 0o755}
	}
	ignored := func(name string) bool {
		return name == ".venv/" || fsys[name] != nil && string(fsys[name].Data) == "ignored"
	}
	return Project{Files: fsys, Ignored: ignored, Installed: func(program string) bool { return program == "go" }}
}

func script(line string) string { return `package.json={"scripts": {"test": "` + line + `"}}` }

func TestFind(t *testing.T) {
	const (
		unittests = "tests/test_a.py=class A(unittest.TestCase): pass"
		pytests   = "tests/test_a.py=def test_a(): pass"
		venv      = "python3 -m venv .venv && .venv/bin/pip install -q "
	)
	for _, test := range []struct {
		check, setup string
		files        []string
	}{
		{"", "", []string{"README.md", "docs/" + script("jest"), "examples/go.mod"}},
		{"go test ./...", "go mod download", []string{"go.mod", "tool/go.mod", "Makefile=check:\n\tlint"}},
		{"go test ./...", "git submodule update --init --recursive", []string{"go.mod", "vendor/modules.txt", ".gitmodules"}},
		{"make test", "go mod download", []string{"go.mod", "Makefile=\ufeffall test: build\r\n"}},
		{"make check", "", []string{"Makefile=.PHONY: test\ntest := 1\nunit-test:\ncheck:"}},
		{"just test", "", []string{"justfile=test *args:\n  run"}},
		{"", "", []string{"justfile=test name:\n  run"}},
		{"cargo test --workspace", "cargo fetch", []string{"Cargo.toml=[workspace]"}},
		{"npm test", "npm ci", []string{script("jest --watchAll=false"), "package-lock.json"}},
		{"npm test", "npm install --no-package-lock", []string{script("echo go && node --test"), "package-lock.json=ignored"}},
		{"CI=true pnpm test", "pnpm install --frozen-lockfile", []string{script("vitest"), "pnpm-lock.yaml"}},
		{"yarn test", "yarn install --frozen-lockfile", []string{script("vitest run"), "yarn.lock"}},
		{"yarn test", "yarn install --immutable", []string{script("jest"), "yarn.lock", ".yarnrc.yml"}},
		{"bun run test", "bun install --frozen-lockfile", []string{script("jest"), "bun.lock"}},
		{"bun test", "bun install --frozen-lockfile", []string{"package.json={}", "bun.lockb", "src/a.test.ts"}},
		{"", "", []string{script(`echo \"Error: no test specified\" && exit 1`)}},
		{"", "", []string{script("jest --watch")}},
		{"", "", []string{script("npm run test:watch")}},
		{"npm run test:ci", "npm ci", []string{`package.json={"scripts": {"test": "mocha -w", "test:ci": "mocha"}}`, "package-lock.json"}},
		{"python3 -m unittest discover -s tests", "", []string{"a.py", unittests}},
		{"python3 -m unittest discover -s tests", "", []string{unittests, "tests/unit/__init__.py", "tests/unit/test_b.py"}},
		{"python3 -m unittest discover -s tests/unit", "", []string{"tests/unit/test_b.py"}},
		{".venv/bin/python -m pytest", venv + "pytest", []string{"a.py", unittests, "tests/unit/test_b.py"}},
		{".venv/bin/python -m pytest", venv + "pytest", []string{"a.py", unittests, "shop/tests/test_b.py"}},
		{".venv/bin/python -m pytest", venv + "pytest", []string{"pyproject.toml", unittests, "tests/docs/test_b.py"}},
		{".venv/bin/python -m pytest", venv + "pytest", []string{"pyproject.toml", "tests/__init__.py", unittests, "tests/a/b/c/test_b.py"}},
		{"PYTHONPATH=src python3 -m unittest", "", []string{"pyproject.toml", "tox.ini=[testenv]", "src/a.py", "tests/__init__.py", unittests}},
		{".venv/bin/python -m tox -e py", venv + "tox", []string{"tox.ini=[testenv]", pytests}},
		{".venv/bin/python -m pytest", venv + "-r requirements.txt pytest", []string{"requirements.txt", unittests}},
		{".venv/bin/python -m pytest", venv + "-e '.[dev]' pytest", []string{"pyproject.toml=[project]\nname='a'\noptional-dependencies.dev=['pytest>7']", pytests}},
		{".venv/bin/python manage.py test", venv + "-r requirements.txt", []string{"requirements.txt=django", "manage.py", "shop/tests.py"}},
		{"uv run --group qa python -m pytest", "uv sync --group qa", []string{"uv.lock", "pyproject.toml=[dependency-groups]\nqa=[\"pytest\", {include-group='x'}]", pytests}},
		{"uv run --with pytest python -m pytest", "uv sync", []string{"pyproject.toml=[tool.uv]", pytests}},
		{"uv run make test", "uv sync", []string{"uv.lock", "pyproject.toml", "Makefile=test:", pytests}},
		{"poetry run python -m pytest", "poetry install", []string{"pyproject.toml=[tool.poetry.group.dev.dependencies]\npytest='*'", pytests}},
		{"", "", []string{"pyproject.toml", "a.py"}},
		{"mvn -B test", "", []string{"pom.xml", "build.gradle"}},
		{"./gradlew --no-daemon test", "", []string{"build.gradle.kts", "gradlew"}},
		{"bundle exec rspec", "bundle install", []string{"Gemfile", ".rspec"}},
		{"", "", []string{"Gemfile=gem 'jekyll'"}},
		{"dotnet test 'My App.sln'", "dotnet restore 'My App.sln'", []string{"My App.sln", "a.csproj"}},
		{"vendor/bin/phpunit", "composer install --no-interaction", []string{"composer.json={}", "phpunit.xml.dist"}},
		{"mix test", "mix deps.get", []string{"mix.exs"}},
		{"go test ./... && npm test", "go mod download && npm ci", []string{"go.mod", script("jest"), "package-lock.json"}},
		{"(cd ./api && go test ./...) && (cd './my web' && npm test)", "(cd ./api && go mod download) && (cd './my web' && npm ci)",
			[]string{"api/go.mod", "my web/" + script("jest"), "my web/package-lock.json"}},
	} {
		if got := project(test.files...).Find("."); got.Check != test.check || got.Setup != test.setup {
			t.Errorf("%q:\n got %q after %q\nwant %q after %q", test.files, got.Check, got.Setup, test.check, test.setup)
		}
	}
}

func TestFindStartsInTheProjectsFolder(t *testing.T) {
	p := project("go.mod", "apps/web/"+script("jest"), "apps/web/yarn.lock", "apps/web/src/a.js")
	got := p.Find("apps/web/src")
	if got.Check != "(cd ./apps/web && yarn test)" || !slices.Equal(got.Keep, []string{"apps/web/node_modules"}) || !slices.Equal(got.Missing, []string{"yarn"}) {
		t.Errorf("found %+v", got)
	}
}
