package selection

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func found(kinds ...FindingKind) (findings []Finding) {
	for _, kind := range kinds {
		findings = append(findings, Finding{Kind: kind})
	}
	return findings
}

func TestRulings(t *testing.T) {
	onBrokenTarget := []Finding{{Kind: TestsChanged, ForPerson: true}}
	for name, row := range map[string]struct {
		Case
		want Ruling
	}{
		"clean work":                       {Case{}, Admit},
		"notes":                            {Case{Findings: found(OutOfScope, TestsWeakened, CheckConfig, Flaky, IgnoredSource)}, Admit},
		"no reason":                        {Case{Findings: found(TestsChanged)}, Refuse},
		"a reason":                         {Case{Findings: found(TestsChanged, NoWork, WorkUndone, CriteriaOpen, TooLarge), Explained: true}, Admit},
		"a reason is no mend":              {Case{Findings: found(OtherItem), Explained: true}, Refuse},
		"a second return":                  {Case{Findings: found(Secret), Refusals: 1}, Refuse},
		"no third return":                  {Case{Findings: found(Secret), Refusals: 2}, HoldForFindings},
		"mended after two returns":         {Case{Refusals: 2}, Admit},
		"the agent's part comes first":     {Case{Findings: found(Protected, BrokenLink)}, Refuse},
		"protected":                        {Case{Findings: found(Protected), Explained: true, HasReviewer: true, Verdict: Approved}, HoldForFindings},
		"purged":                           {Case{Findings: found(Purged)}, HoldForFindings},
		"a changed check with no reviewer": {Case{Findings: found(CheckChanged), Explained: true}, HoldForFindings},
		"a changed check with one":         {Case{Findings: found(CheckChanged), HasReviewer: true}, AwaitReview},
		"a broken target":                  {Case{Findings: onBrokenTarget, Explained: true, HasReviewer: true}, HoldForFindings},
		"refused before it is reviewed":    {Case{Findings: found(NoWork), HasReviewer: true}, Refuse},
		"approved":                         {Case{HasReviewer: true, Verdict: Approved, Rejections: 2}, Admit},
		"rejected":                         {Case{HasReviewer: true, Verdict: Disapproved, Rejections: 1}, Disapprove},
		"rejected a third time":            {Case{HasReviewer: true, Verdict: Disapproved, Rejections: 2}, HoldForReviewer},
		"named":                            {Case{Findings: found(Protected, NoWork), Named: true}, Admit},
		"named, and still reviewed":        {Case{HasReviewer: true, Named: true}, AwaitReview},
		"named once it is held":            {Case{HasReviewer: true, Verdict: Disapproved, Rejections: 2, Named: true, Held: true}, Admit},
		"a secret that nobody was shown":   {Case{Findings: found(Secret), Named: true}, HoldForFindings},
		"a secret that was shown":          {Case{Findings: found(Secret), Named: true, Held: true}, Admit},
		"not inspected":                    {Case{Findings: found(NotInspected), Explained: true, HasReviewer: true}, HoldForFindings},
		"not inspected, and named":         {Case{Findings: found(NotInspected), Named: true}, HoldForFindings},
		"a kind from a later version":      {Case{Findings: found("new_kind"), Explained: true}, Refuse},
	} {
		if got := row.Rule(); got != row.want {
			t.Errorf("%s: the ruling is %d, want %d", name, got, row.want)
		}
	}
}

// An agent may say and do anything. Only a person's name gets work past a finding or a reviewer.
func TestNothingIsAdmittedOnAnAgentsWord(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := Case{
			Explained: rapid.Bool().Draw(t, "explained"), HasReviewer: rapid.Bool().Draw(t, "reviewer"), Held: rapid.Bool().Draw(t, "held"),
			Refusals: rapid.IntRange(0, 4).Draw(t, "refusals"), Rejections: rapid.IntRange(0, 4).Draw(t, "rejections"),
			Verdict: rapid.SampledFrom([]Verdict{"", Approved, Disapproved}).Draw(t, "verdict"),
		}
		for _, rule := range rapid.SliceOfN(rapid.SampledFrom(findingRules), 0, 3).Draw(t, "findings") {
			c.Findings = append(c.Findings, Finding{Kind: rule.kind})
		}
		if c.Rule() != Admit {
			return
		}
		if c.Overridden() || c.HasReviewer && c.Verdict != Approved {
			t.Fatalf("%+v is admitted with no approval", c)
		}
		for _, f := range c.Findings {
			accepted := map[Treatment]bool{Mention: true, Explain: c.Explained, AskReviewer: c.HasReviewer}
			if !accepted[f.Treatment()] {
				t.Fatalf("%+v is admitted with %s", c, f.Kind)
			}
		}
	})
}

// comesBack finishes a record's work, and has it returned.
func comesBack(t *testing.T, r *Record, said Account, why Feedback) {
	t.Helper()
	now := time.Date(2026, 10, 19, 9, 0, 0, 0, time.UTC)
	agent := Holder{Actor: "agent:a"}
	r.Supersede(agent, now, time.Hour, "")
	r.Submission.Tell(said)
	if err := r.Finish(agent.Actor, now, &Merge{Holder: agent, Status: Done, At: now}); err != nil {
		t.Fatal(err)
	}
	r.SendBack(Return{Feedback: why, Holder: agent, Commit: "c1"})
}

func TestASubmissionCountsReturnsUntilAPersonLooks(t *testing.T) {
	r := &Record{}
	comesBack(t, r, Account{Summary: "first", Explanation: "why"}, Feedback{Reason: Refused})
	comesBack(t, r, Account{Summary: "second"}, Feedback{Reason: Refused, Blameless: true})
	comesBack(t, r, Account{}, Feedback{Reason: Conflicted})
	comesBack(t, r, Account{}, Feedback{Reason: Rejected, By: "human:ada@example.com is the reviewer's name", ByReviewer: true})
	if r.RejectedCommit() != "" {
		t.Error("a reviewer's rejection counts as a person's, so a new reason alone could not answer it")
	}
	comesBack(t, r, Account{}, Feedback{Reason: Rejected, By: "agent:a"})
	if s := r.Submission; s.Account != (Account{"second", "why"}) || s.Refusals != 1 || s.Rejections != 1 {
		t.Errorf("the submission is %+v", s)
	}
	comesBack(t, r, Account{}, Feedback{Reason: Rejected, By: "human:ada@example.com"})
	if s := r.Submission; s.Refusals+s.Rejections != 0 {
		t.Errorf("after a person's rejection the submission is %+v", s)
	}
	r.Reopen(time.Time{})
	if r.Submission.Account != (Account{}) {
		t.Errorf("a fresh start inherits %+v", r.Submission.Account)
	}
}

func TestAnswersOutlastTheFeedbackThatARecordKeeps(t *testing.T) {
	r := &Record{}
	const questions = 9
	for n := range questions {
		comesBack(t, r, Account{}, Feedback{Reason: Answered, Question: fmt.Sprint("question ", n), Text: strings.Repeat("é", 1000)})
		comesBack(t, r, Account{}, Feedback{Reason: CheckFailed})
	}
	answers := AnswersOf(r)
	if len(answers) != questions {
		t.Fatalf("it has %d answers of %d", len(answers), questions)
	}
	for n, answer := range answers {
		if answer.Question != fmt.Sprint("question ", n) {
			t.Errorf("answer %d is to %q", n, answer.Question)
		}
	}
	if oldest, latest := []rune(answers[0].Text), []rune(answers[questions-1].Text); len(oldest) != longestOldAnswer+1 || len(latest) != 1000 {
		t.Errorf("the oldest has %d characters, and the latest %d", len(oldest), len(latest))
	}
}
