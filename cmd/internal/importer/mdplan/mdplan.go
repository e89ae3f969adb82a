// Package mdplan reads plans that are written in markdown. It tells the tool that
// wrote one by its marks, and gives its tasks to package tasktree.
package mdplan

import (
	"io/fs"
	"slices"
	"strings"

	"pullwork/cmd/internal/importer/outline"
	"pullwork/cmd/internal/importer/plan"
	"pullwork/cmd/internal/importer/tasktree"
)

// The formats. Markdown is that of a plan with no tool's marks.
const (
	Markdown    = "markdown"
	Conductor   = "conductor"
	GSD         = "gsd"
	Kiro        = "kiro"
	OpenSpec    = "openspec"
	Ralphex     = "ralphex"
	SpecKit     = "spec-kit"
	Superpowers = "superpowers"
)

// Options are what the readers need beside the text.
type Options struct {
	// Path is the file's, with slashes, and Folder is where it lies. Both may be missing.
	Path   string
	Folder fs.FS
	Order  plan.Order
}

// A document is a plan before its format is known.
type document struct {
	Options
	text  string
	lines []outline.Line
	top   *outline.Section
}

// A format is one tool's way to write a plan.
type format struct {
	name string
	is   func(*document) bool
	read func(*reader)
}

// formats are tried in order.
func formats() []format {
	return []format{
		{GSD, isGSDPlan, readGSDPlan},
		{GSD, isRoadmap, readRoadmap},
		{SpecKit, isSpecKit, readSpecKit},
		{Conductor, isConductor, readConductor},
		{Kiro, isKiro, readKiro},
		{OpenSpec, isOpenSpec, readOpenSpec},
		{Superpowers, isSuperpowers, readSuperpowers},
		{Ralphex, isRalphex, (*reader).readTasks},
		{Markdown, func(*document) bool { return true }, readMarkdown},
	}
}

// Reads reports whether a format is one of this package's.
func Reads(name string) bool {
	return slices.ContainsFunc(formats(), func(f format) bool { return f.name == name })
}

// Read returns the tasks of a text. The plan's prefix is the name that the text gives itself.
func Read(text string, o Options) (*plan.Plan, error) {
	p := &plan.Plan{Renumbered: true}
	lines, err := outline.Lines(p, text)
	if err != nil {
		return nil, err
	}
	d := &document{Options: o, text: text, lines: lines, top: sectionsOf(lines)}
	all := formats()
	f := all[slices.IndexFunc(all, func(f format) bool { return f.is(d) })]
	p.Format = f.name
	p.Prefix = plan.ShortSlug(strings.TrimPrefix(d.top.Title(), "Tasks:"))
	r := &reader{Tree: tasktree.New(p, o.Order), doc: d}
	f.read(r)
	if err := r.Finish(); err != nil {
		return nil, err
	}
	return p, nil
}

// has reports whether a line outside code has a mark. The cheap test for words comes first.
func (d *document) has(words string, mark func(text string) bool) bool {
	return slices.ContainsFunc(d.lines, func(l outline.Line) bool { return !l.Code && strings.Contains(l.Text, words) && mark(l.Text) })
}

// under reports whether the file lies below a folder of a name.
func (d *document) under(folder string) bool { return strings.Contains("/"+d.Path, "/"+folder+"/") }
