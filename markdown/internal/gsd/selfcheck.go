package gsd

import (
	"strings"
	"unicode"

	"pullwork/markdown/internal/outline"
	"pullwork/markdown/internal/wording"
)

// FailedSelfCheck reports whether a summary's last self-check failed. The verdict
// follows the words Self-Check at the start of a line, or stands on the next line.
func FailedSelfCheck(summary string) bool {
	failed := false
	awaited := false
	for _, line := range outline.OutsideFences(summary, 0) {
		if !awaited && !strings.Contains(strings.ToLower(line), "self") {
			continue
		}
		words := strings.FieldsFunc(line, func(r rune) bool { return !unicode.IsLetter(r) })
		if len(words) > 1 && strings.EqualFold(words[0], "self") && strings.EqualFold(words[1], "check") {
			words = words[2:]
			awaited = true
		}
		if len(words) > 0 && wording.OneOf(words[0], "result results status verdict") {
			words = words[1:]
		}
		if !awaited || len(words) == 0 {
			continue
		}
		awaited = false
		switch {
		case wording.OneOf(words[0], "failed fail partial incomplete"):
			failed = true
		case wording.OneOf(words[0], "passed pass"):
			failed = false
		}
	}
	return failed
}
