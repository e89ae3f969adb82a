package markdown

import (
	"cmp"
	"maps"
	"slices"

	"pullwork/markdown/internal/wording"

	"go.yaml.in/yaml/v3"
)

// Definition describes a kind of board. In config it adjusts its Base, and a
// field that is left out keeps the base's value.
type Definition struct {
	// Base names a built-in dialect. The default is the one that is detected.
	Base string `yaml:"base,omitempty"`
	// Folders hold the pages. With none, the board's whole tree does.
	Folders []Folder `yaml:"folders,omitempty"`
	// Keys gives the board's names for a neutral key.
	Keys map[string]Words `yaml:"keys,omitempty"`
	// Statuses gives the board's words for a neutral status.
	Statuses map[string]Words `yaml:"statuses,omitempty"`
	// Priorities gives the board's words for a priority, "1" to "5".
	Priorities map[string]Words `yaml:"priorities,omitempty"`
	// IDs is "slug" (of the title), "number" (counting up) or "random".
	IDs string `yaml:"ids,omitempty"`
	// IDPrefixes may stand before an id or be left out.
	IDPrefixes Words `yaml:"id_prefixes,omitempty"`
	// FileName names a new page, from {id} and {slug}.
	FileName string `yaml:"file_name,omitempty"`
	// Plan is "front_matter", or "comment" for a tool that drops keys which it
	// does not know: neutral keys outside Keys then go in the body.
	Plan string `yaml:"plan,omitempty"`
	// Notes is the heading under which notes go.
	Notes string `yaml:"notes,omitempty"`
	// Assignee is "reserves", or "ignored" where the tool fills it in by itself.
	Assignee string `yaml:"assignee,omitempty"`
}

// Folder is a folder of pages. New pages go in a definition's first.
type Folder struct {
	// Path is relative to the board; "." is the board's own folder.
	Path string `yaml:"path"`
	// Status, a neutral word, wins over what a page in the folder says.
	Status string `yaml:"status,omitempty"`
	// Archived pages yield to a live page with the same id.
	Archived bool `yaml:"archived,omitempty"`
}

// Words are spellings of one thing. All are read, and the first is written.
type Words []string

// UnmarshalYAML reads one word or a list of them.
func (w *Words) UnmarshalYAML(n *yaml.Node) error {
	if n.Kind == yaml.ScalarNode {
		*w = Words{n.Value}
		return nil
	}
	return n.Decode((*[]string)(w))
}

const (
	idsSlug         = "slug"
	idsNumber       = "number"
	idsRandom       = "random"
	planFrontMatter = "front_matter"
	planComment     = "comment"
	assigneeIgnored = "ignored"
)

func (d *Definition) adjust(by *Definition) {
	if by.Folders != nil {
		d.Folders = slices.Clone(by.Folders)
	}
	if by.IDPrefixes != nil {
		d.IDPrefixes = by.IDPrefixes
	}
	d.Keys = overlay(d.Keys, by.Keys)
	d.Statuses = overlay(d.Statuses, by.Statuses)
	d.Priorities = overlay(d.Priorities, by.Priorities)
	d.IDs = cmp.Or(by.IDs, d.IDs)
	d.FileName = cmp.Or(by.FileName, d.FileName)
	d.Plan = cmp.Or(by.Plan, d.Plan)
	d.Notes = cmp.Or(by.Notes, d.Notes)
	d.Assignee = cmp.Or(by.Assignee, d.Assignee)
}

// overlay puts the words of top first, and takes them from whatever else they meant in base.
func overlay(base, top map[string]Words) map[string]Words {
	taken := map[string]bool{}
	for _, words := range top {
		for _, word := range words {
			taken[wording.Fold(word)] = true
		}
	}
	out := maps.Clone(top)
	if out == nil {
		out = map[string]Words{}
	}
	for name, words := range base {
		rest := slices.DeleteFunc(slices.Clone(words), func(w string) bool { return taken[wording.Fold(w)] })
		out[name] = slices.Concat(top[name], rest)
	}
	return out
}
