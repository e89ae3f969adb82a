package runner

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"pullwork/cmd/internal/fleet/agents"
	"pullwork/cmd/internal/process"
	"pullwork/cmd/internal/work/api"
)

// findProgram resolves a command as a shell in dir would, so that one which cannot start claims nothing.
func findProgram(dir string, command []string) (string, error) {
	name := command[0]
	path := name
	if isRelativePath(name) {
		here, err := filepath.Abs(dir)
		if err != nil {
			return "", err
		}
		path = filepath.Join(here, name)
	}
	path, err := process.Find(path, command[1:]...)
	if err != nil {
		return "", api.CannotRun(name, err, api.Advise("name a program on PATH, or an executable file; for a shell command, use -- sh -c 'LINE'"))
	}
	return path, nil
}

// findProgram resolves the plan's command.
func (p *Plan) findProgram() (string, error) {
	if p.Agent == nil {
		return findProgram(p.Options.Dir, p.Command)
	}
	path, err := process.FindClient(p.Command[0])
	if err != nil {
		return "", api.CannotRun(p.Command[0], err, api.Advise("install it, as with `npm install -g %s`, and log in", api.Text(p.Agent.Package)))
	}
	return path, nil
}

func isRelativePath(name string) bool { return !filepath.IsAbs(name) && filepath.Base(name) != name }

// command prepares the user's command for what the pass took. For an agent it also
// returns the whole command line, which the user did not write.
func (a *attempt) command() (spec process.Spec, line string, err error) {
	f := a.fleet
	a.commands, err = a.ws.Commands(a.ctx)
	if err != nil {
		return spec, "", err
	}
	a.settings = a.rights()
	spec = process.Spec{
		Path: f.program, Args: slices.Clone(f.Command), Dir: cmp.Or(a.taken.Worktree, f.Options.Dir), Env: agents.WithoutSession(os.Environ()),
		Alone: f.Alone(), Mark: a.mark, Lock: a.job.slot.Lock.Guard,
	}
	if isRelativePath(f.Command[0]) {
		// A script that finds its project from its own path must find the worktree.
		if own, err := findProgram(spec.Dir, f.Command); err == nil {
			spec.Path = own
		}
	}
	if a.taken.Worktree != "" {
		spec.Env = process.WithoutGit(spec.Env)
	}
	spec.Env = append(spec.Env, a.variables()...)
	if a.model != "" {
		spec.Env = append(spec.Env, "KIWI_MODEL="+a.model)
	}
	if a.watch != nil {
		spec.Env = append(spec.Env, a.watch.Env()...)
	}
	if f.Agent != nil {
		line, err = a.launch(&spec)
	} else if f.Alone() {
		spec.Stdin = f.Stdin
	}
	return spec, line, err
}

// variables tell a command, or a set-up, what it is for.
func (a *attempt) variables() []string {
	var ids []string
	for _, item := range a.taken.Items {
		ids = append(ids, item.ID)
	}
	return []string{
		"KIWI_ACTOR=" + a.taken.Actor, "KIWI_ITEM=" + ids[0], "KIWI_ITEMS=" + strings.Join(ids, "\n"),
		"KIWI_PAGE=" + a.ws.PageFile(a.ctx, a.taken.Worktree, a.taken.Items[0].Claim.Path), "KIWI_HANDOFF=" + a.taken.Artifact,
		"KIWI_PROMPT=" + a.taken.Prompt, "KIWI_SLOT=" + strconv.Itoa(a.job.slot.Number), "KIWI_ATTEMPT=" + strconv.Itoa(a.number),
	}
}
