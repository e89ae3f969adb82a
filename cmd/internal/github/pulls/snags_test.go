package pulls_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/testkit/githubtest"
)

// refusePushes has the remote run a script on each push of a branch, and returns the way to end that.
func (s site) refusePushes(script string) (allow func()) {
	s.origin.Write("hooks/update", "#!/bin/sh\n"+script+"\n")
	hook := s.origin.Path("hooks/update")
	if err := os.Chmod(hook, 0o755); err != nil {
		s.t.Fatal(err)
	}
	return func() { s.origin.Write("hooks/update", "#!/bin/sh\n") }
}

func (s site) needed() string { return fmt.Sprint(s.report().NeedsYou) }

// mend returns the item parser, and finishes it again.
func (s site) mend() {
	s.r.OK("reject", "parser", "--feedback", "Again.")
	s.finish("parser", "code", "two\n")
}

func TestAPullRequestThatLacksTheLatestCommitsIsNotToBeMerged(t *testing.T) {
	s := opened(t)
	s.mend()
	s.has(s.needed(), "lacks the work's latest commits")
	s.lacks(s.needed(), "waits to be merged")

	allow := s.refusePushes("echo 'GH013: Push cannot contain secrets'; exit 1")
	s.land(4, "waiting push_refused")
	s.has(s.needed(), s.pull().GetHTMLURL(), "lacks the work's latest commits", "GH013: Push cannot contain secrets", "taken out")
	for _, unwanted := range []string{"waits to be merged", "right to push", "remote:", "failed to push", "\n"} {
		s.lacks(s.needed(), unwanted)
	}

	allow()
	s.land(0, "in_review")
	s.has(s.needed(), "waits to be merged on GitHub; once that is done, land again")
	s.lacks(s.needed(), "GH013")
}

func TestAPullRequestThatCannotBeOpenedOrReadNeedsAPerson(t *testing.T) {
	s := newSite(t, "pages", "land: {style: pr}")
	s.finish(s.add("Parser"), "code", "one\n")
	weak := s
	weak.r = s.r.With("GH_TOKEN=" + s.hub.NewToken(githubtest.FineGrained, githubtest.Robot, "contents=write", "pull_requests=read"))
	weak.land(4, "waiting pull_request_failed")
	s.has(s.needed(), "cannot open a pull request", "Pull requests: Read and write")
	s.land(0, "in_review")
	s.lacks(s.needed(), "cannot open")

	s.hub.Inject(githubtest.Fault{On: "GET .*pulls/", Status: 403, Times: 1})
	s.land(4, "waiting pull_request_failed")
	s.has(s.needed(), "cannot read pull request")
	s.land(0, "in_review")
	s.lacks(s.needed(), "cannot read")
}

func TestARunTellsOfARefusedPushAndDoesNotRepeatIt(t *testing.T) {
	s := newSite(t, "pages", "land: {style: pr}")
	s.r.Write("../pushes", "")
	s.r.Write("../told", "")
	s.r.Write("../verified", "")
	pushes := s.r.Path("../pushes")
	told := s.r.Path("../told")
	verified := s.r.Path("../verified")
	s.add("Parser", "--verify", "echo x >> "+verified)
	s.add("Printer")
	s.refusePushes("case $1 in *parser) echo x >> " + pushes + "; echo not today; exit 1;; esac")
	agent := `echo one > "$KIWI_ITEM"; git pull-work done && git add -A && git commit -qm Work`
	ended := make(chan testkit.Result, 1)
	go func() {
		ended <- s.r.Run("run", "--land", "--notify", `echo "$KIWI_MESSAGE" >> `+told, "--", "sh", "-c", agent)
	}()
	s.await(ended, func() bool { return strings.Contains(s.r.Read(told), "waits to be merged") })
	s.await(ended, func() bool { return strings.Contains(s.r.Read(told), "not today") })
	before := s.r.Read(verified)
	s.hub.Squash(s.pull())
	(<-ended).Want(t, 4)
	s.same("pushes", s.r.Read(pushes), "x\n")
	s.same("verified", s.r.Read(verified), before)
}

func TestCommitsThatWaitBehindTheQueueAreVerifiedOnce(t *testing.T) {
	s := newSite(t, "pages", "land: {style: pr}")
	s.r.Write("../verified", "")
	verified := s.r.Path("../verified")
	s.finish(s.add("Parser", "--verify", "echo x >> "+verified), "code", "one\n")
	s.land(0, "in_review")
	s.hub.Protect(requireTest)
	number := s.pull().GetNumber()
	s.mend()
	s.hub.SetMerging(number, githubtest.Merging{Queued: true}) // before the fix is pushed
	s.needsNobody("newer commits wait")
	before := s.r.Read(verified)
	s.needsNobody("newer commits wait")
	s.same("while it is queued", s.r.Read(verified), before)

	s.hub.SetMerging(number, githubtest.Merging{})
	s.land(0, "in_review")
	s.same("before the push", s.r.Read(verified), before+"x\n")
	s.same("pushed", s.origin.Git("show", s.head()+":code"), "two")
}

func TestWorkThatIsReturnedForACheckHasTheOptionalFailuresToo(t *testing.T) {
	s := opened(t)
	s.hub.Protect(requireTest)
	s.hub.Check(s.target(), "audit", "failure", "")
	s.hub.Check(s.head(), "audit", "failure", "an old advisory")
	s.hub.Check(s.head(), "unit", "failure", "want 2, got 3")
	s.hub.Check(s.head(), "test", "failure", "a needed job failed")
	s.land(3, "check_failed")
	handoff := s.finish("parser", "code", "two\n")
	s.has(handoff, "a needed job failed", "the optional check unit failed", "want 2, got 3")
	s.lacks(handoff, "audit")
}

func TestAPullRequestWithAnotherBaseNeedsAPerson(t *testing.T) {
	s := opened(t)
	s.r.Git("push", "-q", "origin", "main:release")
	s.hub.Call(githubtest.Owner, "PATCH", fmt.Sprint("pulls/", s.pull().GetNumber()), `{"base":"release"}`)
	s.needs("its base was changed to release")
	s.has(s.needed(), "change its base back to main")
	s.mend()
	s.needs("its base was changed to release")
}

func TestAnUpdateLeavesAWayOnAndHidesNothing(t *testing.T) {
	s := opened(t)
	s.hub.Protect(upToDate)
	s.commitOn("main", "other", "x\n")
	s.needs("has been updated")
	s.has(s.needed(), "merge it on GitHub")

	s.hub.SetMerging(s.pull().GetNumber(), githubtest.Merging{AutoMerge: true})
	s.commitOn("main", "other", "xy\n")
	s.needsNobody("has been updated")

	s.hub.SetMerging(s.pull().GetNumber(), githubtest.Merging{Draft: true})
	s.commitOn("main", "other", "xyz\n")
	s.needs("has been updated")
	s.has(s.needed(), "it is a draft", "mark it ready")
	s.mend()
	s.needs("it is a draft")
}

// await waits for something to happen while a run goes on.
func (s site) await(ended <-chan testkit.Result, happened func() bool) {
	for !happened() {
		select {
		case result := <-ended:
			s.t.Fatalf("the run has ended:\n%s", result)
		case <-time.After(100 * time.Millisecond):
		}
	}
}
