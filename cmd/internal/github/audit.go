package github

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"time"

	gh "github.com/google/go-github/v93/github"

	"pullwork/cmd/internal/github/wire"
	"pullwork/cmd/internal/secret"
)

// Uses are what a project asks of its token.
type Uses struct {
	Issues bool
	// Project is the number of the board's Project, or zero.
	Project int
	// PriorityField is set if issues have their priority in the organization's field.
	PriorityField bool
	// PullsInto is the branch against which pull requests are opened, or "".
	PullsInto string
	// Pushes is set if git pushes work, and may do so with the token.
	Pushes bool
}

// A Gravity says how much a [Shortfall] matters.
type Gravity int

// The gravities.
const (
	// Stops means that the work cannot be done.
	Stops Gravity = iota
	// Hampers means that some of it may fail.
	Hampers
	// Untold means that only a change on GitHub would show whether anything is missing.
	Untold
)

// A Shortfall is something that a token lacks, or may lack.
type Shortfall struct {
	Gravity       Gravity
	Message, Hint string
}

// A need is a permission that some use takes.
type need struct {
	permission
	// doing is what it is needed for.
	doing   string
	gravity Gravity
	// route is below the repository, and takes the permission. It is "" if no harmless request does.
	route string
}

func (u Uses) needs(kind tokenKind) []need {
	var needs []need
	if u.Issues {
		needs = append(needs, need{permission{issuesKey, true}, "claim and change issues", Stops, "issues"})
	}
	if u.Project != 0 {
		needs = append(needs, need{permission{projectsKey, true}, "change the Project", Stops, ""})
	}
	if u.PriorityField {
		needs = append(needs, need{permission{key: issueFieldsKey}, "change the issue field Priority", Hampers, ""})
	}
	if u.PullsInto != "" {
		target := url.PathEscape(u.PullsInto)
		needs = append(needs,
			need{permission{pullsKey, true}, "open pull requests", Stops, "pulls"},
			need{permission{key: actionsKey}, "read workflow runs", Stops, "actions/runs"},
			need{permission{key: statusesKey}, "read commit statuses", Stops, "commits/" + target + "/status"},
			need{permission{key: contentsKey}, "read which checks " + u.PullsInto + " requires", Stops, "branches/" + target},
		)
		if kind == appToken || kind == actionsToken {
			needs = append(needs, need{permission{key: checksKey}, "read the checks of other apps than Actions", Hampers, "commits/" + target + "/check-runs"})
		}
	}
	if u.Pushes {
		needs = append(needs,
			need{permission{contentsKey, true}, "push, which matters if git uses this token", Hampers, "git/refs"},
			need{permission{workflowsKey, true}, "push a change under .github/workflows, which matters if git uses this token", Hampers, ""},
		)
	}
	return needs
}

// An audit looks at one token.
type audit struct {
	*Client
	uses Uses
	kind tokenKind
	// repo is what GitHub said of the repository, and header what it said of the token with that.
	repo   *gh.Repository
	header http.Header
}

// Audit returns what the token lacks for some uses. It changes nothing on GitHub. The
// error is for a token that does not reach the repository, or a request that failed.
func (c *Client) Audit(ctx context.Context, uses Uses) ([]Shortfall, error) {
	repo, resp, err := c.api.Repositories.Get(wire.Unconditionally(ctx), c.Repo.Owner, c.Repo.Name)
	if err != nil {
		return nil, c.failure(err, "read %s", c.Repo)
	}
	a := audit{Client: c, uses: uses, kind: c.tokenKind(resp.Header), repo: repo, header: resp.Header}
	var found []Shortfall
	// GitHub shows an app as having no access.
	ofUser := a.kind != appToken && a.kind != actionsToken
	if ofUser && repo.Permissions != nil && !repo.GetPermissions().GetPush() {
		found = append(found, Shortfall{Stops, "the token's user cannot write to " + c.Repo.String(), c.writeAccessHint()})
	}
	for _, n := range uses.needs(a.kind) {
		lack, err := a.check(ctx, n)
		if err != nil {
			return found, err
		}
		found = append(found, lack...)
	}
	return append(found, a.expiry(resp.TokenExpiration.Time)...), nil
}

// check returns one shortfall, or none.
func (a audit) check(ctx context.Context, n need) ([]Shortfall, error) {
	has, sure, err := a.has(ctx, n)
	if err != nil || has && sure {
		return nil, err
	}
	advised := n.permission
	advised.write = advised.write || n.key == contentsKey && a.uses.Pushes // so that one permission has one fix
	hint := a.grantHint(ctx, a.kind, advised)
	if sure {
		return []Shortfall{{n.gravity, "the token cannot " + n.doing, hint}}, nil
	}
	return []Shortfall{{Untold, "GitHub offers no harmless way to test whether the token can " + n.doing, "if you have not done so, " + hint}}, nil
}

func (a audit) has(ctx context.Context, n need) (has, sure bool, err error) {
	switch {
	case n.key == issueFieldsKey:
		_, err := a.Priorities(ctx)
		if passes(err) {
			return false, false, err
		}
		return err == nil, true, nil
	case a.header[scopesHeader] != nil:
		isPublic := n.scope() == "repo" && !a.repo.GetPrivate()
		return hasScope(a.header, n.scope()) || isPublic && hasScope(a.header, "public_repo"), true, nil
	case n.key == projectsKey:
		// One that cannot read it cannot change it.
		_, err := a.Options(ctx, a.uses.Project, "Status")
		if passes(err) {
			return false, false, err
		}
		return false, err != nil, nil
	case n.route == "":
		return false, a.kind == actionsToken && namings[n.key].inWorkflow == "", nil
	}
	err = a.probe(ctx, n)
	switch {
	case passes(err):
		return false, false, err
	case err == nil, hasStatus(err, http.StatusUnprocessableEntity):
		return true, true, nil
	}
	return false, hasStatus(err, http.StatusForbidden), nil
}

// passes reports whether err is a failure that says nothing of the token.
func passes(err error) bool {
	refusal, ok := errors.AsType[*wire.Error](err)
	return err != nil && (!ok || refusal.Passing)
}

// probe makes a request that takes a permission. A write has none of its required
// fields, so GitHub refuses it: with 403 for want of the permission, and else with 422.
func (a audit) probe(ctx context.Context, n need) error {
	address := "repos/" + a.Repo.String() + "/" + n.route
	req, err := a.api.NewRequest(ctx, http.MethodGet, address+"?per_page=1", nil)
	if n.write {
		req, err = a.api.NewRequest(ctx, http.MethodPost, address, struct{}{})
	}
	if err == nil {
		_, err = a.api.Do(req, nil)
	}
	return a.failure(err, "tell whether the token can %s", n.doing)
}

// expiry warns of a token that will not last a night. ends is zero if GitHub names no end.
func (a audit) expiry(ends time.Time) []Shortfall {
	switch {
	case secret.TokenCommand() != "":
	case a.kind == appToken:
		return []Shortfall{{Hampers, "the token will expire during a long run", wire.RenewalHint}}
	case !ends.IsZero() && ends.Sub(a.now()) < 24*time.Hour:
		return []Shortfall{{Hampers, "the token expires at " + ends.UTC().Format(time.RFC3339), "make a new one before a long run"}}
	}
	return nil
}
