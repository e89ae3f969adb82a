package agents

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"strings"
	"sync"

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
// is no event of the client's is passed on too. What it knows may be asked
// for at any time, from any goroutine.
type Transcript struct {
	preset *Preset
	out    io.Writer
	err    error

	event    []byte
	overlong bool

	// mu guards the rest. It is not held while out is written to, which may block.
	mu sync.Mutex
	// unwritten are the lines for out.
	unwritten []string
	// logLine is the unfinished line of the client's standard error.
	logLine []byte
	model   string
	denials []Denial
	// moreDenials is set once one could not be kept.
	moreDenials bool
	// speech is the unfinished line of a message that arrives in pieces.
	speech string
	// launch and files are set by Follow. session is the client's id for it.
	launch  Launch
	files   *sessionFiles
	session string
	// calls wait for their results, by their ids.
	calls map[string]toolCall
	// counted has what each message has added to usage, and message is the id of the one that is arriving.
	counted map[string]usage.Amount
	// unreported is set once something has been used that the client does not report.
	unreported bool
	message    string
	usage      usage.Amount
	messages   messages
	ending     ending
	// last is the last line written, and failed whether it was part of an error.
	last   string
	failed bool
}

// Transcript returns a reader of the client's output that writes to out.
func (p *Preset) Transcript(out io.Writer) *Transcript { return &Transcript{preset: p, out: out} }

// Follow tells the transcript how its client was started. With that it can name the rule
// that a refused command lacks, and find the tokens of a client that reports them only at its end.
func (t *Transcript) Follow(launch Launch) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.launch = launch
	if t.preset.sessions != nil {
		t.files = newSessionFiles(t.preset.sessions, launch.environ)
	}
}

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
	t.mu.Lock()
	t.endSpeech()
	t.endLogLine()
	t.mu.Unlock()
	t.flush()
	return t.err
}

// LastMessage returns the agent's last whole message to the user, as it was written, or "".
// What its sub-agents and its tools said does not count.
func (t *Transcript) LastMessage() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.TrimSpace(t.messages.last)
}

// Failure returns the last line if it was part of an error, and otherwise "".
func (t *Transcript) Failure() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.failed {
		return ""
	}
	return strings.TrimSpace(t.last)
}

func (t *Transcript) endEvent() {
	t.mu.Lock()
	if t.overlong {
		t.say("(a line of over 16 MiB is left out)")
	} else if err := t.preset.read(t, t.event); err != nil {
		t.say(string(t.event))
	}
	t.mu.Unlock()
	t.event = t.event[:0]
	t.overlong = false
	t.flush()
}

func (t *Transcript) flush() {
	t.mu.Lock()
	lines := t.unwritten
	t.unwritten = nil
	t.mu.Unlock()
	for _, line := range lines {
		if t.err == nil {
			_, t.err = io.WriteString(t.out, line+"\n")
		}
	}
}

func (t *Transcript) line(text string) {
	if strings.TrimSpace(text) != "" {
		t.last = secret.Hide(plain.Line(strings.TrimRight(text, "\r\n")))
		t.failed = false
		t.unwritten = append(t.unwritten, t.last)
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
	t.ending = ending{trouble: message, limited: limited || t.ending.limited, reset: t.ending.reset}
	t.ending.reset.hear(message)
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
