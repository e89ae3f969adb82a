package link

import (
	"bytes"
	"html"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"pullwork/markdown/internal/cost"
	"pullwork/markdown/internal/source"
)

var (
	urlScheme    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:[A-Za-z][A-Za-z0-9+.-]*:|//)`) })
	urlAttribute = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)(?:^|\s)(?:href|src)=["']([^"']+)`) })
)

// Found is a link in a body.
type Found struct {
	// Target has its escapes resolved, and no alias or anchor.
	Target string
	// From and To span the target as it is written in the page's text.
	From, To int
	// Wiki tells a [[name]] from a URL that is a path.
	Wiki bool
	// Spaces is set when the URL may hold them as they are.
	Spaces bool
}

// finder gathers a body's links. Since it works from goldmark's parse, what
// goldmark takes for code holds none.
type finder struct {
	body []byte
	// offset is where the body starts in the page's text.
	offset int
	found  []Found
}

// InBody returns the links of the body that starts at an offset in a page, in no
// particular order. A URL with a scheme is none.
func InBody(page string, offset int) ([]Found, error) {
	body := page[offset:]
	if !mayHaveLinks(body) {
		return nil, nil
	}
	dense := source.Errorf(source.LineOf(page, offset), "the markup is too dense to find its links; move data into a file of its own")
	if cost.TooDense(body) {
		return nil, dense
	}
	f := &finder{body: cost.Shallow(body), offset: offset}
	const beforeLinks, beforeParagraphs = 150, 999
	doc, whole := cost.Parse(parser.NewParser(
		parser.WithBlockParsers(append(parser.DefaultBlockParsers(), util.Prioritized(extension.NewFootnoteBlockParser(), beforeParagraphs))...),
		parser.WithInlineParsers(append(parser.DefaultInlineParsers(), util.Prioritized(f, beforeLinks))...),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
	), f.body)
	if !whole {
		return nil, dense
	}
	err := ast.Walk(doc, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering {
			f.visit(n)
		}
		return ast.WalkContinue, nil
	})
	return f.found, err
}

// mayHaveLinks spares the parser a body without the marks that every link has.
func mayHaveLinks(body string) bool {
	marks := []string{"](", "]:", "[[", "="}
	return slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(body, mark) })
}

// Trigger and Parse make f the inline parser of [[wiki links]] and ![[embeds]].
func (f *finder) Trigger() []byte { return []byte("![") }

func (f *finder) Parse(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	line, segment := block.PeekLine()
	rest, isWiki := bytes.CutPrefix(bytes.TrimPrefix(line, []byte("!")), []byte("[["))
	end := bytes.IndexAny(rest, "[]`")
	if !isWiki || end < 0 {
		return nil
	}
	closes := bytes.HasPrefix(rest[end:], []byte("]]"))
	isLinkText := bytes.HasPrefix(rest[end:], []byte("]]("))
	if !closes || isLinkText {
		return nil
	}
	inner := string(rest[:end])
	lead := len(line) - len(rest)
	// In a table, the bar before an alias is escaped.
	target := Target("[[" + strings.Replace(inner, `\|`, "|", 1))
	if target != "" && !strings.HasPrefix(inner, "#") {
		from := f.offset + segment.Start + lead + strings.Index(inner, target)
		f.found = append(f.found, Found{Target: target, From: from, To: from + len(target), Wiki: true})
	}
	block.Advance(lead + end + len("]]"))
	return ast.NewString(nil)
}

func (f *finder) visit(n ast.Node) {
	switch n := n.(type) {
	case *ast.Link:
		if n.Reference == nil {
			f.destination(n, n.Destination)
		}
	case *ast.Image:
		if n.Reference == nil {
			f.destination(n, n.Destination)
		}
	case *ast.LinkReferenceDefinition:
		f.destination(n, n.Destination)
	case *ast.RawHTML:
		if !bytes.HasPrefix(f.body[n.Segments.At(0).Start:], []byte("<!")) {
			f.attributes(n.Segments)
		}
	case *ast.HTMLBlock:
		if n.HTMLBlockType >= ast.HTMLBlockType6 { // the others are comments, scripts and <pre>
			f.attributes(n.Lines())
		}
	}
}

// destination finds a URL's place, which goldmark does not report. The URL is a
// slice of the body, except on a line where goldmark expanded a tab.
func (f *finder) destination(n ast.Node, written []byte) {
	if len(written) == 0 {
		return
	}
	from := cap(f.body) - cap(written)
	if from < 0 || from >= len(f.body) || &f.body[from] != &written[0] {
		start := max(n.Pos(), 0)
		start += bytes.IndexByte(f.body[start:], ']') + 1
		i := bytes.Index(f.body[start:], written)
		if i < 0 {
			return
		}
		from = start + i
	}
	f.url(from, string(written), f.body[from-1] == '<')
}

func (f *finder) attributes(lines *text.Segments) {
	for i := range lines.Len() {
		line := lines.At(i)
		for _, match := range urlAttribute().FindAllSubmatchIndex(f.body[line.Start:line.Stop], -1) {
			f.url(line.Start+match[2], string(f.body[line.Start+match[2]:line.Start+match[3]]), false)
		}
	}
}

func (f *finder) url(from int, written string, spaces bool) {
	if i := strings.IndexAny(written, "?#"); i >= 0 {
		written = written[:i]
	}
	if written == "" || urlScheme().MatchString(written) {
		return
	}
	target := html.UnescapeString(string(util.UnescapePunctuations([]byte(written))))
	if decoded, err := url.PathUnescape(target); err == nil {
		target = decoded
	}
	from += f.offset
	f.found = append(f.found, Found{Target: target, From: from, To: from + len(written), Spaces: spaces})
}
