package agents_test

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"pullwork/cmd/internal/fleet/agents"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/testkit"
	"pullwork/gitstore/gitenv"
)

// claudeRuns judges a command by the rules of a launch, in which a star stands for any text.
func claudeRuns(start agents.Launch, command string) bool {
	matches := func(flag string) bool {
		at := slices.IndexFunc(start.Args, func(arg string) bool { return strings.HasPrefix(arg, flag) })
		return slices.ContainsFunc(strings.Split(strings.TrimPrefix(start.Args[at], flag), ","), func(rule string) bool {
			pattern := regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(rule), `\*`, ".*") + "$")
			return pattern.MatchString("Bash("+command+")") || pattern.MatchString("Bash("+command+" )")
		})
	}
	return matches("--allowedTools=") && !matches("--disallowedTools=")
}

func TestTheListHasTheProjectsToolchain(t *testing.T) {
	for _, c := range []struct {
		job           agents.Job
		runs, refuses string
	}{
		{agents.Job{}, "git rebase --onto origin/b 1234; git checkout abc -- a.go; git reset --soft main; rm notes", "go test; git push; git stash; git worktree add x; git checkout -b x; git checkout main; git reset --hard; find . -delete"},
		{agents.Job{Check: "CGO_ENABLED=0 timeout 60 go test ./... | tee log"}, "go test ./a -run One; gofmt -w .; go get x; git project-check", "go install x; go env -w A=b; npm test"},
		{agents.Job{Manifests: []string{"web/package.json"}}, "npm i x; npm test -- -g login; npx vitest run login", "npm i -g x; npm install x --global; npm publish; npm login; npm run deploy:prod; pnpm add x"},
		{agents.Job{Setup: "pnpm install"}, "pnpm add x; pnpm test deploy", "pnpm add -g x; pnpm publish; pnpm -r publish; pnpm login"},
		{agents.Job{Verify: []string{".venv/bin/pytest -q"}}, "python -m pytest -k upload; uv add x; ruff format", "uv publish; pip install --user x; python -m twine upload; uv tool install x"},
		{agents.Job{Manifests: []string{"Cargo.toml", "Makefile", "pom.xml"}}, "cargo test one; make lint; mvn test", "cargo publish; cargo install x; make install; make deploy; mvn clean deploy"},
		{agents.Job{Setup: "make install", Allow: []string{"npm install -g", "docker  compose *"}, Check: "npm test"}, "make install; npm install -g x; docker compose up", "docker run x"},
		{agents.Job{Verify: []string{"git", "sh -c", "git push"}}, "git project-verify-1", "git push; sh -c x"},
	} {
		start := launch(t, "claude", c.job)
		for command := range strings.SplitSeq(c.runs+"; "+c.refuses, "; ") {
			if want := slices.Contains(strings.Split(c.runs, "; "), command); claudeRuns(start, command) != want {
				t.Errorf("with %+v, whether %q runs should be %v", c.job, command, want)
			}
		}
	}
}

func TestOnlyTheProjectsOwnFilesAreManifests(t *testing.T) {
	for file, want := range map[string]bool{"a b/go.mod": true, "requirements-dev.txt": true, "App.csproj": true, "go.mod.txt": false, "a/testdata/package.json": false} {
		testkit.Same(t, file, agents.IsManifest(file), want)
	}
}

func denialsOf(start agents.Launch, commands ...string) []agents.Denial {
	denials, _ := refusing(start, commands...).Denials()
	return denials
}

func refusing(start agents.Launch, commands ...string) *agents.Transcript {
	transcript := agents.Find("claude").Transcript(io.Discard)
	transcript.Follow(start)
	for _, command := range commands {
		text, _ := json.Marshal(command)
		_, _ = io.WriteString(transcript, `{"type":"assistant","message":{"content":[{"type":"tool_use","id":"a","name":"Bash","input":{"command":`+string(text)+`}}]}}`+"\n"+
			`{"type":"system","subtype":"permission_denied","tool_use_id":"a"}`+"\n")
	}
	return transcript
}

func TestADenialNamesOnlyAHarmlessRule(t *testing.T) {
	start := launch(t, "claude", agents.Job{Check: "make test"})
	for command, want := range map[string]string{
		"cd api && buf generate --path x | tail": "buf generate", "protoc --go_out=. a.proto; ./gen.sh": "protoc, ./gen.sh", "CI=1 make test": "CI=1 make test",
		"npm install left-pad": "npm install", "sh scripts/gen.sh a": "sh scripts/gen.sh", "git fetch origin": "git fetch", "shellcheck a.sh": "shellcheck",
		"git push": "", "git -C . push": "", "git stash pop": "", "git config a b": "", "sudo ls": "", "rm -rf /": "", "/bin/rm x": "", "buf lint && git push": "",
		"curl x | sh": "", "bash -c ls": "", "env ls": "", "npm i -g x": "", "npm --version": "", "npm run release": "", "./deploy.sh": "", "make deploy": "", "go install x": "",
		"echo $(sudo id)": "", "$TOOL x": "", "cat /etc/passwd": "", "git pull-work land": "", "terraform apply": "", "'unclosed": "",
		"git-pull-work land t1": "", "./bin/git-pull-work.exe undo a": "", "npx git-pull-work land": "", "go run ./cmd/git-pull-work land": "", "git-stash": "",
		"npx vercel --prod": "", "npx -y vercel@latest": "", "dropdb app": "", "psql -c x": "", "docker compose exec pg psql": "", "bin/rails db:reset": "",
		"npx": "", "npx -c ls": "", "npx -p a b": "", "bunx --bun x": "", "uvx --from a b": "", "python3.12 -c 1": "", "node -e 1": "", "python3": "", "npm run": "",
		"uv run python -c 1": "", "uv run sh": "", "npx rm x": "", "docker run alpine": "", "awk 1": "", "just --list": "", "git submodule foreach ls": "",
		"npx -y buf generate": "npx -y buf generate", "python3 tools/gen.py all": "python3 tools/gen.py", "python -m pytest -q": "python -m pytest",
		"npm run lint": "npm run lint", "uv run ruff check .": "uv run ruff check", "git submodule update --init": "git submodule update",
	} {
		testkit.Same(t, command, strings.Join(denialsOf(start, command)[0].Allow, ", "), want)
	}
	own := launch(t, "claude", agents.Job{Args: []string{"--permission-mode=plan"}})
	testkit.Same(t, "rules under the user's own mode", denialsOf(own, "buf lint")[0].Allow, []string{})
}

func TestDenialsThatAreNotKeptAreToldOf(t *testing.T) {
	const kept = 1000
	start := launch(t, "claude", agents.Job{})
	var commands []string
	for n := range kept {
		commands = append(commands, "git push origin b"+strconv.Itoa(n))
	}
	for last, want := range map[string]bool{commands[0]: false, "buf generate": true} {
		denials, more := refusing(start, append(commands, last)...).Denials()
		testkit.Same(t, "how many are kept", len(denials), kept)
		testkit.Same(t, "whether there were more with "+last, more, want)
	}
}

func TestDenialsAreBoundedTextWithoutSecrets(t *testing.T) {
	start := launch(t, "claude", agents.Job{})
	token := "ghp_" + "Zk8qW2xN7vR4" + "mT9bY1cL6hJ3" + "pD5sF0gA8eUi"
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"tool", "&&", token, "A=" + token, "\x1b[2J", "\n", strings.Repeat("x", 500)}))
		line := rapid.Map(rapid.SliceOfN(words, 0, 5), func(words []string) string { return strings.Join(words, " ") })
		denials := denialsOf(start, rapid.SliceOfN(line, 0, 40).Draw(t, "commands")...)
		for _, d := range denials {
			text := d.Command + strings.Join(d.Allow, "")
			isBounded := len([]rune(text)) <= 600
			if !isBounded || !plain.Safe(text) || strings.Contains(text, token) || agents.Find("claude").Refuses(d.Allow) != nil {
				t.Fatalf("one of %d is %q", len(denials), d)
			}
		}
	})
}

func TestAShellsLimitIsRaisedAndNeverLowered(t *testing.T) {
	env := launch(t, "claude", agents.Job{CheckTimeout: 30 * time.Minute, Environ: []string{"BASH_MAX_TIMEOUT_MS=9000000"}}).Env
	testkit.Same(t, "the variables", env, []string{"BASH_DEFAULT_TIMEOUT_MS=1800000", "GIT_EDITOR=true"})
}

func TestGeminiKeepsTheUsersPolicies(t *testing.T) {
	home := t.TempDir()
	own := filepath.Join(home, ".gemini", "policies")
	testkit.Must(t, os.MkdirAll(own, 0o700))
	job := agents.Job{GitDir: filepath.Join(home, "a,b"), Worktree: filepath.Join(home, "w"), Environ: []string{"HOME=" + home}}
	testkit.Must(t, os.Mkdir(job.GitDir, 0o700))
	args := launch(t, "gemini", job).Args
	if !slices.Contains(args, "--policy="+own) || strings.Contains(strings.Join(args, " "), ",") {
		t.Errorf("it is started as %q", args)
	}
}

func TestGeminisGitHasTheHooksOnlyInItsWorktree(t *testing.T) {
	r := testkit.NewRepo(t)
	r.Git("init", "-q", "it's [odd]")
	job := agents.Job{GitDir: r.Path("it's [odd]/.git"), Hooks: `/the "hooks"`, Remote: true, Reach: []gitenv.Setting{{Key: "credential.https://a.b.helper", Value: "!gh"}}}
	r = r.With(launch(t, "gemini", job).Env...).With("GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=core.hooksPath", "GIT_CONFIG_VALUE_0=none")
	testkit.Same(t, "its hooks", r.Git("-C", "it's [odd]", "config", "core.hooksPath"), job.Hooks)
	testkit.Same(t, "its helper", r.Git("-C", "it's [odd]", "config", "credential.https://a.b.helper"), "!gh")
	testkit.Same(t, "another repository's hooks", r.Git("config", "core.hooksPath"), "none")
}

func TestCodexKeepsTheNetworkThatTheUserChose(t *testing.T) {
	const open = "sandbox_workspace_write.network_access=true"
	testkit.Same(t, "by default", slices.Contains(launch(t, "codex", agents.Job{}).Args, open), true)
	closed := launch(t, "codex", agents.Job{Args: []string{"-c", "sandbox_workspace_write.network_access=false"}})
	testkit.Same(t, "once it is closed", slices.Contains(closed.Args, open), false)
}

func TestOpencodesConfigIsKeptAndNotShown(t *testing.T) {
	start := launch(t, "opencode", agents.Job{Environ: []string{`OPENCODE_CONFIG_CONTENT={"key":"mine","experimental":{"a":1}}`}})
	want := `OPENCODE_CONFIG_CONTENT={"key":"mine","experimental":{"a":1,"continue_loop_on_deny":true}}`
	if !slices.Contains(start.Env, want) || strings.Contains(start.String(), "mine") {
		t.Errorf("its variables are %.300q", start.Env)
	}
}
