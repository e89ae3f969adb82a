package markdown

import (
	"bytes"
	"html"
	"net/url"
	"regexp"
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

// linkFinder gathers a body's links. Since it works from goldmark's parse, what
// goldmark takes for code holds none.
type linkFinder struct {
	body []byte
	// offset is where the body starts in the page's text.
	offset int
	found  []link
}

func bodyLinks(page string, offset int) ([]link, error) {
	body := page[offset:]
	if !strings.Contains(body, "](") && !strings.Contains(body, "]:") && !strings.Contains(body, "[[") && !strings.Contains(body, "=") {
		return nil, nil
	}
	dense := source.Errorf(source.LineOf(page, offset), "the markup is too dense to find its links; move data into a file of its own")
	if cost.TooDense(body) {
		return nil, dense
	}
	f := &linkFinder{body: cost.Shallow(body), offset: offset}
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

// Trigger and Parse make f the inline parser of [[wiki links]] and ![[embeds]].
func (f *linkFinder) Trigger() []byte { return []byte("![") }

func (f *linkFinder) Parse(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	line, segment := block.PeekLine()
	rest, isWiki := bytes.CutPrefix(bytes.TrimPrefix(line, []byte("!")), []byte("[["))
	end := bytes.IndexAny(rest, "[]`")
	if !isWiki || end < 0 || !bytes.HasPrefix(rest[end:], []byte("]]")) || bytes.HasPrefix(rest[end:], []byte("]](")) {
		return nil
	}
	inner := string(rest[:end])
	lead := len(line) - len(rest)
	// In a table, the bar before an alias is escaped.
	target := linkTarget("[[" + strings.Replace(inner, `\|`, "|", 1))
	if target != "" && !strings.HasPrefix(inner, "#") {
		from := f.offset + segment.Start + lead + strings.Index(inner, target)
		f.found = append(f.found, link{Link: Link{Kind: WikiLink, Target: target}, from: from, to: from + len(target)})
	}
	block.Advance(lead + end + len("]]"))
	return ast.NewString(nil)
}

func (f *linkFinder) visit(n ast.Node) {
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
func (f *linkFinder) destination(n ast.Node, written []byte) {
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

func (f *linkFinder) attributes(lines *text.Segments) {
	for i := range lines.Len() {
		line := lines.At(i)
		for _, match := range urlAttribute().FindAllSubmatchIndex(f.body[line.Start:line.Stop], -1) {
			f.url(line.Start+match[2], string(f.body[line.Start+match[2]:line.Start+match[3]]), false)
		}
	}
}

func (f *linkFinder) url(from int, written string, spaces bool) {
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
	f.found = append(f.found, link{Link: Link{Kind: FileLink, Target: target}, from: from, to: from + len(written), spaces: spaces})
}
