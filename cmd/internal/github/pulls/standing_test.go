package pulls_test

import (
	"fmt"
	"strings"
	"testing"

	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/testkit/githubtest"
	"pullwork/cmd/internal/work/report"
)

const (
	requireTest = `{"required_status_checks": {"contexts": ["test"]}}`
	upToDate    = `{"required_status_checks": {"strict": true, "contexts": []}}`
)

// opened returns a site whose item parser has an open pull request.
func opened(t *testing.T) site {
	s := newSite(t, "pages", "land: {style: pr}")
	s.finish(s.add("Parser"), "code", "one\n")
	s.land(0, "in_review")
	return s
}

func (s site) head() string   { return s.pull().GetHead().GetSHA() }
func (s site) target() string { return s.origin.Git("rev-parse", "main") }

// job records a run of the workflow CI, with the one job test.
func (s site) job(commit, state string) {
	s.hub.Workflow(githubtest.Workflow{Commit: commit, Name: "CI", Jobs: []githubtest.Job{{Name: "test", State: state}}})
}

func (s site) report() report.Report {
	s.t.Helper()
	return testkit.Decode[report.Report](s.t, s.r.OK("report", "--json"))
}

// needs follows the pull request, and wants the landing and the report to say why it waits for a person.
func (s site) needs(why string) {
	s.t.Helper()
	s.has(s.land(0, "in_review")[0].Message, why)
	s.has(fmt.Sprint(s.report().NeedsYou), why)
}

// needsNobody is needs for a pull request that moves on by itself.
func (s site) needsNobody(why string) {
	s.t.Helper()
	s.has(s.land(0, "in_review")[0].Message, why)
	r := s.report()
	s.has(fmt.Sprint(r.Waiting), "in_review", why)
	s.same("needs", fmt.Sprint(r.NeedsYou), "[]")
}

// asked counts the requests since the last call whose lines have a text.
func (s site) asked(text string) string {
	return fmt.Sprint(strings.Count(fmt.Sprint(s.hub.Requests()), text))
}

func TestATokenWithoutCheckRunsReadsWorkflows(t *testing.T) {
	s := opened(t)
	useToken := func(permissions ...string) {
		token := s.hub.NewToken(githubtest.FineGrained, githubtest.Robot, append(permissions, "contents=write", "pull_requests=write", "statuses=read")...)
		s.r = s.r.With("GH_TOKEN=" + token)
	}
	useToken("actions=read")
	s.job(s.head(), "in_progress")
	s.needsNobody("checks are running")
	s.job(s.head(), "success")
	s.hub.Check(s.head(), "scan", "failure", "")
	s.needs("cannot see checks from apps other than GitHub Actions")
	s.hub.FailJob(s.head(), "test", "want 2, got 3\n")
	s.land(3, "check_failed")
	s.has(s.finish("parser", "code", "two\n"), "want 2, got 3")
	s.same("refused requests", s.asked("check-runs"), "1")

	s.land(0, "in_review")
	useToken()
	s.needs("cannot read the workflow runs")
	s.has(s.r.OK("report").Stdout, "Actions: Read-only")
}

func TestASupersededRunReturnsNothing(t *testing.T) {
	s := opened(t)
	s.job(s.head(), "failure")
	s.hub.Workflow(githubtest.Workflow{Commit: s.head(), Name: "CI", State: "queued"})
	s.needsNobody("checks are running")
	s.job(s.head(), "success")
	s.land(0, "in_review")
	s.has(fmt.Sprint(s.report().NeedsYou), "waits to be merged")

	s.hub.Workflow(githubtest.Workflow{Commit: s.head(), Name: "Other", Jobs: []githubtest.Job{{Name: "test", State: "failure"}}})
	s.job(s.head(), "success")
	s.land(3, "check_failed")
}

func TestAnOptionalCheckReturnsNothing(t *testing.T) {
	s := opened(t)
	s.hub.Call(githubtest.Owner, "POST", "rulesets",
		`{"rules": [{"type": "required_status_checks", "parameters": {"required_status_checks": [{"context": "test"}]}}]}`)
	s.hub.Status(s.head(), "preview", "failure", "")
	s.job(s.head(), "in_progress")
	s.needsNobody("the optional check preview failed")
	s.hub.Inject(githubtest.Fault{On: "branches/main", Status: 404}) // only GraphQL can tell
	s.needsNobody("the optional check preview failed")
	s.job(s.head(), "success")
	s.needs("the optional check preview failed")
	s.job(s.head(), "failure")
	s.same("returned for", s.land(3, "check_failed")[0].Message, "the check test failed")
}

func TestACheckThatIsRedOnTheTargetRunsAgainOnceThatIsMended(t *testing.T) {
	s := opened(t)
	first := s.head()
	s.job(s.target(), "in_progress")
	s.job(first, "failure")
	s.needsNobody("main has yet to finish")
	s.job(s.target(), "failure")
	s.needs("the check test fails on main too")

	s.commitOn("main", "mend", "x\n")
	s.job(s.target(), "in_progress")
	s.needs("the check test fails on main too")
	s.same("head", s.head(), first)
	s.job(s.target(), "success")
	s.has(s.land(0, "in_review")[0].Message, "run again")
	s.same("merged in", s.origin.Git("rev-parse", s.head()+"^2"), s.target())

	// The target's own run is repeated, so there is nothing to merge.
	second := s.head()
	s.job(second, "failure")
	s.hub.Status(s.target(), "test", "failure", "")
	s.needs("fails on main too")
	s.hub.Status(s.target(), "test", "success", "")
	s.land(0, "in_review")
	s.same("pushed on", s.origin.Git("rev-parse", s.head()+"^"), second)

	s.job(s.head(), "failure")
	s.land(3, "check_failed")
}

func TestABranchThatIsBehindIsUpdatedOnceForEachMove(t *testing.T) {
	s := opened(t)
	s.hub.Protect(upToDate)
	s.commitOn("main", "other", "x\n")
	s.has(s.land(0, "in_review")[0].Message, "was behind main")
	updated := s.head()
	s.same("merged in", s.origin.Git("rev-parse", updated+"^2"), s.target())
	s.job(updated, "in_progress")
	s.commitOn("main", "other", "xy\n")
	s.needsNobody("checks are running")
	s.same("while its checks run", s.head(), updated)
	s.job(updated, "success")
	s.land(0, "in_review")
	s.same("merged in", s.origin.Git("rev-parse", s.head()+"^2"), s.target())

	s.r.OK("reject", "parser", "--feedback", "One commit, please.")
	tree, _ := s.take("parser")
	tree.Write("code", "two\n")
	tree.Git("reset", "-q", "--soft", tree.Git("merge-base", "HEAD", "origin/main"))
	tree.Git("commit", "-qam", "All in one")
	tree.OK("done")
	s.land(0, "in_review")
	s.same("work that was rewritten", s.head(), tree.Git("rev-parse", "HEAD"))
	s.land(0, "in_review")
	s.hub.Squash(s.pull())
	s.land(0, "landed")
	s.clean()
}

func TestAnUpdateThatIsRefusedIsForAPerson(t *testing.T) {
	s := opened(t)
	s.hub.Protect(upToDate)
	s.commitOn("main", "other", "x\n")
	s.refusePushes("echo commits must be signed; exit 1")
	s.needs("commits must be signed")
}

func TestTheMergeQueue(t *testing.T) {
	s := opened(t)
	s.hub.Protect(requireTest)
	s.job(s.head(), "success")
	number := s.pull().GetNumber()
	s.hub.SetMerging(number, githubtest.Merging{Queued: true})
	s.needsNobody("in the merge queue")
	s.hub.SetMerging(number, githubtest.Merging{RemovedFor: "manual"})
	s.needs("removed from the merge queue (manual)")

	group := strings.Repeat("a", 40)
	s.hub.FailJob(group, "test", "want 2, got 3\n")
	s.hub.SetMerging(number, githubtest.Merging{RemovedFor: "failed_checks", QueueCommit: group})
	s.has(s.land(3, "check_failed")[0].Message, "in the merge queue")
	s.has(s.finish("parser", "code", "two\n"), "want 2, got 3")
	s.land(0, "in_review")
	s.job(s.head(), "success")
	s.lacks(s.land(0, "in_review")[0].Message, "queue")

	s.r.OK("reject", "parser", "--feedback", "More.")
	s.hub.SetMerging(number, githubtest.Merging{Queued: true}) // somebody queues it all the same
	s.finish("parser", "code", "three\n")
	s.lacks(s.r.OK("land").Stderr, "push")
	s.hub.Inject(githubtest.Fault{On: "graphql", Status: 403})
	s.needsNobody("in the merge queue")
	s.hub.SetMerging(number, githubtest.Merging{})
	s.land(0, "in_review")
	s.same("pushed at last", s.origin.Git("show", s.head()+":code"), "three")
}

func TestWhatWaitsForAPersonIsInTheReportUntilItEnds(t *testing.T) {
	s := opened(t)
	head := s.head()
	number := s.pull().GetNumber()
	s.hub.Protect(`{"required_status_checks": {"contexts": ["test"]}, "required_conversation_resolution": true,
		"required_pull_request_reviews": {"required_approving_review_count": 1}}`)
	s.needs("the required check test has not reported")
	s.hub.Workflow(githubtest.Workflow{Commit: head, Name: "CI", State: "action_required"})
	s.needs("the workflow CI waits for approval")
	s.hub.Workflow(githubtest.Workflow{Commit: head, Name: "CI", State: "startup_failure"})
	s.needs("the workflow CI could not start")
	s.job(head, "cancelled")
	s.needs("the check test was cancelled")
	s.job(head, "success")
	s.needs("needs an approving review")
	s.lacks(s.r.OK("report").Stdout, "cancelled")
	s.hub.Review(githubtest.Owner, number, "APPROVE", "")
	s.hub.SetMerging(number, githubtest.Merging{Draft: true, Unresolved: 2})
	s.needs("it is a draft")
	s.needs("2 unresolved conversations")
	s.hub.SetMerging(number, githubtest.Merging{AutoMerge: true})
	s.needsNobody("auto-merge")

	const later = "2026-10-19T12:00:00Z"
	s.has(s.r.With("KIWI_NOW="+later).OK("report").Stdout, "Needs you: 1", "no news")
	s.hub.Protect(`{"lock_branch": true}`)
	s.needs("GitHub blocks the merge")
}

func TestTheCostOfFollowingAPullRequest(t *testing.T) {
	s := opened(t)
	s.job(s.head(), "success")
	s.land(0, "in_review")
	s.hub.Requests()
	s.land(0, "in_review")
	requests := s.hub.Requests()
	for _, request := range requests {
		s.same(request.Line, fmt.Sprint(request.Status), "304")
	}
	s.same(fmt.Sprint(requests), fmt.Sprint(len(requests)), "7")
}

func TestARunTellsOfAPullRequestOnlyOnceItNeedsAPerson(t *testing.T) {
	s := newSite(t, "pages")
	s.hub.Protect(requireTest)
	s.add("Parser")
	s.r.Write("../told", "")
	told := s.r.Path("../told")
	agent := `echo one > code; git pull-work done && git add -A && git commit -qm Work`
	ended := make(chan testkit.Result, 1)
	go func() {
		ended <- s.r.Run("run", "--land", "--pr", "--notify", `echo "$KIWI_MESSAGE" >> `+told, "--", "sh", "-c", agent)
	}()
	s.await(ended, func() bool { return strings.Contains(fmt.Sprint(s.report().Waiting), "has not reported") })
	s.job(s.head(), "cancelled")
	s.await(ended, func() bool { return s.r.Read(told) != "" })
	s.has(s.r.Read(told), "the check test was cancelled; run it again on GitHub")
	s.hub.Squash(s.pull())
	(<-ended).Want(t, 0)
	s.same("needs told", fmt.Sprint(strings.Count(s.r.Read(told), "needs you")), "1")
}
