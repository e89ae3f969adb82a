package agents

import (
	"cmp"
	"path/filepath"

	"pullwork/cmd/internal/sandbox"
)

// Homes lists the folders and files in which the client keeps its login, sessions and caches.
// It must be able to write to them. Some may not exist yet, and only those that end in .json are files.
func (p *Preset) Homes(environ []string) []string { return p.homes(environ) }

func home(environ []string) string {
	return cmp.Or(sandbox.Variable(environ, "HOME"), sandbox.Variable(environ, "USERPROFILE"))
}

// folderOf returns the folder that a variable names, or else the usual one below the home.
func folderOf(environ []string, name, usual string) string {
	return cmp.Or(sandbox.Variable(environ, name), filepath.Join(home(environ), usual))
}

func claudeHomes(environ []string) []string {
	cache := filepath.Join(folderOf(environ, "XDG_CACHE_HOME", ".cache"), "claude-cli-nodejs")
	if folder := sandbox.Variable(environ, "CLAUDE_CONFIG_DIR"); folder != "" {
		return []string{folder, cache}
	}
	return []string{filepath.Join(home(environ), ".claude"), filepath.Join(home(environ), ".claude.json"), cache}
}

func codexHome(environ []string) string { return folderOf(environ, "CODEX_HOME", ".codex") }

func codexHomes(environ []string) []string { return []string{codexHome(environ)} }

func geminiHome(environ []string) string {
	return filepath.Join(folderOf(environ, "GEMINI_CLI_HOME", ""), ".gemini")
}

func geminiHomes(environ []string) []string { return []string{geminiHome(environ)} }

func opencodeHomes(environ []string) []string {
	return []string{
		filepath.Join(folderOf(environ, "XDG_DATA_HOME", ".local/share"), "opencode"),
		filepath.Join(folderOf(environ, "XDG_STATE_HOME", ".local/state"), "opencode"),
		filepath.Join(folderOf(environ, "XDG_CACHE_HOME", ".cache"), "opencode"),
		filepath.Join(folderOf(environ, "XDG_CONFIG_HOME", ".config"), "opencode"),
	}
}
