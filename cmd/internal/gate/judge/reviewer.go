package judge

import (
	"cmp"
	"strings"

	"pullwork/cmd/internal/config"
	"pullwork/cmd/internal/fleet/agents"
	"pullwork/cmd/internal/gate/review"
	"pullwork/cmd/internal/work/api"
)

// A Worker is the client that a run's agents are, with the user's flags for it.
type Worker struct {
	Agent *agents.Preset
	Args  []string
}

// ChooseReviewer returns who reviews: the one that the flags ask for, else the config's, else
// the worker's client. It is nil if nobody does.
func ChooseReviewer(asked, configured config.Review, worker Worker) (*review.Reviewer, error) {
	choice := cmp.Or(asked, configured)
	reviewer := &review.Reviewer{Agent: worker.Agent}
	switch {
	case choice.Off:
		return nil, nil
	case choice.Agent != "":
		reviewer.Agent = agents.Find(choice.Agent)
		if reviewer.Agent == nil {
			return nil, api.Usage("there is no client named "+choice.Agent+" to review with",
				"use one of "+strings.Join(agents.Names(), ", ")+", or review with any command: %s CMD", api.Flag("review"))
		}
	case choice.Command != "":
		reviewer.Agent = agents.Find(choice.Command)
		if reviewer.Agent == nil {
			reviewer.Command = choice.Command
		}
	case worker.Agent == nil:
		return nil, nil
	}
	if reviewer.Agent != nil && reviewer.Agent == worker.Agent {
		reviewer.Args = worker.Args
	}
	return reviewer, nil
}
