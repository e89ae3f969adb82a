package selection_test

import (
	"testing"
	"time"

	"pullwork/selection"
)

func TestAStoppedHoldersWorkIsPutAsideWhateverItDidLast(t *testing.T) {
	now := time.Date(2026, 10, 19, 9, 0, 0, 0, time.UTC)
	agent := selection.Holder{Actor: "agent:a", Branch: "sso"}
	back := selection.Return{Holder: agent, Feedback: selection.Feedback{Reason: selection.Rejected, Text: "Use OIDC", By: "human:ann", At: now}}
	for name, last := range map[string]func(*selection.Record) error{
		"worked":   func(*selection.Record) error { return nil },
		"finished": func(r *selection.Record) error { return r.Finish(agent.Actor, now, &selection.Merge{Holder: agent}) },
		"gave up":  func(r *selection.Record) error { return r.Release(agent.Actor, now, true, "") },
		"asked": func(r *selection.Record) error {
			return r.Ask(selection.Question{Holder: agent, Text: "Which?", At: now})
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := selection.Record{Item: "sso"}
			r.Supersede(agent, now, time.Hour, "")
			if err := last(&r); err != nil {
				t.Fatal(err)
			}
			held := r.Clone()
			held.HoldBack(selection.Question{Holder: agent, Text: "Stopped", At: now, StoppedBy: "human:ann"})
			if held.Phase() != selection.PhaseAsking || held.Question.Asker() != "human:ann" {
				t.Errorf("held back, it is %+v", held)
			}

			first := r.Redirect(back)
			repeat := r.Redirect(back)
			if !first || repeat || r.Lease != nil {
				t.Errorf("the first gave %t, the repeat %t, and the record is %+v", first, repeat, r)
			}
			if r.Returned().Text != back.Text || (r.Question != nil) != (name == "asked") {
				t.Errorf("redirected, it is %+v", r)
			}
		})
	}
}
