package secrets

import (
	"errors"
	"io"
	"maps"
	"slices"
	"strings"

	"pullwork/gitstore/brought"
)

// A leak is a secret in a commit.
type leak struct {
	// file has no Path for a commit's message.
	file brought.File
	// line is 0 if the whole file is the secret, and value is then empty.
	line  int
	value string
	// what ends a sentence about the file, as in "is a copy of .env".
	what string
	// supplied is set for a secret that is known, and not guessed from its looks.
	supplied bool
}

const (
	// pieceSize is how much of a file is in memory at once.
	pieceSize = 4 << 20
	// overlap is how much of a piece is searched again with the next, so that no key is cut in two.
	overlap = 32 << 10
	// mostLookups is how many values are looked for in the target. Any more count as new, so
	// a file that has more need not be searched to its end.
	mostLookups = 500
)

// A scan searches one version of a file, or a commit's message.
type scan struct {
	search
	supplies *supplies
	file     brought.File
	// linesBefore counts the lines before the piece that is being searched.
	linesBefore int
	seen        map[string]bool
	leaks       []leak
}

// read searches all of the content. buffer has the size of a piece.
func (s *scan) read(content io.Reader, buffer []byte) error {
	s.seen = map[string]bool{}
	for kept := 0; !s.full(); kept = overlap {
		piece, err := fill(content, buffer, kept)
		if err != nil {
			return err
		}
		text := readable(piece)
		if kept == 0 && s.file.Path == "" {
			_, text, _ = strings.Cut(text, "\n\n") // a commit's author and signature are not the agent's to change
		} else if kept == 0 {
			s.findCopy(piece)
		}
		s.findIn(text)
		if len(piece) < len(buffer) {
			break
		}
		s.linesBefore += strings.Count(readable(piece[:len(piece)-overlap]), "\n")
		copy(buffer, piece[len(piece)-overlap:])
	}
	return nil
}

// fill reads into a buffer, after the bytes that are kept, until it is full or the content ends.
func fill(content io.Reader, buffer []byte, kept int) ([]byte, error) {
	n, err := io.ReadFull(content, buffer[kept:])
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = nil
	}
	return buffer[:kept+n], err
}

func (s *scan) full() bool { return len(s.leaks) > mostLookups }

func (s *scan) findCopy(head []byte) {
	if len(s.supplies.copies) == 0 {
		return
	}
	if original := s.supplies.copies[fingerprint(head)]; original != "" && original != s.file.Path {
		s.leaks = append(s.leaks, leak{file: s.file, what: "is a copy of " + original, supplied: true})
	}
}

func (s *scan) findIn(text string) {
	for _, value := range slices.Sorted(maps.Keys(s.supplies.values)) {
		at := strings.Index(text, value)
		guessed := s.supplies.guessed[value]
		if at >= 0 && guessed {
			at = firstUnmarked(text, value)
		}
		if at >= 0 {
			s.add(text, at, leak{value: value, what: "has " + s.supplies.values[value], supplied: !guessed})
		}
	}
	for found := range s.keysIn(text) {
		if s.full() {
			return
		}
		if !found.allowed {
			s.add(text, found.start, leak{value: found.of(text), what: "has a key (" + found.kind + ")"})
		}
	}
	if isPrivateEnv(s.file.Path) {
		s.findSettings(text)
	}
}

// firstUnmarked returns the start of the first line that has a value and no [allowMarker], or -1.
func firstUnmarked(text, value string) int {
	at := 0
	for line := range strings.Lines(text) {
		if strings.Contains(line, value) && !strings.Contains(line, allowMarker) {
			return at
		}
		at += len(line)
	}
	return -1
}

// findSettings is for a .env file, where a secret needs no looks.
func (s *scan) findSettings(text string) {
	at := 0
	for line := range strings.Lines(text) {
		for _, found := range settingsIn(line) {
			if value := found.secret(); value != "" && !s.full() && !strings.Contains(line, allowMarker) {
				s.add(text, at, leak{value: value, what: "sets the secret " + found.name})
			}
		}
		at += len(line)
	}
}

// add notes a value at a place in the text. One that the file had before was either
// noted at an earlier commit, or is in the target's history.
func (s *scan) add(text string, at int, l leak) {
	if s.seen[l.value] {
		return
	}
	l.value = strings.Clone(l.value) // or it would keep its piece in memory
	s.seen[l.value] = true
	if strings.Contains(s.earlier, l.value) {
		return
	}
	l.file = s.file
	l.line = s.linesBefore + strings.Count(text[:at], "\n") + 1
	s.leaks = append(s.leaks, l)
}
