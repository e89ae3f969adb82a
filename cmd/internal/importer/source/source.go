// Package source tells the formats of plans apart, and reads any of them.
package source

import (
	"cmp"
	"fmt"
	"io/fs"
	"iter"
	"time"

	"pullwork/cmd/internal/importer/beads"
	"pullwork/cmd/internal/importer/checklist"
	"pullwork/cmd/internal/importer/ghissues"
	"pullwork/cmd/internal/importer/jsonat"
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
	// Folder is where the plan's file lies, or nil.
	Folder fs.FS
	Now    time.Time
}

const formats = "import reads a markdown checklist (`- [ ] Add SSO`), spec-kit's tasks.md, Taskmaster's tasks.json, `bd export` and `gh issue list --json`"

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
	if p.Format == checklist.Markdown && holdsJSON().MatchString(text) {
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
	whole := jsonat.Whole(text)
	if !startsAsJSON().MatchString(whole.Text) {
		p, err := checklist.Read(text, o.Order == plan.InOrder)
		if err == nil {
			p.Prefix = cmp.Or(o.Name, p.Prefix, "plan")
		}
		return p, err
	}
	line, err := whole.Check()
	switch {
	case err == nil && whole.IsArray() && startsWithBeads(whole.Parts()):
		return beads.Read(whole.Parts(), o.Now), nil
	case err == nil && whole.IsArray():
		return ghissues.Read(whole), nil
	case err == nil && taskmaster.Is(whole):
		return taskmaster.Read(whole, o.Tag)
	case whole.IsObject() && startsWithBeads(whole.EachLine()):
		return beads.Read(whole.EachLine(), o.Now), nil
	case err != nil:
		return nil, &plan.Error{Line: line, Fault: plan.Unreadable, Message: fmt.Sprintf("it is not valid JSON: %v", err), Hint: "correct it, or export it again"}
	}
	return nil, &plan.Error{Fault: plan.Unreadable, Message: "it is JSON of no known shape", Hint: formats}
}

// startsWithBeads looks at the first two values, since the first may be damaged.
func startsWithBeads(values iter.Seq2[string, jsonat.Value]) bool {
	seen := 0
	for _, value := range values {
		if _, err := value.Check(); err == nil && beads.Is(value) {
			return true
		} else if seen++; seen == 2 {
			break
		}
	}
	return false
}

func checkOptions(format string, o Options) error {
	var flag, reads string
	switch {
	case o.Tag != "" && format != taskmaster.Format:
		flag = "--tag"
		reads = "Taskmaster's tasks.json"
	case o.Order == plan.InOrder && format != checklist.Markdown && format != checklist.SpecKit:
		flag = "--in-order"
		reads = "a markdown plan"
	default:
		return nil
	}
	return &plan.Error{Fault: plan.Unreadable, Message: fmt.Sprintf("%s is for %s, and this is %s", flag, reads, format), Hint: "leave out " + flag}
}
