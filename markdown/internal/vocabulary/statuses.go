package vocabulary

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"pullwork/markdown/internal/neutral"
	"pullwork/markdown/internal/wording"
)

// Workflow is how a board's tool treats statuses.
type Workflow struct {
	Tool         string              // its name, for errors
	Columns      []string            // the statuses in its config
	Final        []string            // the columns that it counts as finished
	OnlyFinal    bool                // it counts no other word so
	Moves        map[string][]string // the columns to which each leads; nil allows any move
	NeutralWords bool                // the neutral words are the board's own
	AnyCase      bool                // it ignores the letter case of a status
}

// Statuses knows what each status word means on a board, and which to write.
type Statuses struct {
	workflow Workflow
	// meanings has the neutral status of each folded word.
	meanings map[string]string
	// onPages has the folded words that the board's tool reads otherwise than a person means them.
	onPages map[string]string
	// written has the words that may be written for each neutral status, the usual one first.
	written map[string][]string
}

// NewStatuses takes the board's own words, listed under neutral statuses, and the
// meanings that config gives to words, which win over all else.
func NewStatuses[Words ~[]string](w Workflow, own map[string]Words, mapped map[string]string) (*Statuses, error) {
	s := &Statuses{workflow: w, meanings: make(map[string]string, 64), onPages: map[string]string{}, written: map[string][]string{}}
	for _, status := range neutral.Statuses {
		for word := range strings.FieldsSeq(status.Name + " " + status.Also) {
			s.meanings[wording.Fold(word)] = status.Name
		}
	}
	common := maps.Clone(s.meanings)
	add := func(word, meaning string) error {
		status, ok := wording.Lookup(common, meaning)
		if !ok {
			return wording.Unknown("status", meaning, neutral.StatusNames())
		}
		s.meanings[wording.Fold(word)] = status
		s.written[status] = append(s.written[status], word)
		return nil
	}
	for _, status := range slices.Sorted(maps.Keys(own)) {
		for _, word := range own[status] {
			if err := add(word, status); err != nil {
				return nil, err
			}
		}
	}
	if w.NeutralWords {
		for _, status := range neutral.StatusNames() {
			s.written[status] = append(s.written[status], status)
		}
	}
	// A tool with columns of its own has lost the usual ones.
	if len(w.Columns) > 0 {
		clear(s.written)
	}
	s.finishFinalColumns()
	s.unfinishOtherWords()
	for _, word := range slices.Sorted(maps.Keys(mapped)) {
		if err := add(word, mapped[word]); err != nil {
			return nil, fmt.Errorf("the meaning given for %q is an %w", word, err)
		}
		delete(s.onPages, wording.Fold(word))
	}
	// A board's own columns are written first, and a word that config gave another meaning never is.
	for _, status := range neutral.StatusNames() {
		words := slices.Concat(w.Columns, s.written[status])
		s.written[status] = slices.DeleteFunc(words, func(word string) bool { return s.OnPage(word) != status })
	}
	return s, nil
}

// finishFinalColumns makes finished what the board's tool counts so. But some
// boards end in a column such as "blocked", which nobody means as finished.
func (s *Statuses) finishFinalColumns() {
	hasDone := slices.ContainsFunc(s.workflow.Columns, func(column string) bool { return s.OnPage(column) == neutral.Done })
	for _, column := range s.workflow.Final {
		status := s.OnPage(column)
		unknownEnd := status == "" && (!hasDone || s.workflow.OnlyFinal)
		endsInReview := neutral.IsInReview(status) && !hasDone
		if unknownEnd || endsInReview {
			s.onPages[wording.Fold(column)] = neutral.Done
		}
	}
}

// unfinishOtherWords follows a tool that counts only its last column as finished:
// a "done" before that still has a step to go.
func (s *Statuses) unfinishOtherWords() {
	final := s.workflow.Final
	if !s.workflow.OnlyFinal || len(final) == 0 || s.OnPage(final[0]) != neutral.Done {
		return
	}
	for word, status := range s.meanings {
		switch {
		case !neutral.IsFinished(status) || word == wording.Fold(final[0]) || word == "archived":
		case s.column(word) == "":
			s.onPages[word] = ""
		case status == neutral.Done:
			s.onPages[word] = neutral.Verification
		default:
			s.onPages[word] = neutral.Blocked
		}
	}
}

// Meanings returns a text that differs whenever some word would be read differently.
func (s *Statuses) Meanings() string { return fmt.Sprintf("%#v %#v", s.meanings, s.onPages) }

// Of returns the neutral status that a person or the board means by a word.
func (s *Statuses) Of(word string) (status string, ok bool) { return wording.Lookup(s.meanings, word) }

// OnPage returns the neutral status of a word in a page, or "".
func (s *Statuses) OnPage(word string) string {
	if status, ok := wording.Lookup(s.onPages, word); ok {
		return status
	}
	status, _ := s.Of(word)
	return status
}

// column returns the board's column that a word names, or "".
func (s *Statuses) column(word string) string {
	for _, column := range s.workflow.Columns {
		if wording.Fold(column) == wording.Fold(word) {
			return column
		}
	}
	return ""
}

// First returns the status of a new page: todo, or the first column of a board that lacks it.
func (s *Statuses) First() string {
	if len(s.written[neutral.Todo]) == 0 && len(s.workflow.Columns) > 0 {
		return s.workflow.Columns[0]
	}
	return neutral.Todo
}

// Spell returns what to write for a word in a page whose status is now current.
func (s *Statuses) Spell(word, current string) (string, error) {
	status, known := s.Of(word)
	if wording.Fold(word) != wording.Fold(status) && s.column(word) != "" {
		status = s.OnPage(word)
		known = status != ""
	}
	if known && word == status && s.OnPage(current) == status {
		return current, nil
	}
	own := s.written[status]
	if !known {
		own = s.workflow.Columns
	}
	// Mixed case is deliberate: it is how a page that said "To do" gets that back.
	mixedCase := word != strings.ToLower(word) && word != strings.ToUpper(word)
	for _, w := range own {
		if wording.Fold(w) != wording.Fold(word) {
			continue
		}
		if s.workflow.AnyCase && mixedCase && strings.EqualFold(w, word) {
			return word, nil
		}
		if word != status {
			return w, nil
		}
	}
	if !known {
		return "", wording.Unknown("status", word, slices.Concat(neutral.StatusNames(), s.workflow.Columns))
	}
	if len(own) == 0 {
		own = s.insteadOf(status)
	}
	if len(own) == 0 {
		choices := slices.DeleteFunc(neutral.StatusNames(), func(status string) bool { return len(s.written[status]) == 0 })
		return "", fmt.Errorf("this %s board has no status for %q: use one of %s, or map a word to it under `statuses` in the config",
			s.workflow.Tool, word, strings.Join(choices, ", "))
	}
	return own[0], nil
}

// insteadOf returns the words that may stand in for a status which the board lacks.
func (s *Statuses) insteadOf(status string) []string {
	// Only a tool with fixed statuses has to call cancelled work done.
	if status == neutral.Cancelled && len(s.workflow.Columns) > 0 {
		return nil
	}
	for _, other := range neutral.Statuses {
		if other.Name == status {
			return s.written[other.Instead]
		}
	}
	return nil
}

// CheckMove refuses a move between two columns that the workflow does not allow.
// A move may skip a column of work in progress, and one that finishes the work may
// skip those of review. A word that names no column may move anywhere.
func (s *Statuses) CheckMove(from, to string) error {
	moves := s.workflow.Moves
	from = s.column(from)
	to = s.column(to)
	betweenColumns := from != "" && to != "" && from != to
	if moves == nil || !betweenColumns {
		return nil
	}
	finishes := neutral.IsFinished(s.OnPage(to))
	allowed := slices.Clone(moves[from])
	for at := 0; at < len(allowed); at++ {
		through := s.OnPage(allowed[at])
		if through == neutral.InProgress || finishes && neutral.IsInReview(through) {
			for _, next := range moves[allowed[at]] {
				if !slices.Contains(allowed, next) {
					allowed = append(allowed, next)
				}
			}
		}
	}
	switch {
	case slices.Contains(allowed, to):
		return nil
	case len(allowed) == 0:
		return fmt.Errorf("the board's workflow allows no move from %s", from)
	}
	return fmt.Errorf("the board's workflow allows no move from %s to %s, only to %s", from, to, strings.Join(moves[from], ", "))
}
