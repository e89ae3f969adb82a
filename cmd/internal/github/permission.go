package github

import (
	"cmp"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"pullwork/cmd/internal/github/wire"
	"pullwork/cmd/internal/secret"
)

// A permission is something that a token may be allowed.
type permission struct {
	// key is its name in the API.
	key   string
	write bool
}

// The keys of the permissions that requests need.
const (
	actionsKey        = "actions"
	administrationKey = "administration"
	checksKey         = "checks"
	contentsKey       = "contents"
	issueFieldsKey    = "issue_fields"
	issuesKey         = "issues"
	metadataKey       = "metadata"
	projectsKey       = "organization_projects"
	pullsKey          = "pull_requests"
	statusesKey       = "statuses"
	workflowsKey      = "workflows"
)

// A naming is what each kind of token calls a permission.
type naming struct {
	// title is its name in the settings of an app or a fine-grained token.
	title          string
	ofOrganization bool
	// inWorkflow is its key under a workflow's `permissions:`, or "" if the token of GitHub Actions cannot have it.
	inWorkflow string
	// scope is a classic token's, if that is not repo.
	scope string
}

var namings = map[string]naming{
	actionsKey:        {title: "Actions", inWorkflow: "actions"},
	administrationKey: {title: "Administration"},
	checksKey:         {title: "Checks", inWorkflow: "checks"},
	contentsKey:       {title: "Contents", inWorkflow: "contents"},
	issueFieldsKey:    {title: "Issue Fields", ofOrganization: true, scope: "read:org"},
	issuesKey:         {title: "Issues", inWorkflow: "issues"},
	metadataKey:       {title: "Metadata", inWorkflow: "contents"},
	projectsKey:       {title: "Projects", ofOrganization: true, scope: "project"},
	pullsKey:          {title: "Pull requests", inWorkflow: "pull-requests"},
	statusesKey:       {title: "Commit statuses", inWorkflow: "statuses"},
	workflowsKey:      {title: "Workflows", scope: "workflow"},
}

func (p permission) scope() string { return cmp.Or(namings[p.key].scope, "repo") }

// setting names it as the settings of an app or a fine-grained token do.
func (p permission) setting() string {
	group := "repository"
	if namings[p.key].ofOrganization {
		group = "organization"
	}
	level := "Read-only"
	if p.write {
		level = "Read and write"
	}
	return "the " + group + ` permission "` + namings[p.key].title + ": " + level + `"`
}

// workflowLine is its line under a workflow's `permissions:`.
func (p permission) workflowLine() string {
	if p.write {
		return "`" + namings[p.key].inWorkflow + ": write`"
	}
	return "`" + namings[p.key].inWorkflow + ": read`"
}

// A use says which permission is needed by the requests that fit a pattern.
type use struct {
	pattern *regexp.Regexp
	key     string
}

// routeUses are for what follows the repository's name in a path. The first that fits counts.
var routeUses = sync.OnceValue(func() []use {
	return []use{
		{regexp.MustCompile(`^(issues|labels|milestones)\b`), issuesKey},
		{regexp.MustCompile(`^pulls\b|^commits/.+/pulls$`), pullsKey},
		{regexp.MustCompile(`^(commits/.+/)?check-(runs|suites)\b`), checksKey},
		{regexp.MustCompile(`^commits/.+/status(es)?$`), statusesKey},
		{regexp.MustCompile(`^actions/`), actionsKey},
		{regexp.MustCompile(`^branches/.+/protection\b`), administrationKey},
		{regexp.MustCompile(`^(branches|commits|compare|contents|git)\b`), contentsKey},
		{regexp.MustCompile(`/orgs/[^/]+/issue-fields$`), issueFieldsKey},
	}
})

var queryUses = sync.OnceValue(func() []use {
	return []use{
		{regexp.MustCompile(`(?i)projectV2(Item\w*)?\(|projectItems\(`), projectsKey},
		{regexp.MustCompile(`(?i)pullRequest`), pullsKey},
		{regexp.MustCompile(`(?i)issue`), issuesKey},
	}
})

func keyFor(uses []use, text string) string {
	for _, use := range uses {
		if use.pattern.MatchString(text) {
			return use.key
		}
	}
	return metadataKey
}

// repositoryInPath also fits the address to which GitHub redirects after a rename.
var repositoryInPath = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^.*?/(repos/[^/]+/[^/]+|repositories/\d+)/`)
})

// neededBy returns what an answer's request needs. Where GitHub lists sets of permissions that would
// do, that is the set with the permission of the route, or else the first.
func neededBy(resp *http.Response) []permission {
	route := repositoryInPath().ReplaceAllString(resp.Request.URL.Path, "")
	usual := permission{keyFor(routeUses(), route), resp.Request.Method != http.MethodGet}
	usual.write = usual.write && usual.key != metadataKey
	var chosen []permission
	for set := range strings.SplitSeq(resp.Header.Get("X-Accepted-GitHub-Permissions"), ";") {
		listed := parsePermissions(set)
		if len(chosen) == 0 || slices.Contains(listed, usual) {
			chosen = listed
		}
	}
	if len(chosen) == 0 {
		chosen = []permission{usual}
	}
	for at := range chosen {
		chosen[at] = chosen[at].enough()
	}
	return chosen
}

// enough raises a permission to what a board takes, since none is only read.
func (p permission) enough() permission {
	p.write = p.write || p.key == issuesKey || p.key == projectsKey
	return p
}

// parsePermissions reads a list such as "issues=write,contents=read", less those that have no naming.
func parsePermissions(list string) []permission {
	var permissions []permission
	for entry := range strings.SplitSeq(list, ",") {
		key, level, _ := strings.Cut(strings.TrimSpace(entry), "=")
		if _, named := namings[key]; named {
			permissions = append(permissions, permission{key, level != "read"})
		}
	}
	return permissions
}

func neededByQuery(query string) permission {
	return permission{keyFor(queryUses(), query), isMutation(query)}.enough()
}

// A tokenKind decides where a token gets its permissions, and what they are called.
type tokenKind int

const (
	// otherToken is one that shows no kind.
	otherToken tokenKind = iota
	classicToken
	ghToken
	fineGrainedToken
	appToken
	actionsToken
)

const scopesHeader = "X-Oauth-Scopes"

func inActions() bool { return strings.TrimSpace(os.Getenv("GITHUB_ACTIONS")) == "true" }

func (k tokenKind) hasScopes() bool { return k == classicToken || k == ghToken }

// tokenKind tells the kind by the token's start, or else by the header of an answer, which may be nil.
func (c *Client) tokenKind(header http.Header) tokenKind {
	token := c.Wire.Token()
	installation := strings.HasPrefix(token, wire.InstallationPrefix)
	switch {
	case strings.HasPrefix(token, "github_pat_"):
		return fineGrainedToken
	case installation && inActions() && secret.TokenCommand() == "":
		return actionsToken
	case installation, strings.HasPrefix(token, "ghu_"):
		return appToken
	case strings.HasPrefix(token, "gho_"):
		return ghToken
	case strings.HasPrefix(token, "ghp_"), header[scopesHeader] != nil:
		return classicToken
	}
	return otherToken
}

// lacksScope reports whether an answer lists the token's scopes, and that of a permission is not among them.
func lacksScope(header http.Header, p permission) bool {
	if header[scopesHeader] == nil {
		return false
	}
	return !hasScope(header, p.scope())
}

func hasScope(header http.Header, scope string) bool {
	return slices.Contains(strings.Fields(strings.ReplaceAll(header.Get(scopesHeader), ",", " ")), scope)
}
