package plain

import (
	"strings"
	"unicode/utf8"

	"pullwork/markdown"
)

// Decode returns a file's text with LF line ends. It is UTF-8, or what its byte
// order mark says. badLine is the first line that is not text, or zero.
func Decode(data []byte) (text string, badLine int) {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(markdown.DecodeText(data))
	for line := range strings.Lines(text) {
		badLine++
		if !utf8.ValidString(line) || strings.Contains(line, "\x00") {
			return "", badLine
		}
	}
	return text, 0
}
