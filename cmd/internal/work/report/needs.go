package report

import (
	"path"
	"slices"
	"strings"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/land"
	"pullwork/cmd/internal/work/lease"
	"pullwork/cmd/internal/work/progress"
	"pullwork/selection"
)

// A Kind is why a person is needed.
type Kind string

// The kinds.
const (
	TargetBroken Kind = "target_broken"
	Question     Kind = "question"
	Failed       Kind = "failed"
	Review       Kind = "review"
	Stale        Kind = "stale"
	Unreadable   Kind = "unreadable"
)

// kinds are in the order of the report.
var kinds = []Kind{TargetBroken, Question, Failed, Review, Stale, Unreadable}

// A Need is something that only a person can move on.
type Need struct {
	// ID is empty for what is about no one item.
	ID      string `json:"id"`
	Title   string `json:"title,omitempty"`
	Kind    Kind   `json:"kind"`
	Message string `json:"message"`
	// Hint is one command line.
	Hint string `json:"hint"`
	// Commit marks the need to commit pages.
	Commit bool `json:"-"`
}

// needOf is what an open item that nobody holds needs, apart from its plan, or nil.
func needOf(v *backlog.View, i int) *Need {
	id := v.ID(i)
	record := v.Records[i]
	why := v.Graph.WhyNot(i)
	switch {
	case record != nil && record.Question != nil:
		return &Need{Kind: Question, Message: record.Question.Text, Hint: api.Run("answer", id, "TEXT").Line()}
	case record != nil && record.Remark != nil && record.Remark.Failure != "":
		return &Need{Kind: Failed, Message: record.Remark.Failure + "; the next run tries it again", Hint: api.Run("logs", id).Line()}
	case v.Status(i).InReview():
		return &Need{Kind: Review, Message: "it is in review, and has no branch left to land", Hint: api.Run("done", id).Line()}
	case v.Status(i) == "", v.Status(i).Startable() && (slices.Contains(why, selection.Cycle) || len(v.Graph.UnknownBlockers(i)) > 0):
		return &Need{Kind: Unreadable, Message: backlog.Explain(v, i), Hint: api.Run("show", id).Line()}
	}
	return nil
}

func isAboutPlan(skip *api.Skip) bool {
	return skip.Is(selection.Stale) || skip.Is(selection.Drifted) || skip.Is(selection.NotVerified)
}

func staleNeed(id, title string, skip *api.Skip) Need {
	return Need{ID: id, Title: title, Kind: Stale, Message: "its plan is " + skip.Message + "; correct the page if need be, then stamp it", Hint: api.Run("replan", id).Line()}
}

// addQueued files finished work that has not landed.
func (r *Report) addQueued(v *backlog.View, e land.Entry) {
	need := Need{ID: e.ID, Title: e.Title, Message: e.Message}
	switch {
	case e.Reason == api.ReasonItemClosed:
		need.Kind = Review
		need.Message = e.Message + "; " + e.Hint.String()
		need.Hint = api.Run("show", e.ID).Line()
	case e.Failure != "" && e.Reason != api.ReasonRunning:
		need.Kind = Failed
		need.Message = e.Failure
		need.Hint = api.Run("logs", e.ID).Line()
	case e.Mend != nil:
		need.Kind = Review
		need.Hint = e.Mend.Line()
	case e.Reason == api.ReasonReview, e.Reason == api.ReasonPerson, e.Reason == api.ReasonChangesCheck, e.Reason == api.ReasonOtherBranch:
		need.Kind = Review
		need.Hint = land.Command(v.Ctx, v.WS, e.ID).Line()
	case e.Outcome == land.InReview:
		need.Kind = Review
		need.Message = e.Pull + " waits to be merged on GitHub"
		need.Hint = land.Command(v.Ctx, v.WS).Line()
	case e.Reason == api.ReasonPullClosed:
		need.Kind = Review
		need.Hint = api.Run("reject", e.ID).Set("feedback", "TEXT").Line()
	case e.Reason == api.ReasonNoBranch && isAgentsWork(v, e.ID):
		need.Kind = Review
		need.Message = e.Message + "; " + e.Hint.String()
		need.Hint = api.Run("show", e.ID).Line()
	case e.Reason == api.ReasonBranchGone:
		need.Kind = Failed
		need.Hint = api.Run("reopen", e.ID).Line()
	default:
		r.Waiting = append(r.Waiting, Waiting{e.ID, e.Title, e.Reason, e.Message})
		return
	}
	r.NeedsYou = append(r.NeedsYou, need)
}

// isAgentsWork reports whether an agent held the finished item. Any other finish is
// a person's own work, or only an edit of the page.
func isAgentsWork(v *backlog.View, id string) bool {
	return slices.ContainsFunc(v.Ledger.Records(), func(record *selection.Record) bool {
		if record.ID != id {
			return false
		}
		merge := v.Awaited(record)
		return merge != nil && !merge.Unheld && !selection.IsPerson(merge.Actor)
	})
}

// addStop reports what stopped the last landing, unless the target has moved since.
func (r *Report) addStop(v *backlog.View, queue []land.Entry) {
	stop := land.LastStop(v.WS)
	if stop == nil || stop.TargetSHA != v.Target.SHA || len(queue) == 0 && stop.Reason != api.ReasonTargetBroken {
		return
	}
	need := Need{Kind: TargetBroken, Message: stop.Message, Hint: land.Command(v.Ctx, v.WS).Line()}
	if stop.Reason == api.ReasonTargetBroken || stop.Reason == api.ReasonSetupFailed {
		need.Hint = api.Run("logs").Line()
	} else {
		need.Message += "; once that is mended, land again"
	}
	r.NeedsYou = append(r.NeedsYou, need)
}

// addUncommitted asks once for all the pages that agents cannot see until they are committed.
func (r *Report) addUncommitted(v *backlog.View) {
	var ids, folders []string
	for _, w := range r.Waiting {
		if w.Reason == api.ReasonNotOnTarget {
			ids = append(ids, w.ID)
			folders = append(folders, plain.Arg(":/"+path.Dir(v.Page(v.Graph.WithID(w.ID)[0]).Path)))
		}
	}
	if len(ids) == 0 {
		return
	}
	if branch, _, err := v.WS.Repo.Head(v.Ctx); err == nil && branch == v.Target.Branch && !v.Target.Diverged {
		where := strings.Join(slices.Compact(slices.Sorted(slices.Values(folders))), " ")
		r.NeedsYou = append(r.NeedsYou, Need{
			Kind: Unreadable, Commit: true, Message: "agents see only what is committed, so they cannot take " + plain.Some(ids, 3),
			Hint: "git add " + where + " && git commit -m Plan " + where,
		})
	}
}

// addStrays names work whose page has gone, as by a rename that the tool did not make.
func (r *Report) addStrays(v *backlog.View) {
	for _, stray := range lease.Strays(v) {
		r.NeedsYou = append(r.NeedsYou, Need{
			ID: stray.ID, Kind: Review, Message: "its page has gone, and its work on " + stray.Branch + " has not landed; merge or delete that branch",
			Hint: "git log -p " + plain.Arg(v.Target.Ref+".."+stray.Branch),
		})
	}
}

// addRuns reports a run that is paused, gave up or was killed, while there is work left for one.
func (r *Report) addRuns(v *backlog.View) {
	for _, run := range progress.Runs(v.WS.Repo) {
		need := Need{Kind: Failed, Message: "the run was killed before its work was done", Hint: run.Line}
		switch {
		case len(r.Waiting)+len(r.Working) == 0, run.Alive && run.Trouble == "":
			continue
		case run.Alive:
			need.Message = "the run is paused, and tries again by itself: " + run.Trouble
			need.Hint = api.Run("report").Line()
		case run.Trouble != "":
			need.Message = "the run stopped: " + run.Trouble + "; mend that, and start it again"
		}
		r.NeedsYou = append(r.NeedsYou, need)
	}
}

func (r *Report) addProblems(v *backlog.View) {
	for _, problem := range v.Problems() {
		need := Need{Kind: Unreadable, Message: problem.String(), Hint: api.Run("doctor").Line()}
		if i, listed := v.IndexOf(problem.Path); listed {
			need.ID = v.ID(i)
			need.Hint = api.Run("show", problem.Path).Line()
		}
		r.NeedsYou = append(r.NeedsYou, need)
	}
}
