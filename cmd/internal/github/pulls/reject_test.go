package pulls_test

import (
	"testing"

	"pullwork/cmd/internal/testkit/githubtest"
)

func TestGitHubDoesNotMergeRejectedWorkByItself(t *testing.T) {
	s := newSite(t, "pages")
	id := s.add("Parser")
	s.finish(id, "code", "first\n")
	s.land(0, "in_review", "--pr")

	for _, merging := range []githubtest.Merging{{AutoMerge: true}, {AutoMerge: true, Queued: true}} {
		s.hub.SetMerging(s.pull().GetNumber(), merging)
		said := s.r.OK("reject", id, "--feedback", "No.").String()
		if s.pull().AutoMerge != nil {
			t.Fatalf("auto-merge is still on, with %+v", merging)
		}
		s.has(said, "was set to merge by itself, and no longer is")

		// A branch that is still in the merge queue would refuse the fix.
		before := s.pull().GetHead().GetSHA()
		s.finish(id, "code", before+"\n")
		s.land(0, "in_review", "--pr")
		if s.pull().GetHead().GetSHA() == before {
			t.Fatalf("the fix was not pushed, with %+v", merging)
		}
	}

	s.hub.SetMerging(s.pull().GetNumber(), githubtest.Merging{AutoMerge: true})
	said := s.r.With("GH_TOKEN=wrong").OK("reject", id, "--feedback", "No.").String()
	s.has(said, "may still merge by itself", "close it")
}
