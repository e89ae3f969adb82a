package board

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"pullwork/gitstore/pages"
	"pullwork/markdown"
	"pullwork/selection"
)

// readIndexes gives the pages that would be offered for want of a status the one
// that an index among them states. Where two of its lines disagree, the one that
// holds the page back counts.
func (p *Pages) readIndexes(listing *pages.Board) {
	folders := map[string]bool{}
	for i := range listing.Pages {
		if page := &listing.Pages[i]; lacksStatus(page) {
			dir := path.Dir(page.Path)
			if p.dialect.StandsForFolder(page.Path) {
				dir = path.Dir(dir) // a plan.md in there lists the task's own steps
			}
			for ; !folders[dir] && len(dir) >= len(p.Dir()); dir = path.Dir(dir) {
				folders[dir] = true
			}
		}
	}
	var names *selection.Graph
	for _, file := range p.indexFiles(listing, folders) {
		_, data, _ := pages.ReadPage(p.dialect, listing.Root, file) // one that cannot be read has no rows
		for _, row := range p.dialect.IndexRows(data) {
			if selection.Status(row.Status).Startable() {
				continue
			} else if names == nil {
				names = p.namesOf(listing)
			}
			if page := pageOfRow(listing, names, file, row); page != nil && lacksStatus(page) {
				page.Item.Status = row.Status
				page.Item.StatusText = row.StatusText
				page.IndexFile = file
			}
		}
	}
}

func lacksStatus(page *pages.Page) bool {
	return page.Problem == nil && page.Item.StatusText == "" && selection.Status(page.Item.Status).Startable()
}

func (p *Pages) indexFiles(listing *pages.Board, folders map[string]bool) []string {
	var files []string
	for folder := range folders {
		entries, _ := os.ReadDir(filepath.Join(listing.Root, filepath.FromSlash(folder))) // only the target may have it
		for _, entry := range entries {
			file := path.Join(folder, entry.Name())
			if p.dialect.IsIndex(file) && !slices.ContainsFunc(listing.Pages, func(page pages.Page) bool { return page.Path == file }) {
				files = append(files, file)
			}
		}
	}
	slices.Sort(files)
	return files
}

func (p *Pages) namesOf(listing *pages.Board) *selection.Graph {
	items := make([]selection.Item, len(listing.Pages))
	for i := range items {
		items[i] = selection.Item{ID: listing.Pages[i].Item.ID, Path: listing.Pages[i].Path}
	}
	return selection.NewGraph(items, p.Dir(), p.Key)
}

func pageOfRow(listing *pages.Board, names *selection.Graph, file string, row markdown.IndexRow) *pages.Page {
	for _, name := range row.Names {
		found := names.FindLink(name, file)
		if len(found) != 1 {
			continue
		}
		// Any table counts its rows, so a number alone does not say that it means a page.
		if page := &listing.Pages[found[0]]; strings.ContainsFunc(name, unicode.IsLetter) || sharesWord(row.Text, page.Item.Title) {
			return page
		}
	}
	return nil
}

func sharesWord(a, b string) bool {
	const shortest = 4
	words := func(text string) []string {
		return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) })
	}
	theirs := words(b)
	return slices.ContainsFunc(words(a), func(word string) bool {
		return len(word) >= shortest && word != "task" && slices.Contains(theirs, word)
	})
}
