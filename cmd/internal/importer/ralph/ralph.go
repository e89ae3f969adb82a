// Package ralph reads Ralph's prd.json, and the lists of stories that other
// loops keep in its manner.
package ralph

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"pullwork/cmd/internal/importer/jsonat"
	"pullwork/cmd/internal/importer/plan"
	"pullwork/cmd/internal/importer/tasktree"
)

// Format names this kind of source.
const Format = "ralph"

// keyOf makes one key of userStories, user_stories and user-stories.
func keyOf(name string) string { return keyGaps.Replace(strings.ToLower(name)) }

var keyGaps = strings.NewReplacer("_", "", "-", "")

// Is reports whether a JSON value is or has a list of stories.
func Is(file jsonat.Value) bool {
	if file.IsArray() {
		return startsWithStory(file)
	}
	for name, part := range file.Parts() {
		if isStories(name, part) {
			return true
		}
	}
	return false
}

func isStories(name string, part jsonat.Value) bool {
	switch keyOf(name) {
	case "userstories", "stories":
		return part.IsArray()
	case "tasks", "features", "items", "requirements":
		return part.IsArray() && startsWithStory(part)
	}
	return false
}

// startsWithStory looks for the fields that no other tool's tasks have.
func startsWithStory(list jsonat.Value) bool {
	for _, first := range list.Parts() {
		fields := first.Fields("passes", "complete", "completed", "done", "dependson", "depends_on", "subtasks")
		return fields["passes"] || len(fields) > 0 && !fields["subtasks"]
	}
	return false
}

// Read returns the stories in the order of their priorities. name is the prefix
// that the file's name gives, if it has one.
func Read(file jsonat.Value, name string, order plan.Order) (*plan.Plan, error) {
	r := reader{plan: &plan.Plan{Format: Format, Renumbered: true}}
	if file.IsArray() {
		r.readStories(file)
	} else {
		r.readObject(file)
	}
	slices.SortStableFunc(r.stories, func(a, b story) int { return cmp.Compare(a.rank, b.rank) })
	p := r.plan
	for _, s := range r.stories {
		p.Tasks = append(p.Tasks, s.Task)
	}
	// Ralph writes each feature over the last, with the same ids and another branch.
	p.Prefix = cmp.Or(r.feature, name, r.project, "prd")
	if err := tasktree.OrderList(p, order); err != nil {
		return nil, err
	}
	p.ShareQuoted(file.Line, plan.Paragraphs(r.shared...))
	return p, nil
}

// unranked puts a story with no priority after those that have one.
const unranked = math.MaxFloat64

type reader struct {
	plan    *plan.Plan
	stories []story

	feature, project string
	shared           []string
}

func (r *reader) readObject(file jsonat.Value) {
	for name, part := range file.Parts() {
		switch key := keyOf(name); {
		case isStories(name, part):
			r.readStories(part)
		case key == "branchname" || key == "branch":
			// An agent works on the branch that it is given, so this is not shared.
			r.feature = featureOf(text(part))
		case key == "description":
			r.shared = append(r.shared, text(part))
		case key == "project" || key == "projectname" || key == "name":
			r.project = plan.ShortSlug(text(part))
			r.shared = append(r.shared, labelled(name, part))
		case part.IsArray() && startsWithStory(part):
			r.plan.Skip(part.Line, "the stories under %s are left out; to import them, move them to userStories", plan.Quote(name))
		default:
			r.shared = append(r.shared, labelled(name, part))
		}
	}
}

// featureOf returns what a branch says of its feature: tags for ralph/tags.
func featureOf(branch string) string {
	if slices.Contains([]string{"main", "master", "develop", "dev", "trunk"}, branch) {
		return ""
	}
	return plan.ShortSlug(strings.TrimPrefix(branch, "ralph/"))
}

func (r *reader) readStories(list jsonat.Value) {
	for _, value := range list.Parts() {
		if r.plan.Full() || len(r.stories) > plan.MaxTasks {
			return
		}
		if value.IsObject() {
			r.stories = append(r.stories, readStory(r.plan, value))
		} else {
			r.plan.Skip(value.Line, "%s is not a story", plan.Quote(value.Text))
		}
	}
}
