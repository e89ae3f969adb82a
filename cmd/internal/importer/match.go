package importer

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"pullwork/cmd/internal/importer/mdplan"
	"pullwork/cmd/internal/importer/plan"
	"pullwork/cmd/internal/importer/ralph"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/board"
	"pullwork/gitstore/pages"
)

const refScheme = "import:"

// refOf returns the ref of the item that a task becomes. It is the same on every
// board, whatever id the item gets there.
func refOf(prefix, id string) string {
	if prefix == "" {
		return refScheme + ascii(id)
	}
	return refScheme + ascii(prefix) + "/" + ascii(id)
}

// ascii makes a slug fit a ref. One that has to change gains a hash of itself.
func ascii(slug string) string {
	words := strings.FieldsFunc(slug, func(r rune) bool { return r > unicode.MaxASCII })
	if len(words) == 1 && words[0] == slug {
		return slug
	}
	sum := sha256.Sum256([]byte(slug))
	return plan.Slug(fmt.Sprintf("%s-%x", strings.Join(words, "-"), sum[:4]))
}

// known is what the board has already.
type known struct {
	terms       board.Terms
	byID, byRef map[string]*pages.Page
	// byPrefix has the imported pages of each plan.
	byPrefix map[string][]*pages.Page
	// unreadable pages show no ref, and are known by their titles.
	unreadable map[string]*pages.Page
}

func newKnown(terms board.Terms, all []pages.Page) *known {
	k := &known{
		terms: terms, byID: map[string]*pages.Page{}, byRef: map[string]*pages.Page{},
		byPrefix: map[string][]*pages.Page{}, unreadable: map[string]*pages.Page{},
	}
	for i := range all {
		page := &all[i]
		k.byID[terms.Key(page.Item.ID)] = page
		if rest, imported := strings.CutPrefix(page.Item.Ref, refScheme); imported {
			prefix := rest[:max(0, strings.IndexByte(rest, '/'))]
			k.byRef[page.Item.Ref] = page
			k.byPrefix[prefix] = append(k.byPrefix[prefix], page)
		} else if page.Problem != nil {
			k.unreadable[titleKey(page.Item.Title)] = page
		}
	}
	return k
}

// titleKey is the same for the spellings of one title, with "Task:" in front or without.
func titleKey(title string) string { return plan.Slug(strings.TrimPrefix(title, "Task:")) }

func sameTitle(page *pages.Page, task *plan.Task) bool {
	return page != nil && slices.Contains([]string{titleKey(task.Title), titleKey(beforeRemark(task))}, titleKey(page.Item.Title))
}

// wish is the id that a task gets on a board whose ids are words.
func (im *importing) wish(id string) string {
	return strings.TrimPrefix(im.plan.Prefix+"-"+id, "-")
}

// recognisePlan keeps a markdown plan from being imported twice, once it has been
// renamed or comes through a pipe. Features of spec-kit differ by their folders.
func (im *importing) recognisePlan() error {
	if im.plan.Format == ralph.Format {
		return im.recogniseSequel()
	}
	named := im.origin.name != ""
	if len(im.known.byPrefix[ascii(im.plan.Prefix)]) > 0 || !mdplan.Reads(im.plan.Format) || named && im.plan.Format == mdplan.SpecKit {
		return nil
	}
	for _, prefix := range slices.Sorted(maps.Keys(im.known.byPrefix)) {
		same := 0
		for i := range im.plan.Tasks {
			if task := &im.plan.Tasks[i]; sameTitle(im.known.byRef[refOf(prefix, task.ID)], task) {
				same++
			}
		}
		switch {
		case prefix == "" || same < len(im.known.byPrefix[prefix]):
		case !named:
			im.plan.Prefix = prefix
			return nil
		case same > 1:
			again := api.Run("import", im.origin.shown)
			return api.Fail(api.Invalid, api.ReasonAmbiguousPlan, im.origin.shown+" has every task of the plan that was imported with the prefix "+prefix,
				"if it is that plan, run %s; if it is another, run %s", again.Set("prefix", prefix), again.Set("prefix", im.plan.Prefix))
		}
	}
	return nil
}

// matchTasks returns the item that each task already has. An id and a title that
// both agree come first, then a title where ids shift, and then an id alone.
func (im *importing) matchTasks() map[*plan.Task]*pages.Page {
	matches := map[*plan.Task]*pages.Page{}
	used := map[*pages.Page]bool{}
	byTitle := map[string][]*pages.Page{}
	for _, page := range im.known.byPrefix[ascii(im.plan.Prefix)] {
		if title := titleKey(page.Item.Title); im.plan.Renumbered {
			byTitle[title] = append(byTitle[title], page)
		}
	}
	withRef := func(task *plan.Task) *pages.Page { return im.known.byRef[refOf(im.plan.Prefix, task.ID)] }
	ifSameTitle := func(page *pages.Page, task *plan.Task) []*pages.Page {
		if !sameTitle(page, task) {
			return nil
		}
		return []*pages.Page{page}
	}
	for _, candidates := range []func(task *plan.Task) []*pages.Page{
		func(task *plan.Task) []*pages.Page { return ifSameTitle(withRef(task), task) },
		func(task *plan.Task) []*pages.Page { return byTitle[titleKey(task.Title)] },
		func(task *plan.Task) []*pages.Page { return byTitle[titleKey(beforeRemark(task))] },
		func(task *plan.Task) []*pages.Page { return []*pages.Page{withRef(task), im.withoutRef(task)} },
	} {
		for i := range im.plan.Tasks {
			if task := &im.plan.Tasks[i]; matches[task] == nil {
				found := candidates(task)
				if at := slices.IndexFunc(found, func(page *pages.Page) bool { return page != nil && !used[page] }); at >= 0 {
					matches[task] = found[at]
					used[found[at]] = true
				}
			}
		}
	}
	return matches
}

// doubtfulMatches returns the tasks whose item may be another task's. Where ids shift, that is so if the
// titles differ, or if a title stands several times in a plan that has gained, lost or moved a task.
func (im *importing) doubtfulMatches() map[*plan.Task]bool {
	if !im.plan.Renumbered {
		return nil
	}
	earlier := im.known.byPrefix[ascii(im.plan.Prefix)]
	shifted := len(im.fresh) > 0 || len(earlier) != len(im.matches)
	for task, page := range im.matches {
		shifted = shifted || page.Item.Ref != refOf(im.plan.Prefix, task.ID)
	}
	onBoard := map[string]int{}
	for _, page := range earlier {
		onBoard[titleKey(page.Item.Title)]++
	}
	inPlan := map[string]int{}
	for i := range im.plan.Tasks {
		inPlan[titleKey(im.plan.Tasks[i].Title)]++
	}
	doubtful := map[*plan.Task]bool{}
	for task, page := range im.matches {
		title := titleKey(task.Title)
		repeated := onBoard[title] > 1 || inPlan[title] > 1
		doubtful[task] = !sameTitle(page, task) || shifted && repeated
	}
	return doubtful
}

var remark = plan.Pattern(`\s(?:[(\[✅]|[-–—]\s).*`)

// beforeRemark returns a title less what was added when its task was finished: "(done in #12)".
func beforeRemark(task *plan.Task) string {
	if !task.Status.Finished() {
		return task.Title
	}
	return remark().ReplaceAllString(task.Title, "")
}

// withoutRef returns a task's page if that has lost its ref or cannot be read.
func (im *importing) withoutRef(task *plan.Task) *pages.Page {
	page := im.known.byID[im.known.terms.Key(im.wish(task.ID))]
	if page != nil && page.Item.Ref == "" && (page.Problem != nil || sameTitle(page, task)) {
		return page
	}
	return im.known.unreadable[titleKey(task.Title)]
}

// unmatched returns the items of the plan's prefix that belong to none of its tasks.
func (im *importing) unmatched() []*pages.Page {
	matched := map[*pages.Page]bool{}
	for _, page := range im.matches {
		matched[page] = true
	}
	return slices.DeleteFunc(slices.Clone(im.known.byPrefix[ascii(im.plan.Prefix)]), func(page *pages.Page) bool { return matched[page] })
}

// A newTask is a task that has no item yet.
type newTask struct {
	*plan.Task
	ref string
}

// nameTasks gives every task its id on the board.
func (im *importing) nameTasks() error {
	im.matches = im.matchTasks()
	refs := map[string]bool{}
	for i := range im.plan.Tasks {
		task := &im.plan.Tasks[i]
		if page := im.matches[task]; page != nil {
			im.ids[task.ID] = page.Item.ID
			if page.Problem == nil && !sameTitle(page, task) {
				im.plan.Skip(task.Line, "%s is on the board as %s, and keeps that id; if this is another plan, give --prefix", page.Item.ID, plan.Quote(page.Item.Title))
			}
			continue
		}
		// A task that was renumbered keeps its ref, which this one then cannot have.
		name := task.ID
		for n := 2; im.known.byRef[refOf(im.plan.Prefix, name)] != nil || refs[name]; n++ {
			name = task.ID + "-" + strconv.Itoa(n)
		}
		id, err := im.batch.Name(task.Title, im.wish(name))
		if err != nil {
			return im.failure(task, err)
		}
		refs[name] = true
		im.ids[task.ID] = id
		im.fresh = append(im.fresh, newTask{task, refOf(im.plan.Prefix, name)})
	}
	return nil
}

// find returns the board's id for a task of the plan, a task of an earlier
// import of it, or another item of the board.
func (im *importing) find(name string) (id string, found bool) {
	id, found = im.ids[name]
	if found {
		return id, true
	}
	slug := plan.Slug(name)
	page := im.known.byRef[refOf(im.plan.Prefix, slug)]
	// A number is the plan's own, even on a board whose ids are numbers.
	if page == nil && strings.ContainsFunc(name, unicode.IsLetter) {
		page = im.known.byID[im.known.terms.Key(strings.Trim(name, "[]"))]
	}
	if page == nil {
		return "", false
	}
	return page.Item.ID, true
}
