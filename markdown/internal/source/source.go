// Package source turns a file as somebody saved it into UTF-8 text, and
// edited text back into the file's own encoding.
package source

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Error is a fault at a line of a file, counted from 1.
type Error struct {
	Line    int
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

// Errorf returns an *Error.
func Errorf(line int, format string, args ...any) error {
	return &Error{line, fmt.Sprintf(format, args...)}
}

// MixedLineEnds is the error for a bare CR in a file that also has LF.
func MixedLineEnds(line int) error {
	return Errorf(line, "the file mixes CR line ends with LF; save it with LF or CRLF throughout")
}

// Encoding is what Decode took away.
type Encoding struct {
	saved  encoding.Encoding
	onlyCR bool
}

// Text is the one place where a file's bytes become text. A byte order mark says
// that they are UTF-16 or UTF-8, and is dropped. Other bytes stay as they are.
func Text(data []byte) string {
	text, _, _ := transform.String(unicode.BOMOverride(transform.Nop), string(data)) // it replaces what it cannot decode
	return text
}

// Bytes is the inverse of Text, for text that is to replace the file original.
func Bytes(text string, original []byte) []byte {
	return Encoding{saved: savedAs(original)}.Encode(text)
}

// savedAs is the encoding that writes a file's byte order mark back.
func savedAs(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte{0xff, 0xfe}):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(data, []byte{0xfe, 0xff}):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	case bytes.HasPrefix(data, []byte{0xef, 0xbb, 0xbf}):
		return unicode.UTF8BOM
	}
	return nil
}

// Decode returns data as UTF-8 without a byte order mark. CRLF stays, so a
// file with mixed line ends is written back as it was. It never guesses at a
// legacy encoding: a wrong guess would be written back as damage.
func Decode(data []byte) (string, Encoding, error) {
	text := Text(data)
	enc := Encoding{saved: savedAs(data)}
	if enc.saved != nil && enc.saved != unicode.UTF8BOM && !bytes.Equal(enc.Encode(text), data) {
		return "", enc, Errorf(LineOf(text, firstInvalid(text)), "the file is damaged UTF-16; save it as UTF-8")
	}
	enc.onlyCR = !strings.Contains(text, "\n") && strings.Contains(text, "\r")
	if enc.onlyCR {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	if i := strings.IndexByte(text, 0); i >= 0 {
		return "", enc, Errorf(LineOf(text, i), "the file is binary, UTF-32, or UTF-16 without a byte order mark; save it as UTF-8 or move it off the board")
	}
	if !utf8.ValidString(text) {
		i := firstInvalid(text)
		return "", enc, Errorf(LineOf(text, i), "byte 0x%02X is not UTF-8: the file has a legacy encoding such as Windows-1252; save it as UTF-8", text[i])
	}
	return text, enc, nil
}

func firstInvalid(text string) int {
	for i, r := range text {
		if r == utf8.RuneError {
			return i
		}
	}
	return len(text)
}

// Encode is the inverse of Decode.
func (e Encoding) Encode(text string) []byte {
	if e.onlyCR {
		text = strings.ReplaceAll(text, "\n", "\r")
	}
	if e.saved != nil {
		text, _ = e.saved.NewEncoder().String(text) // it replaces what it cannot encode
	}
	return []byte(text)
}

// LineOf returns the line, counted from 1, that holds a byte offset.
func LineOf(text string, offset int) int { return 1 + strings.Count(text[:offset], "\n") }

// Line returns the line that starts at an offset, less its line end and
// trailing blanks, and the offset of the next line.
func Line(text string, start int) (line string, next int) {
	line = text[start:]
	next = len(text)
	if i := strings.IndexByte(line, '\n'); i >= 0 {
		line = line[:i]
		next = start + i + 1
	}
	n := len(line)
	for n > 0 && (line[n-1] == ' ' || line[n-1] == '\t' || line[n-1] == '\r') {
		n--
	}
	return line[:n], next
}

// EOL returns the line end of the first line, which new lines copy.
func EOL(text string) string {
	if i := strings.IndexByte(text, '\n'); i > 0 && text[i-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

// FirstLine returns the first line from an offset that is not blank.
func FirstLine(text string, from int) (start int, line string, next int) {
	for next = from; next < len(text) && line == ""; {
		start = next
		line, next = Line(text, start)
	}
	return start, line, next
}
