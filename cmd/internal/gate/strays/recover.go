package strays

import (
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"pullwork/cmd/internal/work/workspace"
)

// Recover judges the attempts of runs that were killed, and returns their deeds. It costs nothing where there are none.
func Recover(ctx context.Context, ws *workspace.Workspace) (deeds []Deed, err error) {
	s := store{ws.Repo}
	if len(s.orphans()) == 0 {
		return nil, nil
	}
	err = s.inTurn(ctx, func() (failures error) {
		orphans := s.orphans()
		for _, d := range orphans {
			if d.Ended.IsZero() {
				d.Ended = s.lastSign(d)
			}
			failures = errors.Join(failures, s.readTrace(d), s.dossiers().Put(d.Mark, d))
		}
		if failures != nil {
			return failures
		}
		for _, d := range orphans {
			found, err := judge(ctx, ws, d)
			deeds = append(deeds, found...)
			failures = errors.Join(failures, err)
		}
		return errors.Join(failures, s.putBackOwed(ctx), s.finish(ctx))
	})
	return deeds, err
}

// orphans are the attempts that nobody is left to judge.
func (s store) orphans() []*dossier {
	orphans := slices.DeleteFunc(s.allDossiers(), func(d *dossier) bool { return d.Judged || s.alive(d) })
	return slices.DeleteFunc(orphans, func(d *dossier) bool {
		now, _ := s.dossiers().Get(d.Mark) // its run may have judged it and gone on, since the first reading
		return now == nil || now.Judged
	})
}

// Finish is for the end of a run. It takes a last look at the checkout, and lets go of what no attempt needs.
func Finish(ctx context.Context, ws *workspace.Workspace) error {
	s := store{ws.Repo}
	if len(s.allDossiers()) == 0 {
		return nil
	}
	return s.inTurn(ctx, func() error { return s.finish(ctx) })
}

func (s store) finish(ctx context.Context) error {
	seen := s.lastSurvey()
	if seen.At.IsZero() { // there is nothing to compare a look with
		s.forgetJudged(s.allDossiers(), time.Now())
	} else if err := s.look(ctx, seen); err != nil {
		return err
	}
	if len(s.allDossiers()) > 0 {
		return nil
	}
	s.deeds().Trim(keptFor)
	seen.Files = nil
	seen.At = time.Time{}
	return errors.Join(s.saveSurvey(seen), s.forgetStash(ctx), os.RemoveAll(s.folder("traces").Path))
}

// forgetJudged drops the dossiers that neither the next look, which comes after a time, nor another attempt can need.
func (s store) forgetJudged(all []*dossier, after time.Time) {
	for _, d := range all {
		if !d.Judged && d.Began.Before(after) {
			after = d.Began
		}
	}
	for _, d := range all {
		if d.Judged && d.Ended.Before(after) {
			s.dossiers().Delete(d.Mark)
		}
	}
}
