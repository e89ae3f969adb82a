package github

import "context"

const mergingQuery = `query($owner: String!, $name: String!, $number: Int!) {
	repository(owner: $owner, name: $name) { pullRequest(number: $number) {
		id
		isInMergeQueue
		autoMergeRequest { enabledAt }
	} }
}`

const (
	dequeueMutation          = `mutation($id: ID!) { dequeuePullRequest(input: {id: $id}) { clientMutationId } }`
	disableAutoMergeMutation = `mutation($id: ID!) { disablePullRequestAutoMerge(input: {pullRequestId: $id}) { clientMutationId } }`
)

// merging says in which ways GitHub is set to merge a pull request by itself.
type merging struct {
	ID               string
	IsInMergeQueue   bool
	AutoMergeRequest *struct{}
}

// StopMerging takes a pull request out of the merge queue and turns its auto-merge off. It reports whether it had to do either.
//
// Making it a draft would not do: a draft stays in the queue, and the token of a workflow may not make one.
func (c *Client) StopMerging(ctx context.Context, number int) (stopped bool, err error) {
	pull, err := c.merging(ctx, number)
	if err != nil {
		return false, err
	}
	// GitHub refuses to turn auto-merge off while the pull request is queued.
	if pull.IsInMergeQueue {
		if err := c.mutatePull(ctx, dequeueMutation, pull.ID); err != nil {
			return false, c.failure(err, "take pull request #%d out of the merge queue", number)
		}
		stopped = true
		pull, err = c.merging(ctx, number)
	}
	if err != nil || pull.AutoMergeRequest == nil {
		return stopped, err
	}
	if err := c.mutatePull(ctx, disableAutoMergeMutation, pull.ID); err != nil {
		return stopped, c.failure(err, "turn off auto-merge for pull request #%d", number)
	}
	return true, nil
}

func (c *Client) merging(ctx context.Context, number int) (merging, error) {
	type variables struct {
		Owner  string `json:"owner"`
		Name   string `json:"name"`
		Number int    `json:"number"`
	}
	type answer struct {
		Repository struct{ PullRequest merging }
	}
	found, err := graphQL[answer](ctx, c, mergingQuery, variables{c.Repo.Owner, c.Repo.Name, number})
	return found.Repository.PullRequest, c.failure(err, "read pull request #%d", number)
}

func (c *Client) mutatePull(ctx context.Context, mutation, id string) error {
	type variables struct {
		ID string `json:"id"`
	}
	_, err := graphQL[struct{}](ctx, c, mutation, variables{id})
	return err
}
