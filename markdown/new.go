package markdown

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"pullwork/markdown/internal/filename"
	"pullwork/markdown/internal/outline"
	"pullwork/markdown/internal/wording"
)

// Draft is a page to be made.
type Draft struct {
	// ID is the page's id. If it is empty, the board's own rule gives one. If it
	// or its path is in use, [Dialect.NewPage] fails with [io/fs.ErrExist].
	ID          string
	Title, Body string
	Criteria    []string
	Fields      []Change
	At          time.Time
}

// NewPage names and writes a page as the board's own tool would. Its id is
// none of ids, and taken reports false for its path.
func (d *Dialect) NewPage(draft Draft, ids []string, taken func(path string) bool) (path string, data []byte, err error) {
	title := wording.OneLine(strings.ToValidUTF8(draft.Title, "\uFFFD"))
	if title == "" {
		return "", nil, errors.New("the title is empty: give it some text")
	}
	id, path, err := d.Namer(ids, taken).name(title, draft.ID)
	if err != nil {
		return "", nil, err
	}
	start := "---\n" + strings.NewReplacer("{id}", id, "{at}", draft.At.UTC().Format(d.spec.DateLayout)).Replace(d.spec.Template) + "---\n"
	changes := []Change{{"title", []string{title}}, {"status", []string{d.statuses.First()}}}
	if d.ids.inName(filename.Stem(path)) != id || strings.HasPrefix(d.spec.Template, "id:") {
		changes = slices.Insert(changes, 0, Change{"id", []string{id}})
	}
	if d.spec.TitleHeading {
		start += "# Untitled\n"
	}
	data, err = d.set(path, []byte(start+d.newBody(draft)), slices.Concat(changes, draft.Fields), d.keyEditor.apply)
	if problem, ok := errors.AsType[*Problem](err); ok {
		err = errors.New("the new page would not be readable: " + problem.Message)
	}
	if err != nil {
		return "", nil, err
	}
	if item, _ := d.Parse(path, data); item.LeftOut != "" {
		return "", nil, leftOutError(item)
	}
	return path, data, nil
}

func (d *Dialect) newBody(draft Draft) string {
	var out, list strings.Builder
	if body := strings.TrimSpace(strings.ReplaceAll(draft.Body, "\r\n", "\n")); body != "" {
		body += "\n"
		body += outline.CloseFence(body)
		if d.spec.Sections {
			body = description(body)
		}
		out.WriteString("\n" + body)
	}
	count := 0
	for _, c := range draft.Criteria {
		c = wording.NoComments(wording.OneLine(c))
		if c == "" {
			continue
		}
		count++
		if d.spec.Sections {
			c = "#" + strconv.Itoa(count) + " " + c
		}
		list.WriteString("- [ ] " + c + "\n")
	}
	switch {
	case count == 0:
	case d.spec.Sections:
		out.WriteString("\n## Acceptance Criteria\n<!-- AC:BEGIN -->\n" + list.String() + "<!-- AC:END -->\n")
	default:
		out.WriteString("\n## Acceptance criteria\n\n" + list.String())
	}
	return out.String()
}
