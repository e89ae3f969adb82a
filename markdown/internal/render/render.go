// Package render turns a body that anybody may have written into HTML that is safe in a web page.
package render

import (
	"bytes"
	"html"
	"net/url"
	"strings"

	"pullwork/markdown/internal/cost"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/util"
)

// HTML renders GitHub-flavoured markdown with its raw HTML and its unsafe links
// disarmed. A body that would cost far more than its size is shown as plain text.
func HTML(body string) string {
	if out, ok := withinLimits(body); ok {
		return out
	}
	return "<pre>" + html.EscapeString(body) + "</pre>\n"
}

// withinLimits gives up on a body that is too deep or dense, or whose HTML would be
// over 1 MiB and eight times its size.
func withinLimits(plain string) (string, bool) {
	body := cost.Shallow(plain)
	if string(body) != plain || cost.TooDense(plain) {
		return "", false
	}
	md := goldmark.New(
		goldmark.WithExtensions(extension.GFM),
		goldmark.WithRendererOptions(renderer.WithNodeRenderers(util.Prioritized(rawAsText{}, 1))),
	)
	room := max(1<<20, 8*len(body))
	doc, whole := cost.Parse(md.Parser(), body)
	if !whole || linkBytes(doc) > int64(room) {
		return "", false
	}
	disarmLinks(doc, body)
	var out strings.Builder
	_ = md.Renderer().Render(&out, body, doc) // a Builder does not fail
	return out.String(), out.Len() <= room
}

// linkBytes adds up the links' targets and titles. They are the only text that
// can be written once and rendered many times.
func linkBytes(n ast.Node) (size int64) {
	switch link := n.(type) {
	case *ast.Link:
		size = int64(len(link.Destination) + len(link.Title))
	case *ast.Image:
		size = int64(len(link.Destination) + len(link.Title))
	}
	for child := n.FirstChild(); child != nil; child = child.NextSibling() {
		size += linkBytes(child)
	}
	return size
}

func disarmLinks(parent ast.Node, body []byte) {
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		switch link := n.(type) {
		case *ast.Link:
			link.Destination = safeURL(link.Destination)
		case *ast.Image:
			link.Destination = safeURL(link.Destination)
		case *ast.AutoLink:
			if safeURL(link.URL(body)) == nil {
				n = ast.NewString(link.Label(body))
				parent.ReplaceChild(parent, link, n)
			}
		}
		disarmLinks(n, body)
	}
}

// safeURL judges a destination as the browser will get it, with entities resolved.
func safeURL(destination []byte) []byte {
	if u, err := url.Parse(string(util.URLEscape(destination, true))); err == nil {
		switch u.Scheme {
		case "", "http", "https", "mailto":
			return destination
		}
	}
	return nil
}

type rawAsText struct{}

func (rawAsText) RegisterFuncs(r renderer.NodeRendererFuncRegisterer) {
	r.Register(ast.KindRawHTML, renderRaw)
	r.Register(ast.KindHTMLBlock, renderRaw)
}

func renderRaw(w util.BufWriter, body []byte, n ast.Node, entering bool) (ast.WalkStatus, error) {
	if !entering {
		return ast.WalkContinue, nil
	}
	var out string
	switch n := n.(type) {
	case *ast.RawHTML:
		out = html.EscapeString(string(n.Segments.Value(body)))
	case *ast.HTMLBlock:
		raw := n.Lines().Value(body)
		if n.HasClosure() {
			raw = append(raw, n.ClosureLine.Value(body)...)
		}
		raw = bytes.TrimSpace(raw)
		if _, after, closed := bytes.Cut(raw, []byte("-->")); n.HTMLBlockType != ast.HTMLBlockType2 || !closed || len(after) > 0 {
			out = "<pre>" + html.EscapeString(string(raw)) + "</pre>\n"
		}
	}
	_, err := w.WriteString(out)
	return ast.WalkSkipChildren, err
}
