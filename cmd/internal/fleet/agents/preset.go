package agents

import (
	"os"
	"slices"
	"strings"
	"time"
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
	// modeVariable, if the user has set it, counts as such a flag.
	modeVariable string
	// unconfined is the mode for a sandbox of the caller's.
	unconfined []string
	// permit spells what else the job needs.
	permit func(Job) (permissions, error)
	// heartbeat is set for a client that stops a silent command. It returns how often one must print.
	heartbeat func(Job) time.Duration
	// listsCommands marks a client that runs only the commands that it was given.
	listsCommands bool
	// readsMentions marks a client that takes @PATH in its prompt as a file to attach.
	readsMentions bool
	read          func(*Transcript, []byte) error

	// model is the flag that chooses one. modelSetting is set if other arguments can too.
	model        choice
	modelSetting func(args []string) string
	// namesProvider marks a client that spells a model as PROVIDER/MODEL.
	namesProvider bool
	// limit is set for a client with a cap of its own. It gives no flags if the user's is lower, and otherwise takes that from args.
	limit        func(terms Terms, environ, args []string) (flags, rest []string)
	measuresCost bool
	sessions     *sessionFormat
	stopSignal   os.Signal
	homes        func(environ []string) []string

	// confine spells that a reviewer may only read, and choices are the user's flags that it keeps.
	confine         func(Reading) (permissions, error)
	choices         []choice
	reviewerImports bool
	// exited and logged are set for a client that tells more by its status, or by a line on its standard error.
	exited  func(e *ending, status int)
	logged  func(t *Transcript, line string)
	silence string
}

// permissions are the arguments and variables that allow something.
type permissions struct {
	args, env []string
	// note tells the agent how to use them, after the prompt.
	note string
}

var (
	longModel    = choice{long: "--model"}
	shortModel   = choice{long: "--model", short: "-m"}
	codexProfile = choice{long: "--profile", short: "-p"}
	codexConfig  = choice{long: "--config", short: "-c"}
)

var presets = []Preset{
	{
		Name:          "claude",
		Package:       "@anthropic-ai/claude-code",
		args:          []string{"-p", "--output-format", "stream-json", "--verbose", "--include-partial-messages"},
		mode:          []string{"--permission-mode", "acceptEdits"},
		modeFlags:     []string{"--permission-mode", "--dangerously-skip-permissions"},
		unconfined:    []string{"--permission-mode", "acceptEdits"},
		permit:        permitClaude,
		listsCommands: true,
		readsMentions: true,
		read:          readClaude,
		model:         longModel,
		limit:         limitClaude,
		measuresCost:  true,
		stopSignal:    os.Interrupt,
		homes:         claudeHomes,
		confine:       confineClaude,
		choices:       []choice{longModel, {long: "--fallback-model"}, {long: "--effort"}},
	},
	{
		Name:    "codex",
		Package: "@openai/codex",
		// A login shell would replace the PATH on which git pull-work and the check were found.
		args:         []string{"exec", "--json", "-c", "allow_login_shell=false"},
		mode:         []string{"--sandbox", "workspace-write"},
		modeFlags:    []string{"--sandbox", "-s", "--approve-for-me", "--dangerously-bypass-approvals-and-sandbox", "--yolo"},
		unconfined:   []string{"--sandbox=danger-full-access"},
		permit:       permitCodex,
		read:         readCodex,
		model:        shortModel,
		modelSetting: codexModelSetting,
		limit:        limitCodex,
		sessions:     &codexSessions,
		homes:        codexHomes,
		confine:      confineCodex,
		choices: []choice{
			shortModel, codexProfile, {long: "--oss", alone: true}, {long: "--local-provider"},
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
		unconfined:      []string{"--approval-mode=yolo"},
		permit:          permitGemini,
		listsCommands:   true,
		readsMentions:   true,
		read:            readGemini,
		model:           shortModel,
		homes:           geminiHomes,
		sessions:        &geminiSessions,
		heartbeat:       geminiHeartbeat,
		confine:         confineGemini,
		choices:         []choice{shortModel},
		reviewerImports: true,
		exited:          exitedGemini,
		logged:          loggedGemini,
	},
	{
		Name:          "opencode",
		Package:       "opencode-ai",
		args:          []string{"run", "--format", "json", "--print-logs", "--log-level=ERROR"},
		modeFlags:     []string{"--auto"},
		unconfined:    []string{"--auto"},
		permit:        permitOpencode,
		modeVariable:  opencodeRules,
		listsCommands: true,
		read:          readOpencode,
		model:         shortModel,
		namesProvider: true,
		measuresCost:  true,
		homes:         opencodeHomes,
		confine:       confineOpencode,
		choices:       []choice{shortModel, {long: "--variant"}},
		logged:        loggedOpencode,
		silence:       "it prints nothing while its provider refuses its requests",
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
