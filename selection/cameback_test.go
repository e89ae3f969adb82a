package selection

import "testing"

func TestWorkCountsAsReturnedByALandingUntilItIsFinishedAgain(t *testing.T) {
	t.Parallel()
	failed := Feedback{Reason: CheckFailed, Text: "failed"}
	reviewer := Feedback{Reason: Rejected, ByReviewer: true, Text: "reviewer"}
	onPull := Feedback{Reason: Rejected, OnPull: true, Text: "on pull"}
	person := Feedback{Reason: Rejected, Text: "person"}
	answer := Feedback{Reason: Answered, Text: "answer"}
	reoffer := Feedback{Reason: Uncommitted, Unfinished: true, Text: "reoffer"}
	for _, c := range []struct {
		said []Feedback
		want string
	}{
		{[]Feedback{failed}, "failed"},
		{[]Feedback{onPull}, "on pull"},
		{[]Feedback{reviewer, failed}, "failed"},
		{[]Feedback{failed, answer, person, reoffer}, "failed"},
		{[]Feedback{reviewer, reoffer}, "reviewer"},
		{[]Feedback{reviewer, person}, ""},
		{[]Feedback{answer, reoffer}, ""},
	} {
		last := len(c.said) - 1
		record := &Record{Return: &Return{Feedback: c.said[last], Earlier: c.said[:last]}}
		got := ""
		if back := record.ReturnedByLanding(); back != nil {
			got = back.Text
		}
		if got != c.want {
			t.Errorf("after %+v it is %q, want %q", c.said, got, c.want)
		}
		record.Merge = &Merge{}
		if back := record.ReturnedByLanding(); back != nil {
			t.Errorf("finished work is returned with %+v", back)
		}
	}
}
