package agents

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"pullwork/cmd/internal/fleet/usage"
)

// An answer is what one request to a model used.
type answer struct {
	id, model string
	used      usage.Amount
}

// A sessionFormat is how a client that reports tokens only at its end records each answer on disk meanwhile.
type sessionFormat struct {
	// files returns those of a session and of its sub-agents.
	files func(s *sessionFiles, id string) []string
	// read returns the answer that a line records. Its id is "" if there is none.
	read func(line []byte) answer
}

// sessionFiles follows the files of one session as they grow.
type sessionFiles struct {
	format  *sessionFormat
	environ []string
	began   time.Time

	mu sync.Mutex
	// ours tells, for each file that has been looked at, whether it is of this session.
	ours    map[string]bool
	offsets map[string]int64
	answers map[string]usage.Amount
	model   string
}

func newSessionFiles(format *sessionFormat, environ []string) *sessionFiles {
	return &sessionFiles{
		format: format, environ: environ, began: time.Now(),
		ours: map[string]bool{}, offsets: map[string]int64{}, answers: map[string]usage.Amount{},
	}
}

// read returns what the session has used so far, and its model. What cannot be read counts as nothing.
func (s *sessionFiles) read(id string) (used usage.Amount, model string) {
	if s == nil || len(id) < geminiShortID || strings.ContainsAny(id, `/\*?[.`) {
		return usage.Amount{}, ""
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, file := range s.format.files(s, id) {
		s.readOn(file)
	}
	for _, amount := range s.answers {
		used.Add(amount)
	}
	return used, s.model
}

func (s *sessionFiles) readOn(path string) {
	file, err := os.Open(path)
	if err != nil {
		return
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() < s.offsets[path] {
		s.offsets[path] = 0 // it was written anew
	}
	if _, err := file.Seek(s.offsets[path], io.SeekStart); err != nil {
		return
	}
	lines := bufio.NewReader(file)
	for {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return
		}
		s.offsets[path] += int64(len(line))
		if a := s.format.read(line); a.id != "" {
			s.answers[a.id] = a.used
			if s.model == "" {
				s.model = a.model
			}
		}
	}
}

// below returns the files that match a pattern below a folder, whose own name is no pattern.
func below(folder, pattern string) []string {
	files, _ := fs.Glob(os.DirFS(folder), pattern) // the patterns are well formed
	for i, file := range files {
		files[i] = filepath.Join(folder, file)
	}
	return files
}

var codexSessions = sessionFormat{files: codexFiles, read: codexAnswer}

// codexFiles looks in the folder of each day since the start. A sub-agent's file names the session in its first line.
func codexFiles(s *sessionFiles, id string) (files []string) {
	tomorrow := time.Now().AddDate(0, 0, 1)
	for day := s.began.AddDate(0, 0, -1); !day.After(tomorrow); day = day.AddDate(0, 0, 1) {
		for _, file := range below(codexHome(s.environ), "sessions/"+day.Format("2006/01/02")+"/rollout-*.jsonl") {
			if _, known := s.ours[file]; !known {
				if session, written := codexSessionOf(file); written {
					s.ours[file] = session == id
				}
			}
			if s.ours[file] {
				files = append(files, file)
			}
		}
	}
	return files
}

func codexSessionOf(path string) (id string, written bool) {
	file, err := os.Open(path)
	if err != nil {
		return "", false
	}
	defer file.Close()
	line, err := bufio.NewReader(io.LimitReader(file, longestEvent)).ReadBytes('\n')
	var first struct {
		Payload struct {
			Session string `json:"session_id"`
		}
	}
	_ = json.Unmarshal(line, &first) // a file of another format is of no session
	return first.Payload.Session, err == nil
}

func codexAnswer(line []byte) answer {
	var record struct {
		Type    string
		Payload struct {
			ID    string `json:"response_id"`
			Model string
			Usage codexUsage
			// SoFar tells answers apart where a provider gives them no ids of their own.
			SoFar codexUsage `json:"thread_token_usage"`
		}
	}
	const kind = "token_usage_record"
	if !bytes.Contains(line, []byte(kind)) || json.Unmarshal(line, &record) != nil || record.Type != kind {
		return answer{}
	}
	id := fmt.Sprint(record.Payload.ID, " ", record.Payload.SoFar.Input)
	return answer{id, record.Payload.Model, record.Payload.Usage.amount()}
}

var geminiSessions = sessionFormat{files: geminiFiles, read: geminiAnswer}

// geminiShortID is how much of a session's id is in the name of its file.
const geminiShortID = 8

// geminiFiles searches the folders of all projects until it has found the session's.
func geminiFiles(s *sessionFiles, id string) (files []string) {
	if len(s.ours) == 0 {
		for _, file := range below(geminiHome(s.environ), "tmp/*/chats/session-*-"+id[:geminiShortID]+".jsonl") {
			s.ours[file] = true
		}
	}
	for file := range s.ours {
		files = append(append(files, file), below(filepath.Dir(file), id+"/*.jsonl")...)
	}
	return files
}

func geminiAnswer(line []byte) answer {
	var record struct {
		ID, Model string
		Tokens    struct{ Input, Cached, Total int64 }
	}
	if json.Unmarshal(line, &record) != nil || record.Tokens.Total == 0 {
		return answer{}
	}
	tokens := record.Tokens
	return answer{record.ID, record.Model, usage.Amount{InputTokens: tokens.Input, CachedTokens: tokens.Cached, OutputTokens: tokens.Total - tokens.Input}}
}
