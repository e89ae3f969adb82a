package agents

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"strings"

	"pullwork/cmd/internal/fleet/usage"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/secret"
)

const (
	// longestEvent bounds the memory that one line of a client's output may take.
	longestEvent = 16 << 20
	// resultLines is how much of a tool's result is shown: its end, where failures are.
	resultLines = 10
	// widestLine bounds each line about a tool. What the agent says is shown whole.
	widestLine = 400
)

// A Transcript is written a client's standard output, and writes on what the
// agent says and does, as whole lines that cannot steer a terminal. A line that
// is no event of the client's is passed on too.
type Transcript struct {
	preset *Preset
	out    io.Writer
	err    error

	event    []byte
	overlong bool
	// speech is the unfinished line of a message that arrives in pieces.
	speech string
	// message is the id of the last message whose tokens were counted.
	message  string
	usage    usage.Amount
	messages messages
	ending   ending
	// last is the last line written, and failed whether it was part of an error.
	last   string
	failed bool
}

// Transcript returns a reader of the client's output that writes to out.
func (p *Preset) Transcript(out io.Writer) *Transcript { return &Transcript{preset: p, out: out} }

// Write takes the next piece of output. It never fails, so that a log that
// cannot be written does not stop the agent: Close reports that.
func (t *Transcript) Write(data []byte) (int, error) {
	for piece := range bytes.Lines(data) {
		t.overlong = t.overlong || len(t.event)+len(piece) > longestEvent
		if !t.overlong {
			t.event = append(t.event, piece...)
		}
		if piece[len(piece)-1] == '\n' {
			t.endEvent()
		}
	}
	return len(data), nil
}

// Close writes what is left, and returns the first error in writing.
func (t *Transcript) Close() error {
	t.endEvent()
	t.endSpeech()
	return t.err
}

// Usage returns what the client has reported so far.
func (t *Transcript) Usage() usage.Amount { return t.usage }

// LastMessage returns the agent's last whole message to the user, as it was written, or "".
// What its sub-agents and its tools said does not count.
func (t *Transcript) LastMessage() string { return strings.TrimSpace(t.messages.last) }

// Failure returns the last line if it was part of an error, and otherwise "".
func (t *Transcript) Failure() string {
	if !t.failed {
		return ""
	}
	return strings.TrimSpace(t.last)
}

func (t *Transcript) endEvent() {
	if t.overlong {
		t.say("(a line of over 16 MiB is left out)")
	} else if err := t.preset.read(t, t.event); err != nil {
		t.say(string(t.event))
	}
	t.event = t.event[:0]
	t.overlong = false
}

func (t *Transcript) line(text string) {
	if t.err == nil && strings.TrimSpace(text) != "" {
		t.last = secret.Hide(plain.Line(strings.TrimRight(text, "\r\n")))
		t.failed = false
		_, t.err = io.WriteString(t.out, t.last+"\n")
	}
}

func (t *Transcript) say(text string) {
	t.endSpeech()
	for line := range strings.Lines(text) {
		t.line(line)
	}
}

// speak is say for a piece of a message.
func (t *Transcript) speak(piece string) {
	for line := range strings.Lines(piece) {
		t.speech += line
		if strings.HasSuffix(line, "\n") {
			t.endSpeech()
		} else if len(t.speech) > widestLine {
			safe, held := secret.Split(t.speech)
			t.line(safe)
			t.speech = held
		}
	}
}

func (t *Transcript) endSpeech() {
	t.line(t.speech)
	t.speech = ""
}

// tell takes in a whole text of the agent's to the user. id is as for [messages.add].
func (t *Transcript) tell(id, text string) {
	t.say(text)
	t.messages.add(id, text)
	t.ending = ending{}
}

// failure takes in an error of the client's. limited is set for a usage limit or an overload.
func (t *Transcript) failure(message string, limited bool) {
	t.say("error: " + message)
	t.failed = true
	// One failure may be told in several events, of which only the first gives its kind.
	t.ending = ending{trouble: message, limited: limited || t.ending.limited}
}

func (t *Transcript) call(tool, subject string) {
	t.usage.Partial = true // until the client next gives its figures
	t.messages.latest = false
	t.ending = ending{}
	t.endSpeech()
	t.line(plain.Clip(strings.TrimSpace("> "+tool+" "+subject), widestLine))
}

func (t *Transcript) result(text string) {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	if left := len(lines) - resultLines; left > 0 {
		t.line("  (" + plain.Count(left, "line") + " left out)")
		lines = lines[left:]
	}
	for _, line := range lines {
		t.line("  " + plain.Clip(line, widestLine))
	}
}

// subject returns what a tool was called on: a command or a file, or else all of its input.
func subject(input json.RawMessage) string {
	var known struct {
		Command   string
		SnakePath string `json:"file_path"`
		CamelPath string `json:"filePath"`
	}
	_ = json.Unmarshal(input, &known) // another shape is shown as it is
	return cmp.Or(known.Command, known.SnakePath, known.CamelPath, string(input))
}
