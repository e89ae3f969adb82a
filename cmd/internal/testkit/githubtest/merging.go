package githubtest

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	gh "github.com/google/go-github/v93/github"
)

// Merging is what people do to a pull request on GitHub's pages, for which REST has no route.
type Merging struct {
	Draft     bool `json:"draft"`
	AutoMerge bool `json:"auto_merge"`
	// Unresolved counts its open conversations.
	Unresolved int  `json:"unresolved"`
	Queued     bool `json:"queued"`
	// RemovedFor is the reason for which it has left the merge queue, and QueueCommit what the queue ran its checks on.
	RemovedFor  string `json:"removed_for"`
	QueueCommit string `json:"queue_commit"`

	// head is the pull request's when this was set.
	head   string
	branch string
}

// SetMerging replaces what was set for a pull request before.
func (s *Server) SetMerging(number int, m Merging) {
	s.t.Helper()
	s.Call(Owner, "PUT", fmt.Sprintf("pulls/%d/merging", number), encode(m))
}

// refuseQueued is the hook by which the repository refuses a push to a queued branch, in GitHub's words.
const refuseQueued = `#!/bin/sh
while read -r old new ref; do
	git show-ref --quiet --verify "refs/queued/${ref#refs/heads/}" || continue
	echo "error: GH006: Protected branch update failed for $ref."
	echo "- A pull request for this branch has been added to a merge queue. Branches that"
	echo "  are queued for merging cannot be updated."
	exit 1
done
`

func (s *Proxy) setMerging(c call, number int) answer {
	found := s.forward(c.login, "GET", fmt.Sprint(widgets, "pulls/", number), nil)
	if found.status != http.StatusOK {
		return found
	}
	head := s.follow(decode[*gh.PullRequest](found.body)).GetHead()
	s.mu.Lock()
	defer s.mu.Unlock()
	m := decode[Merging](c.body)
	m.head = head.GetSHA()
	m.branch = head.GetRef()
	s.pulls.merging[number] = m
	if !m.Queued {
		s.git("update-ref", "-d", "refs/queued/"+head.GetRef())
		return reply(http.StatusOK, "{}")
	}
	s.git("update-ref", "refs/queued/"+head.GetRef(), m.head)
	hooks := filepath.Join(s.pulls.gitDir, "hooks")
	if err := errors.Join(os.MkdirAll(hooks, 0o755), os.WriteFile(filepath.Join(hooks, "pre-receive"), []byte(refuseQueued), 0o755)); err != nil {
		return reply(http.StatusInternalServerError, encode(err.Error()))
	}
	return reply(http.StatusOK, "{}")
}

// stopMerging carries out a mutation that takes the pull request $id out of the queue, or turns its auto-merge off.
func (s *Proxy) stopMerging(q query) {
	id := decode[struct{ ID string }](q.Variables).ID
	s.mu.Lock()
	defer s.mu.Unlock()
	for number, m := range s.pulls.merging {
		if pullID(number) != id {
			continue
		}
		if strings.Contains(q.Query, "disablePullRequestAutoMerge(") {
			m.AutoMerge = false
		}
		if strings.Contains(q.Query, "dequeuePullRequest(") {
			m.Queued = false
			m.RemovedFor = "manual"
			s.git("update-ref", "-d", "refs/queued/"+m.branch)
		}
		s.pulls.merging[number] = m
	}
}

func pullID(number int) string { return fmt.Sprint("pull-", number) }

// mergeableState is that of an open pull request with no conflict. The caller holds the lock.
func (s *Proxy) mergeableState(number int, base string) string {
	head := s.pulls.heads[number]
	p := &s.pulls.protection
	passing := s.pulls.checks.passing(head)
	if p.wantsUpToDate() {
		if _, upToDate := s.git("merge-base", "--is-ancestor", base, head); !upToDate {
			return "behind"
		}
	}
	lacksCheck := slices.ContainsFunc(p.requiredChecks(), func(name string) bool { return !passing[name] })
	lacksApproval := p.approvals() > 0 && s.reviewDecision(number) != "APPROVED"
	unresolved := p.wantsResolution() && s.pulls.merging[number].Unresolved > 0
	switch {
	case lacksCheck, lacksApproval, unresolved, p.classic.GetLockBranch():
		return "blocked"
	case slices.Contains(slices.Collect(maps.Values(passing)), false):
		return "unstable"
	}
	return "clean"
}

// reviewDecision is empty where no review is required.
func (s *Proxy) reviewDecision(number int) string {
	wanted := s.pulls.protection.approvals()
	if wanted == 0 {
		return ""
	}
	latest := map[string]string{}
	for _, review := range decode[[]*gh.PullRequestReview](s.forward(Owner, "GET", fmt.Sprint(widgets, "pulls/", number, "/reviews"), nil).body) {
		if review.GetState() != "COMMENTED" {
			latest[review.GetUser().GetLogin()] = review.GetState()
		}
	}
	count := map[string]int{}
	for _, state := range latest {
		count[state]++
	}
	switch {
	case count["CHANGES_REQUESTED"] > 0:
		return "CHANGES_REQUESTED"
	case count["APPROVED"] < wanted:
		return "REVIEW_REQUIRED"
	}
	return "APPROVED"
}

// A pullNode is a pull request as GraphQL shows one.
type pullNode struct {
	ID             string         `json:"id"`
	AutoMerge      *struct{}      `json:"autoMergeRequest"`
	ReviewDecision string         `json:"reviewDecision,omitempty"`
	InMergeQueue   bool           `json:"isInMergeQueue"`
	Threads        []threadNode   `json:"reviewThreads"`
	Timeline       []timelineNode `json:"timelineItems"`
	Commits        []timelineNode `json:"commits"`
}

type threadNode struct {
	Resolved bool `json:"isResolved"`
}

type timelineNode struct {
	Type   string      `json:"__typename"`
	Reason string      `json:"reason,omitempty"`
	Before *commitNode `json:"beforeCommit,omitempty"`
	Commit *commitNode `json:"commit,omitempty"`
}

type commitNode struct {
	OID    string `json:"oid"`
	Rollup struct {
		Contexts []contextNode `json:"contexts"`
	} `json:"statusCheckRollup"`
}

type contextNode struct {
	Type     string `json:"__typename"`
	Name     string `json:"name,omitempty"`
	Context  string `json:"context,omitempty"`
	Required bool   `json:"isRequired"`
}

// pullFacts has each pull request as it was when it was last read.
func (s *Proxy) pullFacts() map[int]json.RawMessage {
	s.mu.Lock()
	defer s.mu.Unlock()
	facts := map[int]json.RawMessage{}
	for number, head := range s.pulls.heads {
		m := s.pulls.merging[number]
		commit := timelineNode{Type: "PullRequestCommit", Commit: s.commitNode(head)}
		node := pullNode{
			ID: pullID(number), ReviewDecision: s.reviewDecision(number), InMergeQueue: m.Queued, Threads: make([]threadNode, m.Unresolved),
			Timeline: m.timeline(commit), Commits: []timelineNode{commit},
		}
		if m.AutoMerge {
			node.AutoMerge = &struct{}{}
		}
		facts[number] = json.RawMessage(encode(node))
	}
	return facts
}

func (m Merging) timeline(head timelineNode) []timelineNode {
	events := []timelineNode{{Type: head.Type}}
	if m.Queued || m.RemovedFor != "" {
		events = append(events, timelineNode{Type: "AddedToMergeQueueEvent"})
	}
	if m.RemovedFor != "" {
		events = append(events, timelineNode{Type: "RemovedFromMergeQueueEvent", Reason: m.RemovedFor, Before: &commitNode{OID: m.QueueCommit}})
	}
	if m.head != head.Commit.OID {
		events = append(events, head)
	}
	return events
}

func (s *Proxy) commitNode(commit string) *commitNode {
	node := &commitNode{OID: commit}
	required := s.pulls.protection.requiredChecks()
	contexts := []contextNode{}
	for _, run := range s.pulls.checks.runsOn(commit) {
		contexts = append(contexts, contextNode{Type: "CheckRun", Name: run.GetName(), Required: slices.Contains(required, run.GetName())})
	}
	for _, status := range s.pulls.checks.statuses[commit] {
		contexts = append(contexts, contextNode{Type: "StatusContext", Context: status.GetContext(), Required: slices.Contains(required, status.GetContext())})
	}
	node.Rollup.Contexts = contexts
	return node
}
