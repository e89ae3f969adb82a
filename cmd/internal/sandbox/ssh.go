package sandbox

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// sshConfig is the system's.
const sshConfig = "/etc/ssh/ssh_config"

// copySSHIncludes puts copies, kept in a folder, in the place of the files that an ssh config includes. To a user
// in the sandbox, root's files belong to nobody. Ssh would refuse to start, and no remote could be reached with it.
func copySSHIncludes(config, folder string) (m mounts) {
	for n, file := range sshIncludes(config, filepath.Dir(config), nil) {
		data, err := os.ReadFile(file)
		if err != nil {
			continue // nor could ssh read it
		}
		copied := filepath.Join(folder, "kiwi-sandbox-ssh-"+strconv.Itoa(n))
		_ = os.Remove(copied) // it may be another user's
		if os.WriteFile(copied, data, 0o600) == nil {
			m = append(m, mount{file, []string{"--ro-bind", copied, file}})
		}
	}
	return m
}

// sshIncludes adds to known the files that a config includes, however indirectly. Relative names start at base.
func sshIncludes(config, base string, known []string) []string {
	data, _ := os.ReadFile(config) // ssh may not be installed
	for line := range strings.Lines(string(data)) {
		words := strings.Fields(line)
		if len(words) < 2 || !strings.EqualFold(words[0], "Include") {
			continue
		}
		for _, file := range matches(base, words[1:]) {
			if !slices.Contains(known, file) {
				known = sshIncludes(file, base, append(known, file))
			}
		}
	}
	return known
}

// matches are the files that some globs name, with links resolved.
func matches(base string, globs []string) (files []string) {
	for _, glob := range globs {
		if !filepath.IsAbs(glob) {
			glob = filepath.Join(base, glob)
		}
		names, _ := filepath.Glob(glob) // a bad one names nothing
		for _, name := range names {
			if file, err := filepath.EvalSymlinks(name); err == nil {
				files = append(files, file)
			}
		}
	}
	return files
}
