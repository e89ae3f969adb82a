package githubtest

import (
	"encoding/json"
	"strings"
)

// A query is a GraphQL request.
type query struct {
	Query     string          `json:"query"`
	Variables json.RawMessage `json:"variables,omitempty"`
	// Facts are added on the way, for the schema to select from.
	Facts facts `json:"facts"`
}

// facts are what the proxy knows and a query may ask for. Each has the shape of its type in
// GitHub's schema, with __typename where that is an interface or a union. A connection is a
// plain list, which is paged, and filtered by itemTypes, as the query asks.
type facts struct {
	Viewer actor `json:"viewer"`
	// Issues and Pulls answer repository.issue and repository.pullRequest of acme/widgets, by number.
	Issues map[int]json.RawMessage `json:"issues"`
	Pulls  map[int]json.RawMessage `json:"pulls"`
	// Priorities are the values of the issue field Priority by node id, or null if the Project has a Priority of its own.
	Priorities map[string]string `json:"priorities"`
}

// An actor is a person or an app, as GraphQL shows one.
type actor struct {
	Type  string `json:"__typename"`
	Login string `json:"login"`
}

// actorOf leaves the suffix off an app's login, as GraphQL does everywhere but in viewer.
func actorOf(login string) actor {
	if name, app := strings.CutSuffix(login, "[bot]"); app {
		return actor{"Bot", name}
	}
	return actor{"User", login}
}

func (s *Proxy) answerGraphQL(c call) (answer, bool) {
	if c.uri != "/graphql" {
		return answer{}, false
	}
	q := decode[query](c.body)
	q.Facts.Viewer = actorOf(c.login)
	q.Facts.Viewer.Login = c.login
	q.Facts.Pulls = s.pullFacts()
	q.Facts.Issues = s.issueFacts()
	q.Facts.Priorities = s.projectPriorities()
	a := s.forward(c.login, c.method, c.uri, []byte(encode(q)))
	if isMutation(c) && !strings.Contains(string(a.body), `"errors"`) {
		s.stopMerging(q)
	}
	return a, true
}
