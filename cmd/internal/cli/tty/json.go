package tty

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"unicode/utf8"
)

// WriteJSON prints value on one line, with no character that a terminal would obey.
func WriteJSON(to io.Writer, value any) error {
	encoder := json.NewEncoder(terminalSafe{to})
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// terminalSafe escapes the control characters that JSON allows in a string.
type terminalSafe struct{ to io.Writer }

func (t terminalSafe) Write(data []byte) (int, error) {
	const firstByteOfC1 = 0xc2
	if bytes.IndexByte(data, firstByteOfC1) < 0 && bytes.IndexByte(data, 0x7f) < 0 {
		return t.to.Write(data)
	}
	safe := make([]byte, 0, len(data))
	for _, r := range string(data) {
		if r >= 0x7f && r <= 0x9f {
			safe = fmt.Appendf(safe, `\u%04x`, r)
		} else {
			safe = utf8.AppendRune(safe, r)
		}
	}
	_, err := t.to.Write(safe)
	return len(data), err
}
