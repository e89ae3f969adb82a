package client

import (
	"bytes"
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"pullwork/cmd/internal/plain"
)

func claudeGaps(s *Setup) []string {
	const shared = ".claude/settings.json"
	servers := serversIn(s.read(".mcp.json"), "mcpServers")
	gaps := slices.Concat(serverGaps(".mcp.json", servers), s.hookGaps(shared, "PreToolUse", []string{"Edit", "Write"}))
	hooksOffIn := ""
	for _, file := range []string{shared, ".claude/settings.local.json"} { // the later one prevails
		if off := valueAt[*bool](s.read(file), "disableAllHooks"); off != nil && *off {
			hooksOffIn = file
		} else if off != nil {
			hooksOffIn = ""
		}
		if slices.Contains(valueAt[[]string](s.read(file), "disabledMcpjsonServers"), ourServer(servers)) {
			gaps = append(gaps, file+" turns the MCP server off; take it out of disabledMcpjsonServers")
		}
	}
	if hooksOffIn != "" {
		gaps = append(gaps, hooksOffIn+" turns the hooks off; remove disableAllHooks")
	}
	return gaps
}

func codexGaps(s *Setup) []string {
	const file, override = ".codex/config.toml", "AGENTS.override.md"
	var config codexConfig
	_ = toml.Unmarshal(s.read(file), &config) // it has just been added to
	gaps := slices.Concat(serverGaps(file, config.Servers), s.hookGaps(".codex/hooks.json", "PreToolUse", []string{"apply_patch"}))
	if text := s.read(override); len(bytes.TrimSpace(text)) > 0 && !hasPlaybook(text) {
		gaps = append(gaps, "it reads "+override+" in place of "+sharedPlaybook+"; add what `git pull-work guide` prints to that")
	}
	return gaps
}

func geminiGaps(s *Setup) []string {
	const file = ".gemini/settings.json"
	text := s.read(file)
	gaps := slices.Concat(serverGaps(file, serversIn(text, "mcpServers")), s.hookGaps(file, "BeforeTool", strings.Split(geminiEdits, "|")))
	names := valueAt[[]string](text, "context", "fileName")
	if name := valueAt[string](text, "context", "fileName"); name != "" {
		names = []string{name}
	}
	if len(names) > 0 && !slices.ContainsFunc(names, s.givesPlaybook) {
		gaps = append(gaps, "it reads "+plain.Some(names, 3)+", which lacks the instructions for agents; add GEMINI.md to context.fileName in "+file)
	}
	return gaps
}

func opencodeGaps(s *Setup) []string {
	file := s.file(setting{files: opencodeConfigs})
	gaps := serverGaps(file, serversIn(s.read(file), "mcp"))
	if !bytes.Contains(s.read(opencodePluginFile), []byte(hookCall)) {
		gaps = append(gaps, opencodePluginFile+" is another plugin, so no edit is checked; rename it, and run this again")
	}
	return gaps
}

// ignoredFiles finds the settings that no commit would take to another worktree.
func (s *Setup) ignoredFiles(ctx context.Context, c *client) []string {
	var files []string
	for _, setting := range s.settings(c) {
		file := s.file(setting)
		if ignored, _ := s.repo.Ignores(ctx, file); ignored && !slices.Contains(files, file) { // git cannot say, beyond a link
			files = append(files, file)
		}
	}
	if len(files) == 0 {
		return nil
	}
	return []string{"git ignores " + strings.Join(files, ", ") + ", so other worktrees and clones will not have this set-up; commit with `git add -f`"}
}

func (s *Setup) givesPlaybook(file string) bool {
	text := s.read(file)
	return hasPlaybook(text) || sharedImport.Match(text) && hasPlaybook(s.read(sharedPlaybook))
}

// hookGaps finds an edit tool that the hook's matchers leave out.
func (s *Setup) hookGaps(file, moment string, tools []string) []string {
	type group struct {
		Matcher string
		Hooks   json.RawMessage
	}
	for _, g := range valueAt[[]group](s.read(file), "hooks", moment) {
		if bytes.Contains(g.Hooks, []byte(hookCall)) {
			tools = slices.DeleteFunc(tools, func(tool string) bool {
				matches, _ := regexp.MatchString(g.Matcher, tool) // what is no pattern matches nothing
				return matches || g.Matcher == "*"
			})
		}
	}
	if len(tools) == 0 {
		return nil
	}
	return []string{"the hook in " + file + " does not run before " + strings.Join(tools, " or ") + "; add that to its matcher"}
}

func serverGaps(file string, servers map[string]serverEntry) []string {
	name := ourServer(servers)
	if name == "" {
		return []string{"the server " + serverName + " in " + file + " does not run `git pull-work mcp`; if it is a different server, rename it and run this again"}
	} else if on := servers[name].Enabled; on != nil && !*on {
		return []string{file + " turns the server " + name + " off; set its enabled to true"}
	}
	return nil
}
