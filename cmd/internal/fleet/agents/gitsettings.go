package agents

import (
	"os"
	"path/filepath"
	"strings"

	"pullwork/gitstore/gitenv"
)

// gitParameters outranks all other config, and is how git hands its own -c on.
const gitParameters = "GIT_CONFIG_PARAMETERS"

// gitSettings returns a value of [gitParameters] under which settings hold in the job's worktree,
// but not in a repository that its tests or its package manager make.
func (j Job) gitSettings(settings []gitenv.Setting) (string, error) {
	var text strings.Builder
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace
	for _, s := range settings {
		section, rest, _ := strings.Cut(s.Key, ".")
		name := rest
		if dot := strings.LastIndex(rest, "."); dot >= 0 {
			section += ` "` + quote(rest[:dot]) + `"`
			name = rest[dot+1:]
		}
		text.WriteString("[" + section + "]\n\t" + name + ` = "` + quote(s.Value) + "\"\n")
	}
	file, err := j.writeFile("pull-work.gitconfig", text.String())
	// The condition is a pattern, in a key that can have no line break.
	pattern := strings.NewReplacer("*", "?", "[", "?", `\`, "?", "\n", "?").Replace(filepath.ToSlash(j.GitDir))
	single := strings.NewReplacer("'", `'\''`).Replace
	include := "'includeIf.gitdir:" + single(pattern) + ".path'='" + single(file) + "'"
	return strings.TrimSpace(j.variable(gitParameters) + " " + include), err
}

// writeFile puts a file for the client in the worktree's git folder, with which it is removed.
func (j Job) writeFile(name, text string) (string, error) { return replaceFile(j.GitDir, name, text) }

// replaceFile writes a file whole, since another client may be reading it.
func replaceFile(folder, name, text string) (string, error) {
	staged, err := os.CreateTemp(folder, name+"-")
	if err != nil {
		return "", err
	}
	defer os.Remove(staged.Name())
	_, err = staged.WriteString(text)
	if closeErr := staged.Close(); err == nil {
		err = closeErr
	}
	if err != nil {
		return "", err
	}
	file := filepath.Join(folder, name)
	return file, os.Rename(staged.Name(), file)
}
