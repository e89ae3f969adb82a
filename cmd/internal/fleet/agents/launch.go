package agents

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"pullwork/cmd/internal/plain"
)

// A Job is one item to work on. Its paths are absolute.
type Job struct {
	// Prompt is the file that says what to do.
	Prompt string
	// Worktree is where the client starts, and GitDir that worktree's own git folder.
	Worktree, GitDir string
	// CommonDir is the git folder that all worktrees share.
	CommonDir string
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
}

func (j Job) variable(name string) string { return variable(j.Environ, name) }

func variable(environ []string, name string) string {
	for _, pair := range slices.Backward(environ) {
		if value, ok := strings.CutPrefix(pair, name+"="); ok {
			return value
		}
	}
	return ""
}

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
}

// Launch says how to start the client for a job.
func (p *Preset) Launch(job Job) (Launch, error) {
	prompt, err := os.ReadFile(job.Prompt)
	if err != nil {
		return Launch{}, fmt.Errorf("reading the prompt for %s: %w", p.Name, err)
	}
	terms, args, err := p.under(job.Terms, job.Args)
	if err != nil {
		return Launch{}, err
	}
	job.Args = args
	if job.Sandboxed && !job.has(p.modeFlags...) {
		job.Args = slices.Concat(p.unconfined, job.Args)
	}
	allowed := p.permit(job)
	launch := Launch{Args: slices.Concat([]string{p.Name}, p.args, terms, allowed.args), Env: allowed.env, Stdin: string(prompt) + allowed.note}
	if p.listsCommands {
		launch.Env = append(launch.Env, job.checkAlias()...)
	}
	if !job.has(p.modeFlags...) {
		launch.Args = append(launch.Args, p.mode...)
		if p.listsCommands {
			launch.Stdin += job.commandsNote()
		}
	}
	launch.Stdin = p.withoutMentions(launch.Stdin)
	launch.Args = append(launch.Args, job.Args...)
	return launch, nil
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
		words = append(words, name+"="+plain.Arg(value))
	}
	for _, arg := range l.Args {
		words = append(words, plain.Arg(arg))
	}
	return strings.Join(words, " ")
}
