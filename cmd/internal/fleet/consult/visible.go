package consult

import (
	"fmt"
	"strings"
	"unicode"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/secret"
)

// Visible prepares text for a prompt. It hides secrets, and spells out each character that could hide or
// reorder text. Unlike [plain.Text] it drops nothing, since what follows a carriage return is code all the same.
func Visible(text string) string {
	text = strings.ReplaceAll(secret.Hide(text), "\r\n", "\n")
	var shown strings.Builder
	for _, r := range text {
		if hides(r) {
			fmt.Fprintf(&shown, "<U+%04X>", r)
		} else {
			shown.WriteRune(r)
		}
	}
	return shown.String()
}

func hides(r rune) bool {
	if r == '\n' || r == '\t' {
		return false
	}
	return !plain.Safe(string(r)) || unicode.Is(unicode.Cf, r)
}
