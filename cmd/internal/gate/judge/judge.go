package judge

import (
	"pullwork/cmd/internal/gate/inspect"
	"pullwork/cmd/internal/gate/review"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/progress"
	"pullwork/cmd/internal/work/queue"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore/landing"
	"pullwork/selection"
)

// A Judge rules on the work of one round of a landing. It lasts as long as its view.
type Judge struct {
	View     *backlog.View
	Commands workspace.Commands
	// Reviewer is nil if there is none. NoReview is set if the user said that none is wanted.
	Reviewer *review.Reviewer
	NoReview bool
	// IgnoresNaming is set if whoever named work did not mean to approve its findings.
	IgnoresNaming bool
	// Back returns work, and knows who lands and whether this is a dry run.
	Back *queue.Returner
}

// Open inspects a piece of work as it would change the target of a view, which has the work beneath
// it. If the two conflict it returns the work, and the docket is nil.
func (j *Judge) Open(w *queue.Work, v *backlog.View) (*Docket, error) {
	tree, conflicts, err := merge(v, w.Tip)
	if err != nil {
		return nil, err
	}
	if len(conflicts) > 0 {
		return nil, j.Back.ReturnConflict(w, v.Target.SHA, conflicts)
	}
	d := &Docket{Work: w, View: v, tree: tree}
	subject := inspect.Work{Holder: w.Holder, Tip: w.Tip, Tree: tree}
	for _, it := range w.Items {
		task, err := backlog.TaskOf(v, it.Record)
		if err != nil {
			return nil, err
		}
		d.tasks = append(d.tasks, task)
		subject.Records = append(subject.Records, it.Record)
	}
	if j.Reviewer != nil {
		subject.ReviewCommand = j.Reviewer.Command
	}
	d.Inspection, err = j.inspect(v, subject)
	if err != nil {
		return nil, err
	}
	d.Findings = d.Inspection.Findings
	return d, v.Ctx.Err()
}

// inspect tries twice. Work that git cannot read then waits for a person, and holds up no other.
func (j *Judge) inspect(v *backlog.View, subject inspect.Work) (*inspect.Result, error) {
	result, err := inspect.Inspect(v, j.Commands, subject)
	if err != nil {
		if _, _, err := merge(v, subject.Tip); err != nil { // git may have pruned the tree
			return nil, err
		}
		result, err = inspect.Inspect(v, j.Commands, subject)
	}
	if err != nil {
		failure := selection.Finding{Kind: selection.NotInspected, Files: []string{}, Message: "it could not be inspected: " + inBrief(err.Error())}
		return &inspect.Result{Findings: []selection.Finding{failure}}, nil
	}
	return result, nil
}

// merge returns the tree of a commit merged into the target, or the files that conflict.
func merge(v *backlog.View, commit string) (tree string, conflicts []string, err error) {
	return landing.Worktree(v.WS.Repo.Root).Merge(v.Ctx, v.Target.SHA, commit, progress.PageMerger(v.Ctx, v.WS))
}

// Case is what the gate knows of a docket's work, with its findings as they now are.
func (j *Judge) Case(d *Docket) selection.Case {
	said := d.submission()
	c := selection.Case{
		Findings: d.Findings, Explained: said.Explanation != "", Refusals: said.Refusals, Rejections: said.Rejections,
		HasReviewer: j.Reviewer != nil, Named: j.approvedByName(d),
	}
	if verdict := j.standingVerdict(d); verdict != nil {
		c.Verdict = verdict.Verdict
		c.HasReviewer = true
	}
	owesReview := said.Held != nil || said.Awaited != "" && c.Verdict == ""
	switch {
	case said.Held != nil && !said.Held.Unreviewed:
		c.Held = true
	case owesReview && j.Reviewer == nil && !j.NoReview:
		// A landing that merely has no reviewer must not wave through what another could not get reviewed.
		c.HasReviewer = true
		c.Held = true
	}
	return c
}

func (j *Judge) approvedByName(d *Docket) bool { return d.Work.Named && !j.IgnoresNaming }

// standingVerdict returns the last review if it is of the work as it is now, and otherwise nil.
// A clean merge of the target into the branch changes nothing that was reviewed.
func (j *Judge) standingVerdict(d *Docket) *selection.Appraisal {
	last := d.submission().Review
	if last == nil || last.Basis != d.basis() {
		return nil
	}
	if last.Commit == d.Work.Original() {
		return last
	}
	then, _, _ := merge(d.View, last.Commit) // this clone may lack the commit, and then reviews the work anew
	if then != d.tree {
		return nil
	}
	return last
}
