package secrets

import (
	"context"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pullwork/gitstore/landing"
)

// supplies are the secrets that agents are handed.
type supplies struct {
	// paths are the files that .worktreeinclude names.
	paths map[string]bool
	// copies has the name of each file with secrets, by its [fingerprint].
	copies map[string]string
	// values has where each value is from, in words.
	values map[string]string
	// guessed has those of the values that only their looks make secrets. A marker may excuse one.
	guessed map[string]bool
	// suspects are hidden in text like values, but are too uncertain to have work returned.
	suspects []string
	// read are the files that values were taken from.
	read []string
}

const (
	// headSize is how much of a supplied file is read.
	headSize = 64 << 10
	// mostFiles is how many are read. Settings are few, and come first.
	mostFiles = 200
	// mostValues is how many values are taken from one file. More are data, and not settings.
	mostValues = 200
)

// fromVariables returns what the environment alone supplies.
func fromVariables() *supplies {
	s := &supplies{paths: map[string]bool{}, copies: map[string]string{}, values: map[string]string{}, guessed: map[string]bool{}}
	s.addVariables(os.Environ())
	return s
}

// suppliesOf reads the environment, and the main worktree at root unless that is "". With
// an error, it still returns what it could read.
func suppliesOf(ctx context.Context, root string) (*supplies, error) {
	s := fromVariables()
	if root == "" {
		return s, nil
	}
	files, err := landing.Worktree(root).IncludedOutside(ctx, []string{"node_modules", ".venv", "__pycache__"})
	if err != nil {
		err = fmt.Errorf("cannot tell which files .worktreeinclude supplies: %w", err)
	}
	for _, file := range files {
		s.paths[file] = true
	}
	// A set-up command may copy these, and an agent in the main worktree has them anyway.
	for _, file := range privateEnvsIn(root) {
		if !s.paths[file] {
			files = append(files, file)
		}
	}
	slices.SortStableFunc(files, func(a, b string) int { return rankOf(a) - rankOf(b) })
	s.read = files[:min(len(files), mostFiles)]
	for _, file := range s.read {
		s.addFile(file, headOf(filepath.Join(root, filepath.FromSlash(file))))
	}
	return s, err
}

// privateEnvsIn names the files of real settings at the top of a worktree.
func privateEnvsIn(root string) (files []string) {
	entries, _ := os.ReadDir(root) // what cannot be listed was not copied
	for _, entry := range entries {
		if isPrivateEnv(entry.Name()) {
			files = append(files, entry.Name())
		}
	}
	return files
}

func rankOf(file string) int {
	if isEnvName(path.Base(file)) {
		return 0
	}
	return 1 + strings.Count(file, "/")
}

// headOf returns the start of a plain file. One that cannot be read could not be copied either.
func headOf(file string) []byte {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return nil // to open a named pipe is to wait
	}
	source, err := os.Open(file)
	if err != nil {
		return nil
	}
	defer source.Close()
	head, _ := io.ReadAll(io.LimitReader(source, headSize))
	return head
}

func (s *supplies) addVariables(environ []string) {
	for _, entry := range environ {
		name, value, _ := strings.Cut(entry, "=")
		// These name folders, and the public key that signs the release in a container's image.
		if among(name, " PWD OLDPWD GPG_KEY GPG_KEYS ") || strings.HasPrefix(name, "GIT_CONFIG_KEY_") {
			continue
		}
		hasPassword := strings.Contains(value, "://") && strings.Contains(value, "@")
		variable := setting{name, strings.TrimSpace(value)}
		isHook := strings.Contains(value, "://") && namesHook(wordsOf(name))
		if namesSecret(wordsOf(name)) || hasPassword || isHook {
			s.addValue(variable.secret(), "the value of the variable "+name)
			s.suspectSetting(variable)
		}
		if strings.ContainsAny(value, "={") {
			s.suspectNamed(value) // as in a connection string
		}
		isSecret := namesSecret(wordsOf(name)) && !namesPublic(wordsOf(name))
		if isSecret || strings.Contains(value, "PRIVATE KEY") {
			s.suspectText(value)
		}
	}
}

func (s *supplies) addValue(value, origin string) {
	if value != "" && (s.values[value] == "" || s.guessed[value]) {
		s.values[value] = origin
		delete(s.guessed, value)
	}
}

func (s *supplies) addSetting(found setting, file string) {
	value := found.secret()
	if value == "" || found.isGuess() && s.values[value] != "" {
		return
	}
	s.addValue(value, "the value of "+found.name+" in "+file)
	s.guessed[value] = found.isGuess()
}

func (s *supplies) addFile(name string, head []byte) {
	text := readable(head)
	s.suspectFile(name, text)
	limit := len(s.values) + mostValues
	harmless := true
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		settings := settingsIn(line)
		for _, found := range settings {
			harmless = harmless && found.harmless()
			if len(s.values) < limit {
				s.addSetting(found, name)
			}
		}
		if len(settings) == 0 && line != "" && line[0] != '#' {
			harmless = false
		}
	}
	content := fingerprint(head)
	if looksRandom(content, shortestKey) {
		s.addValue(content, "the content of "+name)
	} else if !harmless && len(content) >= shortestSecret {
		s.copies[content] = name
	}
}

// fingerprint is the same for a file and for a copy, even one whose line ends git has changed.
func fingerprint(content []byte) string {
	head := readable(content[:min(len(content), headSize)])
	head = strings.TrimSpace(strings.ReplaceAll(head, "\r", ""))
	return head[:min(len(head), headSize/4)]
}

func isEnvName(name string) bool {
	return name == ".envrc" || strings.HasSuffix(name, ".env") || strings.HasPrefix(name, ".env.")
}

// isPrivateEnv reports whether a file is by custom one of real settings, and not one to share.
func isPrivateEnv(file string) bool {
	name := path.Base(file)
	isShared := func(word string) bool {
		return among(word, " example examples sample template tmpl tpl dist default defaults schema test testing ci vault enc ")
	}
	return isEnvName(name) && !slices.ContainsFunc(wordsOf(name), isShared) && !hasSamples(file)
}
