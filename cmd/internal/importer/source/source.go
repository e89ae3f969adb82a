// Package source tells the formats of plans apart, and reads any of them.
package source

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"pullwork/cmd/internal/importer/beads"
	"pullwork/cmd/internal/importer/cursor"
	"pullwork/cmd/internal/importer/ghissues"
	"pullwork/cmd/internal/importer/jsonat"
	"pullwork/cmd/internal/importer/mdplan"
	"pullwork/cmd/internal/importer/plan"
	"pullwork/cmd/internal/importer/taskmaster"
	"pullwork/cmd/internal/plain"
)

// Options are what a reader needs beside the source.
type Options struct {
	// Name is the prefix of a markdown plan, in place of its own title.
	Name string
	// Tag picks one of Taskmaster's lists.
	Tag   string
	Order plan.Order
	// Path is the plan's file, from the root of the repository, if it is one of that.
	Path string
	// Folder is where the plan's file lies, or nil.
	Folder fs.FS
	// Above is the parent of Folder, or nil.
	Above fs.FS
	Now   time.Time
}

const formats = "import reads markdown with checkboxes (`- [ ] Add SSO`) or with headings such as `## Task 1` and `## Phase 1`, Cursor's plans, Ralph's prd.json, Taskmaster's tasks.json, `bd export` and `gh issue list --json`; for anything else, " + plan.AskAnAgent

// Read returns a normalized plan with at least one task, or a *plan.Error.
func Read(data []byte, o Options) (*plan.Plan, error) {
	if len(data) > plan.MaxBytes {
		return nil, plan.OverLimit(plan.MaxBytes>>20, "MiB")
	}
	text, badLine := plain.Decode(data)
	if badLine > 0 {
		return nil, &plan.Error{Line: badLine, Fault: plan.Unreadable, Message: "it is not UTF-8 text", Hint: "save it as UTF-8"}
	}
	p, err := read(text, o)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(checkOptions(p.Format, o), p.Normalize()); err != nil {
		return nil, err
	}
	if len(p.Tasks) > 0 {
		return p, nil
	}
	empty := &plan.Error{Fault: plan.Unreadable, Message: "it has no tasks", Hint: formats}
	if p.Format == ghissues.Format {
		empty.Hint = "list the issues with `" + ghissues.Command + "`"
	}
	if p.Format == mdplan.Markdown && holdsJSON().MatchString(text) {
		empty.Hint = "if it is JSON, remove the comment or code fence around that"
	} else if len(p.Skipped) > 0 {
		empty.Line = p.Skipped[0].Line
		empty.Message = "it has no tasks: " + p.Skipped[0].Reason
	}
	return nil, empty
}

var (
	startsAsJSON = plan.Pattern(`\A(?:\{|\[\s*(?:\{|\]\s*\z))`)
	holdsJSON    = plan.Pattern(`(?m)^\[?\s*\{\s*"`)
)

func read(text string, o Options) (*plan.Plan, error) {
	if whole := jsonat.Whole(text); startsAsJSON().MatchString(whole.Text) {
		return readJSON(whole, o)
	}
	if p, err := cursor.Read(text, o.Name, o.Order); p != nil || err != nil {
		return p, err
	}
	p, err := mdplan.Read(text, mdplan.Options{Path: o.Path, Folder: o.Folder, Order: o.Order})
	if err == nil {
		p.Prefix = cmp.Or(o.Name, p.Prefix, "plan")
	}
	return p, err
}

func checkOptions(format string, o Options) error {
	var flag, reads string
	switch {
	case o.Tag != "" && format != taskmaster.Format:
		flag = "--tag"
		reads = "Taskmaster's tasks.json"
	case o.Order != plan.AsWritten && slices.Contains([]string{beads.Format, ghissues.Format, taskmaster.Format}, format):
		flag = map[plan.Order]string{plan.InOrder: "--in-order", plan.Parallel: "--parallel"}[o.Order]
		reads = "a markdown plan or Ralph's prd.json"
	default:
		return nil
	}
	return &plan.Error{Fault: plan.Unreadable, Message: fmt.Sprintf("%s is for %s, and this is %s", flag, reads, format), Hint: "leave out " + flag}
}
