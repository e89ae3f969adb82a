package manual

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	east "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"

	"pullwork/cmd/internal/testkit"
)

// code is a fenced block, or an inline span, which has no language.
type code struct{ language, text string }

type page struct {
	code                   []code
	links, listed, anchors []string // listed are the links that stand in a table
}

// readManual returns the pages by their paths from the repository's root.
func readManual(t *testing.T) map[string]page {
	t.Helper()
	root := testkit.Root(t)
	entries, err := os.ReadDir(filepath.Join(root, "docs"))
	if err != nil {
		t.Fatal(err)
	}
	names := []string{"README.md", "CONTRIBUTING.md"}
	for _, entry := range entries {
		if path.Ext(entry.Name()) == ".md" {
			names = append(names, "docs/"+entry.Name())
		}
	}
	pages := map[string]page{}
	for _, name := range names {
		pages[name] = readPage(t, filepath.Join(root, name))
	}
	return pages
}

func readPage(t *testing.T, file string) page {
	t.Helper()
	source, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return parse([]byte(strings.ReplaceAll(string(source), "\r\n", "\n")))
}

func parse(source []byte) (p page) {
	punctuation := regexp.MustCompile(`[^\pL\pN_ -]`)
	seen := map[string]int{}
	// visit returns the node's plain text.
	var visit func(ast.Node, bool) string
	visit = func(node ast.Node, inTable bool) (plain string) {
		for child := node.FirstChild(); child != nil; child = child.NextSibling() {
			plain += visit(child, inTable || node.Kind() == east.KindTable)
		}
		switch n := node.(type) {
		case *ast.Text:
			return string(n.Value(source))
		case *ast.CodeSpan:
			p.code = append(p.code, code{text: strings.ReplaceAll(plain, "\n", " ")})
		case *ast.FencedCodeBlock:
			p.code = append(p.code, code{string(n.Language(source)), string(n.Lines().Value(source))})
		case *ast.Image:
			p.links = append(p.links, string(n.Destination))
		case *ast.Link:
			p.links = append(p.links, string(n.Destination))
			if inTable {
				p.listed = append(p.listed, string(n.Destination))
			}
		case *ast.Heading:
			// GitHub's rule, which keeps underscores where goldmark's does not.
			slug := strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(plain), ""), " ", "-")
			anchor := slug
			if seen[slug] > 0 {
				anchor = fmt.Sprintf("%s-%d", slug, seen[slug])
			}
			seen[slug]++
			p.anchors = append(p.anchors, anchor)
		}
		return plain
	}
	visit(goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source)), false)
	return p
}

func TestTheReadmeListsEveryPage(t *testing.T) {
	pages := readManual(t)
	for name := range pages {
		if name != "README.md" && !slices.Contains(pages["README.md"].listed, name) {
			t.Errorf("the README's table lacks %s", name)
		}
	}
}
