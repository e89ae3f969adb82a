package gitstore

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"

	format "github.com/go-git/go-git/v5/plumbing/format/config"

	"pullwork/gitstore/internal/git"
)

// GitConfig returns a key's value as `git config --get` does, or "" if it is
// not set or git's configuration cannot be read.
func (r *Repo) GitConfig(ctx context.Context, key string) string {
	config, err := r.gitConfig(ctx)
	if err != nil {
		return ""
	}
	return config.get(key)
}

// gitConfig is git's configuration: each canonical key's values, the one that
// wins last.
type gitConfig map[string][]string

func (c gitConfig) get(key string) string {
	values := c[canonicalKey(key)]
	if len(values) == 0 {
		return ""
	}
	return values[len(values)-1]
}

func (c gitConfig) isTrue(key string) bool {
	switch strings.ToLower(c.get(key)) {
	case "true", "yes", "on", "1":
		return true
	}
	return false
}

func (c gitConfig) add(key, value string) {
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

func (r *Repo) gitConfig(ctx context.Context) (gitConfig, error) {
	config := gitConfig{}
	if config.readSystem() && config.readGlobal() && config.readRepository(r.CommonDir, r.gitDir) && config.readEnv() {
		return config, nil
	}
	return r.askConfig(ctx)
}

func (r *Repo) askConfig(ctx context.Context, env ...string) (gitConfig, error) {
	cmd := r.git("config", "--list", "-z")
	cmd.Env = env
	entries, err := cmd.Fields(ctx)
	config := gitConfig{}
	for _, entry := range entries {
		key, value, _ := strings.Cut(entry, "\n")
		config.add(key, value)
	}
	return config, err
}

// The read methods each add one of git's sources, and report false when only
// git can tell what it holds.

func (c gitConfig) readSystem() bool {
	if skip := os.Getenv("GIT_CONFIG_NOSYSTEM"); skip != "" {
		return skip == "1" || skip == "true"
	}
	if path, ok := os.LookupEnv("GIT_CONFIG_SYSTEM"); ok {
		return filepath.IsAbs(path) && c.readFile(path)
	}
	// The file's place is compiled into git, and known only for a distribution's.
	switch git.Program() {
	case "/usr/bin/git", "/bin/git", "/usr/lib/git-core/git", "/usr/libexec/git-core/git":
		return runtime.GOOS == "linux" && c.readFile("/etc/gitconfig")
	}
	return false
}

func (c gitConfig) readGlobal() bool {
	if path, ok := os.LookupEnv("GIT_CONFIG_GLOBAL"); ok {
		return filepath.IsAbs(path) && c.readFile(path)
	}
	home := os.Getenv("HOME")
	xdg := os.Getenv("XDG_CONFIG_HOME")
	if xdg == "" {
		xdg = filepath.Join(home, ".config")
	}
	return filepath.IsAbs(home) && filepath.IsAbs(xdg) &&
		c.readFile(filepath.Join(xdg, "git", "config")) && c.readFile(filepath.Join(home, ".gitconfig"))
}

func (c gitConfig) readRepository(commonDir, gitDir string) bool {
	const perWorktree = "extensions.worktreeconfig"
	inherited := len(c[perWorktree])
	if !c.readFile(filepath.Join(commonDir, "config")) {
		return false
	}
	if len(c[perWorktree]) == inherited {
		return true
	}
	return c.isTrue(perWorktree) && c.readFile(filepath.Join(gitDir, "config.worktree"))
}

func (c gitConfig) readEnv() bool {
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

func (c gitConfig) readFile(path string) bool {
	data, err := os.ReadFile(path)
	if err != nil {
		return isAbsent(err)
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

// isAbsent reports whether reading a file failed because there is none.
func isAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}
