package agents_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pullwork/cmd/internal/fleet/agents"
	"pullwork/cmd/internal/testkit"
)

func review(t *testing.T, client string, reading agents.Reading) agents.Launch {
	t.Helper()
	launch, err := agents.Find(client).Review(reading)
	testkit.Must(t, err)
	return launch
}

func TestAReviewerKeepsOnlyTheUsersChoiceOfModel(t *testing.T) {
	for _, c := range []struct{ client, args, kept string }{
		{"claude", "--model opus --dangerously-skip-permissions --allowedTools Bash --settings s.json --effort=high", "--model=opus --effort=high"},
		{"claude", "--model --dangerously-skip-permissions --resume -- --model x", ""},
		{"codex", "-mo3 --yolo -s danger-full-access --oss -p fast --add-dir /", "--model=o3 --oss --profile=fast"},
		{"codex", "-c model_providers.a.name=b -c sandbox_mode=x --config=model_instructions_file=x -c=model=y", "--config=model_providers.a.name=b --config=model=y"},
		{"gemini", "--yolo -m flash --allowed-tools run_shell_command -p hello --model", "--model=flash"},
		{"opencode", "--auto --agent build -c --variant max -m=a/b", "--variant=max --model=a/b"},
	} {
		reading := agents.Reading{Scratch: t.TempDir(), Environ: []string{"HOME=" + t.TempDir()}}
		usual := review(t, c.client, reading).Args
		reading.Args = strings.Fields(c.args)
		testkit.Same(t, c.args, review(t, c.client, reading).Args, slices.Concat(usual, strings.Fields(c.kept)))
	}
}

func TestAReviewersPromptAttachesNoFile(t *testing.T) {
	for _, client := range []string{"claude", "gemini"} {
		if prompt := review(t, client, agents.Reading{Prompt: "See @notes", Scratch: t.TempDir()}).Stdin; !strings.HasPrefix(prompt, `See \@notes`) {
			t.Errorf("%s is told %q", client, prompt)
		}
	}
}

func TestCodexReviewsWithoutTheUsersServers(t *testing.T) {
	home := t.TempDir()
	for name, text := range map[string]string{
		"config.toml": "[mcp_servers.'a.b']\ncommand = 'x'\n", "fast.config.toml": "mcp_servers.c.url = 'x'\n", "other.config.toml": "[mcp_servers.d]\n",
	} {
		testkit.Must(t, os.WriteFile(filepath.Join(home, name), []byte(text), 0o600))
	}
	args := review(t, "codex", agents.Reading{Args: []string{"-p", "fast"}, Environ: []string{"CODEX_HOME=" + home}}).Args
	if !slices.Contains(args, `--config=mcp_servers={"a.b"={enabled=false},"c"={enabled=false}}`) {
		t.Errorf("it is started as %q", args)
	}
}

func TestOpencodeReviewsWithTheUsersProvider(t *testing.T) {
	const variable = "OPENCODE_CONFIG_CONTENT="
	env := review(t, "opencode", agents.Reading{Environ: []string{variable + `{"model": "a/b", /* mine */ "agent": {"build": {}},}`}}).Env
	if !strings.HasPrefix(env[0], variable+`{"model":"a/b","agent":{"pull-work-reviewer":`) {
		t.Errorf("its variables are %q", env)
	}
	if _, err := agents.Find("opencode").Review(agents.Reading{Environ: []string{variable + "[1"}}); err == nil {
		t.Error("a config that cannot be read was passed over")
	}
}
