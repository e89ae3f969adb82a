package runner

import (
	"slices"
	"strings"

	"pullwork/cmd/internal/config"
	"pullwork/cmd/internal/fleet/agents"
	"pullwork/cmd/internal/fleet/denials"
	"pullwork/cmd/internal/work/api"
	"pullwork/gitstore"
	"pullwork/gitstore/changes"
	"pullwork/gitstore/gitenv"
	"pullwork/gitstore/githooks"
)

// checkAllowed refuses a run whose client cannot be given what the config allows.
func (p *Plan) checkAllowed() error {
	if p.Agent == nil {
		return nil
	}
	if err := p.Agent.Refuses(p.Settings.Allow); err != nil {
		return api.Usage(err.Error(), "under `allow` in "+config.Path+", write only a program and its first arguments, such as `docker compose`")
	}
	return nil
}

// describe tells a preset of the project and of the worktree here.
func (a *attempt) describe(here *gitstore.Repo, environ []string) (_ agents.Job, err error) {
	job := agents.Job{
		Prompt: a.taken.Prompt, Worktree: here.Root, GitDir: here.GitDir(), CommonDir: here.CommonDir,
		Board: a.ws.PageFile(a.ctx, a.taken.Worktree, a.ws.Board.Dir()), Remote: a.ws.Remote != nil || a.ws.Config.GitHub.On(),
		Check: a.commands.Check, Setup: a.commands.Setup, CheckTimeout: a.commands.Timeout, Allow: a.settings.Allow,
		Args: a.fleet.Command[1:], Environ: environ,
	}
	for _, item := range a.taken.Items {
		job.Verify = append(job.Verify, item.Verify...)
	}
	job.Manifests, err = a.manifests()
	if err != nil {
		return agents.Job{}, err
	}
	return job, a.describeGit(&job, here)
}

// manifests come from the target, so that no agent can widen what the next one may run.
func (a *attempt) manifests() ([]string, error) {
	target, err := a.ws.Target(a.ctx)
	if err != nil || target.SHA == "" {
		return nil, err
	}
	return changes.In(a.ws.Repo).Paths(a.ctx, target.SHA, agents.IsManifest)
}

func (a *attempt) describeGit(job *agents.Job, repo *gitstore.Repo) (err error) {
	job.Branch, _, err = repo.Head(a.ctx)
	if err != nil {
		return err
	}
	job.Hooks, err = githooks.Dir(a.ctx, repo)
	if err != nil {
		return err
	}
	settings, err := repo.Config(a.ctx)
	for key, values := range settings {
		isHelper := strings.HasPrefix(key, "credential.") && strings.HasSuffix(key, ".helper")
		if !isHelper && key != "core.sshcommand" {
			continue
		}
		for _, value := range values {
			job.Reach = append(job.Reach, gitenv.Setting{Key: key, Value: value})
		}
	}
	// A helper for one host may begin by emptying the list, so it comes after those for all.
	slices.SortStableFunc(job.Reach, func(x, y gitenv.Setting) int { return len(x.Key) - len(y.Key) })
	return err
}

// recordDenials keeps what the client refused for the report, under the attempt's first item.
func (a *attempt) recordDenials(out *output) {
	if out.transcript == nil {
		return
	}
	id := a.taken.Items[0].ID
	attempt := denials.Attempt{Item: a.keepers[0].Key().Item, ID: id, Client: a.fleet.Agent.Name, Ended: a.ws.Now()}
	attempt.Denials, attempt.More = out.transcript.Denials()
	if err := denials.Keep(a.ws.Repo, attempt); err != nil {
		a.fleet.Observer.Note("warning", "the report will not name the commands that were refused to "+id+": "+api.AsError(err).Error())
	}
}
