package source

import (
	"fmt"
	"iter"

	"pullwork/cmd/internal/importer/beads"
	"pullwork/cmd/internal/importer/ghissues"
	"pullwork/cmd/internal/importer/jsonat"
	"pullwork/cmd/internal/importer/plan"
	"pullwork/cmd/internal/importer/ralph"
	"pullwork/cmd/internal/importer/taskmaster"
)

func readJSON(whole jsonat.Value, o Options) (*plan.Plan, error) {
	if err := checkSize(whole); err != nil {
		return nil, err
	}
	line, err := whole.Check()
	switch {
	case err == nil && beads.IsEnvelope(whole):
		return beads.ReadEnvelope(whole, o.Now)
	case err == nil && ralph.Is(whole):
		return readRalph(whole, o)
	case err == nil && whole.IsArray() && startsWith(whole.Parts(), beads.Is):
		return beads.ReadList(whole, o.Now)
	case err == nil && whole.IsArray() && (whole.IsEmpty() || startsWith(whole.Parts(), ghissues.Is)):
		return ghissues.Read(whole)
	case err == nil && taskmaster.Is(whole):
		return taskmaster.Read(whole, o.Tag, taskmaster.CurrentTag(o.Above))
	case whole.IsObject() && startsWith(whole.EachLine(), beads.Is):
		return beads.ReadExport(whole, o.Folder, o.Now)
	case err != nil:
		return nil, &plan.Error{Line: line, Fault: plan.Unreadable, Message: fmt.Sprintf("it is not valid JSON: %v", err), Hint: "correct it, or export it again"}
	}
	return nil, &plan.Error{Fault: plan.Unreadable, Message: "it is JSON, but not in a format that import knows", Hint: plan.AskAnAgent}
}

// checkSize refuses what would take seconds and gigabytes to decode. The limits
// leave room for the most tasks and blockers that a plan may have.
func checkSize(whole jsonat.Value) error {
	const mostEntries, mostFields = 500_000, 2_000_000
	switch size := whole.Size(); {
	case size.Entries > mostEntries:
		return plan.OverLimit(mostEntries, "entries in its lists")
	case size.Fields > mostFields:
		return plan.OverLimit(mostFields, "fields")
	}
	return nil
}

// readRalph gives a file that is also another tool's the prefix of that tool, so
// that it keeps its items when a field such as passes is added.
func readRalph(whole jsonat.Value, o Options) (*plan.Plan, error) {
	p, err := ralph.Read(whole, o.Name, o.Order)
	switch {
	case err != nil:
		return nil, err
	case whole.IsArray() && startsWith(whole.Parts(), beads.Is):
		p.Prefix = ""
	case whole.Field("tasks").IsArray():
		p.Prefix = taskmaster.Prefix
	}
	return p, nil
}

// startsWith looks at the first two values, since the first may be damaged.
func startsWith(values iter.Seq2[string, jsonat.Value], is func(jsonat.Value) bool) bool {
	seen := 0
	for _, value := range values {
		if _, err := value.Check(); err == nil && is(value) {
			return true
		}
		seen++
		if seen == 2 {
			break
		}
	}
	return false
}
