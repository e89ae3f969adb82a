package kanban

import (
	"cmp"
	"context"

	"pullwork/cmd/internal/config"
	"pullwork/cmd/internal/gate/judge"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/land"
	"pullwork/cmd/internal/work/workspace"
)

// Terms are how the board lands and undoes: as the config says, and where that is silent, as the
// last run did. The commands are for reading, with control characters spelled out.
type Terms struct {
	// Tag changes with the terms. Only a request that has it gets what is taken from the run.
	Tag   string `json:"tag"`
	Check string `json:"check"`
	Setup string `json:"setup"`
	// Reviewer is a client's name or a command.
	Reviewer string `json:"reviewer"`
	Sandbox  bool   `json:"sandbox"`
	Push     bool   `json:"push"`
	// Style is merge, squash or pr.
	Style string `json:"style"`
	// FromRun names the fields above that are the run's.
	FromRun []string `json:"from_run"`
	// Run is who started that run, and when. It is zero if nothing is the run's, and does not count in Tag.
	Run land.Start `json:"run,omitzero"`
	// LeftOut is the command of the last landing here, if it had a flag that these terms lack.
	LeftOut string `json:"left_out,omitempty"`

	// taken are those of the run's flags that count.
	taken land.RunFlags
}

func termsOf(ctx context.Context, ws *workspace.Workspace, configured workspace.Commands) Terms {
	terms := joinTerms(configured, land.LastRun(ws))
	if terms.lack(backlog.LastLandFlags(ws)) {
		terms.LeftOut = backlog.LandCommand(ctx, ws).Line()
	}
	return terms
}

// unsaid returns those of a run's flags that the config neither has nor contradicts.
func unsaid(configured workspace.Commands, run land.RunFlags) land.RunFlags {
	if configured.Check != "" {
		run.Check = land.Line{}
	}
	if configured.Setup != "" {
		run.Setup = land.Line{}
	}
	if configured.Review.Agent != "" || configured.Review.Command != "" {
		run.Review = land.Line{}
		run.ReviewAgent = ""
	}
	run.Sandbox = run.Sandbox && !configured.Fleet.Sandbox
	byPull := run.PR || configured.Style == config.StylePR
	run.PR = run.PR && configured.Style != config.StylePR
	run.Squash = run.Squash && !byPull && configured.Style != config.StyleSquash
	run.Push = run.Push && !byPull && !configured.Push
	return run
}

func joinTerms(configured workspace.Commands, run land.RunFlags) Terms {
	taken := unsaid(configured, run)
	taken.Started = land.Start{}
	asked, worker := taken.Reviewer()
	reviewer := reviewerName(asked, configured.Review, worker)
	style := configured.Style
	if taken.PR {
		style = config.StylePR
	} else if taken.Squash {
		style = config.StyleSquash
	}
	t := Terms{
		Check:    spelledOut(cmp.Or(taken.Check.Text, configured.Check)),
		Setup:    spelledOut(cmp.Or(taken.Setup.Text, configured.Setup)),
		Reviewer: spelledOut(reviewer),
		Sandbox:  taken.Sandbox || configured.Fleet.Sandbox,
		Push:     style != config.StylePR && (taken.Push || configured.Push),
		Style:    style,
		FromRun:  []string{},
		taken:    taken,
	}
	fromRun := func(field string, is bool) {
		if is {
			t.FromRun = append(t.FromRun, field)
		}
	}
	fromRun("check", taken.Check.Text != "")
	fromRun("setup", taken.Setup.Text != "")
	fromRun("reviewer", reviewer != reviewerName(config.Review{}, configured.Review, judge.Worker{}))
	fromRun("sandbox", taken.Sandbox)
	fromRun("push", taken.Push)
	fromRun("style", taken.PR || taken.Squash)
	t.Tag = tagOf(t)
	if len(t.FromRun) > 0 {
		t.Run = run.Started
	}
	return t
}

// reviewerName is the client's name or the whole command, or "" if nobody reviews.
func reviewerName(asked, configured config.Review, worker judge.Worker) string {
	reviewer, _ := judge.ChooseReviewer(asked, configured, worker) // a landing refuses a wrong one
	if reviewer == nil {
		return ""
	}
	return cmp.Or(reviewer.Client(), reviewer.Command)
}

// lack reports whether a landing had a flag that the terms do not have.
func (t Terms) lack(flags backlog.LandFlags) bool {
	switch {
	case flags.Check != "" && spelledOut(flags.Check) != t.Check:
		return true
	case flags.Setup != "" && spelledOut(flags.Setup) != t.Setup:
		return true
	case flags.Sandbox && !t.Sandbox, flags.Push && !t.Push:
		return true
	}
	return flags.Squash && t.Style != config.StyleSquash || flags.PR && t.Style != config.StylePR
}

// adoptTerms gives the workspace the run's commands, and returns the run's other flags. Without
// a tag it takes nothing from the run, since nobody has seen what that would be.
func adoptTerms(ctx context.Context, ws *workspace.Workspace, tag string) (land.RunFlags, error) {
	if tag == "" {
		return land.RunFlags{}, nil
	}
	configured, err := ws.Commands(ctx)
	if err != nil {
		return land.RunFlags{}, err
	}
	terms := termsOf(ctx, ws, configured)
	if terms.Tag != tag {
		return land.RunFlags{}, api.Fail(api.Refused, api.ReasonTermsChanged,
			"the check, or another setting for landing, has changed since you saw it", "look at them again; nothing was run")
	}
	taken := terms.taken
	if err := cmp.Or(refuseRedacted("check", taken.Check), refuseRedacted("setup", taken.Setup), refuseRedacted("review", taken.Review)); err != nil {
		return land.RunFlags{}, err
	}
	ws.Options.Check = cmp.Or(taken.Check.Text, ws.Options.Check)
	ws.Options.Setup = cmp.Or(taken.Setup.Text, ws.Options.Setup)
	if taken.Sandbox {
		ws.Options.Sandbox = new(true)
	}
	return taken, nil
}

func refuseRedacted(key string, line land.Line) error {
	if !line.Redacted {
		return nil
	}
	return api.Fail(api.Unverified, api.ReasonNoCheck, "the last run's --"+key+" had a secret in it, which was not kept",
		"set `%s: COMMAND` in "+config.Path+", with the secret in a variable, or use a terminal", api.Text(key))
}
