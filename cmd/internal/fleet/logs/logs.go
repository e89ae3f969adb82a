// Package logs keeps what commands printed: each attempt, set-up and check, and
// the whole of any feedback that was cut. A log is bounded, and so are all together.
package logs

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"pullwork/cmd/internal/handoff"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/secret"
	"pullwork/gitstore"
	"pullwork/gitstore/state"
)

const (
	// A log that reaches mostBytes keeps its first headBytes and its last tailBytes.
	mostBytes = 2 << 20
	headBytes = 256 << 10
	tailBytes = 768 << 10

	// mostLogs is how many logs one item keeps.
	mostLogs = 50
	// mostOfTarget is more, since a search for what fails needs its first logs at its end.
	mostOfTarget = 200
	// allBytes is how much room the logs of all items may take.
	allBytes = 256 << 20

	// gap stands at headBytes in a log that was cut. It has one length for any count.
	gap = "\n[… %15d bytes were left out …]\n"
)

// Target is the subject of the logs that are about no one item.
const Target = ""

// A Shelf has the logs of one item.
type Shelf struct {
	folder state.Folder
	// most is how many it keeps.
	most int
}

// Of returns the logs of the item with a key, as [board.Terms] gives it, or of [Target].
func Of(repo *gitstore.Repo, key string) Shelf {
	sum := sha256.Sum256([]byte(key))
	slug := handoff.Slug(key)
	name := fmt.Sprintf("%s-%x", strings.ToValidUTF8(slug[:min(len(slug), 60)], ""), sum[:4])
	most := mostLogs
	if key == Target {
		name = "target"
		most = mostOfTarget
	}
	return Shelf{repo.State().Folder(filepath.Join("logs", name)), most}
}

// Paths returns the logs, oldest first.
func (s Shelf) Paths() (paths []string) {
	entries, _ := os.ReadDir(s.folder.Path) // there may be none
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".log") {
			paths = append(paths, filepath.Join(s.folder.Path, entry.Name()))
		}
	}
	return paths
}

// OfKind returns the logs of one kind, oldest first.
func (s Shelf) OfKind(kind string) []string {
	return slices.DeleteFunc(s.Paths(), func(path string) bool { return !strings.HasSuffix(path, "-"+kind+".log") })
}

// LastLines returns the end of the latest log of a kind, less its title, as [plain.Text].
// It is "" if there is none, or it cannot be read.
func (s Shelf) LastLines(kind string, count int) string {
	paths := s.OfKind(kind)
	if len(paths) == 0 {
		return ""
	}
	data, _ := os.ReadFile(paths[len(paths)-1])
	_, output, _ := bytes.Cut(data, []byte("\n"))
	lines := strings.Split(strings.TrimSpace(secret.Hide(plain.Text(string(output[max(0, len(output)-keptTail):])))), "\n")
	return strings.Join(lines[max(0, len(lines)-count):], "\n")
}

// Add gives the item a log that was written for another subject, and returns its path here.
// If the log can be neither linked nor copied, it returns the path that it was given.
func (s Shelf) Add(path string) string {
	name := filepath.Base(path)
	here := filepath.Join(s.folder.Path, name)
	err := s.folder.Make()
	if err == nil {
		err = os.Link(path, here)
	}
	if err == nil {
		return here
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return path
	}
	if err := s.folder.Write(name, data); err != nil {
		return path
	}
	return here
}

// A Log is being written. It is safe for concurrent use. Its writes never fail,
// since the work matters more than its log.
type Log struct {
	// Path is empty if the log could not be made.
	Path string

	mu     sync.Mutex
	folder state.Folder
	file   *os.File
	// size is the file's, and written counts all that the log has been given.
	size, written int64
	// tail is the end of what it has been given, after its title.
	tail []byte
	// held is the end of the last write, kept back because it may be the start of a secret.
	held string
}

// keptTail is as much of its end as a Log keeps at hand.
const keptTail = 8 << 10

// Start begins a log, with a line that says what it is of. kind is a word for its name.
func (s Shelf) Start(kind, title string, at time.Time) *Log {
	paths := s.Paths()
	for _, old := range paths[:max(0, len(paths)-s.most+1)] {
		_ = os.Remove(old)
	}
	l := &Log{folder: s.folder}
	if file, err := s.create(kind); err == nil {
		l.Path = file.Name()
		l.file = file
	}
	fmt.Fprintf(l, "== %s  %s\n", at.Format(time.RFC3339), plain.Line(title))
	l.tail = nil
	return l
}

// create makes a log's file, under a name that no other has.
func (s Shelf) create(kind string) (*os.File, error) {
	// The name uses the system's clock, since the tool's counts whole seconds and may stand still.
	for at := time.Now().UTC(); ; at = at.Add(time.Nanosecond) {
		file, err := s.folder.Create(at.Format("20060102-150405.000000000") + "-" + kind + ".log")
		if !errors.Is(err, fs.ErrExist) {
			return file, err
		}
	}
}

// Write implements [io.Writer]. It leaves out what [secret.Hide] does.
func (l *Log) Write(data []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	safe, held := secret.Split(l.held + string(data))
	l.held = held
	l.add([]byte(safe))
	return len(data), nil
}

func (l *Log) add(data []byte) {
	l.tail = append(l.tail, data[max(0, len(data)-keptTail):]...)
	l.tail = l.tail[max(0, len(l.tail)-keptTail):]
	if l.file != nil {
		n, _ := l.file.Write(data)
		l.size += int64(n)
		l.written += int64(n)
		if l.size > mostBytes {
			l.cut()
		}
	}
}

// cut replaces the file by its two ends. If it cannot, the log ends here.
func (l *Log) cut() {
	head := make([]byte, headBytes)
	tail := make([]byte, tailBytes)
	_, headErr := l.file.ReadAt(head, 0)
	_, tailErr := l.file.ReadAt(tail, l.size-tailBytes)
	data := slices.Concat(head, fmt.Appendf(nil, gap, l.written-headBytes-tailBytes), tail)
	err := errors.Join(headErr, tailErr, l.file.Close())
	l.file = nil
	l.size = int64(len(data))
	if err == nil {
		err = l.folder.Write(filepath.Base(l.Path), data)
	}
	if err == nil {
		l.file, _ = os.OpenFile(l.Path, os.O_RDWR|os.O_APPEND, 0)
	}
}

// Tail returns the last lines of the output, as [plain.Text].
func (l *Log) Tail() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	tail := l.tail
	_, wholeLines, _ := bytes.Cut(tail, []byte("\n"))
	if len(tail) == keptTail && len(wholeLines) > 0 {
		tail = wholeLines // the first line may have lost its start
	}
	return strings.TrimSpace(secret.Hide(plain.Text(string(tail) + l.held))) // a colour may have stood within a secret
}

// LastLine is the last line of Tail.
func (l *Log) LastLine() string {
	tail := l.Tail()
	return tail[strings.LastIndexByte(tail, '\n')+1:]
}

// Close ends the log with a line that says how its command ended, unless that is empty.
func (l *Log) Close(how string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.add([]byte(secret.Hide(l.held)))
	l.held = ""
	if l.file == nil {
		return
	}
	if len(l.tail) > 0 && !bytes.HasSuffix(l.tail, []byte("\n")) {
		fmt.Fprintln(l.file)
	}
	if how != "" {
		fmt.Fprintf(l.file, "== %s\n", secret.Hide(plain.Line(how)))
	}
	_ = l.file.Close()
	l.file = nil
}

// Read returns a log from an offset on, and the offset of what will follow. Offsets
// count all that was written, so they hold while the log is cut.
func Read(path string, offset int64) (data []byte, next int64, err error) {
	data, err = os.ReadFile(path)
	if err != nil {
		return nil, offset, err
	}
	var dropped int64
	width := int64(len(fmt.Sprintf(gap, 0)))
	if int64(len(data)) >= headBytes+width {
		_, _ = fmt.Sscanf(string(data[headBytes+1:headBytes+width]), "[… %d bytes were left out …]", &dropped) // it may not be cut
	}
	next = int64(len(data))
	if dropped > 0 {
		next += dropped - width
		if offset > headBytes+dropped {
			offset += width - dropped
		} else {
			offset = min(offset, headBytes)
		}
	}
	return data[min(max(offset, 0), int64(len(data))):], next, nil
}

// Trim removes the oldest logs of all, while together they are over their bound.
func Trim(repo *gitstore.Repo) {
	paths, _ := fs.Glob(os.DirFS(repo.State().Folder("logs").Path), "*/*.log")
	slices.SortFunc(paths, func(a, b string) int { return strings.Compare(path.Base(b), path.Base(a)) })
	var size int64
	for _, name := range paths {
		name = filepath.Join(repo.State().Folder("logs").Path, name)
		if info, err := os.Stat(name); err == nil {
			// Even an empty log takes a block of the disk.
			size += max(info.Size(), 4<<10)
			if size > allBytes {
				_ = os.Remove(name)
				_ = os.Remove(filepath.Dir(name)) // if that was its last
			}
		}
	}
}
