package land

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"pullwork/cmd/internal/plain"
)

// fold breaks the long lines of quoted text at spaces, for a hook that bounds their length.
func fold(body string) string {
	const width = 72
	var folded strings.Builder
	for line := range strings.Lines(body) {
		indent := line[:len(line)-len(strings.TrimLeft(line, "* "))]
		indent = strings.ReplaceAll(indent, "*", " ")
		for indent != "" && len(indent) < width && len(line) > width+1 {
			at := strings.LastIndexByte(line[:width+1], ' ')
			if at < len(indent) {
				break
			}
			folded.WriteString(line[:at] + "\n")
			line = indent + strings.TrimLeft(line[at:], " ")
		}
		folded.WriteString(line)
	}
	return folded.String()
}

// signOffs returns the Signed-off-by lines of some messages, each once.
func signOffs(messages []string) string {
	var found []string
	for _, message := range messages {
		for line := range strings.Lines(message) {
			line = plain.Line(strings.TrimRight(line, " \r\n")) + "\n"
			if signOff().MatchString(line) && !slices.Contains(found, line) {
				found = append(found, line)
			}
		}
	}
	return strings.Join(found, "")
}

var signOff = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^Signed-off-by: [^<>#\[]+ <[^<> ]+>\n$`) })

// restore returns a message as a hook left it, with what that took from its body put back. The
// body's last paragraph has its trailers, and the result's has them too, beside any that the hook added.
func restore(left, body string) string {
	text, ours := cutTrailers("\n\n" + body)
	rest, theirs := cutTrailers(strings.TrimSpace(strings.ReplaceAll(left, "\r\n", "\n")))
	words := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	if !strings.Contains(words(rest), words(text)) {
		rest += text
	}
	for _, line := range theirs {
		if !slices.Contains(ours, line) {
			ours = append(ours, line)
		}
	}
	// A hook that adds a paragraph leaves the trailers above it.
	rest = strings.Replace(rest+"\n\n", "\n\n"+strings.TrimPrefix("\n\n"+body, text+"\n\n")+"\n", "\n\n", 1)
	return rest + strings.Join(ours, "\n") + "\n"
}

// cutTrailers divides a message before its last paragraph, if that is not its first and has only trailers.
func cutTrailers(message string) (text string, trailers []string) {
	message = strings.TrimRight(message, "\n")
	at := strings.LastIndex(message, "\n\n")
	if at < 0 {
		return message, nil
	}
	trailers = strings.Split(message[at+len("\n\n"):], "\n")
	if slices.ContainsFunc(trailers, func(line string) bool { return !trailerLine().MatchString(line) }) {
		return message, nil
	}
	return message[:at], trailers
}

var trailerLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z0-9-]+: `) })
