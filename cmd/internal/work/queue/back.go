package queue

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"pullwork/cmd/internal/fleet/logs"
	"pullwork/cmd/internal/gate/ignored"
	"pullwork/cmd/internal/gate/secrets"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/lease"
	"pullwork/gitstore/landing"
	"pullwork/selection"
)

// mostFiles bounds the files that a record keeps of a conflict.
const mostFiles = 50

// GitHubActor is on record for a pull request's merge and failed checks, of which a landing only learns.
const GitHubActor = "GitHub"

// A Returner sends work back to whoever resumes it. It lasts as long as its view.
type Returner struct {
	View    *backlog.View
	Results *Results
	// By is the actor that lands.
	By string
	// DryRun only says in Results what would be returned.
	DryRun bool
}

func (r *Returner) git() landing.Worktree { return landing.Worktree(r.View.WS.Repo.Root) }

// SendBack returns each item of a piece of work, for the reason that is the outcome of e.
// It is [ErrRaced] if an item's record has changed since the view was read.
func (r *Returner) SendBack(w *Work, e Entry, feedback string) error {
	return r.SendBackWith(w, e, selection.Feedback{Text: feedback})
}

// SendBackWith is SendBack for feedback that says more than its text.
func (r *Returner) SendBackWith(w *Work, e Entry, feedback selection.Feedback) error {
	return r.sendBack(w, e, selection.Return{Feedback: feedback})
}

// SendBackObjected is SendBack for what stands against a pull request. reviewer is empty if no
// person objected. objections are the keys of all that the work has been returned for so far.
func (r *Returner) SendBackObjected(w *Work, e Entry, feedback, reviewer string, objections []string) error {
	said := selection.Feedback{Text: feedback, By: cmp.Or(reviewer, GitHubActor), OnPull: true}
	return r.sendBack(w, e, selection.Return{Feedback: said, Objections: objections})
}

// sendBack completes a return for each item.
func (r *Returner) sendBack(w *Work, e Entry, back selection.Return) error {
	v := r.View
	back.Reason = selection.ReturnReason(e.Outcome)
	back.By = cmp.Or(back.By, r.By)
	back.At = v.WS.Now()
	back.Holder = w.Holder
	back.Files = e.Files[:min(len(e.Files), mostFiles)]
	back.Text = secrets.Hide(v.Ctx, v.WS, back.Text+r.ignoredFiles(w))
	for _, e := range w.Entries(e) {
		record := e.Record
		e.Onto = v.Target.SHA
		if e.Log != "" {
			e.Log = logs.Of(v.WS.Repo, record.Item).Add(e.Log)
		}
		back.Log = e.Log
		if !r.DryRun {
			err := lease.SendBack(v, record, back)
			if errors.Is(err, lease.ErrChanged) {
				return ErrRaced
			}
			if err != nil {
				return err
			}
		}
		if v.WS.Mirror() != nil && ClosedAs(v, record) != "" {
			e.Message += "; that reopens " + record.Path
		} else if v.StateOf(record).Phase == selection.PhaseStranded {
			e.Message += "; no agent fixes it while its page is closed, so run " + api.Run("set", record.ID, "status=todo").String()
		}
		r.Results.Put(e)
	}
	return nil
}

// ignoredFiles names the new files in the work's worktree that git ignores, since a broad rule may
// be hiding source. It is advice, so it is empty where that cannot be told.
func (r *Returner) ignoredFiles(w *Work) string {
	v := r.View
	tree := v.Inspector.Locate(w.Holder).Worktree
	if r.DryRun || tree.Path == "" {
		return ""
	}
	files, _ := ignored.New(v.Ctx, v.WS, tree.Path)
	if len(files) == 0 {
		return ""
	}
	return "\n\nGit ignores these new files in the worktree, so no commit has them: " + plain.Clip(plain.Line(plain.Some(files, 10)), 600) +
		". If one is source, correct the ignore rule and commit it. Leave the others out."
}

// returnUnfinished returns work that its branch does not have whole, and reports whether it did.
func (r *Returner) returnUnfinished(w *Work) (bool, error) {
	returned, err := r.returnIfUncommitted(w)
	if returned || err != nil {
		return returned, err
	}
	if part := r.stillRejected(w); len(part.Items) > 0 {
		return true, r.SendBack(part, Entry{Outcome: Uncommitted, Message: "nothing was committed since it was rejected"}, lease.RejectionIgnored)
	}
	if files := r.leftMarkers(w); len(files) > 0 {
		message := "conflict markers were committed in " + plain.Some(files, 5)
		return true, r.SendBack(w, Entry{Outcome: Conflict, Files: files, Message: message}, "It could not land: "+message+". Resolve them, keeping what both sides meant.")
	}
	return false, nil
}

func (r *Returner) returnIfUncommitted(w *Work) (bool, error) {
	for _, it := range w.Items {
		lacks, err := r.View.Inspector.Uncommitted(it.Record, w.Holder)
		if err != nil {
			return false, err
		}
		if lacks != "" {
			return true, r.SendBack(w, Entry{Outcome: Uncommitted, Message: lacks},
				"It could not land: "+lacks+". Commit all of the work, with the page, and remove what does not belong to it.")
		}
	}
	return false, nil
}

// stillRejected is the part of the work that has not changed since a person rejected it.
// Naming the work overrules that.
func (r *Returner) stillRejected(w *Work) *Work {
	part := *w
	part.Items = slices.DeleteFunc(slices.Clone(w.Items), func(it Item) bool {
		return w.Named || !r.View.Inspector.IgnoresRejection(it.Record, w.Tip)
	})
	return &part
}

// ReturnConflict sends back work that conflicts with the commit onto in some files.
func (r *Returner) ReturnConflict(w *Work, onto string, files []string) error {
	e := r.ConflictEntry(w, onto, files)
	return r.SendBack(w, e, "It could not land: "+e.Message+".")
}

// ConflictEntry describes such a conflict, and names the items that caused it.
func (r *Returner) ConflictEntry(w *Work, onto string, files []string) Entry {
	e := Entry{Outcome: Conflict, Files: files, CollidedWith: r.LandedSince(w, onto, files)}
	e.Message = "it conflicts with " + r.View.Target.Branch + " in " + plain.Some(files, 10)
	if len(w.Beneath) > 0 {
		e.Message = "it conflicts with " + r.View.Target.Branch + " and the work that it is built on in " + plain.Some(files, 10)
	}
	if len(e.CollidedWith) > 0 {
		e.Message += ", changed by " + plain.Some(e.CollidedWith, 10)
	}
	return e
}

// LandedSince names the items that onto has and the work's branch lacks: those that changed
// one of files or, if that is nil, all. It is advice, so it is empty where that cannot be told.
func (r *Returner) LandedSince(w *Work, onto string, files []string) (ids []string) {
	commits, _ := r.git().Log(r.View.Ctx, w.Tip, onto, time.Time{}, 500)
	for _, commit := range slices.Backward(commits) {
		if files != nil && !slices.ContainsFunc(commit.Files, func(path string) bool { return slices.Contains(files, path) }) {
			continue
		}
		for _, id := range commit.Items {
			id = strings.TrimSpace(id)
			if !slices.Contains(ids, id) && !slices.Contains(w.IDs(), id) {
				ids = append(ids, id)
			}
		}
	}
	return ids
}
