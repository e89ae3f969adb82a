package mdplan

import (
	"slices"
	"strings"

	"pullwork/cmd/internal/importer/plan"
	"pullwork/cmd/internal/importer/tasktree"
)

var (
	specKitID     = plan.Pattern(`^T-?\d`)
	specKitTask   = plan.Pattern(`^[^\pL]*[xX]?[^\pL]*T-?(?:\d{3}|\d+\W*\[P\])`)
	specKitMarks  = plan.Pattern(`(?i)^#*\W*phase\b|\[(?:P|US\d+)\]`)
	storyHeading  = plan.Pattern(`(?i)\buser story\b|\bUS ?\d`)
	sharedHeading = plan.Pattern(`(?i)\b(?:set-?up|foundation(?:al)?|polish)\b`)
	storyPriority = plan.Pattern(`(?i)\bpriority\W*P(\d)\b`)
	featureFolder = plan.Pattern(`specs/(\d[^/\s]*)/`)
	// ifRequested is left over from the template, in a plan that does have the tests.
	ifRequested = plan.Pattern(`(?i)\s*\(optional - only if tests requested\)`)
)

func isSpecKit(d *document) bool {
	return d.has("T", specKitTask().MatchString) && d.has("", specKitMarks().MatchString)
}

// readSpecKit reads phases that run in order, but for the user stories, which go side by side.
func readSpecKit(r *reader) {
	r.isID = specKitID().MatchString
	r.clean = func(text string) string { return ifRequested().ReplaceAllString(text, "") }
	r.Sequence = true
	r.Ranked = true
	r.OwnIDs = true
	r.Statements = tasktree.AddToOrder
	r.readTasks()
	readPhases(r.Root)
	for _, l := range r.doc.lines {
		if found := featureFolder().FindStringSubmatch(l.Text); found != nil {
			r.Plan.Prefix = plan.ShortSlug(found[1])
			break
		}
	}
}

// readPhases reads the outermost phases. The headings in one may name its story too.
func readPhases(group *tasktree.Node) {
	for _, n := range group.Children {
		if n.Group && (n.Lead.Role == tasktree.Stage || n.Lead.Role == tasktree.Counted && n.Lead.Word != "") {
			readPhase(n)
		} else {
			readPhases(n)
		}
	}
}

func readPhase(phase *tasktree.Node) {
	tasks := phase.Tasks()
	inNoStory := func(n *tasktree.Node) bool {
		return !slices.ContainsFunc(n.Task.Labels, func(label string) bool { return strings.Contains(label, "US") })
	}
	phase.Parallel = storyHeading().MatchString(phase.Text) || !sharedHeading().MatchString(phase.Text) && !slices.ContainsFunc(tasks, inNoStory)
	if found := storyPriority().FindStringSubmatch(phase.Text); found != nil {
		for _, n := range tasks {
			n.Task.Priority = min(2+int(found[1][0])-'1', 5)
		}
	}
}
