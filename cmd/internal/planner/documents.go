package planner

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"pullwork/cmd/internal/importer/plan"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore/workfile"
)

// longestDocuments bounds all that is quoted beside the source.
const longestDocuments = 192 << 10

// A document belongs with the source, and the checkout lacks it or has another version.
type document struct{ Name, Text string }

// documentsFor returns those to quote in the prompt, and the names of those for which there is no room.
// A plan is often written together with its specs, and none of them is committed yet.
func documentsFor(ws *workspace.Workspace, s *source, checkout string) (quoted []document, tooLarge []string) {
	room := longestDocuments
	for _, place := range placesFor(ws, s) {
		if place.inRepository && (place.path == s.path || ws.Board.IsPage(place.path)) {
			continue
		}
		text, readable := textAt(place.root, place.path)
		switch {
		case !readable, text == s.text, place.inRepository && isCommitted(checkout, place.path, text):
		case len(text) > room:
			tooLarge = append(tooLarge, place.path)
		default:
			room -= len(text)
			quoted = append(quoted, document{place.path, text})
		}
	}
	return quoted, tooLarge
}

// textAt follows no link out of root.
func textAt(root, path string) (text string, readable bool) {
	data, err := workfile.Read(root, path)
	text, badLine := plain.Decode(data)
	return text, err == nil && badLine == 0
}

func isCommitted(checkout, path, text string) bool {
	committed, readable := textAt(checkout, path)
	return readable && committed == text
}

// A place is where a document may be.
type place struct {
	root, path   string
	inRepository bool
}

// placesFor lists the documents that the source names, and then those in its folder. Of the repository's
// top folder and of one elsewhere it takes only what is named, since those may hold anything.
func placesFor(ws *workspace.Workspace, s *source) []place {
	var places []place
	add := func(p place) {
		if isDocument(p.path) && fs.ValidPath(p.path) && !slices.Contains(places, p) {
			places = append(places, p)
		}
	}
	root := ws.Repo.Root
	folder := path.Dir(s.path)
	for _, named := range namedDocuments(s.text) {
		add(place{root, path.Clean(named), true})
		switch {
		case s.path != "":
			add(place{root, path.Join(folder, named), true})
		case s.file != "":
			beside, _ := filepath.Abs(filepath.Dir(s.file))
			add(place{beside, path.Clean(named), false})
		}
	}
	if folder == "." {
		return places
	}
	below := os.DirFS(filepath.Join(root, filepath.FromSlash(folder)))
	for _, pattern := range []string{"*", "*/*", "*/*/*"} {
		names, _ := fs.Glob(below, pattern) // the patterns are sound
		for _, name := range names {
			add(place{root, path.Join(folder, name), true})
		}
	}
	return places
}

var pathWords = plan.Pattern(`[\pL\pN_./-]*[\pL\pN]`)

func namedDocuments(text string) []string {
	return plain.Distinct(slices.DeleteFunc(pathWords().FindAllString(text, -1), func(word string) bool { return !isDocument(word) }))
}
