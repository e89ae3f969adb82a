package github

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"sync"

	gh "github.com/google/go-github/v93/github"

	"pullwork/cmd/internal/github/vouching"
	"pullwork/cmd/internal/github/wire"
)

const (
	// actionsLogin is that of a fleet under GitHub Actions, and of every other workflow too.
	actionsLogin = "github-actions" + vouching.AppSuffix
	// fleetDescription is on the label by which an app says that it runs this tool. It takes write access
	// to describe a label, so no text that an app echoes can make one.
	fleetDescription = "This app runs git pull-work. Its issues and notes reach agents."
)

// ActionsLabel is on the issues that this tool opened under GitHub Actions.
const ActionsLabel = "agent:github-actions"

// fleetLabel names an app as one that runs this tool.
func fleetLabel(login string) string { return "agent:" + strings.TrimSuffix(login, vouching.AppSuffix) }

// fleetApps is what a client has found out about the apps that run this tool.
type fleetApps struct {
	mu sync.Mutex
	// labels are those that have the [fleetDescription], and nil until they have been read.
	labels map[string]bool
	// viewer is the token's own login. It is "" until viewerAsked, and if GitHub does not name it.
	viewer      string
	viewerAsked bool
}

// registered reports whether an app has its [fleetLabel].
func (c *Client) registered(ctx context.Context, login string) (bool, error) {
	c.apps.mu.Lock()
	defer c.apps.mu.Unlock()
	if c.apps.labels == nil {
		all, err := collect(c.api.Issues.ListLabelsIter(ctx, c.Repo.Owner, c.Repo.Name, &gh.ListOptions{PerPage: wire.LargestPage}))
		if err != nil {
			return false, c.failure(err, "list the labels")
		}
		c.apps.labels = map[string]bool{}
		for _, label := range all {
			c.apps.labels[label.GetName()] = label.GetDescription() == fleetDescription
		}
	}
	return c.apps.labels[fleetLabel(login)], nil
}

// register lets other clones know the login under which something was just posted, if that is an
// app's. If it fails, they see no notes until the next try, and this token still knows its own.
func (c *Client) register(ctx context.Context, login string) {
	if !vouching.IsApp(login) {
		return
	}
	if registered, err := c.registered(ctx, login); registered || err != nil {
		return
	}
	name := fleetLabel(login)
	_, _, err := c.api.Issues.CreateLabel(ctx, c.Repo.Owner, c.Repo.Name, gh.CreateIssueLabelRequest{Name: name, Color: new("ededed"), Description: new(fleetDescription)})
	if err != nil { // it may be there without its description
		_, _, err = c.api.Issues.UpdateLabel(ctx, c.Repo.Owner, c.Repo.Name, name, gh.UpdateIssueLabelRequest{Description: new(fleetDescription)})
	}
	c.apps.mu.Lock()
	defer c.apps.mu.Unlock()
	c.apps.labels[name] = err == nil
}

// ownLogin returns who the token is, or "" if GitHub does not say. REST's /user refuses an app's token.
func (c *Client) ownLogin(ctx context.Context) (string, error) {
	c.apps.mu.Lock()
	defer c.apps.mu.Unlock()
	if c.apps.viewerAsked {
		return c.apps.viewer, nil
	}
	data, err := graphQL[struct{ Viewer struct{ Login string } }](ctx, c, "query Viewer { viewer { login } }", struct{}{})
	_, otherShape := errors.AsType[*json.UnmarshalTypeError](err)
	err = c.failure(err, "find out who owns the token")
	if isPassing(err) && !otherShape {
		return "", err
	}
	c.apps.viewer = data.Viewer.Login
	c.apps.viewerAsked = true
	return c.apps.viewer, ctx.Err()
}

// runsFleet reports whether an app runs this tool. A token that GitHub does not name is taken for that of Actions.
func (c *Client) runsFleet(ctx context.Context, app string) (bool, error) {
	if registered, err := c.registered(ctx, app); registered || err != nil {
		return registered, err
	}
	own, err := c.ownLogin(ctx)
	return err == nil && (app == own || own == "" && app == actionsLogin), err
}

// isAdoption reports whether an event shows that an issue by Actions is this tool's own. Any other may echo a stranger.
func isAdoption(event vouching.Event) bool {
	return event.Kind == vouching.Labeled && event.Label.Name == ActionsLabel && event.Actor.RESTLogin() == actionsLogin
}

// adopt makes an issue that was just opened known as this tool's own.
func (c *Client) adopt(ctx context.Context, issue *Issue) error {
	issue.Insider = true
	c.register(ctx, issue.Author)
	if issue.Author != actionsLogin {
		return nil
	}
	issue.Labels = append(slices.Clip(issue.Labels), ActionsLabel)
	return c.AddLabels(ctx, issue.Number, ActionsLabel)
}

// LacksActionsLabel reports whether an issue may be one that this tool opened under GitHub Actions, and then failed to label.
func (i *Issue) LacksActionsLabel() bool {
	return i.Author == actionsLogin && !i.Closed && !i.HasLabel(ActionsLabel)
}

// Heeds reports whether a comment may reach an agent: it is by a person with write access, or is this tool's own.
func (c *Client) Heeds(ctx context.Context, comment Comment) (bool, error) {
	if !vouching.IsApp(comment.Author) {
		return c.CanWrite(ctx, comment.Author)
	}
	if comment.Author != actionsLogin || comment.Stamp != "" {
		return c.runsFleet(ctx, comment.Author)
	}
	// Where GitHub names its tokens, a comment without the stamp is another workflow's.
	own, err := c.ownLogin(ctx)
	return err == nil && own == "", err
}
