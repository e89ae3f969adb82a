package selection

import (
	"testing"
	"time"
)

func TestOthersWaitOnlyForAnAgentThatMayStillDeliver(t *testing.T) {
	now := time.Date(2026, 10, 19, 9, 0, 0, 0, time.UTC)
	recently := now.Add(-time.Minute)
	agent := Holder{Actor: "agent:a", Branch: "work"}
	person := Holder{Actor: "human:ada", Branch: "work"}
	finish := &Merge{Holder: agent, Status: Done, At: recently}
	back := &Return{Feedback: Feedback{At: recently}, Holder: agent, Commit: "new"}
	backups := func(b Backup) []Backup {
		b.Branch = "work"
		return []Backup{b}
	}
	draft := backups(Backup{Commit: "old", Tip: "old", At: recently.Add(-time.Minute)})
	for name, c := range map[string]struct {
		record Record
		want   bool
	}{
		"at work":                {Record{Lease: &Lease{Holder: agent, ExpiresAt: now.Add(time.Minute)}}, true},
		"a person at work":       {Record{Lease: &Lease{Holder: person, ExpiresAt: now.Add(time.Minute)}}, false},
		"lapsed":                 {Record{Lease: &Lease{Holder: agent, ExpiresAt: recently}}, false},
		"finished":               {Record{Merge: finish}, true},
		"finished after a draft": {Record{Merge: finish, Backups: draft}, true},
		"finished long ago":      {Record{Merge: &Merge{Holder: agent, Status: Done, At: now.Add(-time.Hour)}}, false},
		"finished and pushed":    {Record{Merge: finish, Backups: backups(Backup{Commit: "new", Finish: recently})}, false},
		"finished with a secret": {Record{Merge: finish, Backups: backups(Backup{HasSecret: true})}, false},
		"held for a person":      {Record{Merge: finish, Submission: Submission{Held: &Holdup{}}}, false},
		"returned":               {Record{Return: back}, true},
		"returned after a draft": {Record{Return: back, Backups: draft}, true},
		"returned and pushed":    {Record{Return: back, Backups: backups(Backup{Commit: "new", Tip: "new", At: now})}, false},
		"asking":                 {Record{Return: back, Question: &Question{Holder: agent}}, false},
	} {
		if got := c.record.AgentUnderWay(now) != nil; got != c.want {
			t.Errorf("%s: under way is %t, want %t", name, got, c.want)
		}
	}
}
