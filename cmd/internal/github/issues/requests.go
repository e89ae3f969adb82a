package issues

import (
	"context"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"pullwork/cmd/internal/flowagents"
	"pullwork/cmd/internal/github"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/selection"
)

// requests make one edit of an issue, in order.
type requests []func(context.Context) error

func (r requests) send(ctx context.Context) error {
	for _, request := range r {
		if err := request(ctx); err != nil {
			return editFailure(err)
		}
	}
	return nil
}

// A planner works out the requests that take an issue from one form to another.
type planner struct {
	board       *Board
	github      *github.Client
	issue       *github.Issue
	was, wanted form

	requests requests
	// meta is the metadata to write. A link that GitHub will not make is added to it.
	meta flowagents.Metadata
	// reworded is the issue with its new text, and labels are those to leave it with, less this tool's own.
	reworded *github.Issue
	labels   []string
	// last are the requests that follow the change of the labels.
	last requests
}

// plan refuses an edit that cannot be made, and changes nothing.
func (b *Board) plan(ctx context.Context, issue *github.Issue, was, wanted form) (requests, error) {
	old, _ := flowagents.ReadMetadata(issue.Body, b.Dir()) // was has been read from it
	p := &planner{board: b, github: b.tracker.Client, issue: issue, was: was, wanted: wanted, meta: metadataOf(wanted, old.Blockers)}
	p.reworded = b.reworded(issue, wanted.text)
	p.labels = slices.Clone(wanted.item.Labels)
	if _, err := p.body(); err != nil && wanted.text != nil {
		return nil, err
	}
	if err := p.blockers(old); err != nil {
		return nil, err
	}
	p.parent()
	p.add(func(ctx context.Context) error { return p.writeBody(ctx, metadataOf(was, old.Blockers)) })
	if title := wanted.item.Title; title != was.item.Title {
		p.add(func(ctx context.Context) error { return p.github.SetTitle(ctx, issue.Number, title) })
	}
	if milestone := wanted.item.Milestone; milestone != was.item.Milestone {
		p.add(func(ctx context.Context) error { return p.github.SetMilestone(ctx, issue.Number, milestone) })
	}
	if err := p.assignees(); err != nil {
		return nil, err
	}
	if err := p.priority(ctx); err != nil {
		return nil, err
	}
	if err := p.status(ctx); err != nil {
		return nil, err
	}
	p.relabel()
	p.requests = append(p.requests, p.last...)
	return p.credit(ctx)
}

func (p *planner) add(request func(context.Context) error) { p.requests = append(p.requests, request) }

// without returns the entries of list that others lacks, in any letter case.
func without(list, others []string) []string {
	return slices.DeleteFunc(slices.Clone(list), func(entry string) bool { return plain.ContainsFold(others, entry) })
}

func (p *planner) ref(text string) (github.Ref, bool) { return github.ParseRef(text, p.github.Repo) }

// names writes each issue in one way.
func (p *planner) names(list []string) []string {
	var names []string
	for _, text := range list {
		if ref, ok := p.ref(text); ok {
			text = ref.String()
		}
		if !slices.Contains(names, text) {
			names = append(names, text)
		}
	}
	return names
}

func (p *planner) blockers(old flowagents.Metadata) error {
	was := p.names(p.board.blockers(p.reworded, old))
	wanted := p.names(p.wanted.item.BlockedBy)
	for _, gone := range without(was, wanted) {
		ref, _ := p.ref(gone)
		if slices.Contains(p.reworded.Mentioned, ref) {
			return api.Fail(api.Invalid, api.ReasonBadValue, "the text of "+p.board.store.path(p.issue.Number)+" says that it waits for "+gone, "take those words out of the text")
		}
		if slices.Contains(p.issue.Linked, ref) {
			p.add(func(ctx context.Context) error { return p.github.Unlink(ctx, p.issue.Number, ref) })
		}
		p.meta.Blockers = slices.DeleteFunc(slices.Clone(p.meta.Blockers), func(text string) bool { return p.names([]string{text})[0] == gone })
	}
	for _, added := range without(wanted, was) {
		p.add(func(ctx context.Context) error {
			if ref, ok := p.ref(added); ok {
				if err := p.github.Link(ctx, p.issue.Number, ref); !github.Gone(err) {
					return err
				}
			}
			p.meta.Blockers = append(slices.Clip(p.meta.Blockers), added)
			return nil
		})
	}
	return nil
}

func (p *planner) parent() {
	if slices.Equal(p.names(p.was.fields["parent"]), p.names(p.wanted.fields["parent"])) {
		p.meta.Fields["parent"] = p.was.fields["parent"]
		if p.issue.Parent != nil || p.was.item.Parent == "" {
			delete(p.meta.Fields, "parent")
		}
		return
	}
	p.add(func(ctx context.Context) error {
		if ref, ok := p.ref(p.wanted.item.Parent); ok {
			if err := p.github.Adopt(ctx, ref, p.issue); !github.Gone(err) {
				delete(p.meta.Fields, "parent")
				return err
			}
		}
		if p.issue.Parent == nil {
			return nil
		}
		return p.github.Orphan(ctx, p.issue)
	})
}

// body returns the issue's new body, as far as that is known, and refuses one that is too long.
func (p *planner) body() (string, error) {
	body, err := flowagents.WriteMetadata(p.issue.Body, github.Unstamped(flowagents.Prose(p.reworded.Body)), p.board.Dir(), p.meta)
	if err != nil || len(body) <= len(p.issue.Body) {
		return body, err
	}
	return body, fits("the text", body)
}

// writeBody touches the body only if the text or the metadata has changed, since a write
// would undo what a person has typed there meanwhile.
func (p *planner) writeBody(ctx context.Context, old flowagents.Metadata) error {
	if p.issue.Parent != nil {
		delete(old.Fields, "parent")
	}
	if reflect.DeepEqual(old, p.meta) && prose(p.reworded) == prose(p.issue) {
		return nil
	}
	body, err := p.body()
	if err != nil {
		return err
	}
	return p.github.SetBody(ctx, p.issue.Number, body)
}

func (p *planner) assignees() error {
	for _, login := range without(p.was.item.Assignees, p.wanted.item.Assignees) {
		p.add(func(ctx context.Context) error { return p.github.Unassign(ctx, p.issue.Number, login) })
	}
	for _, login := range without(p.wanted.item.Assignees, p.was.item.Assignees) {
		login = strings.TrimPrefix(login, "@")
		if plain.ContainsFold(p.issue.Assignees, login) && !plain.ContainsFold(p.was.item.Assignees, login) {
			return api.Fail(api.Invalid, api.ReasonBadValue, login+" is assigned only to show a claim, and would be unassigned when the claim ends", "assign them once the claim has ended")
		}
		p.add(func(ctx context.Context) error {
			after, err := p.github.Assign(ctx, p.issue.Number, login)
			if err == nil && !plain.ContainsFold(after.Assignees, login) {
				return api.Fail(api.Invalid, api.ReasonBadValue, "GitHub did not assign "+login, "name the login of somebody who has access to "+p.board.Dir())
			}
			return err
		})
	}
	return nil
}

// replaceLabels has the issue lose some labels, and get another unless that is "".
func (p *planner) replaceLabels(unwanted func(label string) bool, label string) {
	p.labels = slices.DeleteFunc(p.labels, unwanted)
	if label != "" && !plain.ContainsFold(p.labels, label) {
		p.labels = append(p.labels, label)
	}
}

// relabel adds labels before it removes any, so that a failure never leaves the issue ready by mistake.
func (p *planner) relabel() {
	if added := without(p.labels, p.issue.Labels); len(added) > 0 {
		p.add(func(ctx context.Context) error { return p.github.AddLabels(ctx, p.issue.Number, added...) })
	}
	for _, label := range without(p.was.item.Labels, p.labels) {
		p.add(func(ctx context.Context) error { return p.github.RemoveLabel(ctx, p.issue.Number, label) })
	}
}

// choose sets a field of the issue's card to the first value that fits, and
// reports whether one does.
func (p *planner) choose(ctx context.Context, field string, fits func(name string) bool) (bool, error) {
	project := p.board.tracker.Project
	if project == 0 {
		return false, nil
	}
	options, err := p.github.Options(ctx, project, field)
	at := slices.IndexFunc(options, func(option github.Option) bool { return fits(option.Name) })
	if at >= 0 {
		p.add(func(ctx context.Context) error { return p.github.Choose(ctx, p.issue, options[at]) })
	}
	return at >= 0, Failure(err)
}

func (p *planner) priority(ctx context.Context) error {
	words := p.board.words
	wanted := p.wanted.item.Priority
	shown := words.priority(withLabels(p.issue, p.labels))
	switch {
	case !p.wanted.hasPriority:
		return p.clearPriority(ctx)
	case shown == strconv.Itoa(wanted), shown == "" && wanted == p.was.item.Priority && !p.was.hasPriority:
		return nil
	}
	chosen, err := p.choose(ctx, "Priority", func(name string) bool {
		priority, _ := words.dialect.Priority(name)
		return priority == wanted
	})
	switch {
	case chosen || err != nil:
		return err
	case p.issue.Card != nil && p.issue.Card.Priority != "":
		return api.Fail(api.Invalid, api.ReasonBadValue, "the Project's Priority has no value for "+priorityLabel(wanted), "add one to the Project, or choose another")
	}
	chosen, err = p.priorityField(ctx, wanted)
	if chosen || err != nil {
		return err
	}
	p.replaceLabels(func(label string) bool {
		return words.labelPriority(label) != 0 && words.labelPriority(label) != wanted
	}, priorityLabel(wanted))
	return nil
}

func (p *planner) clearPriority(ctx context.Context) error {
	words := p.board.words
	p.replaceLabels(func(label string) bool { return words.labelPriority(label) != 0 }, "")
	if !p.board.priorityIsInField(p.issue) {
		return nil
	}
	withoutCard := withLabels(p.issue, nil)
	withoutCard.Card = nil
	var options []github.Option
	var err error
	if words.priority(withoutCard) == "" {
		options, err = p.github.Options(ctx, p.board.tracker.Project, "Priority")
	}
	if err != nil {
		return Failure(err)
	}
	if len(options) == 0 {
		return api.Fail(api.Invalid, api.ReasonBadValue, "the priority is in the organization's field Priority, which this tool cannot clear", "clear it on GitHub, or give another priority")
	}
	p.add(func(ctx context.Context) error { return p.github.Clear(ctx, p.issue.Card, options[0]) })
	return nil
}

func (p *planner) status(ctx context.Context) error {
	words := p.board.words
	number := p.issue.Number
	wanted := p.wanted.status()
	byLabels := p.board.tracker.Project == 0
	closeIt := func(ctx context.Context) error { return p.github.Close(ctx, number, wanted == selection.Cancelled) }
	reopen := func(ctx context.Context) error { return p.github.Reopen(ctx, number) }
	switch {
	case p.wanted.closesAgain:
		p.last = append(p.last, reopen, closeIt)
		return nil
	case wanted == p.was.status() && (!byLabels || wanted.Finished()):
		return nil
	case wanted.Finished():
		p.last = append(p.last, closeIt)
		return nil
	case byLabels:
		if words.status(&github.Issue{Labels: p.labels}, false) != string(wanted) {
			p.replaceLabels(func(label string) bool { return words.labelStatus(label) != "" && words.labelStatus(label) != wanted }, words.statusLabel(wanted))
		}
	default:
		if chosen, err := p.choose(ctx, "Status", func(name string) bool { return words.column(name) == string(wanted) }); err != nil {
			return err
		} else if !chosen {
			return api.Fail(api.Invalid, api.ReasonBadValue, "the Project's Status has no value that means "+string(wanted),
				"add one to the Project, or say which it is with `github.ready` or `statuses` in the config")
		}
	}
	if p.issue.Closed {
		p.last = append(p.last, reopen)
	}
	return nil
}
