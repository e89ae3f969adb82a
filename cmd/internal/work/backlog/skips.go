package backlog

import (
	"slices"

	"pullwork/cmd/internal/config"
	"pullwork/cmd/internal/work/api"
	"pullwork/selection"
)

// boardSkip names the first of why as the reason, and words all that stands in the way.
func boardSkip(v *View, i int, st selection.State, why []selection.WhyNot) *api.Skip {
	id := v.ID(i)
	skip := &api.Skip{
		ID: id, Reason: api.Reason(why[0]), Message: explainEach(v, i, why), Hint: api.Advise("take other work with %s", api.Run("")),
		Unverified: slices.Contains(why, selection.Unreadable),
	}
	if st.Class != selection.Free && !v.Graph.Finished(i) {
		skip.Message += "; " + st.Why
	}
	switch status := v.Status(i); {
	case skip.Unverified:
		skip.Hint = api.Advise("correct the page by hand")
	case st.Phase == selection.PhaseStranded:
		skip.Message, skip.Hint = ExplainStranded(v, id, st)
	case slices.Contains(why, selection.Unvouched) && !status.Finished():
		skip.Hint = Unvouched(v, i).Hint
	case slices.Contains(why, selection.OpenQuestion):
		skip.Hint = api.Advise("answer it with %s", api.Run("answer", id, "TEXT"))
	case status.Delivered():
		skip.Hint = api.Advise("if it has to be done again, run %s", api.Run("reopen", id))
	case st.Reason == selection.Stalled:
		skip.Hint = api.Advise("its holder's lease lapsed; take it over with %s", api.Run("next", id).With("reclaim"))
	case len(why) == 1 && !status.Startable():
		skip.Hint = api.Advise("if it may be started, run %s", api.Run("set", id, "status=todo"))
	}
	return skip
}

// ClassSkip says that item i is somebody's, and how it could be taken over.
func ClassSkip(v *View, i int, st selection.State, obstacle selection.Class) *api.Skip {
	id := v.ID(i)
	skip := &api.Skip{ID: id, Reason: api.Reason(obstacle), Message: st.Why}
	if st.Class == selection.Mine {
		if where := TakenElsewhere(v, i); where != "" {
			skip.Message += "; it" + where
		}
		skip.Hint = api.Advise("finish it with %s, or give it back with %s", api.Run("done", id), api.Run("release", id))
		if doubt := v.Doubt(v.Records[i]); doubt != nil {
			skip.Message = doubt.Message
			skip.Hint = doubt.Hint
		}
		return skip
	}
	skip.Hint = api.Advise("to take it over, run %s", takeOver(id, st))
	if len(st.Owners) > 0 {
		skip.Hint = api.Advise("ask %s first; %s", api.Text(st.Owners[0]), skip.Hint)
		if obstacle != st.Class {
			skip.Message += ", and it needs the authorization of " + st.Owners[0]
		}
	}
	return skip
}

// takeOver is the command that takes over an item in that state.
func takeOver(id string, st selection.State) api.Command {
	command := api.Run("next", id)
	switch st.Class {
	case selection.Held:
		command = command.With("force")
	case selection.Reclaimable:
		command = command.With("reclaim")
	}
	if len(st.Owners) > 0 {
		command = command.Set("authorized-by", st.Owners[0])
	}
	if st.Class != selection.Reclaimable || len(st.Owners) > 0 {
		command = command.Set("reason", "TEXT")
	}
	return command
}

// Takeover says who left item i, and gives the command that gets it going again.
func Takeover(v *View, i int) (message string, command api.Command) {
	st := v.State(i)
	message = st.Why
	if st.Class != selection.Reclaimable && st.Lapsed != nil {
		message = "the lease of " + st.Lapsed.Actor + " ran out " + api.Span(v.Now.Sub(st.Lapsed.ExpiresAt)) + " ago"
	}
	if st.LeftBy() != nil {
		return message, api.Run("reject", v.ID(i)).Set("feedback", "Finish it")
	}
	return message, takeOver(v.ID(i), st)
}

// PlanSkip says that item i's plan stands in the way, and what would mend that.
func PlanSkip(v *View, i int, j Plan) *api.Skip {
	id := v.ID(i)
	skip := &api.Skip{
		ID: id, Reason: api.Reason(j.Classification), Message: j.words(),
		Hint:       api.Advise("review the plan against today's code, then confirm it with %s", api.Run("replan", id)),
		Unverified: j.Classification == selection.NotVerified,
	}
	if j.Classification == selection.Stale {
		return skip
	}
	skip.Hint = api.Advise("%s; or pass %s REASON", skip.Hint, api.Flag("accept-gap"))
	switch {
	case j.Facts.Unknown != "":
	case v.WS.Config.File == "":
		skip.Hint = api.Advise("%s; or run %s, which writes a config that allows such plans", skip.Hint, api.Run("init"))
	case j.Classification == selection.Drifted:
		skip.Hint = api.Advise("%s; or set accept.drifted in %s", skip.Hint, api.Text(config.Path))
	default:
		skip.Hint = api.Advise("%s; or set accept.missing_base in %s", skip.Hint, api.Text(config.Path))
	}
	return skip
}
