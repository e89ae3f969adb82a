package backlog

import (
	"cmp"

	"pullwork/cmd/internal/work/api"
	"pullwork/selection"
)

// ExplainStranded says that an item's page was closed without its work, and what can be done about that.
func ExplainStranded(v *View, id string, st selection.State) (message string, hint api.Hint) {
	where := cmp.Or(st.Stranded.Branch, st.Stranded.Worktree)
	drop := api.Run("set", id, "status=cancelled")
	open := api.Run("set", id, "status=todo")
	switch closedAs := st.Stranded.ClosedAs; {
	case closedAs == selection.Deleted:
		return "its page has gone, and its work on " + where + " has not landed", api.Advise("merge or delete that branch")
	case st.Unlanded == nil:
		message = id + " was " + ClosedWord(closedAs) + " without the unfinished work on " + where
		return message, api.Advise("drop the work with %s, or have it continued with %s", drop, open)
	case closedAs == selection.Cancelled:
		message = id + " was cancelled, so its work stays on " + where
		return message, api.Advise("drop the work with %s, or let it land with %s", drop, open)
	}
	message = id + " was closed without its work on " + where
	return message, api.Advise("drop the work with %s, or land it with %s", drop, LandCommand(v.Ctx, v.WS, id))
}
