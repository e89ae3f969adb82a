package standing

import (
	"slices"
	"strings"

	"pullwork/cmd/internal/plain"
	"pullwork/selection"
)

// A Verdict is what is to become of a pull request.
type Verdict struct {
	// Faults are the failures that the work has to be returned for.
	Faults []Check
	// Optional are the failures beside those that are neither required nor the target's. One may be the cause of a fault.
	Optional []Check
	// Update is why the target has to be merged into its branch, if it has to.
	Update Update
	// Excused are the keys of the failures that have been put down to the target, now or before.
	Excused []string
	Wait
}

// An Update is a reason to merge the target into a pull request's branch.
type Update int

// The updates.
const (
	NoUpdate Update = iota
	// CatchUp is for a branch that is behind.
	CatchUp
	// RunAgain is for checks that failed while the target was broken. They need a push even if there is nothing to merge.
	RunAgain
)

// A Wait is what keeps a pull request open.
type Wait struct {
	For selection.PullWait
	// Clauses say why. There are none if it only waits to be merged.
	Clauses []string
	// Way is what a person can do about it.
	Way string
}

// Queued is the wait of a pull request in the merge queue.
func Queued() Wait {
	return Wait{For: selection.WaitsForGitHub, Clauses: []string{inQueue}}
}

const inQueue = "it is in the merge queue"

// A cause is one reason to wait. It holds nothing up if it waits for nobody.
type cause struct {
	waits       selection.PullWait
	clause, way string
}

// A hearing gathers the verdict on one pull request.
type hearing struct {
	Facts
	verdict Verdict
	causes  []cause
	// checks are the head's current ones, and running is set if any has yet to end.
	checks  []Check
	running bool
	upheld  []string
	// optional are the failures that do not count.
	optional []Check
}

// Judge decides what is to become of a pull request.
func Judge(f Facts) Verdict {
	h := &hearing{Facts: f, checks: Current(f.Head.Checks), upheld: slices.Clone(f.Upheld)}
	h.hearBase()
	if f.Details.Queued {
		h.add(selection.WaitsForGitHub, inQueue, "")
		return Verdict{Excused: f.Excused, Wait: h.wait()}
	}
	h.verdict.Excused = slices.Clone(f.Excused)
	h.running = slices.ContainsFunc(h.checks, func(c Check) bool { return c.Result == Running })
	if h.running {
		h.add(selection.WaitsForGitHub, "its checks are running", "")
	}
	for _, c := range h.checks {
		h.hearCheck(c)
	}
	h.hearRemoval()
	h.hearMissingChecks()
	h.hearPeople()
	h.hearState()
	if len(h.verdict.Faults) > 0 {
		h.verdict.Optional = slices.DeleteFunc(h.optional, h.failsOnTarget)
	}
	h.verdict.Wait = h.wait()
	return h.verdict
}

// AfterPush is what a pull request waits for once its branch has been pushed to, so that its checks start again.
func AfterPush(f Facts) Wait {
	h := &hearing{Facts: f, running: true, upheld: f.Upheld}
	h.hearBase()
	h.hearPeople()
	if f.AutoMerge {
		h.add(selection.WaitsForGitHub, "auto-merge is on", "")
	} else {
		h.add(selection.WaitsBriefly, "", "when its checks have passed, "+mergeIt)
	}
	return h.wait()
}

func (h *hearing) hearBase() {
	if h.Retargeted() {
		clause := "its base was changed to " + quoted(h.Target) + ", so a merge would not bring it into " + h.Intended
		h.add(selection.WaitsForPerson, clause, "change its base back to "+h.Intended+" on GitHub")
	}
}

func (h *hearing) failsOnTarget(c Check) bool {
	blame := blameFor(c, h.History)
	return blame == theTarget || blame == anOldTarget
}

func (h *hearing) add(waits selection.PullWait, clause, way string) {
	h.causes = append(h.causes, cause{waits, clause, way})
}

// mention names what holds nothing up.
func (h *hearing) mention(clause string) { h.add("", clause, "") }

// counts reports whether a check has to pass. Where the target requires none, none has been marked optional.
func (h *hearing) counts(c Check) bool {
	required, told := h.Details.Required[c.Name]
	switch {
	case h.Rules.requireNoCheck():
		return true
	case h.State == Unstable && !c.InQueue:
		return false
	case c.Whole: // a required check may be one of the jobs that it lacks
		return true
	case told:
		return required
	case h.Rules.Known && !h.Rules.Unnamed:
		return slices.Contains(h.Rules.Checks, c.Name)
	}
	return true
}

// mayBeOptional reports whether nothing has said that a check counts, and GitHub is about to.
func (h *hearing) mayBeOptional(c Check) bool {
	return h.State == Unknown && !h.Rules.Known && !h.Details.Required[c.Name]
}

func (h *hearing) hearCheck(c Check) {
	way, stopped := waysOn[c.Result]
	switch {
	case !stopped && !c.Result.red():
	case !h.counts(c):
		c.Optional = true
		h.mention(c.Summary())
		if c.Result.red() {
			h.optional = append(h.optional, c)
		}
	case stopped:
		h.add(selection.WaitsForPerson, c.Summary(), way)
	case slices.Contains(h.Returned, c.Key):
		h.upheld = append(h.upheld, c.Summary())
	case h.Head.interrupted(): // its successor may be among what is missing
		h.mention(c.Summary())
	case h.mayBeOptional(c):
		h.add(selection.WaitsBriefly, c.Summary()+", and GitHub has yet to say whether it is required", "")
	default:
		h.hearFailure(c)
	}
}

func (h *hearing) hearFailure(c Check) {
	blame := blameFor(c, h.History)
	wasExcused := slices.Contains(h.Excused, c.Key)
	if blame == theTarget && !wasExcused {
		h.verdict.Excused = append(h.verdict.Excused, c.Key)
	}
	switch {
	case blame == theTarget:
		h.add(selection.WaitsForPerson, "the "+c.title()+" fails on "+h.Target+" too", "get that check to pass on "+h.Target)
	case blame == tooEarly:
		h.add(selection.WaitsForGitHub, c.Summary()+", and "+h.Target+" has yet to finish its own run of it", "")
	case blame == unreadable:
		h.add(selection.WaitsBriefly, c.Summary()+", and the checks of "+h.Target+" cannot be read", "")
	case blame == theWork && !wasExcused:
		h.verdict.Faults = append(h.verdict.Faults, c)
	default:
		h.mention(c.Summary() + " while it failed on " + h.Target + " too")
		if !c.InQueue {
			h.verdict.Update = RunAgain
		}
	}
}

// ForChecks reports whether the removal was for a check that failed.
func (r *Removal) ForChecks() bool {
	reason := strings.ToLower(r.Reason)
	return strings.Contains(reason, "fail") && r.Commit != ""
}

func (h *hearing) hearRemoval() {
	removal := h.Details.Removal
	if removal == nil {
		return
	}
	clause := "it was removed from the merge queue"
	if removal.Reason != "" {
		clause += " (" + quoted(removal.Reason) + ")"
	}
	h.add(selection.WaitsForPerson, clause, "add it to the queue again on GitHub")
	for _, c := range Current(h.QueueChecks) {
		c.InQueue = true
		if c.Result.red() {
			h.hearCheck(c)
		}
	}
}

// hearMissingChecks finds the checks that cannot be read, and those that have not reported.
func (h *hearing) hearMissingChecks() {
	for _, gap := range h.Head.Gaps {
		if gap.Passing {
			h.add(selection.WaitsBriefly, gap.Clause, gap.Way)
		} else {
			h.add(selection.WaitsForPerson, gap.Clause, gap.Way)
		}
	}
	if h.running || len(h.Head.Gaps) > 0 {
		return
	}
	if h.Head.OnlyActions && (h.State == Blocked || h.State == Unstable) {
		h.mention("the token cannot see checks from apps other than GitHub Actions")
	}
	mergeable := h.State == Clean || h.State == Unstable
	for _, name := range h.Rules.Checks {
		reported := slices.ContainsFunc(h.checks, func(c Check) bool { return !c.Whole && c.Name == name })
		if !reported && !mergeable {
			h.add(selection.WaitsBriefly, "the required check "+quoted(name)+" has not reported", "see on GitHub what keeps that check from reporting")
		}
	}
}

// hearPeople finds what is asked of reviewers. Nobody is called for it while a check may yet return the work.
func (h *hearing) hearPeople() {
	ask := func(clause, way string) {
		if h.running {
			h.mention(clause)
		} else {
			h.add(selection.WaitsForPerson, clause, way)
		}
	}
	if h.Draft {
		h.add(selection.WaitsForPerson, "it is a draft", "mark it ready for review on GitHub")
	}
	if len(h.upheld) > 0 {
		ask("it was returned once because "+plain.Some(plain.Distinct(h.upheld), 3)+", and that still stands", "look at it again on GitHub, or reject the item")
	}
	if h.Details.ChangesRequested && len(h.Upheld) == 0 {
		ask("a review asks for changes", "have that review approved or dismissed on GitHub")
	}
	if h.Details.NeedsApproval {
		ask("it needs an approving review", "have it approved on GitHub")
	}
	if h.Details.Unresolved > 0 && h.State == Blocked {
		ask("it has "+plain.Count(h.Details.Unresolved, "unresolved conversation"), "resolve its conversations on GitHub")
	}
}

// hearState deals with GitHub's own word, and with a pull request that nothing else holds up.
func (h *hearing) hearState() {
	// A branch is updated again only once its checks have run, or a busy target would never let them end.
	mayUpdate := !h.Updated || !h.running
	if h.State == Behind && mayUpdate {
		h.verdict.Update = max(h.verdict.Update, CatchUp)
	}
	if h.State == Behind {
		h.mention("it is behind " + h.Target)
	}
	if h.State == Dirty {
		h.add(selection.WaitsBriefly, "GitHub finds a conflict with "+h.Target, "resolve it on GitHub")
	}
	switch {
	case slices.ContainsFunc(h.causes, func(c cause) bool { return c.waits != "" }):
	case h.State == Behind:
		h.add(selection.WaitsBriefly, "", "update its branch on GitHub")
	case h.State == Blocked:
		h.add(selection.WaitsBriefly, "GitHub blocks the merge, and does not say why", "see what its page on GitHub asks for")
	case h.AutoMerge:
		h.add(selection.WaitsForGitHub, "auto-merge is on", "")
	case len(h.checks) == 0 && h.targetHasChecks():
		h.add(selection.WaitsBriefly, "no check has reported", mergeIt)
	case len(h.causes) > 0 || len(h.Remarks) > 0:
		h.add(selection.WaitsForPerson, "it waits to be merged", mergeIt)
	default:
		h.add(selection.WaitsForPerson, "", mergeIt)
	}
}

const mergeIt = "review and merge it on GitHub"

func (h *hearing) targetHasChecks() bool {
	for tip := range h.History {
		return len(tip.Checks) > 0
	}
	return false
}

// urgency lists what a cause may wait for, the most pressing first.
var urgency = []selection.PullWait{selection.WaitsForPerson, selection.WaitsBriefly, selection.WaitsForGitHub, ""}

// wait words the causes, the most pressing first. That one has the way on.
func (h *hearing) wait() Wait {
	slices.SortStableFunc(h.causes, func(a, b cause) int { return slices.Index(urgency, a.waits) - slices.Index(urgency, b.waits) })
	wait := Wait{For: h.causes[0].waits, Way: h.causes[0].way}
	for _, c := range h.causes {
		if c.clause != "" && !slices.Contains(wait.Clauses, c.clause) {
			wait.Clauses = append(wait.Clauses, c.clause)
		}
	}
	const most = 8
	if len(wait.Clauses) > most {
		rest := len(wait.Clauses) - most
		wait.Clauses = append(wait.Clauses[:most], "GitHub shows "+plain.Count(rest, "more reason"))
	}
	wait.Clauses = append(wait.Clauses, h.Remarks...)
	return wait
}
