package checkfiles

import (
	"path"
	"slices"
	"strings"

	"pullwork/selection"
)

// In these lists, an entry that ends in a slash is a folder.
var (
	ciPaths = []string{
		".github/workflows/", ".github/actions/", ".gitea/workflows/", ".forgejo/workflows/", ".gitlab-ci.yml", ".gitlab/ci/",
		".circleci/", ".buildkite/", ".woodpecker/", ".woodpecker.yml", ".travis.yml", ".drone.yml", ".cirrus.yml",
		"azure-pipelines.yml", ".azure-pipelines/", "bitbucket-pipelines.yml", "appveyor.yml", ".appveyor.yml", "cloudbuild.yaml", "Jenkinsfile",
	}
	hookPaths = []string{
		".githooks/", ".husky/", ".lefthook/", "lefthook.yml", "lefthook.yaml", "lefthook.toml", "lefthook.json",
		".lefthook.yml", ".lefthook.yaml", ".lefthook.toml", ".lefthook.json", "lefthook-local.yml", ".pre-commit-config.yaml",
	}
	ownerPaths = []string{"CODEOWNERS", ".github/CODEOWNERS", ".gitlab/CODEOWNERS", "docs/CODEOWNERS"}
	toolPaths  = []string{".kiwi/", ".worktreeinclude", ".datum/config.json"}
)

// AgentSettings returns the paths from which coding agents' clients take permissions, hooks and
// servers. One that ends in a slash is a folder. Clients also look for them in subfolders.
func AgentSettings() []string {
	return []string{
		".claude/settings.json", ".claude/settings.local.json", ".claude/hooks/", ".mcp.json", ".codex/", ".gemini/",
		"opencode.json", "opencode.jsonc", ".opencode/", ".cursor/mcp.json", ".cursor/hooks.json", ".cursor/cli.json",
		".vscode/mcp.json", ".github/hooks/", ".aider.conf.yml",
	}
}

// AgentInstructions is [AgentSettings] for the paths from which clients take text for their model.
func AgentInstructions() []string {
	return []string{
		"AGENTS.md", "AGENTS.override.md", "CLAUDE.md", "CLAUDE.local.md", "GEMINI.md", ".claude/", ".agents/",
		".cursorrules", ".cursor/rules/", ".windsurfrules", ".clinerules", ".github/copilot-instructions.md", ".github/instructions/",
	}
}

// entryFor returns the one of entries that is the file or holds it, as the file spells it, or "".
// Letter case does not count, since it does not on every system.
func entryFor(file string, entries []string) string {
	for _, entry := range entries {
		fits := len(file) == len(entry) || len(file) > len(entry) && strings.HasSuffix(entry, "/")
		if fits && strings.EqualFold(file[:len(entry)], entry) {
			return file[:len(entry)]
		}
	}
	return ""
}

// entryAtAnyDepth is entryFor for entries that may lie in any folder.
func entryAtAnyDepth(file string, entries []string) string {
	for rest, more := file, true; more; _, rest, more = strings.Cut(rest, "/") {
		if entry := entryFor(rest, entries); entry != "" {
			return file[:len(file)-len(rest)] + entry
		}
	}
	return ""
}

// IsCI reports whether a file sets up continuous integration.
func IsCI(file string) bool { return entryFor(file, ciPaths) != "" }

// IsAgentSetting reports whether a file is among [AgentSettings], in any folder.
func IsAgentSetting(file string) bool { return entryAtAnyDepth(file, AgentSettings()) != "" }

// IsAgentInstruction reports whether a file is among [AgentInstructions], in any folder.
func IsAgentInstruction(file string) bool { return entryAtAnyDepth(file, AgentInstructions()) != "" }

// A Protection is why a file takes a person's approval.
type Protection struct {
	// What says what such files are, in a few words.
	What string
	// entry is the protected file or folder.
	entry string
}

// ProtectionOf says whether a file is protected, by default or by the paths and globs of config `protect`.
func ProtectionOf(file string, protect []string) (p Protection, protected bool) {
	for _, kind := range []struct {
		what  string
		paths []string
	}{{"CI", ciPaths}, {"this tool's settings", toolPaths}, {"git hooks", hookPaths}, {"code owners", ownerPaths}} {
		if entry := entryFor(file, kind.paths); entry != "" {
			return Protection{kind.what, entry}, true
		}
	}
	if entry := entryAtAnyDepth(file, AgentSettings()); entry != "" && !isTest(file) {
		return Protection{"agents' settings", entry}, true
	}
	for _, entry := range protect {
		if covers(entry, file) {
			folders := append(selection.Folders([]string{entry}), file)
			return Protection{"config protect", folders[0]}, true
		}
	}
	return Protection{}, false
}

func covers(entry, file string) bool {
	return len(selection.Intersect([]string{entry}, []string{file})) > 0
}

// Narrow returns a scope less the entries that stand for the whole repository.
func Narrow(scope []string) []string {
	return slices.DeleteFunc(slices.Clone(scope), func(entry string) bool { return covers(entry, "any name/at.all") })
}

// ReachesProtected reports whether an entry of a scope would let work change a protected file.
func ReachesProtected(entry string, protect []string) bool {
	scope := Narrow([]string{entry})
	if len(scope) == 0 {
		return false
	}
	if _, protected := ProtectionOf(strings.TrimPrefix(path.Clean(entry), "/"), protect); protected {
		return true
	}
	var samples []string
	for _, configured := range protect {
		samples = append(samples, selection.Folders([]string{configured})...)
	}
	for _, known := range slices.Concat(ciPaths, hookPaths, ownerPaths[:1], toolPaths, AgentSettings()) {
		if strings.HasSuffix(known, "/") {
			known += "any.yml"
		}
		samples = append(samples, known)
	}
	slices.Sort(samples)
	return len(selection.Intersect(scope, samples)) > 0
}

// commonNames say too little about which file is meant.
var commonNames = names{"config.*", "settings.json", "index.*", "main.*", "action.y*ml"}

// NamedIn reports whether some text names the protected file, or a folder that is protected with it.
func (p Protection) NamedIn(text, file string) bool {
	spellings := []string{file}
	name := path.Base(file)
	// A bare name, such as pre-commit, may be just a word, unless it is protected by that name.
	telling := strings.Contains(name, ".") || file == p.entry
	if telling && !commonNames.has(name) {
		spellings = append(spellings, name)
	}
	for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
		// A hidden folder, such as .github, is there only for such files.
		if len(folder) >= len(strings.TrimSuffix(p.entry, "/")) || strings.HasPrefix(folder, ".") {
			spellings = append(spellings, folder)
		}
	}
	return slices.ContainsFunc(PathsIn(text), func(word string) bool {
		return slices.Contains(spellings, word) || strings.Contains(word, "/") && strings.Contains(word, "*") && covers(word, file)
	})
}

// PathsIn returns the words of a text, each as the path that it may be.
func PathsIn(text string) []string {
	words := strings.FieldsFunc(text, func(r rune) bool { return r <= ' ' || strings.ContainsRune("`'\"()[]{}<>,;:!?|&=", r) })
	for i, word := range words {
		words[i] = strings.Trim(strings.TrimPrefix(strings.TrimRight(strings.Trim(word, "*"), "."), "./"), "/")
	}
	return words
}
