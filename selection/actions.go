package selection

// An Action is something that a caller can do to an item.
type Action string

// The actions.
const (
	Answer Action = "answer"
	Land   Action = "land"
	Reject Action = "reject"
	// Accept finishes an item in review that has no branch to land.
	Accept Action = "accept"
	// Reoffer gives abandoned work to the next agent.
	Reoffer Action = "reoffer"
	Replan  Action = "replan"
	Claim   Action = "claim"
	Renew   Action = "renew"
	Release Action = "release"
	// Redirect starts a run's agent again with feedback, and Stop ends it.
	Redirect Action = "redirect"
	Stop     Action = "stop"
	// Vouch answers for a stranger's text.
	Vouch Action = "vouch"
)

// ActionFacts are what [State.Actions] needs to know beside the state.
type ActionFacts struct {
	// OwnBranch is set if the unlanded work is on a branch other than the target.
	OwnBranch bool
	// PlanUnfit is set if the caller is being asked to look at the plan.
	PlanUnfit bool
	// Supervised is set if a live run of this clone has an agent on the item, and RunKilled
	// if the item's lease has outlived such a run.
	Supervised, RunKilled bool
	// Unchecked is set if the item is unvouched because its board could not be asked.
	Unchecked bool
}

// Actions lists what makes sense for the caller to do now, the most needed first.
func (s State) Actions(facts ActionFacts) []Action {
	record := s.facts.Record
	mine := record != nil && record.HeldBy(s.caller) && !facts.RunKilled
	unvouched := s.facts.Page.Obstacles.Has(Unvouched) && !s.facts.Page.Closed
	onBranch := s.Unlanded != nil && !s.Leased() && facts.OwnBranch
	landable := onBranch && !s.Unwanted()
	unattended := !s.Leased() && !onBranch
	claimable := unattended && !mine && !s.facts.Page.Closed

	actions := []Action{}
	add := func(action Action, possible bool) {
		if possible {
			actions = append(actions, action)
		}
	}
	add(Vouch, unvouched && !facts.Unchecked)
	add(Redirect, s.Leased() && facts.Supervised)
	add(Stop, s.Leased() && facts.Supervised)
	add(Answer, record.OpenQuestion() != nil)
	add(Land, landable)
	add(Reject, onBranch && s.Rejectable() != nil)
	add(Accept, unattended && s.facts.Page.Status.InReview())
	add(Reoffer, facts.RunKilled || !mine && s.LeftBy() != nil)
	add(Replan, facts.PlanUnfit)
	add(Claim, claimable && !facts.Unchecked)
	add(Renew, mine)
	add(Release, mine)
	return actions
}

// Rejectable returns whose work a rejection would send back, or nil if there is none. Work
// whose page is closed on the target would be offered to nobody, so it cannot be sent back.
func (s State) Rejectable() *Holder {
	page, record := &s.facts.Page, s.facts.Record
	if s.Leased() {
		return nil
	}
	if s.Stranded != nil {
		reopensItsPage := page.Storage != InGit && s.Stranded.ClosedAs == Done
		if !reopensItsPage {
			return nil
		}
	}
	switch {
	case s.Unlanded != nil:
		return &s.Unlanded.Holder
	case record.Returned() != nil && record.Question == nil && !page.Closed:
		return &record.Return.Holder
	}
	return s.LeftBy()
}
