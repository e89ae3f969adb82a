package client

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/guard"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
)

const (
	startEvent = "SessionStart"
	// largestEvent is far more than a model writes in one call of a tool.
	largestEvent = 64 << 20
)

// An event is what a client tells a hook. The clients agree on these fields.
type event struct {
	Name    string `json:"hook_event_name"`
	Session string `json:"session_id"`
	// Source says why a session starts.
	Source string `json:"source"`
	Dir    string `json:"cwd"`
	Input  struct {
		File     string `json:"file_path"`
		Notebook string `json:"notebook_path"`
		// Patch is in the format of OpenAI's apply_patch tool.
		Patch string `json:"command"`
	} `json:"tool_input"`
}

// A Reply is a hook's answer, in its client's terms. An empty one changes nothing.
type Reply struct {
	// Decision and Reason are Gemini CLI's way to refuse.
	Decision string      `json:"decision,omitempty"`
	Reason   string      `json:"reason,omitempty"`
	Output   replyOutput `json:"hookSpecificOutput,omitzero"`
}

type replyOutput struct {
	Answers  string `json:"hookEventName"`
	Context  string `json:"additionalContext,omitempty"`
	Decision string `json:"permissionDecision,omitempty"`
	Reason   string `json:"permissionDecisionReason,omitempty"`
}

// Hook answers the event that the named client wrote to input. As a session
// starts it tells the agent who it is, and before an edit it refuses what the
// commit guard would.
func Hook(ctx context.Context, o workspace.Options, name string, input io.Reader) (Reply, error) {
	c, err := find(name)
	if err != nil {
		return Reply{}, err
	}
	var e event
	if err := json.NewDecoder(io.LimitReader(input, largestEvent)).Decode(&e); err != nil {
		return Reply{}, api.Usage("standard input is not a hook's event: "+err.Error(), "have the client run this, with %s", api.Run("init").Set("agent", c.name))
	}
	if c.name == "codex" {
		if err := workspace.AdoptCodexThread(e.Session); err != nil {
			return Reply{}, err
		}
	}
	o.Dir = cmp.Or(o.Dir, e.Dir)
	o.Quiet = true
	switch e.Name {
	case startEvent:
		return c.start(ctx, o, e)
	case c.editEvent:
		return c.guard(ctx, o, e)
	}
	return Reply{}, nil
}

func (c *client) start(ctx context.Context, o workspace.Options, e event) (Reply, error) {
	ws, err := workspace.Unconfigured(o)
	if err == nil && c.name == "claude" {
		err = workspace.ClaudeSessionsOf(ws.Repo).Start(e.Session, e.Source == "clear")
	}
	if err != nil {
		return Reply{}, err
	}
	who, err := ws.Identity(ctx)
	text := "On this repository's backlog you are " + who.Actor + ". " + api.Run("status").String() + " says what you hold."
	return Reply{Output: replyOutput{Answers: startEvent, Context: text}}, err
}

func (c *client) guard(ctx context.Context, o workspace.Options, e event) (Reply, error) {
	var refusals []string
	for _, file := range e.files() {
		if !filepath.IsAbs(file) {
			file = filepath.Join(o.Dir, file)
		}
		found, err := violations(ctx, o, file)
		if err != nil {
			return Reply{}, err
		}
		for _, violation := range found {
			refusals = append(refusals, violation.Message)
		}
	}
	if len(refusals) == 0 {
		return Reply{}, nil
	}
	reason := strings.Join(refusals, "; ") + ". A commit that edits it would be refused, so leave it to its holder, and tell the user if it has to change."
	if c.name == "gemini" {
		return Reply{Decision: "deny", Reason: reason}, nil
	}
	return Reply{Output: replyOutput{Answers: e.Name, Decision: "deny", Reason: reason}}, nil
}

var patchedFile = regexp.MustCompile(`(?m)^\*\*\* (?:Add File|Update File|Delete File|Move to): (.*\S)`)

func (e event) files() []string {
	files := []string{e.Input.File, e.Input.Notebook}
	for _, match := range patchedFile.FindAllStringSubmatch(e.Input.Patch, -1) {
		files = append(files, match[1])
	}
	return slices.DeleteFunc(files, func(file string) bool { return file == "" })
}

// violations judges an edit in the worktree that has the file, which need not
// be the one that the client was started in.
func violations(ctx context.Context, home workspace.Options, file string) ([]guard.Violation, error) {
	there := home
	for there.Dir = filepath.Dir(file); there.Dir != filepath.Dir(there.Dir); there.Dir = filepath.Dir(there.Dir) {
		if info, err := os.Stat(there.Dir); err == nil && info.IsDir() {
			break
		}
	}
	h, err := guard.Open(there)
	if errors.Is(err, gitstore.ErrNotRepository) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	found, err := h.Edit(ctx, file)
	if err != nil || len(found) == 0 {
		return nil, err
	}
	// A board that git ignores lies outside the worktree that names the agent.
	if err := h.WS.ActAsAt(ctx, home); err != nil {
		return nil, err
	}
	return h.Edit(ctx, file)
}
