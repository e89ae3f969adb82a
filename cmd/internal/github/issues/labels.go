package issues

import (
	"slices"
	"strconv"
	"strings"

	"pullwork/cmd/internal/github"
	"pullwork/cmd/internal/work/api"
	"pullwork/markdown"
	"pullwork/selection"
)

func setsStatus(c markdown.Change) bool {
	return strings.EqualFold(c.Key, "status") || strings.EqualFold(c.Key, "state")
}

func setsPriority(c markdown.Change) bool { return strings.EqualFold(c.Key, "priority") }

func withLabels(issue *github.Issue, labels []string) *github.Issue {
	relabelled := *issue
	relabelled.Labels = labels
	return &relabelled
}

// impliedByLabels returns the changes of the status and the priority that follow from a
// form's labels. A key that the caller's own changes give outweighs the labels.
func (b *Board) impliedByLabels(issue *github.Issue, wanted form, changes []markdown.Change) []markdown.Change {
	var implied []markdown.Change
	project := b.tracker.Project != 0
	relabelled := withLabels(issue, wanted.item.Labels)
	status := b.words.status(relabelled, project)
	if status != b.words.status(issue, project) && !slices.ContainsFunc(changes, setsStatus) {
		implied = append(implied, markdown.Change{Key: "status", Values: []string{status}})
	}
	priority := b.words.priority(relabelled)
	if priority != b.words.priority(issue) && !slices.ContainsFunc(changes, setsPriority) {
		implied = append(implied, markdown.Change{Key: "priority", Values: strings.Fields(priority)})
	}
	return implied
}

// outweighed returns the labels of a form that contradict a status or a priority which the changes give.
func (b *Board) outweighed(wanted form, changes []markdown.Change) []string {
	statusRules := slices.ContainsFunc(changes, setsStatus)
	priorityRules := slices.ContainsFunc(changes, setsPriority)
	return slices.DeleteFunc(slices.Clone(wanted.item.Labels), func(label string) bool {
		loses := statusRules && b.contradictsStatus(label, wanted) || priorityRules && b.contradictsPriority(label, wanted)
		return !loses
	})
}

// contradictsStatus is false if the form's labels, taken together, show its status.
func (b *Board) contradictsStatus(label string, wanted form) bool {
	shown := selection.Status(b.words.status(&github.Issue{Labels: wanted.item.Labels}, false))
	if wanted.status().Finished() || shown == wanted.status() {
		return false
	}
	status := b.words.labelStatus(label)
	return status != "" && status != wanted.status()
}

func (b *Board) contradictsPriority(label string, wanted form) bool {
	priority := b.words.labelPriority(label)
	agrees := wanted.hasPriority && priority == wanted.item.Priority
	return priority != 0 && !agrees
}

// priorityIsInField reports whether the Project or the organization's field gives an issue its priority.
func (b *Board) priorityIsInField(issue *github.Issue) bool {
	return b.words.priority(withLabels(issue, nil)) != ""
}

// checkNewLabels refuses to add a label that would not count, or that would finish an item behind its lease's back.
func (b *Board) checkNewLabels(issue *github.Issue, was, wanted form, changes []markdown.Change) error {
	byLabels := b.tracker.Project == 0
	for _, label := range without(wanted.item.Labels, was.item.Labels) {
		status := b.words.labelStatus(label)
		otherStatus := b.contradictsStatus(label, wanted)
		otherPriority := b.contradictsPriority(label, wanted)
		switch {
		case isToolsLabel(label):
			return badLabel(label, "is reserved for git pull-work", "leave it out; to take the item, use `git pull-work claim`")
		case byLabels && status.Finished():
			return badLabel(label, "would count as "+string(status)+" on an issue that stays open", "give status="+string(status)+" in its place")
		case otherStatus && !byLabels:
			return badLabel(label, "would not change the status, which comes from the Project", "give the status "+string(status)+" too, or in its place")
		case otherStatus:
			return badLabel(label, "contradicts the status "+wanted.item.Status, "leave out one of the two")
		case otherPriority && slices.ContainsFunc(changes, setsPriority):
			return badLabel(label, "contradicts the priority", "leave out one of the two")
		case otherPriority && b.priorityIsInField(issue):
			return badLabel(label, "would not change the priority, which is in the field Priority",
				"give priority="+strconv.Itoa(b.words.labelPriority(label))+" too, or in its place")
		}
	}
	return nil
}

// checkRemovedLabels refuses to remove the last label for a status or a priority that would stay all the same.
func (b *Board) checkRemovedLabels(issue *github.Issue, was, wanted form, changes []markdown.Change) error {
	showsStatus := func(label string) bool { return b.words.labelStatus(label) == was.status() }
	showsPriority := func(label string) bool { return b.words.labelPriority(label) == was.item.Priority }
	statusStays := b.tracker.Project != 0 && !slices.ContainsFunc(changes, setsStatus) && !slices.ContainsFunc(wanted.item.Labels, showsStatus)
	priorityStays := b.priorityIsInField(issue) && !slices.ContainsFunc(changes, setsPriority) && !slices.ContainsFunc(wanted.item.Labels, showsPriority)
	for _, label := range without(was.item.Labels, wanted.item.Labels) {
		switch {
		case statusStays && showsStatus(label):
			return badLabel(label, "does not set the status, which comes from the Project",
				"say which status the issue is to have, as with status=backlog; status="+was.item.Status+" keeps it")
		case priorityStays && showsPriority(label):
			return badLabel(label, "does not set the priority, which is in the field Priority",
				"say which priority the issue is to have; priority="+strconv.Itoa(was.item.Priority)+" keeps it")
		}
	}
	return nil
}

func badLabel(label, why, hint string) error {
	return api.Fail(api.Invalid, api.ReasonBadValue, "the label "+label+" "+why, hint)
}
