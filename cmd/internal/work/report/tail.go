package report

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"pullwork/cmd/internal/fleet/logs"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore/state"
)

const (
	// tailBytes bounds one answer. A line longer than unfinishedBytes counts as ended.
	tailBytes, unfinishedBytes = 96 << 10, 4 << 10
	titleBytes                 = 300
)

// A TailRequest asks for the end of one log, from a caller that keeps its own place.
type TailRequest struct {
	Item  string `json:"item,omitempty" jsonschema:"an id, a path or a ref; with none, the logs of landings"`
	Log   string `json:"log,omitempty" jsonschema:"one of the names in logs; by default what is left of the one in after, else the newest"`
	After string `json:"after,omitempty" jsonschema:"the next of an earlier answer, to get only what is new"`
}

// A Tail is the end of one log, as text that cannot steer a terminal.
type Tail struct {
	// Logs are all that the item has, oldest first. Log names the one that was read.
	Logs []Titled `json:"logs"`
	Log  string   `json:"log"`
	// Text is whole lines. Unfinished follows them, and is sent again until its line ends.
	Text       string `json:"text"`
	Unfinished string `json:"unfinished"`
	// Skipped is set if there was more before Text than one answer takes, in this log or since
	// the one in After. Command prints it all.
	Skipped bool   `json:"skipped"`
	Command string `json:"command"`
	Next    string `json:"next"`
}

// Titled is a log's name, and its first line.
type Titled struct {
	Name  string `json:"name"`
	Title string `json:"title"`
}

// ReadTail returns at most the last 96 KiB of a log.
func ReadTail(ctx context.Context, ws *workspace.Workspace, req TailRequest) (*Tail, error) {
	reader, err := OpenLogs(ctx, ws, req.Item)
	if err != nil {
		return nil, err
	}
	last, offset, err := parsePlace(req.After)
	if err != nil {
		return nil, err
	}
	command := api.Run("logs")
	paths := logs.Of(ws.Repo, reader.key).Paths()
	if reader.id != "" {
		command = api.Run("logs", reader.id)
	}
	tail := &Tail{Logs: []Titled{}, Command: command.Line()}
	for _, path := range paths {
		tail.Logs = append(tail.Logs, Titled{filepath.Base(path), cmp.Or(titleOf(path), filepath.Base(path))})
	}
	indexOf := func(name string) int {
		return slices.IndexFunc(tail.Logs, func(l Titled) bool { return l.Name == name })
	}
	newest := len(paths) - 1
	at := newest
	switch from := indexOf(last); {
	case req.Log != "":
		at = indexOf(req.Log)
		if at < 0 {
			return nil, api.Fail(api.NotFound, api.ReasonNotFound, "there is no log "+req.Log, "leave it out for the newest")
		}
	case len(paths) == 0:
		return tail, nil
	case from >= 0 && from < newest && hasMore(paths[from], offset):
		at = from
	case last != "":
		tail.Skipped = from < 0 || from < newest-1
	}
	tail.Log = tail.Logs[at].Name
	if tail.Log != last {
		offset = 0
	}
	data, next, err := logs.Read(paths[at], offset)
	if err != nil && !errors.Is(err, fs.ErrNotExist) { // it may just have been trimmed
		return nil, api.AsError(&state.Error{Path: paths[at], Err: err})
	}
	if len(data) > tailBytes {
		tail.Skipped = true
		data = data[len(data)-tailBytes:]
		data = data[bytes.IndexByte(data[:unfinishedBytes], '\n')+1:]
	}
	if at == newest {
		cut := halfWritten(data)
		data = data[:len(data)-cut]
		next -= int64(cut)
	}
	whole := bytes.LastIndexByte(data, '\n') + 1
	if len(data)-whole > unfinishedBytes || at < newest { // a command that was killed never ends its line
		whole = len(data)
	}
	tail.Text = plain.Text(string(data[:whole]))
	tail.Unfinished = plain.Text(string(data[whole:]))
	tail.Next = tail.Log + ":" + strconv.FormatInt(next-int64(len(data)-whole), 10)
	return tail, nil
}

// halfWritten counts the last bytes of data that only begin a character.
func halfWritten(data []byte) int {
	for n := 1; n < utf8.UTFMax && n <= len(data); n++ {
		if !utf8.FullRune(data[len(data)-n:]) {
			return n
		}
	}
	return 0
}

// parsePlace reads the Next of a Tail. The empty text is no place.
func parsePlace(text string) (log string, offset int64, err error) {
	log, number, _ := strings.Cut(text, ":")
	offset, err = strconv.ParseInt(number, 10, 64)
	if text != "" && (err != nil || offset < 0 || !strings.HasSuffix(log, ".log")) {
		return "", 0, api.Usage("after cannot be "+text, "give the next of an earlier answer, or leave it out")
	}
	return log, offset, nil
}

func hasMore(path string, offset int64) bool {
	data, _, _ := logs.Read(path, offset) // a log that has gone has no more
	return len(data) > 0
}

func titleOf(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	line, _ := bufio.NewReader(io.LimitReader(file, titleBytes)).ReadString('\n') // a long title is cut
	return plain.Line(strings.TrimSpace(strings.TrimPrefix(line, "==")))
}

// LastCheck says how the last check ended that had the work of the item with that key in it,
// and names its log. The name is empty if there has been none.
func LastCheck(ws *workspace.Workspace, key string) (log string, passed bool) {
	for _, path := range slices.Backward(logs.Of(ws.Repo, key).Paths()) {
		if strings.HasSuffix(path, "-check.log") {
			data, _, err := logs.Read(path, 0)
			if err != nil {
				break
			}
			return filepath.Base(path), bytes.HasSuffix(data, []byte("\n== the check passed\n"))
		}
	}
	return "", false
}
