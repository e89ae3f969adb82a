package agents

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"pullwork/cmd/internal/plain"
	"pullwork/gitstore/gitenv"

	"github.com/pelletier/go-toml/v2"
)

const codexNote = "\n## Your sandbox\n\nNobody is here to approve a command. You can write only to your worktree, your own branch and the caches of build tools. " +
	"`rm -f` is refused, so leave out `-f`. Git's errors about packed-refs.lock are harmless, but avoid `git cherry-pick` and `git revert`.\n"

func permitCodex(job Job) (permissions, error) {
	if job.Sandboxed && !job.hasOwnMode {
		return permissions{}, nil
	}
	folders, err := job.commitFolders()
	if err != nil {
		return permissions{}, err
	}
	allowed := permissions{
		args: flagged("--add-dir", slices.Concat(folders, job.outsideBoard(), job.caches())),
		// Go builds nothing without a cache to write to, wherever the user's own may be.
		env: []string{"GOCACHE=" + filepath.Join(job.state(), "go-build")},
	}
	if job.Remote {
		allowed.args = append(allowed.args, "-c", codexServer(job.Environ))
		allowed.note = "\n## The sandbox reaches no remote\n\nSo `git pull-work` cannot change an item from your shell. " +
			"Use these tools of the MCP server pull-work in its place, and commit afterwards: `" + strings.Join(ownTools, "`, `") + "`.\n"
	}
	if job.hasOwnMode {
		return allowed, nil
	}
	allowed.note += codexNote
	if err := allowed.closeTemp(job); err != nil {
		return permissions{}, err
	}
	// Git cannot delete a ref there, so its usual rebase would leave a cherry-pick in progress.
	settings := []gitenv.Setting{{Key: "rebase.backend", Value: "apply"}}
	// Without a network no dependency can be installed, and no test can listen on loopback. It must not let the agent push the target.
	if codexSettingsOf(job.Environ, job.Args).Sandbox.Network == nil {
		allowed.args = append(allowed.args, "-c", "sandbox_workspace_write.network_access=true")
		for _, protocol := range []string{"ssh", "https", "http", "git"} {
			settings = append(settings, gitenv.Setting{Key: "protocol." + protocol + ".allow", Value: "never"})
		}
	}
	parameters, err := job.gitSettings(settings)
	allowed.args = append(allowed.args, "-c", "shell_environment_policy.set."+gitParameters+"="+quoted(parameters))
	return allowed, err
}

// closeTemp keeps a repository in a temporary folder from being as open as Codex leaves that folder.
func (p *permissions) closeTemp(job Job) error {
	temp := cmp.Or(job.variable("TMPDIR"), "/tmp")
	if job.liesIn("/tmp") {
		p.args = append(p.args, "-c", "sandbox_workspace_write.exclude_slash_tmp=true")
	}
	if !job.liesIn(temp) {
		return nil
	}
	own, err := os.MkdirTemp(temp, "pull-work-codex-")
	p.env = append(p.env, "TMPDIR="+own)
	return err
}

// serverVariable matches the variables that say who the agent is, and how to reach a remote or GitHub.
var serverVariable = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^((KIWI|GIT|GH|GITHUB|SSH|SSL|XDG|DBUS)_\w+|(?i:\w+_proxy))$`)
})

// codexServer is the setting that adds our MCP server. Codex runs that outside its
// sandbox, so the agent can finish an item while its own git reaches no remote.
func codexServer(environ []string) string {
	var names []string
	for _, pair := range environ {
		if name, _, _ := strings.Cut(pair, "="); serverVariable().MatchString(name) {
			names = append(names, name)
		}
	}
	return fmt.Sprintf(`mcp_servers.pull-work={command="git",args=["pull-work","mcp"],env_vars=[%s],enabled_tools=[%s],default_tools_approval_mode="approve"}`,
		spelled("%q", plain.Distinct(names)), spelled("%q", ownTools))
}

// codexSettings are those of the user's that a preset has to heed.
type codexSettings struct {
	Servers map[string]struct{} `toml:"mcp_servers"`
	Sandbox struct {
		Network *bool `toml:"network_access"`
	} `toml:"sandbox_workspace_write"`
}

// codexTexts returns the user's config, profile and settings in args, each of which outranks those before it.
func codexTexts(environ, args []string) (texts []string) {
	files := []string{"config.toml"}
	profiles, _ := codexProfile.take(args)
	for _, profile := range profiles {
		files = append(files, profile+".config.toml")
	}
	for _, file := range files {
		data, _ := os.ReadFile(filepath.Join(codexHome(environ), file)) // there may be none
		texts = append(texts, string(data))
	}
	settings, _ := codexConfig.take(args)
	return append(texts, settings...)
}

func codexSettingsOf(environ, args []string) (settings codexSettings) {
	for _, text := range codexTexts(environ, args) {
		_ = toml.Unmarshal([]byte(text), &settings) // Codex itself stops at a file that it cannot read
	}
	return settings
}

// limitCodex sets its budget, which leaves out cached tokens and so is reached later than the run's own count.
func limitCodex(terms Terms, environ, args []string) (flags, rest []string) {
	var own struct {
		Features struct {
			Budget struct {
				Limit int64 `toml:"limit_tokens"`
			} `toml:"rollout_budget"`
		}
	}
	for _, text := range codexTexts(environ, args) {
		_ = toml.Unmarshal([]byte(text), &own) // as in codexSettingsOf
	}
	isLower := own.Features.Budget.Limit > 0 && own.Features.Budget.Limit < terms.MaxTokens
	if terms.MaxTokens <= 0 || isLower {
		return nil, args
	}
	budget := codexConfig
	budget.allows = func(setting string) bool {
		return strings.HasPrefix(strings.TrimSpace(setting), "features.rollout_budget")
	}
	_, rest = budget.take(args)
	limit := "features.rollout_budget={enabled=true,limit_tokens=" + strconv.FormatInt(terms.MaxTokens, 10) + ",reminder_at_remaining_tokens=[]}"
	return flagged("--config", []string{limit, "suppress_unstable_features_warning=true"}), rest
}
