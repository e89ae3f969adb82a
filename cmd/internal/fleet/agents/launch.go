package agents

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/sandbox"
	"pullwork/gitstore/gitenv"
)

// A Job is one item to work on. Its paths are absolute.
type Job struct {
	// Prompt is the file that says what to do.
	Prompt string
	// Worktree is where the client starts, and GitDir that worktree's own git folder.
	Worktree, GitDir string
	// CommonDir is the git folder that all worktrees share.
	CommonDir string
	// Branch is the one that Worktree has checked out, or "".
	Branch string
	// Hooks is the folder of git's hooks, and Reach are git's settings for reaching a remote.
	Hooks string
	Reach []gitenv.Setting
	// Manifests are the target's files for which [IsManifest] holds.
	Manifests []string
	// Board is the folder of the pages. It lies outside Worktree when git ignores it.
	Board string
	// Check is the project's check, a line for the shell, or "" if it has none.
	Check string
	// Setup and Verify are the project's set-up and the item's own checks, as lines for the shell.
	Setup  string
	Verify []string
	// CheckTimeout is how long the check may take, or zero for any time.
	CheckTimeout time.Duration
	// Allow are more commands that the agent may run, each with any further arguments.
	Allow []string
	// Sandboxed is set if the caller confines the client, which may then run any command.
	Sandboxed bool
	Terms     Terms
	// Remote is set if the leases or the board are on another machine, which finishing an item must reach.
	Remote bool
	// Args are the user's own arguments for the client.
	Args []string
	// Environ is the environment that the client inherits.
	Environ []string

	// hasOwnMode is set if the user has said what the client may do. heartbeat is as for [script.body].
	hasOwnMode bool
	heartbeat  time.Duration
}

func (j Job) variable(name string) string { return sandbox.Variable(j.Environ, name) }

// has reports whether the user's arguments have one of flags.
func (j Job) has(flags ...string) bool {
	return slices.ContainsFunc(j.Args, func(arg string) bool {
		name, _, _ := strings.Cut(arg, "=")
		return slices.Contains(flags, name)
	})
}

// A Launch is how to start a client, in the job's worktree.
type Launch struct {
	// Args start with the program's name.
	Args []string
	// Env holds NAME=VALUE pairs to add to the job's environment.
	Env []string
	// Stdin is the prompt.
	Stdin string

	// These are for [Transcript.Follow]. list is empty unless it is what holds the agent back.
	environ  []string
	list     list
	uncapped bool
}

// Launch says how to start the client for a job.
func (p *Preset) Launch(job Job) (Launch, error) {
	prompt, err := os.ReadFile(job.Prompt)
	if err != nil {
		return Launch{}, fmt.Errorf("reading the prompt for %s: %w", p.Name, err)
	}
	terms, err := p.under(job.Terms, job.Environ, job.Args)
	if err != nil {
		return Launch{}, err
	}
	job.Args = terms.rest
	job.hasOwnMode = job.has(p.modeFlags...) || job.variable(p.modeVariable) != ""
	if p.heartbeat != nil {
		job.heartbeat = p.heartbeat(job)
	}
	allowed, err := p.permit(job)
	if err != nil {
		return Launch{}, fmt.Errorf("preparing %s: %w", p.Name, err)
	}
	launch := Launch{
		Args: slices.Concat([]string{p.Name}, p.args, terms.flags, allowed.args, p.modeFor(job), job.Args),
		// Nobody would close an editor.
		Env:      append(allowed.env, "GIT_EDITOR=true"),
		Stdin:    string(prompt) + allowed.note,
		environ:  job.Environ,
		uncapped: !terms.capped,
	}
	if p.listsCommands {
		launch.addList(job)
	}
	launch.Stdin = p.withoutMentions(launch.Stdin)
	return launch, nil
}

func (p *Preset) modeFor(job Job) []string {
	switch {
	case job.hasOwnMode:
		return nil
	case job.Sandboxed:
		return p.unconfined
	}
	return p.mode
}

// addList tells the agent what it may run, and defines what it runs by another name.
func (l *Launch) addList(job Job) {
	l.Env = append(l.Env, job.aliases()...)
	isListed := !job.hasOwnMode && !job.Sandboxed
	if isListed {
		l.list = job.list()
		l.Env = append(l.Env, job.pipGuard()...)
		l.Stdin += l.list.note()
	}
	if isListed || job.heartbeat > 0 {
		l.Stdin += job.aliasesNote()
	}
}

// withoutMentions keeps the text in a prompt from fetching a file that the agent could not read itself.
func (p *Preset) withoutMentions(prompt string) string {
	if !p.readsMentions || !strings.Contains(prompt, "@") {
		return prompt
	}
	return strings.ReplaceAll(prompt, "@", `\@`) + "\nA backslash was put before each at sign above. It is no part of the text.\n"
}

// String returns the launch as a line for the shell, without its prompt.
func (l Launch) String() string {
	var words []string
	for _, pair := range l.Env {
		name, value, _ := strings.Cut(pair, "=")
		if name == opencodeContent && sandbox.Variable(l.environ, name) != "" {
			value = "..." // the user's keys may be in it
		}
		words = append(words, name+"="+plain.Arg(value))
	}
	for _, arg := range l.Args {
		words = append(words, plain.Arg(arg))
	}
	return strings.Join(words, " ")
}

// Brief is String without the variables, and with each long argument cut short.
func (l Launch) Brief() string {
	const longest = 120
	var words []string
	for _, arg := range l.Args {
		words = append(words, plain.Arg(plain.Clip(arg, longest)))
	}
	return strings.Join(words, " ")
}
