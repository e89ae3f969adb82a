package markdown

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"pullwork/markdown/internal/front"
	"pullwork/markdown/internal/vocabulary"
	"pullwork/markdown/internal/wording"
)

// configureBacklog reads line by line, as Backlog.md does: its config need not be valid YAML.
func configureBacklog(s *spec, file string, text []byte) error {
	if dir := path.Dir(file); dir != "." {
		s.Dir = dir
	}
	block, _ := front.Scan(string(text), 1, func(string) bool { return false })
	for i := range block.Entries {
		e := &block.Entries[i]
		if len(e.Values) == 0 {
			continue
		}
		switch value := e.Values[0].Text; wording.Fold(e.Key) {
		case "statuses":
			if columns := e.List(); len(columns) > 0 {
				s.Columns = columns
				s.Final = columns[len(columns)-1:]
			}
		case "priorities":
			s.rankPriorities(e.List())
		case "taskprefix":
			s.IDPrefixes = Words{strings.ToLower(value) + "-", "task-"}
		case "zeropaddedids":
			s.IDPadding, _ = strconv.Atoi(value)
		case "backlogdirectory":
			if path.Dir(file) == "." {
				s.Dir = value
			}
		}
	}
	return nil
}

func configureBeans(s *spec, _ string, text []byte) error {
	var config struct {
		Beans struct {
			Path     string `yaml:"path"`
			Prefix   string `yaml:"prefix"`
			IDLength int    `yaml:"id_length"`
		} `yaml:"beans"`
	}
	if err := front.Unmarshal(text, &config); err != nil {
		return err
	}
	s.Dir = cmp.Or(config.Beans.Path, s.Dir)
	s.IDLength = cmp.Or(config.Beans.IDLength, s.IDLength)
	if config.Beans.Prefix != "" {
		s.IDPrefixes = Words{config.Beans.Prefix}
	}
	return nil
}

// column is a kanban-md status: a name, or in newer configs a mapping with one.
type column struct {
	Name string `yaml:"name"`
}

func (c *column) UnmarshalYAML(n *yaml.Node) error {
	if n.Kind == yaml.ScalarNode {
		return n.Decode(&c.Name)
	}
	type plain column
	return n.Decode((*plain)(c))
}

func configureKanban(s *spec, file string, text []byte) error {
	var config struct {
		Version      int      `yaml:"version"`
		TasksDir     string   `yaml:"tasks_dir"`
		Statuses     []column `yaml:"statuses"`
		Priorities   []string `yaml:"priorities"`
		ClaimTimeout string   `yaml:"claim_timeout"`
		NextID       int      `yaml:"next_id"`
	}
	if err := front.Unmarshal(text, &config); err != nil {
		return err
	}
	s.Dir = path.Dir(file)
	s.NextID = config.NextID
	s.Folders[0].Path = path.Clean(cmp.Or(config.TasksDir, "tasks"))
	if !isInside(s.Folders[0].Path) {
		s.Dir = path.Join(s.Dir, config.TasksDir)
		s.Folders[0].Path = "."
	}
	for _, c := range config.Statuses {
		s.Columns = append(s.Columns, c.Name)
	}
	if board := slices.DeleteFunc(slices.Clone(s.Columns), func(c string) bool { return c == "archived" }); len(board) > 0 {
		s.Final = board[len(board)-1:]
	}
	if config.Version == 1 || config.Version == 2 {
		s.ClaimTimeout = time.Hour // kanban-md adds that when it upgrades such a config
	}
	slices.Reverse(config.Priorities)
	s.rankPriorities(config.Priorities)
	if config.ClaimTimeout != "" {
		var err error
		s.ClaimTimeout, err = time.ParseDuration(config.ClaimTimeout)
		if err != nil {
			return fmt.Errorf("claim_timeout: %w", err)
		}
	}
	return nil
}

func configureKiwi(s *spec, _ string, text []byte) error {
	var workflow struct {
		States []struct {
			Name     string `json:"name"`
			Terminal bool   `json:"terminal"`
		} `json:"states"`
		Transitions []struct {
			From string `json:"from"`
			To   string `json:"to"`
		} `json:"transitions"`
	}
	if err := json.Unmarshal(text, &workflow); err != nil {
		return err
	}
	for _, state := range workflow.States {
		s.Columns = append(s.Columns, state.Name)
		if state.Terminal {
			s.Final = append(s.Final, state.Name)
		}
	}
	if len(workflow.Transitions) > 0 {
		s.Moves = map[string][]string{}
	}
	for _, move := range workflow.Transitions {
		s.Moves[move.From] = append(s.Moves[move.From], move.To)
	}
	return nil
}

// rankPriorities takes a tool's own priorities, highest first. If all are
// words that we know they keep their meaning; else they spread over 1 to 5.
func (s *spec) rankPriorities(words []string) {
	if len(words) == 0 {
		return
	}
	known := vocabulary.CommonPriorities()
	byPlace := slices.ContainsFunc(words, func(w string) bool { return known[wording.Fold(w)] == 0 })
	s.Priorities = map[string]Words{}
	for i, word := range words {
		rank := known[wording.Fold(word)]
		if byPlace {
			rank = 1 + (10*i+5)/(2*len(words))
		}
		name := strconv.Itoa(rank)
		s.Priorities[name] = append(s.Priorities[name], word)
	}
}
