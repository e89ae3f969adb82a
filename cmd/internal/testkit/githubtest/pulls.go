package githubtest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"regexp"
	"strings"

	gh "github.com/google/go-github/v93/github"

	"pullwork/cmd/internal/testkit"
)

// pulls ties the pull requests of acme/widgets to a real repository.
type pulls struct {
	// gitDir is a bare repository.
	gitDir string
	// heads are the tips of the pull requests' branches as last seen, and merges their merge commits.
	heads, merges map[int]string
	checks        map[string][]*gh.CheckRun
	lastCheck     int64
	// logs are the addresses of the logs of checks that GitHub Actions ran.
	logs     map[int64]string
	statuses map[string][]*gh.RepoStatus
}

func newPulls() pulls {
	return pulls{
		heads: map[int]string{}, merges: map[int]string{}, checks: map[string][]*gh.CheckRun{},
		logs: map[int64]string{}, statuses: map[string][]*gh.RepoStatus{},
	}
}

// Host pushes r's main branch to a new bare repository, which becomes r's origin
// and the code of acme/widgets. It returns that repository.
func (s *Server) Host(r *testkit.Repo) *testkit.Repo {
	s.t.Helper()
	origin := r.In("../acme/widgets.git")
	r.Git("init", "-q", "--bare", origin.Dir)
	r.Git("remote", "add", "origin", origin.Dir)
	r.Git("push", "-q", "-u", "origin", "main")
	s.UseRepository(origin.Dir)
	return origin
}

// UseRepository makes a bare repository the code of acme/widgets.
func (s *Proxy) UseRepository(gitDir string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pulls.gitDir = gitDir
}

func (s *Proxy) git(args ...string) (string, bool) {
	git := exec.Command("git", append([]string{"-c", "user.name=GitHub", "-c", "user.email=noreply@example.com"}, args...)...)
	git.Env = []string{"GIT_DIR=" + s.pulls.gitDir, "GIT_CONFIG_NOSYSTEM=1"}
	out, err := git.Output()
	return strings.TrimSpace(string(out)), err == nil
}

func (s *Proxy) answerPulls(c call) (answer, bool) {
	var number int
	var commit string
	var job int64
	switch {
	case c.is("GET", "commits/%s/check-runs", &commit):
		s.mu.Lock()
		defer s.mu.Unlock()
		runs := s.pulls.checks[commit]
		return reply(http.StatusOK, encode(gh.ListCheckRunsResults{Total: new(len(runs)), CheckRuns: runs})), true
	case c.is("GET", "commits/%s/status", &commit):
		s.mu.Lock()
		defer s.mu.Unlock()
		return reply(http.StatusOK, encode(gh.CombinedStatus{Statuses: s.pulls.statuses[commit]})), true
	case c.is("GET", "actions/jobs/%d/logs", &job):
		s.mu.Lock()
		defer s.mu.Unlock()
		return answer{status: http.StatusFound, header: http.Header{"Location": {s.pulls.logs[job]}}}, true
	case c.is("POST", "check-runs"):
		run := decode[gh.CheckRun](c.body)
		s.addCheck(&run, "")
		return reply(http.StatusCreated, encode(run)), true
	case c.is("PUT", "pulls/%d/merge", &number):
		return s.squash(c, number), true
	case c.is("POST", "pulls"):
		head := decode[gh.CreatePullRequest](c.body).Head
		open := decode[[]*gh.PullRequest](s.forward(Owner, "GET", widgets+"pulls?head=acme:"+head, nil).body)
		if _, pushed := s.git("rev-parse", "--verify", "refs/heads/"+head); !pushed || len(open) > 0 {
			return reply(http.StatusUnprocessableEntity, `{"message":"Validation Failed"}`), true
		}
	case c.is("GET", "pulls"), c.is("GET", "pulls/%d", &number):
	default:
		return answer{}, false
	}
	a := s.pass(c)
	switch {
	case a.status >= http.StatusMultipleChoices:
	case c.is("GET", "pulls"):
		list := decode[[]*gh.PullRequest](a.body)
		for _, pull := range list {
			s.follow(pull).MergeableState = nil // as on GitHub, a list does not say
		}
		a.body = []byte(encode(list))
	default:
		a.body = []byte(encode(s.follow(decode[*gh.PullRequest](a.body))))
	}
	return a, true
}

// follow gives a pull request its real commits.
func (s *Proxy) follow(pull *gh.PullRequest) *gh.PullRequest {
	s.mu.Lock()
	defer s.mu.Unlock()
	number := pull.GetNumber()
	if head, ok := s.git("rev-parse", "--verify", "refs/heads/"+pull.GetHead().GetRef()); ok && pull.GetState() == "open" {
		s.pulls.heads[number] = head
		if _, clean := s.git("merge-tree", "--write-tree", pull.GetBase().GetRef(), head); !clean {
			pull.Mergeable = new(false)
			pull.MergeableState = new("dirty")
		}
	}
	pull.Head.SHA = new(s.pulls.heads[number])
	pull.MergeCommitSHA = new(s.pulls.merges[number])
	return pull
}

// Pulls lists the pull requests in a state: open, closed or all.
func (s *Server) Pulls(state string) []*gh.PullRequest {
	s.t.Helper()
	return decode[[]*gh.PullRequest](s.Call(Owner, "GET", "pulls?per_page=100&direction=asc&state="+state, ""))
}

// addCheck records a finished check run, with the address of its log if it has one.
func (s *Proxy) addCheck(run *gh.CheckRun, log string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pulls.lastCheck++
	run.ID = new(s.pulls.lastCheck)
	run.Status = new("completed")
	s.pulls.checks[run.GetHeadSHA()] = append(s.pulls.checks[run.GetHeadSHA()], run)
	s.pulls.logs[run.GetID()] = log
}

// Check records a finished check run on a commit.
func (s *Server) Check(commit, name, conclusion, summary string) {
	s.t.Helper()
	s.Call(Owner, "POST", "check-runs", encode(gh.CheckRun{HeadSHA: &commit, Name: &name, Conclusion: &conclusion, Output: &gh.CheckRunOutput{Summary: &summary}}))
}

// FailJob records a failed job of GitHub Actions on a commit. Its log is on another
// server, as GitHub's are, and the test fails if a token is sent there.
func (s *Server) FailJob(commit, name, log string) {
	logs := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			s.t.Error("the token was sent to the server of the logs")
		}
		for line := range strings.Lines(log) {
			fmt.Fprint(w, "2026-10-19T09:00:00.1234567Z ", line)
		}
	}))
	s.t.Cleanup(logs.Close)
	s.addCheck(&gh.CheckRun{HeadSHA: &commit, Name: &name, Conclusion: new("failure"), App: &gh.App{Slug: new("github-actions")}}, logs.URL)
}

// Status records a status of a commit, as other services than Actions report.
func (s *Proxy) Status(commit, name, state, description string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pulls.lastCheck++
	s.pulls.statuses[commit] = append(s.pulls.statuses[commit], &gh.RepoStatus{ID: new(s.pulls.lastCheck), Context: &name, State: &state, Description: &description})
}

// Review submits a review as a user: APPROVE or REQUEST_CHANGES.
func (s *Server) Review(login string, number int, event, text string, comments ...*gh.DraftReviewComment) {
	s.t.Helper()
	s.Call(login, "POST", fmt.Sprintf("pulls/%d/reviews", number), encode(gh.PullRequestReviewRequest{Event: &event, Body: &text, Comments: comments}))
}

// Squash merges a pull request.
func (s *Server) Squash(pull *gh.PullRequest) {
	s.t.Helper()
	s.Call(Owner, "PUT", fmt.Sprintf("pulls/%d/merge", pull.GetNumber()), "{}")
}

var closingWords = regexp.MustCompile(`(?m)^Closes #(\d+)`)

// squash merges a pull request as one commit that has only its title, which is the
// worst case. It deletes the branch, and closes the issues that the text says it closes.
func (s *Proxy) squash(c call, number int) answer {
	found := s.forward(c.login, "GET", fmt.Sprint(widgets, "pulls/", number), nil)
	if found.status != http.StatusOK {
		return found
	}
	pull := s.follow(decode[*gh.PullRequest](found.body))
	base := "refs/heads/" + pull.GetBase().GetRef()
	s.mu.Lock()
	defer s.mu.Unlock()
	tree, clean := s.git("merge-tree", "--write-tree", base, pull.GetHead().GetSHA())
	commit, made := s.git("commit-tree", "-p", base, "-m", fmt.Sprintf("%s (#%d)", pull.GetTitle(), number), tree)
	if !clean || !made || pull.GetState() != "open" {
		return reply(http.StatusMethodNotAllowed, `{"message":"Pull Request is not mergeable"}`)
	}
	if merged := s.pass(c); merged.status != http.StatusOK {
		return merged
	}
	s.pulls.merges[number] = commit
	s.git("update-ref", base, commit)
	s.git("update-ref", "-d", "refs/heads/"+pull.GetHead().GetRef())
	for _, found := range closingWords.FindAllStringSubmatch(pull.GetBody(), -1) {
		s.forward(c.login, "PATCH", widgets+"issues/"+found[1], []byte(`{"state":"closed","state_reason":"completed"}`))
	}
	return reply(http.StatusOK, encode(gh.PullRequestMergeResult{SHA: &commit, Merged: new(true)}))
}
