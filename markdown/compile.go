package markdown

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"pullwork/markdown/internal/wording"
)

// readerVersion counts in every fingerprint. Raise it when Parse changes its answer for some page.
const readerVersion = 5

// compile checks a spec with its adjustments, and builds the tables that Parse reads.
func compile(s *spec, o Options) (*Dialect, error) {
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
	d := &Dialect{spec: *s, now: o.Now}
	if err := cmp.Or(d.checkChoices(), d.compileKeys(), d.compileStatuses(o.Statuses), d.compilePriorities(), d.compileFolders()); err != nil {
		return nil, err
	}
	// The counter moves with every new page, and changes no page's meaning.
	s.NextID = 0
	s.configure = nil
	sum := sha256.Sum256(fmt.Appendf(nil, "%d %#v %#v %#v", readerVersion, *s, d.statuses, d.onPages))
	d.fingerprint = hex.EncodeToString(sum[:12])
	return d, nil
}

func (d *Dialect) checkChoices() error {
	check := func(what, word string, choices ...string) error {
		if word == "" || slices.Contains(choices, word) {
			return nil
		}
		return wording.Unknown(what, word, choices)
	}
	name := d.spec.FileName
	if strings.ContainsAny(name, `/\`) || pageStem(name) == "" || !strings.Contains(name, "{id}") && !strings.Contains(name, "{slug}") {
		return fmt.Errorf("file_name %q must be a name such as \"{id}-{slug}.md\"", name)
	}
	return cmp.Or(
		check("kind of ids", d.spec.IDs, idsSlug, idsNumber, idsRandom),
		check("place for the plan", d.spec.Plan, planFrontMatter, planComment),
		check("meaning of assignee", d.spec.Assignee, "reserves", assigneeIgnored),
	)
}

func (d *Dialect) compileKeys() error {
	d.keys = make(map[string]key, 64)
	for k := keyID; k < keyBlockReason; k++ {
		for name := range strings.FieldsSeq(keyTable[k].name + " " + keyTable[k].also) {
			d.keys[wording.Fold(name)] = k
		}
	}
	names := keyNames(keyCount)
	for _, neutral := range slices.Sorted(maps.Keys(d.spec.Keys)) {
		k := keyID + key(slices.Index(names, neutral))
		if k == keyOther {
			return wording.Unknown("key", neutral, names)
		}
		for _, name := range d.spec.Keys[neutral] {
			if err := checkKeyName(name); err != nil {
				return err
			}
			d.keys[wording.Fold(name)] = k
		}
	}
	return nil
}

func (d *Dialect) compileStatuses(mapped map[string]string) error {
	d.statuses = make(map[string]string, 64)
	for _, s := range statusTable {
		for word := range strings.FieldsSeq(s.name + " " + s.also) {
			d.statuses[wording.Fold(word)] = s.name
		}
	}
	common := maps.Clone(d.statuses)
	d.statusWords = map[string]Words{}
	add := func(word, meaning string) error {
		neutral, ok := wording.Lookup(common, meaning)
		if !ok {
			return wording.Unknown("status", meaning, statusNames())
		}
		d.statuses[wording.Fold(word)] = neutral
		d.statusWords[neutral] = append(d.statusWords[neutral], word)
		return nil
	}
	for _, neutral := range slices.Sorted(maps.Keys(d.spec.Statuses)) {
		for _, word := range d.spec.Statuses[neutral] {
			if err := add(word, neutral); err != nil {
				return err
			}
		}
	}
	if d.spec.NeutralWords {
		for _, neutral := range statusNames() {
			d.statusWords[neutral] = append(d.statusWords[neutral], neutral)
		}
	}
	// A tool with columns of its own has lost the usual ones.
	if len(d.spec.Columns) > 0 {
		clear(d.statusWords)
	}
	d.compileFinal()
	for _, word := range slices.Sorted(maps.Keys(mapped)) {
		if err := add(word, mapped[word]); err != nil {
			return fmt.Errorf("the meaning given for %q is an %w", word, err)
		}
		delete(d.onPages, wording.Fold(word))
	}
	// A board's own columns are written first, and a word that config gave another meaning never is.
	for _, neutral := range statusNames() {
		d.statusWords[neutral] = slices.DeleteFunc(slices.Concat(d.spec.Columns, d.statusWords[neutral]),
			func(word string) bool { return d.meaning(word) != neutral })
	}
	return nil
}

// compileFinal makes finished what the board's tool counts so. Where it counts
// nothing else, a "done" before the last column still has a step to go. But some
// boards end in a column such as "blocked", which nobody means as finished.
func (d *Dialect) compileFinal() {
	d.onPages = map[string]string{}
	hasDone := slices.ContainsFunc(d.spec.Columns, func(column string) bool { return d.meaning(column) == statusDone })
	for _, column := range d.spec.Final {
		status := d.meaning(column)
		if status == "" && (!hasDone || d.spec.OnlyFinal) || isInReview(status) && !hasDone {
			d.onPages[wording.Fold(column)] = statusDone
		}
	}
	if !d.spec.OnlyFinal || len(d.spec.Final) == 0 || d.meaning(d.spec.Final[0]) != statusDone {
		return
	}
	for word, status := range d.statuses {
		switch {
		case !isFinished(status) || word == wording.Fold(d.spec.Final[0]) || word == "archived":
		case d.column(word) == "":
			d.onPages[word] = ""
		case status == statusDone:
			d.onPages[word] = statusVerification
		default:
			d.onPages[word] = statusBlocked
		}
	}
}

func commonPriorities() map[string]int {
	table := make(map[string]int, 32)
	for i, words := range priorityTable {
		for word := range strings.FieldsSeq(words) {
			table[word] = i + 1
		}
	}
	return table
}

func (d *Dialect) compilePriorities() error {
	d.priorities = commonPriorities()
	for _, name := range slices.Sorted(maps.Keys(d.spec.Priorities)) {
		rank, err := strconv.Atoi(name)
		if err != nil || rank < 1 || rank > len(priorityTable) {
			return fmt.Errorf("priorities are listed under 1 (highest) to 5, not %q", name)
		}
		for _, word := range d.spec.Priorities[name] {
			d.priorities[wording.Fold(word)] = rank
		}
	}
	return nil
}

func (d *Dialect) compileFolders() error {
	for _, f := range d.spec.Folders {
		if !isInside(path.Clean(f.Path)) {
			return fmt.Errorf("the folder %q is not inside the board: give a path relative to %s", f.Path, d.spec.Dir)
		}
		if f.Status != "" {
			neutral, ok := d.Status(f.Status)
			if !ok {
				return wording.Unknown("status", f.Status, statusNames())
			}
			f.Status = neutral
		}
		f.Path = path.Join(d.spec.Dir, f.Path) + "/"
		if f.Path == "./" {
			f.Path = ""
		}
		d.folders = append(d.folders, f)
	}
	return nil
}
