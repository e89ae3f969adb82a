package doctor

import (
	"context"
	"errors"
	"slices"

	"pullwork/cmd/internal/config"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/guard"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore/faults"
	"pullwork/gitstore/state"
)

// A Severity says whether a finding stops work.
type Severity string

// The severities.
const (
	Blocking Severity = "error"
	Advisory Severity = "warning"
)

// A Finding is one thing that is wrong, and its fix.
type Finding struct {
	// Check is config, state, board, leases, remote, github, sandbox, hooks or repository.
	Check    string     `json:"check"`
	Severity Severity   `json:"severity"`
	Reason   api.Reason `json:"reason"`
	Path     string     `json:"path,omitempty"`
	Message  string     `json:"message"`
	// Fix is what to do, or once Repaired what was done and what is left.
	Fix        string `json:"fix"`
	Repairable bool   `json:"repairable"`
	Repaired   bool   `json:"repaired"`
}

// A Diagnosis is all that the checks found. It is also a failure while a
// blocking finding remains.
type Diagnosis struct {
	Findings []Finding `json:"findings"`
	// Checked are the checks that ran. Skipped are those that a finding kept from running.
	Checked []string `json:"checked"`
	Skipped []string `json:"skipped"`
	Assumed
	*api.Error
}

type checkup struct {
	ws     *workspace.Workspace
	repair bool
	result *Diagnosis
}

// Diagnose checks the repository, and with repair applies the fixes that lose
// nothing. It needs neither config nor state to be sound.
func Diagnose(ctx context.Context, o workspace.Options, repair bool) (*Diagnosis, error) {
	o.Quiet = true
	h, err := guard.Open(o)
	if err != nil {
		return nil, err
	}
	d := &checkup{ws: h.WS, repair: repair, result: &Diagnosis{Findings: []Finding{}, Checked: []string{}, Skipped: []string{}, Assumed: Assumed{LeftOut: []LeftOut{}}}}
	d.ws.ActAs(workspace.Identity{}) // the findings are nobody's, and a binding may be damaged
	if h.Unconfigured == nil {
		defer d.ws.Close()
	}
	d.checkConfig(h.Unconfigured)
	d.checkState(ctx)
	if h.Unconfigured == nil {
		d.checkBoardAndLeases(ctx)
		d.checkRemote(ctx)
		d.checkToken(ctx)
		d.checkSandbox(ctx)
	} else {
		d.result.Skipped = append(d.result.Skipped, "board", "leases")
	}
	d.checkHooks(ctx, h)
	d.checkRepository()

	blocking := slices.DeleteFunc(slices.Clone(d.result.Findings), func(f Finding) bool { return f.Severity != Blocking || f.Repaired })
	if len(blocking) > 0 {
		var hint api.Hint
		if slices.ContainsFunc(blocking, func(f Finding) bool { return f.Repairable }) {
			hint = api.Advise("run %s to apply the safe fixes", api.Run("doctor").With("repair"))
		}
		d.result.Error = api.Fail(api.Refused, api.ReasonUnhealthy, "found "+plain.Count(len(blocking), "error"), "%s", hint)
	}
	return d.result, nil
}

// begin starts a check, to which the findings that follow belong.
func (d *checkup) begin(check string) { d.result.Checked = append(d.result.Checked, check) }

func (d *checkup) find(f Finding) {
	f.Check = d.result.Checked[len(d.result.Checked)-1]
	d.result.Findings = append(d.result.Findings, f)
}

func (d *checkup) failed(err error) {
	e := api.AsError(err)
	if e.Hint == nil {
		e.Hint = api.Advise("fix that, then run %s again", api.Run("doctor"))
	}
	d.find(Finding{Severity: Blocking, Reason: e.Reason, Message: e.Error(), Fix: e.Hint.String()})
}

func (d *checkup) checkConfig(failure *api.Error) {
	d.begin("config")
	if failure != nil {
		d.failed(failure)
	} else if d.ws.Config.File == "" {
		d.find(Finding{
			Severity: Advisory, Reason: api.ReasonNoConfig, Path: config.Path,
			Message: "there is no " + config.Path + ", so an item is not offered if the code has changed since it was planned, or if its page does not say when that was",
			Fix:     "run " + api.Run("init").String(),
		})
	}
}

func (d *checkup) checkState(ctx context.Context) {
	d.begin("state")
	for _, fault := range faults.Find(ctx, d.ws.Repo.CommonDir, d.repair) {
		d.find(d.faultFinding(ctx, fault))
	}
	broken := d.ws.Repo.WorktreeState().BrokenLinks()
	if d.repair && len(broken) > 0 {
		d.ws.Repo.WorktreeState().Relink()
	}
	still := d.ws.Repo.WorktreeState().BrokenLinks()
	for _, link := range broken {
		f := Finding{
			Severity: Advisory, Reason: api.ReasonMissingLink, Path: link, Message: link + " does not lead to the shared state; no lease depends on it",
			Fix: "run " + api.Run("doctor").With("repair").String(), Repairable: true,
		}
		if !slices.Contains(still, link) {
			f.Fix = "linked it again"
			f.Repaired = true
		} else if d.repair {
			f.Fix = "move away the file that has that name, or allow symbolic links here"
			f.Repairable = false
		}
		d.find(f)
	}
}

func (d *checkup) faultFinding(ctx context.Context, fault faults.Fault) Finding {
	f := Finding{Severity: Blocking, Reason: api.ReasonStateUnusable, Path: fault.Cause.Path, Message: fault.Cause.Error(), Fix: api.StateFailure(fault.Cause).Hint.String()}
	after := ""
	if last := fault.Last; last != nil {
		f.Message += "; the journal last has " + last.Path + " " + last.Event + " by " + last.Actor
		if d.ws.Now().Before(last.ExpiresAt) {
			f.Message += ", " + api.Until(last.ExpiresAt, d.ws.Now())
			after = "; if " + last.Actor + " is still at work, run " + api.Run("claim", last.Path).Set("actor", last.Actor).String()
		} else if last.Branch != "" {
			after = "; look for its work on " + last.Branch + " before it is offered again"
		}
	}
	switch {
	case fault.SetAside != "":
		f.Reason = api.ReasonStateDamaged
		f.Fix = "moved it to " + fault.SetAside + after
		f.Repairable = true
		f.Repaired = true
		event := state.Event{At: d.ws.Now(), Event: "repaired", Reason: "set " + fault.Cause.Path + " aside as " + fault.SetAside}
		if fault.Last != nil {
			event.Path = fault.Last.Path
			event.ID = fault.Last.ID
		}
		event.Actor = d.repairer(ctx)
		_ = d.ws.Repo.State().Journal().Log(ctx, event) // the repair stands either way
	case errors.Is(fault.Cause, state.ErrDamaged):
		f.Reason = api.ReasonStateDamaged
		f.Fix = "run " + api.Run("doctor").With("repair").String() + " to set it aside" + after
		f.Repairable = true
	case errors.Is(fault.Cause, state.ErrNewerFormat):
		f.Reason = api.ReasonStateNewer
	case errors.Is(fault.Cause, state.ErrLockTimeout):
		f.Reason = api.ReasonLockStuck
	}
	return f
}

// repairer is the caller, for the journal, or "" if that cannot be told.
func (d *checkup) repairer(ctx context.Context) string {
	who, _ := d.ws.ResolveIdentity(ctx)
	return who.Actor
}

func (d *checkup) checkHooks(ctx context.Context, h *guard.Hooks) {
	d.begin("hooks")
	report, err := h.Status(ctx, "")
	if err != nil {
		d.failed(err)
		return
	}
	// Hooks that are off for one reason are one finding.
	type cause struct{ problem, fix string }
	var causes []cause
	names := map[cause][]string{}
	for _, hook := range report.Hooks {
		if c := (cause{hook.Problem, hook.Fix}); !hook.Active {
			if hook.Lines != "" {
				c.fix = api.Run("hooks status").String() + " prints the lines to add"
			}
			if names[c] == nil {
				causes = append(causes, c)
			}
			names[c] = append(names[c], hook.Name)
		}
	}
	for _, c := range causes {
		d.find(Finding{
			Severity: Advisory, Reason: api.ReasonHooksInactive, Path: report.Dir,
			Message: "some git hooks do not protect claimed files (" + plain.Some(names[c], len(names[c])) + "): " + c.problem, Fix: c.fix,
		})
	}
}

func (d *checkup) checkRepository() {
	d.begin("repository")
	if d.ws.Repo.Shallow() {
		d.find(Finding{
			Severity: Advisory, Reason: api.ReasonShallowClone, Message: "the clone is shallow, so a plan older than its history cannot be verified",
			Fix: "run `git fetch --unshallow`",
		})
	}
	if name := d.ws.Repo.State().NetworkFileSystem(); name != "" {
		d.find(Finding{
			Severity: Advisory, Reason: api.ReasonNetworkFileSystem, Path: d.ws.Repo.State().Path(),
			Message: "the lock is on " + name + ", where it may not keep other machines out",
			Fix:     "give each machine its own clone on a local disk, and share leases with " + api.Run("init").With("claims-remote origin").String(),
		})
	}
}
