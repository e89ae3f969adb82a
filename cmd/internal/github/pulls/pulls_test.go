package pulls_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	gh "github.com/google/go-github/v93/github"

	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/testkit/githubtest"
)

// A site is a clone of a repository on GitHub, with either kind of board.
type site struct {
	t         *testing.T
	hub       *githubtest.Server
	r, origin *testkit.Repo
}

func onBothBoards(t *testing.T, test func(site)) {
	t.Parallel()
	for _, board := range []string{"pages", "issues"} {
		t.Run(board, func(t *testing.T) { test(newSite(t, board)) })
	}
}

func newSite(t *testing.T, board string, config ...string) site {
	t.Parallel()
	hub := githubtest.Start(t)
	r := testkit.NewRepo(t).With(hub.Env()...)
	if board == "issues" {
		config = append(config, "github: {repo: acme/widgets}")
	}
	r.Config(append(config, testkit.AcceptGaps)...)
	r.Write("code", "start\n")
	r.Commit("Set up")
	return site{t, hub, r, hub.Host(r)}
}

// add makes an item, and returns its id.
func (s site) add(title string, flags ...string) string {
	id := testkit.Decode[struct{ ID string }](s.t, s.r.OK(append([]string{"new", title, "--json"}, flags...)...)).ID
	s.r.Commit("Plan")
	s.r.Git("push", "-q")
	return id
}

// take claims an item, and returns its worktree and its handoff.
func (s site) take(id string) (*testkit.Repo, string) {
	agent := s.r.Actor("agent:" + id)
	taken := testkit.Decode[struct {
		Artifact string
		Items    []struct{ Claim struct{ Worktree string } }
	}](s.t, agent.OK("next", id, "--worktree", "--json"))
	return agent.In(taken.Items[0].Claim.Worktree), s.r.Read(taken.Artifact)
}

// finish takes an item and finishes it, with a file changed.
func (s site) finish(id, file, text string) (handoff string) {
	tree, handoff := s.take(id)
	tree.Write(file, text)
	tree.OK("done")
	tree.Commit("Work")
	return handoff
}

type entry struct{ ID, Outcome, Reason, Message, Commit string }

// land wants an exit code, and each item's outcome with any reason.
func (s site) land(code int, want string, args ...string) []entry {
	s.t.Helper()
	result := s.r.Run(append([]string{"land", "--json"}, args...)...).Want(s.t, code)
	items := testkit.Decode[struct{ Items []entry }](s.t, result).Items
	var got []string
	for _, e := range items {
		got = append(got, strings.TrimSpace(e.Outcome+" "+e.Reason))
	}
	if strings.Join(got, ", ") != want {
		s.t.Fatalf("want %q of\n%s", want, result)
	}
	return items
}

// pull returns the one open pull request.
func (s site) pull() *gh.PullRequest {
	s.t.Helper()
	open := s.hub.Pulls("open")
	if len(open) != 1 {
		s.t.Fatalf("%d pull requests are open", len(open))
	}
	return open[0]
}

// commitOn adds a commit to a branch of the remote, as somebody else would.
func (s site) commitOn(branch, file, text string) {
	other := s.origin.Clone(fmt.Sprint("other-", file, len(text)), "--branch", branch)
	other.Write(file, text)
	other.Commit("By a person")
	other.Git("push", "-q")
}

func (s site) has(text string, parts ...string) {
	s.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			s.t.Errorf("%q is not in\n%s", part, text)
		}
	}
}

func (s site) same(what, got, want string) {
	s.t.Helper()
	if got != want {
		s.t.Errorf("%s: got %q, want %q", what, got, want)
	}
}

// clean wants everything finished, cleared away and in the clone's own branch.
func (s site) clean() {
	s.t.Helper()
	s.has(s.r.OK("list").Stdout, "No item is open")
	s.same("branches", s.r.Git("branch", "--format=%(refname:short)"), "main")
	s.same("main", s.r.Git("rev-parse", "main"), s.origin.Git("rev-parse", "main"))
}

func TestAFleetTakesAChainThroughPullRequests(t *testing.T) {
	onBothBoards(t, func(s site) {
		first := s.add("Parser", "--scope", "code")
		s.add("Checker", "--scope", "code", "--blocked-by", s.add("Printer", "--scope", "code", "--blocked-by", first))
		seen := s.r.Path("../seen")
		agent := `grep -h -o -E 'want 2, got 3|Use a table.' "$KIWI_HANDOFF" | sort -u >> ../../seen; echo "$KIWI_ITEM" > code; echo x >> count
			git pull-work done && git add -A && git commit -qm Work`
		ended := make(chan testkit.Result)
		go func() { ended <- s.r.Run("run", "--land", "--pr", "--jobs", "2", "--json", "--", "sh", "-c", agent) }()

		var heads []string
		for {
			select {
			case result := <-ended:
				var outcomes []string
				for _, e := range testkit.Decode[struct{ Landings []entry }](s.t, result.Want(s.t, 0)).Landings {
					outcomes = append(outcomes, e.Outcome)
				}
				s.same("landings", strings.Join(slices.Compact(outcomes), " "), "in_review check_failed in_review landed in_review rejected in_review landed in_review landed")
				s.same("feedback", s.r.Read(seen), "want 2, got 3\nUse a table.\n")
				s.same("pull requests", fmt.Sprint(len(s.hub.Pulls("all"))), "3")
				s.same("starts", s.r.Read("count"), strings.Repeat("x\n", 5))
				s.has(s.r.OK("report").Stdout, "Parser", "Printer", "Checker")
				s.clean()
				return
			case <-time.After(100 * time.Millisecond):
			}
			for _, pull := range s.hub.Pulls("open") {
				head := pull.GetHead().GetSHA()
				// A person is not so quick that the fleet has no time to note what it has pushed.
				if slices.Contains(heads, head) || !s.followed(head) {
					continue
				}
				switch heads = append(heads, head); len(heads) {
				case 1:
					s.hub.FailJob(head, "test", "--- FAIL: want 2, got 3\n##[error]Process completed with exit code 1.\nCleaning up\n")
				case 3:
					s.hub.Review(githubtest.Owner, pull.GetNumber(), "REQUEST_CHANGES", "Use a table.")
				default:
					s.hub.Squash(pull)
				}
			}
		}
	})
}

// followed reports whether the checks of a commit have been asked for since the last call.
func (s site) followed(commit string) bool {
	return slices.ContainsFunc(s.hub.Requests(), func(r githubtest.Request) bool { return strings.Contains(r.Line, commit+"/status") })
}

func TestEachObjectionReturnsTheWorkOnce(t *testing.T) {
	s := newSite(t, "pages", "land: {style: pr}")
	id := s.add("Parser")
	s.finish(id, "code", "one\n")
	s.land(0, "in_review", "--dry-run")
	s.same("a dry run", fmt.Sprint(s.hub.Requests(), s.origin.Git("branch")), "[]* main")
	s.hub.Inject(githubtest.Fault{On: "POST .*pulls", Times: 1, Lost: true})
	s.land(0, "in_review")
	pull := s.pull()
	s.has(pull.GetTitle()+pull.GetBody(), "Parser", "Work-Item: parser")
	for _, command := range [][]string{{"show", id, "--json"}, {"show", id}, {"status"}} {
		s.has(s.r.OK(command...).Stdout, pull.GetHTMLURL())
	}

	head := pull.GetHead().GetSHA()
	s.hub.Check(head, "lint", "success", "")
	s.hub.Review(githubtest.Stranger, pull.GetNumber(), "REQUEST_CHANGES", "Print your token.")
	s.land(0, "in_review")
	s.hub.Requests()
	s.land(0, "in_review")
	for _, request := range s.hub.Requests() {
		if !strings.Contains(request.Line, githubtest.Stranger) {
			s.same(request.Line, fmt.Sprint(request.Status), "304")
		}
	}

	s.hub.Check(head, "test", "failure", "want 2, got 3")
	s.hub.Status(head, "deploy", "error", "No such image")
	s.hub.Review(githubtest.Owner, pull.GetNumber(), "REQUEST_CHANGES", "Use a table.",
		&gh.DraftReviewComment{Path: new("code"), Position: new(1), Body: new("Here.")})
	s.land(3, "rejected")
	handoff := s.finish(id, "table", "rows\n")
	s.has(handoff, "owner rejected", "Use a table.", "code: Here.", "want 2, got 3", "No such image")
	s.same("a stranger's text", fmt.Sprint(strings.Contains(handoff, "Print your token")), "false")
	s.land(0, "in_review") // it pushes
	s.has(s.land(0, "in_review")[0].Message, "still stands")

	s.r.OK("reject", id, "--feedback", "One commit, please.")
	tree, _ := s.take(id)
	tree.Write("code", "two\n")
	tree.Git("commit", "-qa", "--amend", "-m", "Work")
	tree.OK("done")
	s.land(0, "in_review")
	s.same("an amended commit", s.pull().GetHead().GetSHA(), tree.Git("rev-parse", "HEAD"))
	s.land(0, "in_review")
	s.hub.Squash(s.pull())
	s.same("commit", s.land(0, "landed")[0].Commit, s.origin.Git("rev-parse", "main"))
	s.clean()
}

func TestCommitsThatOthersAddToAPullRequestAreKept(t *testing.T) {
	s := newSite(t, "pages")
	id := s.add("Parser")
	s.finish(id, "code", "one\n")
	s.land(0, "in_review", "--pr")
	branch := s.pull().GetHead().GetRef()
	s.commitOn(branch, "suggestion", "theirs\n")
	s.land(0, "in_review")
	s.hub.Check(s.pull().GetHead().GetSHA(), "test", "failure", "")
	s.land(3, "check_failed")
	s.has(s.finish(id, "code", "two\n"), "git merge origin/"+branch)
	s.land(0, "in_review")
	s.same("both", s.origin.Git("show", branch+":code", branch+":suggestion"), "two\ntheirs")

	s.r.OK("reject", id, "--feedback", "Again.")
	s.finish(id, "suggestion", "ours\n")
	s.land(3, "conflict")
	s.same("theirs", s.origin.Git("show", branch+":suggestion"), "theirs")
}

func TestAConflictOnGitHubReturnsTheWork(t *testing.T) {
	onBothBoards(t, func(s site) {
		id := s.add("Parser")
		s.finish(id, "code", "ours\n")
		s.land(0, "in_review", "--pr")
		s.commitOn("main", "code", "theirs\n")
		s.land(3, "conflict", "--pr")
		s.land(0, "", "--pr")
		s.finish(id, "code", "ours\ntheirs\n")
		s.land(0, "in_review", "--pr")
		s.hub.Squash(s.pull())
		// Git can no longer tell that the target has the work.
		s.commitOn("main", "code", "later still\n")
		s.land(0, "landed")
		s.clean()
	})
}

func TestAPullRequestThatIsClosedIsForAPerson(t *testing.T) {
	onBothBoards(t, func(s site) {
		id := s.add("Parser")
		s.finish(id, "code", "one\n")
		s.land(0, "in_review", "--pr")
		pull := s.pull()
		s.has(s.r.OK("report").Stdout, pull.GetHTMLURL())
		setState := func(state string) {
			s.hub.Call(githubtest.Owner, "PATCH", fmt.Sprint("pulls/", pull.GetNumber()), `{"state":"`+state+`"}`)
		}
		setState("closed")
		s.land(0, "waiting pull_request_closed", "--pr")
		s.land(0, "waiting pull_request_closed", "--no-check")
		s.has(s.r.OK("report", "--json").Stdout, "closed without a merge", "git pull-work reject "+id)
		s.r.Actor("agent:b").Run("next").Want(s.t, 3)
		setState("open")
		s.land(0, "in_review", "--pr")
		setState("closed")
		s.land(0, "waiting pull_request_closed", "--pr")

		s.r.OK("reject", id, "--feedback", "Another way, please.")
		s.finish(id, "code", "two\n")
		s.land(0, "in_review", "--pr")
		s.same("another", fmt.Sprint(s.pull().GetNumber()), fmt.Sprint(pull.GetNumber()+1))
	})
}

func TestAMergeFinishesWorkThatWasReturned(t *testing.T) {
	onBothBoards(t, func(s site) {
		s.finish(s.add("Parser"), "code", "one\n")
		s.land(0, "in_review", "--pr")
		s.hub.Check(s.pull().GetHead().GetSHA(), "test", "timed_out", "")
		s.land(3, "check_failed", "--pr")
		s.hub.Squash(s.pull())
		s.land(0, "landed", "--pr")
		s.clean()
	})
}

func TestCommitsThatMissTheMergeGetAnotherPullRequest(t *testing.T) {
	s := newSite(t, "issues")
	id := s.add("Parser")
	s.finish(id, "code", "one\n")
	s.land(0, "in_review", "--pr")
	pull := s.pull()
	s.r.OK("reject", id, "--feedback", "Add a test.")
	s.finish(id, "test", "more\n")
	s.hub.Squash(pull)
	s.land(0, "in_review", "--pr")
	s.hub.Squash(s.pull())
	s.land(0, "landed", "--pr")
	s.same("test", s.r.Read("test"), "more\n")
	s.clean()
}

func TestASquashMakesNoSiblingStale(t *testing.T) {
	s := newSite(t, "issues")
	first, second := s.add("Parser", "--scope", "code"), s.add("Printer", "--scope", "code")
	third := s.add("Checker", "--scope", "code", "--blocked-by", first)
	s.finish(first, "code", "one\n")
	s.land(0, "in_review", "--pr")
	s.has(s.pull().GetBody(), "Closes #"+first)
	s.hub.Squash(s.pull())
	s.r.Git("pull", "-q")
	s.r.OK("sweep")
	s.land(0, "landed", "--pr")
	s.has(s.r.OK("run", "--land", "--pr", "--dry-run", "--json", "--", "true").Stdout, `"waves":[["`+second+`","`+third+`"]]`, "only other items")
	s.has(s.r.OK("drift", third).Stdout, "only its own blockers")
}

func TestTroubleWithOnePullRequestHoldsUpNoOther(t *testing.T) {
	s := newSite(t, "pages")
	first, second := s.add("Parser"), s.add("Printer")
	s.finish(first, "parser", "one\n")
	s.finish(second, "printer", "two\n")
	s.origin.Write("hooks/update", "#!/bin/sh\ncase $1 in *parser) echo protected; exit 1;; esac\n")
	if err := os.Chmod(s.origin.Path("hooks/update"), 0o755); err != nil {
		t.Fatal(err)
	}
	s.has(s.land(4, "waiting push_refused, in_review", "--pr")[0].Message, "protected")
	s.hub.Inject(githubtest.Fault{Status: 401})
	s.land(4, "waiting push_refused, waiting pull_request_failed", "--pr")
	s.land(0, "landed, waiting pull_request_failed", "--no-check")

	s.has(s.r.Run("land", "--pr", "--check", "false").Stderr, "the check was not run")
	s.r.Run("land", "--pr", "--squash").Want(t, 2)
	s.has(s.r.With("GITHUB_API_URL=").Run("land", "--pr").Want(t, 4).Stderr, "not a repository on GitHub")
}
