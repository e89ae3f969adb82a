package beads

import (
	"io/fs"
	"slices"
	"time"

	"pullwork/cmd/internal/importer/jsonat"
	"pullwork/cmd/internal/importer/plan"
)

// Command prints every issue of the database.
const Command = "bd export"

const (
	importAll    = "`" + Command + " | git pull-work import -`"
	exportSchema = "beads-jsonl/1"
)

// defaultLimits are where `bd list` stops for an agent and for a person, and where `bd ready` does.
var defaultLimits = []int{20, 50, 100}

// ReadExport reads JSON lines. folder is where their file lies, or nil.
func ReadExport(lines jsonat.Value, folder fs.FS, now time.Time) (*plan.Plan, error) {
	p, err := read(lines.EachLine(), now)
	if err == nil && mayBeStale(folder) {
		p.Skip(lines.Line, "beads keeps its issues in a database, and this file may be out of date; %s reads the database", importAll)
	}
	return p, err
}

// ReadList reads the array that `bd list --json` prints.
func ReadList(list jsonat.Value, now time.Time) (*plan.Plan, error) {
	p, err := read(list.Parts(), now)
	if err != nil {
		return nil, err
	}
	count := 0
	for range list.Parts() {
		count++
	}
	if slices.Contains(defaultLimits, count) {
		p.Skip(list.Line, "bd can stop at %d issues, so this list may be cut short; %s adds the rest", count, importAll)
	}
	return p, nil
}

// IsEnvelope reports whether a value is bd's {schema_version, data}.
func IsEnvelope(value jsonat.Value) bool {
	fields := value.Fields("schema_version", "data")
	return fields["schema_version"] && fields["data"]
}

// ReadEnvelope reads the list or the one issue in an envelope.
func ReadEnvelope(envelope jsonat.Value, now time.Time) (*plan.Plan, error) {
	field := envelope.Field("schema_version")
	if version, err := jsonat.Decode[jsonat.Word](field); err != nil || !isKnown(version) {
		return nil, unknownVersion(field.Line, field.Text)
	}
	data := envelope.Field("data")
	switch {
	case data.IsArray():
		return ReadList(data, now)
	case Is(data):
		return ReadList(jsonat.Value{Line: data.Line, Text: "[" + data.Text + "]"}, now)
	}
	return nil, &plan.Error{Line: data.Line, Fault: plan.Unreadable, Message: "its data is not a list of issues", Hint: "run " + importAll}
}

func isKnown(version jsonat.Word) bool { return version == "" || version == "1" }

func unknownVersion(line int, version string) error {
	return &plan.Error{
		Line: line, Fault: plan.Unreadable, Message: "it has version " + plan.Quote(version) + " of beads' format, and only version 1 is known",
		Hint: "upgrade git pull-work, or " + plan.AskAnAgent,
	}
}
