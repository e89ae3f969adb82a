package githubtest

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	gh "github.com/google/go-github/v93/github"
)

// links are the dependencies and sub-issues of acme/widgets, by issue number. As
// the worst case, a change of them does not count as a change of the issue.
type links struct {
	blockers map[int][]int
	parent   map[int]int
	// numbers finds the issues that have been seen by their ids, and closed their states.
	numbers map[int64]int
	closed  map[int]bool
}

func newLinks() links {
	return links{blockers: map[int][]int{}, parent: map[int]int{}, numbers: map[int64]int{}, closed: map[int]bool{}}
}

// Block makes blocker a dependency of an issue.
func (s *Server) Block(number, blocker int) {
	s.Call(Owner, "POST", fmt.Sprintf("issues/%d/dependencies/blocked_by", number), encode(gh.IssueDependencyRequest{IssueID: s.Issue(blocker).GetID()}))
}

// Adopt makes child a sub-issue of parent.
func (s *Server) Adopt(parent, child int) {
	s.Call(Owner, "POST", fmt.Sprintf("issues/%d/sub_issues", parent), encode(gh.SubIssueRequest{SubIssueID: s.Issue(child).GetID()}))
}

func (s *Proxy) answerLinks(c call) (answer, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var number int
	var id int64
	l := &s.links
	switch {
	case c.is("GET", "issues/%d/dependencies/blocked_by", &number):
		var issues []string
		for _, blocker := range l.blockers[number] {
			issues = append(issues, string(s.forward(Owner, "GET", fmt.Sprint(widgets, "issues/", blocker), nil).body))
		}
		return reply(http.StatusOK, "["+strings.Join(issues, ",")+"]"), true
	case c.is("POST", "issues/%d/dependencies/blocked_by", &number):
		blocker := l.numbers[decode[gh.IssueDependencyRequest](c.body).IssueID]
		if blocker == 0 || slices.Contains(l.blockers[number], blocker) {
			return reply(http.StatusUnprocessableEntity, `{"message":"Validation Failed"}`), true
		}
		l.blockers[number] = append(l.blockers[number], blocker)
	case c.is("DELETE", "issues/%d/dependencies/blocked_by/%d", &number, &id):
		l.blockers[number] = slices.DeleteFunc(l.blockers[number], func(blocker int) bool { return blocker == l.numbers[id] })
	case c.is("POST", "issues/%d/sub_issues", &number):
		if s.forward(Owner, "GET", fmt.Sprint(widgets, "issues/", number), nil).status != http.StatusOK {
			return reply(http.StatusNotFound, `{"message":"Not Found"}`), true
		}
		l.parent[l.numbers[decode[gh.SubIssueRequest](c.body).SubIssueID]] = number
	case c.is("DELETE", "issues/%d/sub_issue", &number):
		delete(l.parent, l.numbers[decode[gh.SubIssueRequest](c.body).SubIssueID])
	default:
		return answer{}, false
	}
	return reply(http.StatusOK, "{}"), true
}

// withLinks adds the counts and the parent to the issues in an answer.
func (s *Proxy) withLinks(c call, a answer) answer {
	var number int
	switch {
	case a.status >= http.StatusMultipleChoices:
	case c.is("GET", "issues"):
		a.body = []byte(encode(s.link(decode[[]*gh.Issue](a.body)...)))
	case c.is("POST", "issues"), c.is(c.method, "issues/%d", &number), c.is(c.method, "issues/%d/assignees", &number):
		a.body = []byte(encode(s.link(decode[*gh.Issue](a.body))[0]))
	}
	return a
}

func (s *Proxy) link(issues ...*gh.Issue) []*gh.Issue {
	s.mu.Lock()
	defer s.mu.Unlock()
	l := &s.links
	for _, issue := range issues {
		number := issue.GetNumber()
		l.numbers[issue.GetID()] = number
		l.closed[number] = issue.GetState() == "closed"
	}
	for _, issue := range issues {
		var children, completed int
		for child, parent := range l.parent {
			if parent == issue.GetNumber() {
				children++
				if l.closed[child] {
					completed++
				}
			}
		}
		issue.SubIssuesSummary = &gh.SubIssuesSummary{Total: &children, Completed: &completed}
		issue.IssueDependenciesSummary = &gh.IssueDependenciesSummary{TotalBlockedBy: new(len(l.blockers[issue.GetNumber()]))}
		if parent := l.parent[issue.GetNumber()]; parent != 0 {
			issue.ParentIssueURL = new(fmt.Sprint(issue.GetRepositoryURL(), "/issues/", parent))
		}
	}
	return issues
}
