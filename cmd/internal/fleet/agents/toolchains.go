package agents

import (
	"path"
	"slices"
	"strings"
	"sync"
)

// A toolchain is what a developer runs in a project of one kind. Its lists are separated by commas.
type toolchain struct {
	// A project has it if its target has one of manifests, or if one of its own commands has one of programs.
	manifests, programs string
	// commands are allowed with any further arguments, except as forbidden has them. There a star stands for any text.
	commands, forbidden string
}

// outward are the usual names of scripts that reach beyond the worktree.
var outward = []string{"publish", "deploy", "release", "push", "upload"}

var toolchains = sync.OnceValue(func() []toolchain {
	return []toolchain{
		{
			manifests: "go.mod, go.work", programs: "go, gofmt, golangci-lint",
			commands: "go build, go test, go vet, go run, go fmt, go fix, go generate, go get, go mod, go work, go list, go doc, go env, go tool, go version, " +
				"gofmt, goimports, gofumpt, golangci-lint, staticcheck",
			forbidden: "go env -w, go env -u",
		},
		{
			manifests: "package.json", programs: "node, npm, npx, pnpm, yarn, bun",
			commands: "node, npx, npm test, npm run, npm exec, npm install, npm i, npm ci, npm uninstall, npm update, npm ls, npm view, npm pkg, " +
				"tsc, eslint, prettier, biome, jest, vitest",
			forbidden: globally("npm i", "npm u") + ", " + scripts("npm run") + ", npm i* --location*, npx* publish, npx npm, npx semantic-release, npx vercel, npx wrangler deploy",
		},
		{
			manifests: "pnpm-lock.yaml, pnpm-workspace.yaml", programs: "pnpm", commands: "pnpm",
			forbidden: globally("pnpm add", "pnpm i", "pnpm u", "pnpm -") + ", " + scripts("pnpm", "pnpm run") +
				", pnpm -g, pnpm -* publish, pnpm unpublish, pnpm login, pnpm adduser, pnpm config set, pnpm self-update",
		},
		{
			manifests: "yarn.lock", programs: "yarn", commands: "yarn",
			forbidden: scripts("yarn", "yarn run") + ", yarn* npm publish, yarn global, yarn login, yarn npm login, yarn config set",
		},
		{
			manifests: "bun.lock, bun.lockb", programs: "bun, bunx", commands: "bun, bunx",
			forbidden: globally("bun add", "bun i") + ", " + scripts("bun", "bun run") + ", bun upgrade",
		},
		{manifests: "deno.json, deno.jsonc", programs: "deno", commands: "deno test, deno fmt, deno lint, deno check, deno add, deno task", forbidden: scripts("deno task")},
		{
			manifests: "pyproject.toml, setup.py, setup.cfg, requirements*.txt, Pipfile, tox.ini, pytest.ini",
			programs:  "python, python3, pytest, pip, pip3, uv, poetry, pipenv, tox, ruff, mypy",
			commands: "python, python3, pytest, ruff, black, isort, flake8, pylint, mypy, pyright, tox, pip install, pip list, pip show, pip freeze, pip3 install, " +
				".venv/bin/python, .venv/bin/pip, .venv/bin/pytest, .venv/bin/ruff, uv run, uv add, uv remove, uv sync, uv lock, uv venv, uv pip",
			forbidden: "pip* --user, pip* --break-system-packages, python* --break-system-packages, uv pip* --system, python* -m twine, python* setup.py upload, uv run twine",
		},
		{manifests: "poetry.lock", programs: "poetry", commands: "poetry run, poetry add, poetry remove, poetry install, poetry lock, poetry show, poetry check"},
		{manifests: "Pipfile", programs: "pipenv", commands: "pipenv run, pipenv install, pipenv uninstall, pipenv lock, pipenv sync"},
		{
			manifests: "Cargo.toml", programs: "cargo",
			commands: "cargo build, cargo check, cargo test, cargo nextest, cargo run, cargo fmt, cargo clippy, cargo doc, cargo add, cargo remove, cargo update, " +
				"cargo fetch, cargo tree, rustfmt",
		},
		{manifests: "Makefile, makefile, GNUmakefile", programs: "make", commands: "make", forbidden: scripts("make") + ", make install, make uninstall"},
		{manifests: "justfile, Justfile, .justfile", programs: "just", commands: "just", forbidden: scripts("just")},
		{manifests: "Taskfile.yml, Taskfile.yaml", programs: "task", commands: "task", forbidden: scripts("task")},
		{manifests: "CMakeLists.txt", programs: "cmake, ctest", commands: "cmake, ctest, clang-format, clang-tidy", forbidden: anywhere("cmake", "--install", "install")},
		{
			manifests: "pom.xml", programs: "mvn, mvnw", commands: "mvn, ./mvnw",
			forbidden: anywhere("mvn", "deploy*", "release:*") + ", " + anywhere("./mvnw", "deploy*", "release:*"),
		},
		{
			manifests: "build.gradle, build.gradle.kts", programs: "gradle, gradlew", commands: "gradle, ./gradlew",
			forbidden: anywhere("gradle", "publish*", "*:publish*") + ", " + anywhere("./gradlew", "publish*", "*:publish*"),
		},
		{
			manifests: "*.csproj, *.fsproj, *.sln, *.slnx", programs: "dotnet",
			commands: "dotnet build, dotnet test, dotnet run, dotnet format, dotnet restore, dotnet add, dotnet remove, dotnet list",
		},
		{
			manifests: "Gemfile", programs: "bundle, ruby, rspec, rake", commands: "ruby, rspec, rubocop, bundle exec, bundle install, bundle add, bundle remove, bin/rails",
			forbidden: scripts("bundle exec rake") + ", bundle exec cap, bundle exec gem",
		},
		{
			manifests: "composer.json", programs: "php, composer, phpunit",
			commands: "php, composer install, composer require, composer remove, composer update, composer test, vendor/bin/phpunit, vendor/bin/pest, vendor/bin/phpstan",
		},
		{manifests: "mix.exs", programs: "mix", commands: "mix test, mix compile, mix format, mix credo, mix deps.get"},
		{manifests: "Package.swift", programs: "swift", commands: "swift build, swift test, swift run, swift format, swift package resolve"},
		{manifests: "pubspec.yaml", programs: "dart, flutter", commands: "dart test, dart analyze, dart format, dart pub get, dart pub add, flutter test, flutter analyze, flutter pub get, flutter pub add"},
		{manifests: "build.zig", programs: "zig", commands: "zig build, zig test, zig fmt"},
	}
})

// anywhere spells a program with one of words among its arguments.
func anywhere(program string, words ...string) string {
	return program + "* " + strings.Join(words, ", "+program+"* ")
}

// globally spells an installation for the whole machine, by commands that begin as one of starts.
func globally(starts ...string) string {
	var patterns []string
	for _, start := range starts {
		patterns = append(patterns, anywhere(start, "-g", "--global"))
	}
	return strings.Join(patterns, ", ")
}

// scripts spells the outward scripts of task runners.
func scripts(runners ...string) string {
	var patterns []string
	for _, runner := range runners {
		for _, name := range outward {
			patterns = append(patterns, runner+" "+name+"*")
		}
	}
	return strings.Join(patterns, ", ")
}

func listed(list string) []string {
	if list == "" {
		return nil
	}
	return strings.Split(list, ", ")
}

// manifests are the patterns of all toolchains.
var manifests = sync.OnceValue(func() (patterns []string) {
	for _, t := range toolchains() {
		patterns = append(patterns, listed(t.manifests)...)
	}
	return patterns
})

// IsManifest reports whether a file, at any depth, tells of a toolchain. One in a dependency or a test's data does not.
func IsManifest(file string) bool {
	isForeign := func(folder string) bool {
		return slices.Contains(listed("node_modules, vendor, third_party, testdata, fixtures"), folder)
	}
	return isNamed(file, manifests()) && !slices.ContainsFunc(strings.Split(file, "/"), isForeign)
}

func isNamed(file string, patterns []string) bool {
	name := path.Base(file)
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		start, end, hasStar := strings.Cut(pattern, "*")
		return name == pattern || hasStar && strings.HasPrefix(name, start) && strings.HasSuffix(name, end)
	})
}

func (t toolchain) hasManifest(file string) bool { return isNamed(file, listed(t.manifests)) }

// toolchains returns those of the job's project.
func (j Job) toolchains() (found []toolchain) {
	var programs []string
	for _, line := range slices.Concat([]string{j.Check, j.Setup}, j.Verify) {
		for _, c := range callsIn(line) {
			programs = append(programs, c.programs()...)
		}
	}
	for _, t := range toolchains() {
		isRun := slices.ContainsFunc(listed(t.programs), func(program string) bool { return slices.Contains(programs, program) })
		if isRun || slices.ContainsFunc(j.Manifests, t.hasManifest) {
			found = append(found, t)
		}
	}
	return found
}
