package sandbox

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// tempFolders are each command's own, and go when it ends.
var tempFolders = []string{"/tmp", "/var/tmp", "/dev/shm"}

// withTempFolder sends temporary files to /tmp, wherever the user has them go.
func withTempFolder(env []string) []string {
	env = slices.Clone(env)
	for i, pair := range env {
		name, _, _ := strings.Cut(pair, "=")
		if slices.Contains([]string{"TMPDIR", "TMP", "TEMP", "GOTMPDIR", "CLAUDE_CODE_TMPDIR"}, name) {
			env[i] = name + "=/tmp"
		}
	}
	return env
}

// privateTemp makes the temporary folders. Of what the real ones have, it shows for reading what holds
// one of paths, or a path that one of texts mentions: a repository, a script, the socket of an ssh agent.
func privateTemp(paths, texts []string) (m mounts) {
	var folders []string
	for _, folder := range tempFolders {
		found, err := filepath.EvalSymlinks(folder)
		if err == nil && !slices.Contains(folders, found) {
			folders = append(folders, found)
			m = append(m, mount{found, []string{"--perms", "1777", "--tmpfs", found}})
		}
	}
	for _, text := range texts {
		paths = append(paths, mentioned(text)...)
	}
	var shown []string
	for _, path := range paths {
		for _, step := range trail(path, 0) {
			if slices.Contains(folders, filepath.Dir(step)) && !slices.Contains(shown, step) {
				shown = append(shown, step)
			}
		}
	}
	for _, entry := range shown {
		if to, err := os.Readlink(entry); err == nil {
			m = append(m, mount{entry, []string{"--symlink", to, entry}})
		} else {
			m.readOnly(entry)
		}
	}
	return m
}

// mentioned returns what may be paths below a temporary folder, in an argument, a shell line or a variable.
func mentioned(text string) (paths []string) {
	inWord := func(r rune) bool { return strings.ContainsRune(" \t\n'\"`=:,;&|<>()", r) }
	inQuotes := func(r rune) bool { return strings.ContainsRune("\n'\"=:", r) }
	for _, word := range slices.Concat(strings.FieldsFunc(text, inWord), strings.FieldsFunc(text, inQuotes)) {
		isBelow := func(folder string) bool { return Within(folder, word) }
		if slices.ContainsFunc(tempFolders, isBelow) {
			paths = append(paths, word)
		}
	}
	return paths
}

// trail lists all that the system passes on its way to an absolute path, links and their targets included.
func trail(path string, links int) (steps []string) {
	const mostLinks = 40
	if !filepath.IsAbs(path) || links > mostLinks {
		return nil
	}
	at := "/"
	names := strings.Split(filepath.Clean(path), "/")[1:]
	for i, name := range names {
		at = filepath.Join(at, name)
		steps = append(steps, at)
		to, err := os.Readlink(at)
		if err != nil {
			continue
		}
		if !filepath.IsAbs(to) {
			to = filepath.Join(filepath.Dir(at), to)
		}
		return append(steps, trail(filepath.Join(to, filepath.Join(names[i+1:]...)), links+1)...)
	}
	return steps
}
