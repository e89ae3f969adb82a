package toolchain

import (
	"encoding/json"
	"io/fs"
	"path"
	"regexp"
	"strings"

	"pullwork/cmd/internal/plain"
)

// taskRunner finds a target of make, or a recipe of just that needs no argument.
func taskRunner(f folder, target string) recipe {
	rule := regexp.MustCompile(`(?m)^([\w./-]+ +)*` + target + `( +[\w./-]+)* *::?([^=:]|$)`)
	if rule.MatchString(f.read(f.first("GNUmakefile", "makefile", "Makefile"))) {
		return recipe{check: "make " + target, needs: "make"}
	}
	header := regexp.MustCompile(`(?m)^@?` + target + `( +(\*\$?[\w-]+|[+*]?\$?[\w-]+=\S+))* *:([^=]|$)`)
	if header.MatchString(f.read(f.first("justfile", "Justfile", ".justfile"))) {
		return recipe{check: "just " + target, needs: "just"}
	}
	return recipe{}
}

func golang(f folder) recipe {
	if !f.has("go.mod") {
		return recipe{}
	}
	r := recipe{check: "go test ./...", needs: "go"}
	if !f.has("vendor/modules.txt") {
		r.setup = "go mod download"
	}
	return r
}

func rust(f folder) recipe {
	if !f.has("Cargo.toml") {
		return recipe{}
	}
	r := recipe{check: "cargo test", setup: "cargo fetch", needs: "cargo"}
	if manifest := f.read("Cargo.toml"); strings.Contains(manifest, "[workspace]") && !strings.Contains(manifest, "default-members") {
		r.check += " --workspace"
	}
	return r
}

func jvm(f folder) recipe {
	switch {
	case f.has("pom.xml"):
		return wrapped(f, "mvnw", "mvn", "-B test")
	case f.has("build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"):
		return wrapped(f, "gradlew", "gradle", "--no-daemon test")
	}
	return recipe{}
}

// wrapped runs a build tool through the project's own script, if it has one.
func wrapped(f folder, script, program, args string) recipe {
	if !f.has(script) {
		return recipe{check: program + " " + args, needs: program}
	}
	if info, err := fs.Stat(f.Files, path.Join(f.dir, script)); err == nil && info.Mode()&0o100 == 0 {
		return recipe{check: "sh " + script + " " + args, needs: "java"}
	}
	return recipe{check: "./" + script + " " + args, needs: "java"}
}

func ruby(f folder) recipe {
	if !f.has("Gemfile") {
		return recipe{}
	}
	r := recipe{setup: "bundle install", needs: "bundle"}
	switch {
	case f.has(".rspec", "spec/spec_helper.rb"), f.has("spec") && strings.Contains(f.read("Gemfile"), "rspec"):
		r.check = "bundle exec rspec"
	case f.has("bin/rails") && f.has("test"):
		r.check = "bundle exec rails test"
	case f.has("Rakefile") && strings.Contains(strings.ToLower(f.read("Rakefile")), "test"):
		r.check = "bundle exec rake test"
	}
	return r
}

// dotnet names the solution, since dotnet refuses a folder with several. A lone project has to be one of tests.
func dotnet(f folder) recipe {
	file := f.first(f.names("*.sln", "*.slnx")...)
	for _, project := range f.names("*.csproj", "*.fsproj", "*.vbproj") {
		if file == "" && strings.Contains(f.read(project), "Test") {
			file = project
		}
	}
	if file == "" {
		return recipe{}
	}
	return recipe{check: "dotnet test " + plain.Arg(file), setup: "dotnet restore " + plain.Arg(file), needs: "dotnet"}
}

func php(f folder) recipe {
	var manifest struct {
		Scripts struct{ Test json.RawMessage }
		Dev     map[string]string `json:"require-dev"`
	}
	if !f.has("composer.json") || json.Unmarshal([]byte(f.read("composer.json")), &manifest) != nil {
		return recipe{}
	}
	r := recipe{setup: "composer install --no-interaction", needs: "composer", keep: "vendor"}
	switch {
	case manifest.Scripts.Test != nil:
		r.check = "composer test"
	case manifest.Dev["pestphp/pest"] != "":
		r.check = "vendor/bin/pest"
	case f.has("phpunit.xml", "phpunit.xml.dist", "phpunit.dist.xml"):
		r.check = "vendor/bin/phpunit"
	case manifest.Dev["phpunit/phpunit"] != "" && f.has("tests"):
		r.check = "vendor/bin/phpunit tests"
	}
	return r
}

func elixir(f folder) recipe {
	if !f.has("mix.exs") {
		return recipe{}
	}
	return recipe{check: "mix test", setup: "mix deps.get", needs: "mix", keep: "deps"}
}
