package agents

import (
	"slices"
	"strings"
)

// A Preset says how to run one client. Every client reads its prompt from
// standard input, which has no limit on length and needs no quoting.
type Preset struct {
	// Name is also the client's program.
	Name string
	// Package is where npm has it.
	Package string

	// args make the client run once, and print its events as lines of JSON.
	args []string
	// mode lets it edit, unless the user's own arguments have one of modeFlags.
	mode, modeFlags []string
	// permit spells what else the job needs.
	permit func(Job) permissions
	// listsCommands marks a client that runs only the commands that it was given.
	listsCommands bool
	// readsMentions marks a client that takes @PATH in its prompt as a file to attach.
	readsMentions bool
	read          func(*Transcript, []byte) error

	// confine spells that a reviewer may only read, and choices are the user's flags that it keeps.
	confine         func(Reading) (permissions, error)
	choices         []choice
	reviewerImports bool
	// exited is set for a client that may tell of a limit otherwise than by an event.
	exited  func(e *ending, status int, stderr string)
	silence string
}

// permissions are the arguments and variables that allow something.
type permissions struct {
	args, env []string
	// note tells the agent how to use them, after the prompt.
	note string
}

var presets = []Preset{
	{
		Name:          "claude",
		Package:       "@anthropic-ai/claude-code",
		args:          []string{"-p", "--output-format", "stream-json", "--verbose"},
		mode:          []string{"--permission-mode", "acceptEdits"},
		modeFlags:     []string{"--permission-mode", "--dangerously-skip-permissions"},
		permit:        permitClaude,
		listsCommands: true,
		readsMentions: true,
		read:          readClaude,
		confine:       confineClaude,
		choices:       []choice{{long: "--model"}, {long: "--fallback-model"}, {long: "--effort"}},
	},
	{
		Name:    "codex",
		Package: "@openai/codex",
		// A login shell would replace the PATH on which git pull-work and the check were found.
		args:      []string{"exec", "--json", "-c", "allow_login_shell=false"},
		mode:      []string{"--sandbox", "workspace-write"},
		modeFlags: []string{"--sandbox", "-s", "--approve-for-me", "--dangerously-bypass-approvals-and-sandbox", "--yolo"},
		permit:    permitCodex,
		read:      readCodex,
		confine:   confineCodex,
		choices: []choice{
			{long: "--model", short: "-m"}, {long: "--profile", short: "-p"}, {long: "--oss", alone: true}, {long: "--local-provider"},
			{long: "--config", short: "-c", allows: choosesCodexModel},
		},
	},
	{
		Name:    "gemini",
		Package: "@google/gemini-cli",
		// It edits nothing in a folder that it has not been told to trust, and each worktree is new.
		args:            []string{"--output-format", "stream-json", "--skip-trust"},
		mode:            []string{"--approval-mode", "auto_edit"},
		modeFlags:       []string{"--approval-mode", "--yolo", "-y"},
		permit:          permitGemini,
		listsCommands:   true,
		readsMentions:   true,
		read:            readGemini,
		confine:         confineGemini,
		choices:         []choice{{long: "--model", short: "-m"}},
		reviewerImports: true,
		exited:          exitedGemini,
	},
	{
		Name:          "opencode",
		Package:       "opencode-ai",
		args:          []string{"run", "--format", "json"},
		modeFlags:     []string{"--auto"},
		permit:        permitOpencode,
		listsCommands: true,
		read:          readOpencode,
		confine:       confineOpencode,
		choices:       []choice{{long: "--model", short: "-m"}, {long: "--variant"}},
		exited:        exitedOpencode,
		silence:       "it waits in silence while its provider turns it away",
	},
}

// Names lists the clients that have a preset.
func Names() []string {
	names := make([]string, len(presets))
	for i, preset := range presets {
		names[i] = preset.Name
	}
	return names
}

// Find returns the preset of that name, or nil.
func Find(name string) *Preset {
	i := slices.IndexFunc(presets, func(p Preset) bool { return strings.EqualFold(p.Name, name) })
	if i < 0 {
		return nil
	}
	return &presets[i]
}
