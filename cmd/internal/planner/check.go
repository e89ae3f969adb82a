package planner

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"pullwork/cmd/internal/fleet/consult"
	"pullwork/cmd/internal/importer"
	"pullwork/cmd/internal/importer/plan"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/markdown"
	"pullwork/selection"
)

// The limits of an answer.
const (
	mostItems      = 200
	longestID      = 48
	longestTitle   = 200
	longestCommand = 1000
	// longestItem bounds the text of an item, and the text that all share.
	longestItem = 24 << 10
	// mostFaults is as many as are sent back at once.
	mostFaults = 50
)

// check returns all that is wrong with an answer, in words for its author.
func (g *ground) check(a *answer) []string {
	switch {
	case len(a.Items) > mostItems:
		return []string{fmt.Sprintf("it has %d items, and the limit is %d; make them larger", len(a.Items), mostItems)}
	case len(a.Items) == 0 && len(lines(a.LeftOut)) == 0 && len(g.earlier) == 0:
		return []string{`it has no items; if there is nothing to do, say why in "left_out"`}
	}
	var faults []string
	if len(a.Shared) > longestItem {
		faults = append(faults, fmt.Sprintf(`"shared" is over %d KiB`, longestItem>>10))
	}
	if hasTicks(a.Shared) {
		faults = append(faults, `"shared" has ticked criteria`)
	}
	for i := range a.Items {
		item := &a.Items[i]
		for _, fault := range g.faultsOf(a, i) {
			faults = append(faults, fmt.Sprintf("item %d (%s) %s", i+1, plan.Quote(item.ID), fault))
		}
	}
	if len(faults) == 0 {
		return g.cycles(a)
	}
	return faults[:min(len(faults), mostFaults)]
}

// faultsOf returns those of item i. Of an item that the board has already, only the blockers count.
func (g *ground) faultsOf(a *answer, i int) []string {
	switch item := &a.Items[i]; {
	case g.repeated(item) == nil:
		return slices.Concat(item.faults(), g.clashes(a, i), g.unknownBlockers(a, item))
	case g.restated(item) != nil:
		return slices.Concat(a.twins(i), g.unknownBlockers(a, item))
	}
	return nil
}

// faults are those that an item has by itself.
func (p *proposal) faults() (faults []string) {
	if p.slug() == "" || len(p.slug()) > longestID {
		faults = append(faults, fmt.Sprintf("needs an id of 1 to %d letters, digits and hyphens", longestID))
	}
	if plan.Slug(p.Title) == "" || utf8.RuneCountInString(p.Title) > longestTitle {
		faults = append(faults, fmt.Sprintf("needs a title of 1 to %d characters", longestTitle))
	}
	if len(lines(p.Criteria)) == 0 {
		faults = append(faults, "has no criteria")
	}
	if hasTicks(p.Body) {
		faults = append(faults, `has ticked criteria in its body; list what is yet to be met in "criteria"`)
	}
	if len(strings.Join(slices.Concat([]string{p.Body, p.Hold}, p.Criteria, p.Scope, p.Verify), " ")) > longestItem {
		faults = append(faults, fmt.Sprintf("has over %d KiB of text; split it, or say less", longestItem>>10))
	}
	for _, entry := range p.Scope {
		if !staysInRepository(entry) {
			faults = append(faults, "has "+plan.Quote(entry)+" in its scope, which is not a path inside the repository; write it from the top, with forward slashes")
		}
	}
	for _, command := range p.Verify {
		if !isReadable(command) {
			faults = append(faults, fmt.Sprintf("has the verify command %s, which is not one line of 1 to %d visible characters, free of secrets",
				plan.Quote(command), longestCommand))
		}
	}
	return faults
}

// hasTicks reports whether a page with the text would have a criterion met before the work began.
func hasTicks(text string) bool {
	return slices.ContainsFunc(markdown.Criteria([]byte("\n"+text)), func(c markdown.Criterion) bool { return c.Done })
}

// scopeEntry is an entry as a page has it.
func scopeEntry(entry string) string { return strings.TrimPrefix(strings.TrimSpace(entry), "./") }

func staysInRepository(entry string) bool {
	name := strings.TrimSuffix(scopeEntry(entry), "/")
	first, _, _ := strings.Cut(name, "/")
	isElsewhere := strings.HasPrefix(first, "~") || strings.HasSuffix(first, ":") || strings.EqualFold(first, ".git")
	return fs.ValidPath(name) && !isElsewhere && !strings.Contains(name, `\`) && plain.Safe(name)
}

// isReadable reports whether a person who is shown a command sees all that would be run.
func isReadable(command string) bool {
	command = strings.TrimSpace(command)
	return command != "" && len(command) <= longestCommand && plain.Safe(command) && consult.Visible(command) == command
}

// twins are the ways in which item i could be taken for one before it.
func (a *answer) twins(i int) (faults []string) {
	item := &a.Items[i]
	for at := range a.Items[:i] {
		switch other := &a.Items[at]; {
		case other.slug() == item.slug() && item.slug() != "":
			faults = append(faults, fmt.Sprintf("has the same id as item %d", at+1))
		case plan.Slug(other.Title) == plan.Slug(item.Title):
			faults = append(faults, fmt.Sprintf("has the same title as item %d", at+1))
		}
	}
	return faults
}

// clashes are the ways in which item i of an answer could be taken for another.
func (g *ground) clashes(a *answer, i int) []string {
	item := &a.Items[i]
	title := plan.Slug(item.Title)
	faults := a.twins(i)
	for _, e := range g.others {
		if e.Is(item.slug()) {
			faults = append(faults, "has the id of "+e.Item.ID+", which came from another source; give it another id")
		}
	}
	for _, e := range g.earlier {
		if e.Is(item.slug()) || e.Item.ID == item.ID && strings.ContainsFunc(item.ID, unicode.IsLetter) {
			faults = append(faults, "has the id of "+e.Item.ID+", "+plan.Quote(e.Item.Title)+
				", which an earlier plan made; give it another id, or leave it out if that item covers it")
		}
	}
	for _, open := range g.open() {
		if plan.Slug(g.view.Page(open).Item.Title) == title {
			faults = append(faults, "has the title of "+g.view.ID(open)+
				", which is on the board; if it is the same work, leave it out, and otherwise give it a title that tells them apart")
		}
	}
	return faults
}

func (g *ground) unknownBlockers(a *answer, item *proposal) (faults []string) {
	for _, name := range item.BlockedBy {
		if g.link(a, name) == "" {
			faults = append(faults, "is blocked by "+plan.Quote(name)+", an unknown blocker: no item of the answer or of the board has that id")
		}
	}
	return faults
}

// cycles asks the board's own rules, with the board's own items: a part cannot wait on what waits for the whole.
func (g *ground) cycles(a *answer) []string {
	ws := g.view.WS
	tasks := g.tasksOf(a)
	// Every item is named by a word that no id of the board could be.
	const own = "planned:"
	name := func(link string) string {
		if id, found := strings.CutPrefix(link, importer.OnBoard("")); found || link == "" {
			return id
		}
		return own + link
	}
	var items []selection.Item
	for _, task := range tasks {
		item := selection.Item{ID: name(task.ID), Status: selection.Todo, Parent: name(task.Parent)}
		for _, link := range task.BlockedBy {
			item.BlockedBy = append(item.BlockedBy, name(link))
		}
		items = append(items, item)
	}
	added := map[string][]string{}
	for i := range a.Items {
		if e := g.restated(&a.Items[i]); e != nil {
			for _, link := range g.links(a, &a.Items[i]) {
				added[e.Item.ID] = append(added[e.Item.ID], name(link))
			}
		}
	}
	for i := range g.view.Listing.Pages {
		item := backlog.RuleItem(ws, g.view.Page(i))
		item.BlockedBy = slices.Concat(item.BlockedBy, added[item.ID])
		items = append(items, item)
	}
	graph := selection.NewGraph(items, ws.Board.Dir(), ws.Board.Key)
	var stuck []string
	for i, task := range tasks {
		if slices.Contains(graph.WhyNot(i), selection.Cycle) {
			stuck = append(stuck, task.ID+" (blocked by "+plain.Some(a.find(task.ID).BlockedBy, 10)+")")
		}
	}
	if len(stuck) == 0 {
		return nil
	}
	fault := "a cycle of blockers keeps these items from ever starting: " + plain.Some(stuck, 20)
	if g.parent != none {
		fault += "; " + g.view.ID(g.parent) + " waits for its parts, so none can wait on it, or on what waits on it"
	}
	return []string{fault}
}

// lines returns the texts that say something, each on one line.
func lines(texts []string) []string {
	kept := []string{}
	for _, text := range texts {
		if line := plan.OneLine(text); line != "" {
			kept = append(kept, line)
		}
	}
	return kept
}
