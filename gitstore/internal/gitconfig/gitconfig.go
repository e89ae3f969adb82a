// Package gitconfig reads git's configuration: from its files where they are plain
// enough, and otherwise by asking git.
package gitconfig

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"

	format "github.com/go-git/go-git/v5/plumbing/format/config"

	"pullwork/gitstore/internal/disk"
	"pullwork/gitstore/internal/git"
)

// Config is git's configuration: each canonical key's values, the one that
// wins last.
type Config map[string][]string

// Get returns the value of a key that wins, or "".
func (c Config) Get(key string) string {
	values := c[canonicalKey(key)]
	if len(values) == 0 {
		return ""
	}
	return values[len(values)-1]
}

// IsTrue reports whether a key is set to one of git's words for true.
func (c Config) IsTrue(key string) bool {
	switch strings.ToLower(c.Get(key)) {
	case "true", "yes", "on", "1":
		return true
	}
	return false
}

func (c Config) add(key, value string) {
	key = canonicalKey(key)
	c[key] = append(c[key], value)
}

// canonicalKey folds the case of a key's section and name, not its subsection.
func canonicalKey(key string) string {
	first := strings.IndexByte(key, '.')
	last := strings.LastIndexByte(key, '.')
	if first < 0 {
		return key
	}
	return strings.ToLower(key[:first]) + key[first:last] + strings.ToLower(key[last:])
}

// Read returns the configuration of the worktree with the given git folders.
func Read(ctx context.Context, command git.Prepare, commonDir, gitDir string) (Config, error) {
	config := Config{}
	userRead := config.readSystem() && config.readGlobal()
	if userRead && config.ReadRepository(commonDir, gitDir) && config.readEnv() {
		return config, nil
	}
	return Ask(ctx, command)
}

// Ask is [Read] by git's own answer, with env added to its environment.
func Ask(ctx context.Context, command git.Prepare, env ...string) (Config, error) {
	cmd := command("config", "--list", "-z")
	cmd.Env = env
	entries, err := cmd.Fields(ctx)
	config := Config{}
	for _, entry := range entries {
		key, value, _ := strings.Cut(entry, "\n")
		config.add(key, value)
	}
	return config, err
}

// The read methods each add one of git's sources, and report false when only
// git can tell what it holds.

func (c Config) readSystem() bool {
	if skip := os.Getenv("GIT_CONFIG_NOSYSTEM"); skip != "" {
		return skip == "1" || skip == "true"
	}
	if path, ok := os.LookupEnv("GIT_CONFIG_SYSTEM"); ok {
		return filepath.IsAbs(path) && c.ReadFile(path)
	}
	// The file's place is compiled into git, and known only for a distribution's.
	switch git.Program() {
	case "/usr/bin/git", "/bin/git", "/usr/lib/git-core/git", "/usr/libexec/git-core/git":
		return runtime.GOOS == "linux" && c.ReadFile("/etc/gitconfig")
	}
	return false
}

func (c Config) readGlobal() bool {
	if path, ok := os.LookupEnv("GIT_CONFIG_GLOBAL"); ok {
		return filepath.IsAbs(path) && c.ReadFile(path)
	}
	home := os.Getenv("HOME")
	xdg := os.Getenv("XDG_CONFIG_HOME")
	if xdg == "" {
		xdg = filepath.Join(home, ".config")
	}
	if !filepath.IsAbs(home) || !filepath.IsAbs(xdg) {
		return false
	}
	return c.ReadFile(filepath.Join(xdg, "git", "config")) && c.ReadFile(filepath.Join(home, ".gitconfig"))
}

// ReadRepository adds the repository's config, and the worktree's own.
func (c Config) ReadRepository(commonDir, gitDir string) bool {
	const perWorktree = "extensions.worktreeconfig"
	inherited := len(c[perWorktree])
	if !c.ReadFile(filepath.Join(commonDir, "config")) {
		return false
	}
	if len(c[perWorktree]) == inherited {
		return true
	}
	return c.IsTrue(perWorktree) && c.ReadFile(filepath.Join(gitDir, "config.worktree"))
}

func (c Config) readEnv() bool {
	if os.Getenv("GIT_CONFIG_PARAMETERS") != "" {
		return false
	}
	count := os.Getenv("GIT_CONFIG_COUNT")
	if count == "" {
		return true
	}
	n, err := strconv.Atoi(count)
	for i := range n {
		key := os.Getenv("GIT_CONFIG_KEY_" + strconv.Itoa(i))
		value, ok := os.LookupEnv("GIT_CONFIG_VALUE_" + strconv.Itoa(i))
		if !ok || key == "" || isInclude(key) {
			return false
		}
		c.add(key, value)
	}
	return err == nil
}

// ReadFile adds one file, which may be absent.
func (c Config) ReadFile(path string) bool {
	data, err := os.ReadFile(path)
	if err != nil {
		return disk.IsAbsent(err)
	}
	var file format.Config
	if !plainConfig(string(data)) || format.NewDecoder(bytes.NewReader(data)).Decode(&file) != nil {
		return false
	}
	for _, section := range file.Sections {
		if isInclude(section.Name) {
			return false
		}
		for _, option := range section.Options {
			c.add(section.Name+"."+option.Key, option.Value)
		}
		for _, sub := range section.Subsections {
			for _, option := range sub.Options {
				c.add(section.Name+"."+sub.Name+"."+option.Key, option.Value)
			}
		}
	}
	return true
}

// plainConfig reports whether a file keeps to the syntax on which go-git and
// every version of git agree: no continued line, no empty quotes, and no tab or
// carriage return inside a line.
func plainConfig(text string) bool {
	for line := range strings.Lines(text) {
		line = strings.Trim(line, " \t\r\n")
		if strings.HasPrefix(line, "#") || strings.HasPrefix(line, ";") {
			continue
		}
		if strings.HasSuffix(line, `\`) || strings.ContainsAny(line, "\t\r") || strings.Contains(line, `""`) {
			return false
		}
	}
	return true
}

func isInclude(key string) bool { return strings.HasPrefix(strings.ToLower(key), "include") }
