package report

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/queue"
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
	Abandoned    Kind = "abandoned"
	Unvouched    Kind = "unvouched"
	Stale        Kind = "stale"
	Unreadable   Kind = "unreadable"
	Backlog      Kind = "backlog"
)

// kinds are in the order of the report.
var kinds = []Kind{TargetBroken, Question, Failed, Review, Abandoned, Unvouched, Stale, Unreadable, Backlog}

// A Need is something that only a person can move on.
type Need struct {
	// ID is empty for what is about no one item.
	ID      string `json:"id"`
	Title   string `json:"title,omitempty"`
	Kind    Kind   `json:"kind"`
	Message string `json:"message"`
	// Hint is one command line.
	Hint string `json:"hint"`
	// Findings and Explanation are set for work that the gate holds. Show is the command line that shows that work.
	Findings    []selection.Finding `json:"findings,omitempty"`
	Explanation string              `json:"explanation,omitempty"`
	Show        string              `json:"show,omitempty"`
	// Mend has the command lines that show and put right what an agent did outside its worktree.
	Mend []string `json:"mend,omitempty"`
	// Need is as the item's state has it, and Path is that of the item's page. Both are
	// zero for the need of a run.
	Need selection.Need `json:"-"`
	Path string         `json:"-"`
	// occasion, unless it is empty, takes the message's place in [Need.Identity].
	occasion string
}

// word puts an item's need into the report's words.
func (it *item) word(need selection.Need) Need {
	v, id := it.view, it.id
	says := func(kind Kind, message string, hint api.Command) Need {
		return Need{ID: id, Title: it.title, Kind: kind, Message: message, Hint: hint.Line(), Need: need, Path: it.path, occasion: it.occasion()}
	}
	goOn := api.Run("reject", id).Set("feedback", "Remove the blocker, and go on without it")
	switch need {
	case selection.NeedReadable:
		return says(Unreadable, v.ProblemOf(it.index).String(), api.Run("show", it.path))
	case selection.NeedVouching:
		doubt := v.Page(it.index).Unvouched
		message := doubt.Why
		if !doubt.Unchecked {
			message += "; read " + doubt.URL + ", and if agents may act on it, mark it ready with your own login, not an app's token"
		}
		worded := says(Unvouched, message, backlog.MendUnvouched(v, it.index))
		worded.occasion = "" // each change is news
		return worded
	case selection.NeedClosing:
		message := v.Page(it.index).ClosedByStranger + " closed it without write access, so " + v.ID(it.waiters()[it.index]) +
			" waits on it still; if nothing is left to do for it, run " + api.Run("done", id).String() + ", or else read it and open it again"
		return says(Unvouched, message, api.Run("set", id, "status="+string(selection.Todo)))
	case selection.NeedCorrection:
		worded := says(Unreadable, backlog.Explain(v, it.index), api.Run("show", id))
		if v.BlockersAddedOn(it.index) != "" {
			worded.Hint = cmp.Or(it.copyFiledPages(), goOn.Line())
		}
		return worded
	case selection.NeedBlocker:
		blocker, _ := backlog.IdleBlocker(v, it.index)
		why := cmp.Or(backlog.Explain(v, blocker), v.State(blocker).Why)
		message := backlog.Explain(v, it.index) + ", and no run will start " + v.ID(blocker) + ": " + why
		return says(Unreadable, message+"; resolve that, or run "+goOn.String(), api.Run("show", v.ID(blocker)))
	case selection.NeedGoAhead:
		message := v.ID(it.waiters()[it.index]) + " waits on it, and no run takes it from the backlog; do it and run " + api.Run("done", id).String() +
			", or give it to the agents with " + api.Run("set", id, "status=todo").String()
		return says(Backlog, message, api.Run("show", id))
	case selection.NeedAnswer:
		return says(Question, it.record.Question.Text, api.Run("answer", id, "TEXT"))
	case selection.NeedDiagnosis:
		if it.entry != nil {
			return says(Failed, it.record.Failure(), api.Run("logs", id))
		}
		if it.state.Phase == selection.PhaseBlocked {
			return says(Failed, it.record.Failure()+"; now "+backlog.Explain(v, it.index), api.Run("logs", id))
		}
		return says(Failed, it.record.Failure()+"; the next run tries it again", api.Run("logs", id))
	case selection.NeedTakeover:
		message, hint := backlog.Takeover(v, it.index)
		return says(Abandoned, message, hint)
	case selection.NeedReplan:
		return says(Stale, "its plan is "+it.skip().Message+"; correct the page if needed, then confirm the plan", api.Run("replan", id))
	case selection.NeedAcceptance:
		return says(Review, "it is in review, and has no branch left to land", api.Run("done", id))
	case selection.NeedRuling, selection.NeedPullClose, selection.NeedBranch:
		e := it.entry
		if own := queue.Stranded(v, it.record); own != nil && it.Hold() != selection.HoldClosed {
			e = own // its branch may wait for another reason too
		}
		worded := says(Review, e.Message+"; "+e.Hint.String(), api.Run("show", id))
		if stranded := it.state.Stranded; stranded != nil && stranded.ClosedAs == selection.Deleted {
			worded.Hint = showWork(v, stranded.Holder) // there is no page to show
		}
		return worded
	case selection.NeedApproval:
		message := it.entry.Message
		if above := it.entry.Above; len(above) > 0 {
			message += "; built on it, and landing with it: " + plain.Some(above, 5)
		}
		return it.withHoldup(says(Review, message, *cmp.Or(it.entry.Mend, new(backlog.LandCommand(v.Ctx, v.WS, id)))))
	case selection.NeedPullMerge:
		kind := Review
		if it.entry.Outcome != queue.InReview {
			kind = Failed
		}
		return says(kind, it.entry.PullNeed()+"; "+it.stepAfterPull(), backlog.LandCommand(v.Ctx, v.WS))
	case selection.NeedPullVerdict:
		return says(Review, it.entry.Message, api.Run("reject", id).Set("feedback", "TEXT"))
	case selection.NeedRedo:
		return says(Failed, it.entry.Message, api.Run("reopen", id))
	default:
		panic(fmt.Sprint("the report has no words for the need ", need))
	}
}

// stepAfterPull says what the landing is for that comes with the need of a pull request.
func (it *item) stepAfterPull() string {
	switch {
	case it.entry.Standing.Way == "":
		return "the next landing goes on with it"
	case it.RunLands():
		return "once that is done, the run goes on with it, or you can land again"
	}
	return "once that is done, land again"
}

// withHoldup adds to the need for an approval what the gate holds the work for, if it does.
func (it *item) withHoldup(need Need) Need {
	e := it.entry
	if e.Reason != api.ReasonFindings && e.Reason != api.ReasonReviewFailed {
		return need
	}
	if e.Mend != nil {
		need.Message += "; " + e.Hint.String() // its one command is not the only way on
	}
	need.Findings = e.Findings
	need.Explanation = it.record.Submission.Explanation
	need.Show = "git diff " + plain.Arg(e.HeldChange)
	return need
}

// showWork is the command that shows the commits of a holder's that the target lacks.
func showWork(v *backlog.View, h selection.Holder) string {
	if h.Branch == "" {
		return "git -C " + plain.Arg(h.Worktree) + " log -p " + plain.Arg(v.Target.Ref+"..")
	}
	return "git log -p " + plain.Arg(v.Target.Ref+".."+h.Branch)
}

// copyFiledPages is the command that brings here the pages which the item's last holder
// filed, and which only its branch or its worktree has. It is "" if there are none.
func (it *item) copyFiledPages() string {
	v, last := it.view, it.state.Started
	if last == nil {
		return ""
	}
	onlyThere := func(files []string) (paths []string) {
		for _, file := range files {
			if _, listed := v.IndexOf(file); !listed && v.WS.Board.IsPage(file) {
				paths = append(paths, file)
			}
		}
		return paths
	}
	var steps, all []string
	tip := v.Inspector.Tip(last.Holder)
	committed, _ := v.Inspector.ChangedBy(it.record, tip) // what cannot be listed is not offered
	for _, page := range onlyThere(committed) {
		steps = append(steps, "git checkout "+tip[:12]+" -- "+plain.Arg(":/"+page))
		all = append(all, plain.Arg(":/"+page))
	}
	if worktree := v.Inspector.Locate(last.Holder).Worktree.Path; worktree != "" {
		dirty, _ := v.WS.Repo.Dirty(v.Ctx, worktree)
		for _, page := range onlyThere(dirty) {
			// Git refuses to merge the target over an untracked copy, so none is left behind.
			verb := "mv "
			if slices.Contains(committed, page) {
				verb = "cp "
			}
			steps = append(steps, verb+plain.Arg(filepath.Join(worktree, page))+" "+plain.Arg(filepath.Join(v.WS.Repo.Root, page)))
			all = append(all, plain.Arg(":/"+page))
		}
	}
	if len(all) == 0 {
		return ""
	}
	return strings.Join(steps, " && ") + " && " + commitCommand(all)
}

// commitCommand commits some pathspecs, and nothing else.
func commitCommand(pathspecs []string) string {
	where := strings.Join(slices.Compact(slices.Sorted(slices.Values(pathspecs))), " ")
	return "git add " + where + " && git commit -m Plan " + where
}

// addUncommitted asks once for all the pages that agents cannot see until they are committed.
// Off the target's branch a commit would not help, so it says what would.
func (r *Report) addUncommitted(v *backlog.View, items []*item) {
	if len(items) == 0 {
		return
	}
	var ids, folders []string
	for _, it := range items {
		ids = append(ids, it.id)
		folders = append(folders, plain.Arg(":/"+path.Dir(it.path)))
	}
	if detour := backlog.PlanDetour(v); detour != nil {
		r.NeedsYou = append(r.NeedsYou, Need{
			Kind: Unreadable, Need: selection.NeedPageCommit, Hint: detour.Line,
			Message: "no agent can take " + plain.Some(ids, 3) + ": " + detour.Why,
		})
		return
	}
	if branch, _, err := v.WS.Repo.Head(v.Ctx); err != nil || branch != v.Target.Branch {
		return
	}
	r.NeedsYou = append(r.NeedsYou, Need{
		Kind: Unreadable, Need: selection.NeedPageCommit, Hint: commitCommand(folders),
		Message: "agents cannot take " + plain.Some(ids, 3) + ", because they see only pages that are committed",
	})
}
