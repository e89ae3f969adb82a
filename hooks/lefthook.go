package hooks

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"
)

// lefthookScript is the guard's name among lefthook's scripts. It is a script
// because lefthook skips a command when it sees no changed files, as for a
// commit that only deletes, or the push of a new branch.
const lefthookScript = "pull-work"

// lefthookConfig is a worktree's lefthook settings, its local ones last.
type lefthookConfig struct {
	root  string
	files []string
	// settings holds the files that are YAML or JSON.
	settings []map[string]yaml.Node
}

// lefthookJob is a hook, or one of the things that it runs.
type lefthookJob struct {
	Script   string                 `yaml:"script"`
	UseStdin bool                   `yaml:"use_stdin"`
	Skip     yaml.Node              `yaml:"skip"`
	Only     yaml.Node              `yaml:"only"`
	Scripts  map[string]lefthookJob `yaml:"scripts"`
	Jobs     []lefthookJob          `yaml:"jobs"`
}

func (j lefthookJob) conditional() bool {
	return !j.Skip.IsZero() && j.Skip.Value != "false" || !j.Only.IsZero()
}

func readLefthook(root string) lefthookConfig {
	config := lefthookConfig{root: root}
	for _, name := range []string{"lefthook", ".lefthook", ".config/lefthook", "lefthook-local", ".lefthook-local", ".config/lefthook-local"} {
		for _, extension := range []string{".yml", ".yaml", ".json", ".jsonc", ".toml"} {
			text := readText(filepath.Join(root, name+extension))
			if text == "" {
				continue
			}
			config.files = append(config.files, name+extension)
			var settings map[string]yaml.Node
			if yaml.Unmarshal([]byte(text), &settings) == nil {
				config.settings = append(config.settings, settings)
			}
		}
	}
	return config
}

func (c lefthookConfig) file() string { return append(c.files, "lefthook.yml")[0] }

func (c lefthookConfig) script(hook string) string {
	dir := ".lefthook"
	for _, settings := range c.settings {
		dir = cmp.Or(settings["source_dir"].Value, dir)
	}
	return filepath.Join(c.root, dir, hook, lefthookScript)
}

// entry returns the guard's settings, if the config has any, and whether it runs
// only under some condition.
func (c lefthookConfig) entry(hook string) (guard lefthookJob, listed, conditional bool) {
	for _, settings := range c.settings {
		var group lefthookJob
		if node, ok := settings[hook]; !ok || node.Decode(&group) != nil {
			continue
		}
		conditional = conditional || group.conditional()
		for name, job := range group.Scripts {
			job.Script = name
			group.Jobs = append(group.Jobs, job)
		}
		for _, job := range group.Jobs {
			if job.Script == lefthookScript {
				guard = job
				listed = true
				conditional = conditional || job.conditional()
			}
		}
	}
	return guard, listed, conditional
}

// mayList reports whether lefthook might fail if the guard's script were gone.
func (c lefthookConfig) mayList(hook string) bool {
	if _, listed, _ := c.entry(hook); listed || len(c.settings) == len(c.files) {
		return listed
	}
	for _, name := range c.files {
		if strings.Contains(readText(filepath.Join(c.root, name)), lefthookScript) {
			return true
		}
	}
	return false
}

// obstacle says why lefthook would not run the guard, if it would not.
func (c lefthookConfig) obstacle(hook string) obstacle {
	guard, listed, conditional := c.entry(hook)
	lines := fmt.Sprintf("%s:\n  scripts:\n    %s:\n      runner: sh\n", hook, lefthookScript)
	if hook == PrePush {
		lines += "      use_stdin: true\n"
	}
	switch {
	case !listed && len(c.settings) < len(c.files):
		return obstacle{"lefthook's config is not YAML or JSON, so it was not read", "make sure that " + c.file() + " has the equivalent of these lines", lines}
	case !listed || hook == PrePush && !guard.UseStdin:
		return obstacle{"lefthook's config does not run git pull-work's hook", "add these lines to " + c.file(), lines}
	case conditional:
		return obstacle{problem: "lefthook runs git pull-work's hook only sometimes", fix: "remove `skip` and `only` from that script and its hook in " + c.file()}
	}
	return obstacle{}
}
