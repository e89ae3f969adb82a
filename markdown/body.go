package markdown

import (
	"errors"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"pullwork/markdown/internal/outline"
	"pullwork/markdown/internal/page"
	"pullwork/markdown/internal/render"
	"pullwork/markdown/internal/source"
)

// Body returns the decoded text after the front matter, with LF line ends, or
// "" if the page cannot be decoded.
func Body(data []byte) string {
	p, _ := page.Split(data)
	return strings.ReplaceAll(p.Text[p.Body:], "\r\n", "\n")
}

// Prose is [Body] less the comment in which this tool keeps keys.
func Prose(data []byte) string {
	p, _ := page.Open(data, anyBoard().keys) // a comment that cannot be read stays in the text
	return strings.ReplaceAll(p.Prose(), "\r\n", "\n")
}

// HTML renders a page's body as GitHub-flavoured markdown that is safe to put
// in a web page. Raw HTML is shown as text, blocks that are only a comment are
// left out, and a link leads nowhere unless it is relative, http, https or mailto.
// A body that would cost far more than its size to render is shown as plain text.
func HTML(data []byte) string { return render.HTML(Body(data)) }

// SetBody returns the page with another text after its front matter, in the page's
// own encoding and line ends. It is the inverse of both [Body] and [Prose]: the comment that
// holds keys stays, unless the text has one of its own. A page that cannot be read
// is refused with its *Problem, and so is, with another error, a text that would make
// it unreadable or no item. On a board whose pages have sections, a changed text that
// lacks a description gets what stands before its first section as one.
func (d *Dialect) SetBody(path string, data []byte, body string) ([]byte, error) {
	before, err := d.Parse(path, data)
	if err != nil {
		return nil, err
	}
	if !utf8.ValidString(body) {
		return nil, errors.New("the text is not UTF-8")
	}
	body = strings.ReplaceAll(body, "\r\n", "\n")
	if body != "" && !strings.HasSuffix(body, "\n") {
		body += "\n"
	}
	if d.spec.Sections && body != Prose(data) && body != Body(data) {
		body = withDescription(body)
	}
	p, _ := page.Open(data, d.keys) // it has just been read
	if p.Body > 0 && p.Text[p.Body-1] != '\n' {
		body = "\n" + body
	}
	body = p.WithComment(strings.ReplaceAll(body, "\n", source.EOL(p.Text)))
	out := p.Splice(p.Body, len(p.Text), body)
	after, err := d.Parse(path, out)
	switch {
	case err != nil:
		return nil, errors.New("the page could not be read with this text (" + err.Error() + ")")
	case before.LeftOut == "" && after.LeftOut != "":
		return nil, leftOutError(after)
	}
	return out, nil
}

var (
	descriptionStart = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?mi)^(## Description[ \t]*$|<!-- SECTION:DESCRIPTION:BEGIN)`)
	})
	// sectionStart also matches the comment that holds keys, which belongs in no section.
	sectionStart = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?mi)^(## (Acceptance Criteria|Definition of Done|Implementation (Plan|Notes)|Final Summary|Progress)[ \t]*$|(## .*\n+)?<!-- [A-Z:_]+:BEGIN|<!-- pull-work )`)
	})
)

// withDescription puts bare text where Backlog.md shows it.
func withDescription(body string) string {
	if descriptionStart().MatchString(body) {
		return body
	}
	bare, rest := body, ""
	if at := sectionStart().FindStringIndex(body); at != nil {
		bare, rest = body[:at[0]], "\n"+body[at[0]:]
	}
	if strings.TrimSpace(bare) == "" {
		return body
	}
	bare = strings.Trim(bare, "\n") + "\n"
	return "\n" + description(bare+outline.CloseFence(bare)) + rest
}

func description(text string) string {
	return "## Description\n\n<!-- SECTION:DESCRIPTION:BEGIN -->\n" + text + "<!-- SECTION:DESCRIPTION:END -->\n"
}
