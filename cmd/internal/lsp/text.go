package lsp

import (
	"strings"
	"unicode/utf16"

	"go.lsp.dev/protocol"

	"pullwork/markdown"
)

const bom = "\ufeff"

// lines are a text's lines as the protocol counts them, each with its line end.
type lines []string

func splitLines(text string) lines {
	var all lines
	for {
		end := strings.IndexAny(text, "\r\n")
		if end < 0 {
			return append(all, text)
		}
		if strings.HasPrefix(text[end:], "\r\n") {
			end++
		}
		all = append(all, text[:end+1])
		text = text[end+1:]
	}
}

// line returns a line as package editor sees it, and the units that come before that.
func (l lines) line(index int) (text string, lead uint32) {
	if index < 0 || index >= len(l) {
		return "", 0
	}
	text = strings.TrimRight(l[index], "\r\n")
	if rest, marked := strings.CutPrefix(text, bom); marked && index == 0 {
		return rest, 1
	}
	return text, 0
}

func units(text string) (n uint32) {
	for _, r := range text {
		n += uint32(utf16.RuneLen(r))
	}
	return n
}

// locate turns a position into package editor's line and column.
func (l lines) locate(p protocol.Position) (line, column int) {
	text, passed := l.line(int(p.Line))
	for column, r := range text {
		if passed >= p.Character {
			return int(p.Line) + 1, column
		}
		passed += uint32(utf16.RuneLen(r))
	}
	return int(p.Line) + 1, len(text)
}

func (l lines) rangeOf(span markdown.Span) protocol.Range {
	index := min(max(span.Line, 1), len(l)) - 1
	text, lead := l.line(index)
	at := func(column int) protocol.Position {
		return protocol.Position{Line: uint32(index), Character: lead + units(text[:min(column, len(text))])}
	}
	return protocol.Range{Start: at(span.Start), End: at(span.End)}
}

// editTo replaces the fewest whole lines that turn l into text, so that the
// cursor and any marks stay where they are.
func (l lines) editTo(text string) protocol.TextEdit {
	wanted := splitLines(text)
	start := 0
	end := len(l)
	wantedEnd := len(wanted)
	for start < end-1 && start < wantedEnd-1 && l[start] == wanted[start] {
		start++
	}
	for end > start && wantedEnd > start && l[end-1] == wanted[wantedEnd-1] {
		end--
		wantedEnd--
	}
	to := protocol.Position{Line: uint32(end)}
	if end == len(l) {
		to = protocol.Position{Line: uint32(end - 1), Character: units(l[end-1])}
	}
	return protocol.TextEdit{
		Range:   protocol.Range{Start: protocol.Position{Line: uint32(start)}, End: to},
		NewText: strings.Join(wanted[start:wantedEnd], ""),
	}
}
