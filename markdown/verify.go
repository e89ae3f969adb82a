package markdown

import (
	"slices"
	"strconv"
	"strings"

	"pullwork/markdown/internal/date"
	"pullwork/markdown/internal/front"
	"pullwork/markdown/internal/neutral"
	"pullwork/markdown/internal/page"
)

// IsVerifyKey reports whether a key, in any spelling, holds an item's commands on this board.
func (d *Dialect) IsVerifyKey(name string) bool {
	return d.keys.Of(strings.TrimSpace(name)) == neutral.KeyVerify
}

// VerifyIn returns a page's commands, as [Item.Verify] has them. Of a page that cannot be read it returns those that can.
func (d *Dialect) VerifyIn(data []byte) []string {
	p, _ := page.Open(data, d.keys)
	var commands []string
	for _, region := range []*page.Region{&p.Matter, &p.Comment} {
		for _, e := range region.Find(d.keys, neutral.KeyVerify, "") {
			commands = append(commands, commandsIn(e)...)
		}
	}
	return commands
}

// verify reads an entry of the verify key. Other tools use that key too, so whatever it
// holds is no fault. Every spelling of it counts, so that none hides another's commands.
func (r *reading) verify(e *front.Entry) {
	commands := commandsIn(e)
	if commands == nil {
		r.other(e)
	}
	r.item.Verify = append(r.item.Verify, commands...)
}

// commandsIn returns the commands of an entry, each exactly as it is written. Nested data has none.
func commandsIn(e *front.Entry) []string {
	if typed := typedCommands(e.Written); typed != nil {
		return typed
	}
	var commands []string
	for _, v := range e.Values {
		isFlag := e.Kind == front.Scalar && isSetting(v.Text)
		if !isFlag && strings.TrimSpace(v.Text) != "" {
			commands = append(commands, v.Text)
		}
	}
	return commands
}

// typedCommands reads a list of one command a line, some of which YAML would take for its own
// syntax, as in `grep "a: b"` or `[ -f a ]`. It returns nil for any other text.
func typedCommands(written string) (commands []string) {
	for line := range strings.Lines(written) {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		item, isItem := strings.CutPrefix(line, "- ")
		item = strings.TrimSpace(item)
		firstWord, _, _ := strings.Cut(item, " ")
		if !isItem || strings.HasSuffix(firstWord, ":") && !isQuoted(item) {
			return nil // it is nested data, or a value of several lines
		}
		if !isQuoted(item) {
			commands = append(commands, item)
			continue
		}
		alone, err := front.Scan("k: "+item, 1, func(string) bool { return false })
		if err != nil || len(alone.Entries[0].Values) != 1 {
			return nil
		}
		commands = append(commands, alone.Entries[0].Values[0].Text)
	}
	if slices.ContainsFunc(commands, isFlowMapping) {
		return nil
	}
	return commands
}

func isQuoted(item string) bool { return item[0] == '"' || item[0] == '\'' }

// isFlowMapping tells `{run: make}` from a group of commands, which a shell wants a space and a semicolon in.
func isFlowMapping(item string) bool {
	return strings.HasPrefix(item, "{") && !strings.Contains(item, ";")
}

// isSetting reports whether a lone value is a flag, a number or a date. In a list, `true` is the command.
func isSetting(text string) bool {
	text = strings.ToLower(strings.TrimSpace(text))
	if slices.Contains([]string{"true", "false", "yes", "no", "y", "n", "on", "off", "none", "n/a"}, text) {
		return true
	}
	_, notDate := date.Parse(strings.ToUpper(text))
	_, notNumber := strconv.ParseFloat(text, 64)
	return notDate == nil || notNumber == nil
}
