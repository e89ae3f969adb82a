package land

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"pullwork/cmd/internal/fleet/logs"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/lease"
	"pullwork/cmd/internal/work/pick"
	"pullwork/selection"
)

// mostFiles bounds the files that a record keeps of a conflict.
const mostFiles = 50

// sendBack returns each item of a piece of work, with feedback for whoever resumes it.
func (r *round) sendBack(w *work, e Entry, feedback string) error {
	for at, e := range w.entries(e) {
		record := w.items[at].record
		e.Onto = r.v.Target.SHA
		if e.Log != "" {
			e.Log = logs.Of(r.ws.Repo, record.Item).Add(e.Log)
		}
		back := selection.Return{
			Feedback: selection.Feedback{Reason: selection.ReturnReason(e.Outcome), Text: feedback, By: cmp.Or(e.by, r.by), At: r.ws.Now(), Log: e.Log},
			Holder:   w.holder, Files: e.Files[:min(len(e.Files), mostFiles)], Objections: e.objections,
		}
		if !r.req.DryRun {
			if err := lease.SendBack(r.v, record, back); errors.Is(err, lease.ErrChanged) {
				return errRaced
			} else if err != nil {
				return err
			}
		}
		if r.ws.Mirror() != nil && closedAs(r.v, record) != "" {
			e.Message += "; that reopens " + record.Path
		}
		r.result.put(e)
	}
	return nil
}

// returnUnfinished returns work that its branch does not have whole, and reports whether it did.
func (r *round) returnUnfinished(w *work) (bool, error) {
	for _, it := range w.items {
		lacks, err := r.v.Inspector.Uncommitted(it.record, w.holder)
		if err != nil {
			return false, err
		} else if lacks != "" {
			return true, r.sendBack(w, Entry{Outcome: Uncommitted, Message: lacks},
				"It could not land: "+lacks+". Commit all of the work, with the page, and remove what does not belong to it.")
		}
	}
	if unmended := r.unmended(w); len(unmended.items) > 0 {
		return true, r.sendBack(unmended, Entry{Outcome: Uncommitted, Message: "nothing was committed since it was rejected"}, lease.RejectionIgnored)
	}
	if files := r.leftMarkers(w); len(files) > 0 {
		message := "conflict markers were committed in " + plain.Some(files, 5)
		return true, r.sendBack(w, Entry{Outcome: Conflict, Files: files, Message: message}, "It could not land: "+message+". Resolve them, keeping what both sides meant.")
	}
	return false, nil
}

// unmended is the part of the work that is just what a person rejected. To name it overrules that.
func (r *round) unmended(w *work) *work {
	part := *w
	part.items = slices.DeleteFunc(slices.Clone(w.items), func(it item) bool {
		return w.named || !r.v.Inspector.IgnoresRejection(it.record, w.tip)
	})
	return &part
}

// leftMarkers finds the files of an earlier conflict that were committed as git left them.
// The check may never read those files.
func (r *round) leftMarkers(w *work) (files []string) {
	marked := func(commit, path string) bool {
		data, _ := r.git.File(r.ctx, commit, path) // one that cannot be read is left to the check
		text := append([]byte("\n"), data...)
		return bytes.Contains(text, []byte("\n<<<<<<< ")) && bytes.Contains(text, []byte("\n>>>>>>> "))
	}
	if back := w.items[0].record.Return; back != nil {
		files = slices.DeleteFunc(slices.Clone(w.files), func(path string) bool { return !marked(w.tip, path) || marked(r.v.Target.SHA, path) })
	}
	return files
}

func (r *round) returnConflict(w *work, onto string, files []string) error {
	e := r.conflictOf(w, onto, files)
	return r.sendBack(w, e, "It could not land: "+e.Message+".")
}

func (r *round) conflictOf(w *work, onto string, files []string) Entry {
	e := Entry{Outcome: Conflict, Files: files, CollidedWith: r.landedSince(w, onto, files)}
	e.Message = "it conflicts with " + r.v.Target.Branch + " in " + plain.Some(files, 10)
	if len(e.CollidedWith) > 0 {
		e.Message += ", changed by " + plain.Some(e.CollidedWith, 10)
	}
	return e
}

func (r *round) returnFailed(l link, ran pick.Ran) error {
	e := Entry{Outcome: CheckFailed, Log: ran.Log, Message: "the " + ran.Kind + " " + ran.Failure}
	if ran.LastLine != "" {
		e.Message += ": " + plain.Clip(ran.LastLine, 200)
	}
	feedback := "With this work merged into " + r.v.Target.Branch + ", the " + ran.Kind + " " + ran.Failure + ". Without it, it passes."
	if others := r.landedSince(l.work, l.onto, nil); len(others) > 0 {
		feedback += " Landed since the branch was made: " + plain.Some(others, 10) + "."
	}
	return r.sendBack(l.work, e, feedback+"\n\n"+lease.FitEnd(cmp.Or(ran.Tail, "It printed nothing.")))
}

// landedSince names the items that onto has and the work's branch lacks: those that changed
// one of files or, if that is nil, all. It is advice, so it is empty where that cannot be told.
func (r *round) landedSince(w *work, onto string, files []string) (ids []string) {
	commits, _ := r.git.Log(r.ctx, w.tip, onto, time.Time{}, 500)
	for _, commit := range slices.Backward(commits) {
		if files != nil && !slices.ContainsFunc(commit.Files, func(path string) bool { return slices.Contains(files, path) }) {
			continue
		}
		for _, id := range commit.Items {
			id = strings.TrimSpace(id)
			if !slices.Contains(ids, id) && !slices.Contains(w.ids(), id) {
				ids = append(ids, id)
			}
		}
	}
	return ids
}
