package jsonat

import "strings"

// skipGap returns where the next key or value starts, or its container closes.
func skipGap(text string, from int) int {
	return len(text) - len(strings.TrimLeft(text[from:], " \t\r\n,:"))
}

// endOfValue returns the offset after the value that begins at start.
func endOfValue(text string, start int) int {
	depth := 0
	for i := start; i < len(text); i++ {
		switch text[i] {
		case '"':
			i = endOfString(text, i)
		case '[', '{':
			depth++
		case ']', '}':
			depth--
		}
		if depth <= 0 && (i+1 >= len(text) || strings.IndexByte(" \t\r\n,:]}", text[i+1]) >= 0) {
			return min(i+1, len(text))
		}
	}
	return len(text)
}

// endOfString returns where the string that opens at start closes. One that is
// cut off ends with its line.
func endOfString(text string, start int) int {
	for i := start + 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"', '\n':
			return i
		}
	}
	return len(text)
}
