package markdown

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"pullwork/markdown/internal/filename"
	"pullwork/markdown/internal/notes"
	"pullwork/markdown/internal/prose"
	"pullwork/markdown/internal/vocabulary"
	"pullwork/markdown/internal/wording"
)

// readerVersion counts in every fingerprint. Raise it when Parse changes its answer for some page.
const readerVersion = 8

// compile checks a spec with its adjustments, and builds the tables that Parse reads.
func compile(root fs.FS, s *spec, o Options) (*Dialect, error) {
	if o.Custom != nil {
		s.adjust(o.Custom)
	}
	s.IDs = cmp.Or(s.IDs, idsSlug)
	s.FileName = cmp.Or(s.FileName, "{id}.md")
	s.Notes = cmp.Or(wording.OneLine(s.Notes), "Progress")
	s.NoteStart = cmp.Or(s.NoteStart, "- {at} {actor}: ")
	s.DateLayout = cmp.Or(s.DateLayout, time.RFC3339)
	s.IDLength = min(max(cmp.Or(s.IDLength, 4), 2), 32)
	s.IDPadding = min(max(s.IDPadding, 0), 18)
	if len(s.Folders) == 0 {
		s.Folders = []Folder{{Path: "."}}
	}
	d := &Dialect{spec: *s}
	err := cmp.Or(s.checkChoices(), d.compileWords(o.Statuses))
	if err != nil {
		return nil, err
	}
	d.layout, err = newLayout(s, d.statuses, newAreas(root, o.Statuses))
	if err != nil {
		return nil, err
	}
	d.ids = idScheme{kind: s.IDs, prefixes: s.IDPrefixes, ends: s.IDEnds, upper: s.UpperIDs}
	d.prose = prose.NewReader(d.keys, d.statuses, d.priorities, s.NeutralWords)
	d.notes = notes.Section{Heading: s.Notes, Marked: s.Sections, Lead: s.NoteStart}
	d.translator = translator{spec: &d.spec, keys: d.keys, statuses: d.statuses, priorities: d.priorities, ids: &d.ids, now: o.Now}
	d.keyEditor = keyEditor{keys: d.keys, prose: d.prose, titleHeading: s.TitleHeading, dropsKeys: s.Plan == planComment, keepLists: s.KeepLists}
	d.sharedNumbers = d.findSharedNumbers(root)
	// The counter moves with every new page, and changes no page's meaning.
	s.NextID = 0
	s.configure = nil
	sum := sha256.Sum256(fmt.Appendf(nil, "%d %#v %s %s", readerVersion, *s, d.statuses.Meanings(), d.sharedNumbers))
	d.fingerprint = hex.EncodeToString(sum[:12])
	return d, nil
}

func (s *spec) checkChoices() error {
	check := func(what, word string, choices ...string) error {
		if word == "" || slices.Contains(choices, word) {
			return nil
		}
		return wording.Unknown(what, word, choices)
	}
	name := s.FileName
	isPageName := !strings.ContainsAny(name, `/\`) && filename.Stem(name) != ""
	varies := strings.Contains(name, "{id}") || strings.Contains(name, "{slug}")
	if !isPageName || !varies {
		return fmt.Errorf("file_name %q must be a name such as \"{id}-{slug}.md\"", name)
	}
	return cmp.Or(
		check("kind of ids", s.IDs, idsSlug, idsNumber, idsRandom),
		check("place for the plan", s.Plan, planFrontMatter, planComment),
		check("meaning of assignee", s.Assignee, "reserves", assigneeIgnored),
	)
}

func (d *Dialect) compileWords(mapped map[string]string) (err error) {
	s := &d.spec
	d.keys, err = vocabulary.NewKeys(s.Keys)
	if err != nil {
		return err
	}
	workflow := vocabulary.Workflow{
		Tool: s.Name, Columns: s.Columns, Final: s.Final, OnlyFinal: s.OnlyFinal, Moves: s.Moves,
		NeutralWords: s.NeutralWords, AnyCase: s.AnyStatus,
	}
	d.statuses, err = vocabulary.NewStatuses(workflow, s.Statuses, mapped)
	if err != nil {
		return err
	}
	d.priorities, err = vocabulary.NewPriorities(s.Priorities, s.NeutralWords)
	return err
}
