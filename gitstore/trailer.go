package gitstore

import (
	"fmt"
	"strings"
	"unicode"
)

// ItemTrailer is the key of the trailer that names a commit's work item.
const ItemTrailer = "Work-Item"

// UndoneTrailer is the key of the trailer that names an item whose landed work a commit takes back.
const UndoneTrailer = "Work-Undone"

// LandingTrailer is the key of the trailer that marks a landing's commit, where its subject does not.
const LandingTrailer = "Work-Landing"

// UndoneTrailerFor is [TrailerFor] for such a commit.
func UndoneTrailerFor(id string) string {
	return UndoneTrailer + strings.TrimPrefix(TrailerFor(id), ItemTrailer)
}

// TrailerFor returns the line that names an item in a commit's message. The id is spelled on one
// line, and so that it cannot steer the terminal of whoever reads the log.
func TrailerFor(id string) string {
	var value strings.Builder
	for _, r := range strings.Join(strings.Fields(id), " ") {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			fmt.Fprintf(&value, `\u%04x`, r)
		} else {
			value.WriteRune(r)
		}
	}
	return ItemTrailer + ": " + value.String()
}
