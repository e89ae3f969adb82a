package runner

import (
	"slices"
	"strings"

	"pullwork/cmd/internal/config"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
)

// rights returns the run's settings with allow and sandbox_writable as this attempt has them. A change since the
// run began counts once the target has it too, so that an agent gains nothing by editing the main checkout's config.
func (a *attempt) rights() config.Fleet {
	began := a.fleet.Settings
	now := a.commands.Fleet
	if slices.Equal(now.Allow, began.Allow) && slices.Equal(now.SandboxWritable, began.SandboxWritable) {
		return began
	}
	target, err := a.ws.TargetConfig(a.ctx)
	if err != nil {
		a.fleet.Observer.Note("warning", "allow and sandbox_writable stay as they were when the run began: "+api.AsError(err).Error())
		return began
	}
	rights := began
	rights.Allow = agreed(began.Allow, now.Allow, target.Fleet.Allow)
	rights.SandboxWritable = agreed(began.SandboxWritable, now.SandboxWritable, target.Fleet.SandboxWritable)
	waiting := slices.Concat(plain.Without(now.Allow, rights.Allow), plain.Without(now.SandboxWritable, rights.SandboxWritable))
	if len(waiting) > 0 {
		a.fleet.Observer.Note("warning", "an agent was not given "+strings.Join(waiting, ", ")+", which "+config.Path+
			" gained during the run; commit that change on the target branch, or remove it if it is not yours")
	}
	rights.Allow = slices.DeleteFunc(rights.Allow, a.isUnspellable)
	return rights
}

// agreed returns a list as it began, with the changes that both now and target have.
func agreed(began, now, target []string) []string {
	dropped := plain.Without(plain.Without(began, now), target)
	added := plain.Without(plain.Without(now, began), plain.Without(now, target))
	return append(plain.Without(began, dropped), added...)
}

// isUnspellable warns of an entry of allow that the client cannot be given. It is no reason to end a run that has begun.
func (a *attempt) isUnspellable(entry string) bool {
	if a.fleet.Agent == nil {
		return false
	}
	err := a.fleet.Agent.Refuses([]string{entry})
	if err != nil {
		a.fleet.Observer.Note("warning", err.Error()+"; correct it under `allow` in "+config.Path)
	}
	return err != nil
}
