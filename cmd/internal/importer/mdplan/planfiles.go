package mdplan

import (
	"cmp"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"pullwork/cmd/internal/importer/plan"
	"pullwork/cmd/internal/importer/tasktree"
	"pullwork/cmd/internal/plain"
	"pullwork/markdown"
)

// planFiles are the files of GSD's plans, below the roadmap's folder. A plan is
// finished once it has a summary beside it.
type planFiles struct {
	doc *document
	// names has each file by its base name.
	names map[string]string
	// waves has the wave of each plan that is in one, counted from 1.
	waves map[*tasktree.Node]int
}

func findPlanFiles(d *document) planFiles {
	files := planFiles{doc: d, names: map[string]string{}, waves: map[*tasktree.Node]int{}}
	if d.Folder != nil {
		names, _ := fs.Glob(d.Folder, "phases/*/*.md") // the pattern is sound
		for _, name := range names {
			files.names[path.Base(name)] = name
		}
	}
	return files
}

// planFields are the front matter of a plan's file.
type planFields struct {
	Wave       *int     `yaml:"wave"`
	Files      []string `yaml:"files_modified"`
	DependsOn  []string `yaml:"depends_on"`
	Autonomous *bool    `yaml:"autonomous"`
}

// startOf returns the start of a file in the plan's folder, or nothing.
func (d *document) startOf(name string) string {
	const longest = 256 << 10
	if info, err := fs.Stat(d.Folder, name); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := d.Folder.Open(name)
	if err != nil {
		return ""
	}
	defer file.Close()
	data, _ := io.ReadAll(io.LimitReader(file, longest)) // what was read may be enough
	text, _ := plain.Decode(data)
	return text
}

// finishes reports whether a file is a summary that finishes its plan.
func (d *document) finishes(summary string) bool {
	return summary != "" && markdown.SummaryFinishes([]byte(d.startOf(summary)))
}

func frontMatter(text string) string {
	rest, has := strings.CutPrefix(text, "---")
	if !has {
		return ""
	}
	front, _, _ := strings.Cut(rest, "\n---")
	return front
}

func fieldsOf(text string) planFields {
	var fields planFields
	_ = yaml.Unmarshal([]byte(frontMatter(text)), &fields) // with no fields, the plan keeps its place
	return fields
}

// describe gives a task what its file says, and reports whether it has a summary. wave
// is the one that the roadmap puts it in, or zero.
func (f planFiles) describe(n *tasktree.Node, wave int) (summary bool) {
	f.waves[n] = wave
	if name := f.names[n.Label+"-PLAN.md"]; name != "" {
		n.Task.Body = "Read `" + path.Join(path.Dir(f.doc.Path), name) + "`, which has this task in full."
		fields := fieldsOf(f.doc.startOf(name))
		n.Task.Scope = plan.Paths(fields.Files...)
		if fields.Wave != nil && wave == 0 {
			f.waves[n] = max(0, *fields.Wave) + 1
		}
		if fields.Autonomous != nil && !*fields.Autonomous {
			n.NeedsPerson = true
		}
	}
	return f.doc.finishes(f.names[n.Label+"-SUMMARY.md"])
}

// order runs the plans of a phase wave after wave, if each is in one.
func (f planFiles) order(t *tasktree.Tree) {
	for _, phase := range t.Root.Children {
		if slices.ContainsFunc(phase.Children, func(n *tasktree.Node) bool { return f.waves[n] == 0 }) {
			continue
		}
		plans := slices.SortedStableFunc(slices.Values(phase.Children), func(a, b *tasktree.Node) int { return cmp.Compare(f.waves[a], f.waves[b]) })
		var front, wave []*tasktree.Node
		for i, n := range plans {
			if i > 0 && f.waves[n] != f.waves[plans[i-1]] && wave != nil {
				front = wave
				wave = nil
			}
			n.Parallel = true
			t.State(n, front...)
			if n.Holds() {
				wave = append(wave, n)
			}
		}
	}
}
