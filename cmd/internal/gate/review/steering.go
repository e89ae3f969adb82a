package review

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"pullwork/cmd/internal/gate/checkfiles"
	"pullwork/gitstore/exhibit"
)

// longestInstructions is as much of a file as is searched for imports.
const longestInstructions = 1 << 20

// instructsAgents reports whether a client takes settings, hooks or instructions from a path.
// That may be a link in the place of a folder.
func instructsAgents(file string) bool {
	return slices.ContainsFunc([]string{file, file + "/"}, func(name string) bool {
		return checkfiles.IsAgentSetting(name) || checkfiles.IsAgentInstruction(name)
	})
}

// steersByName adds the files that set a client's variables, that hide others from its
// tools, or that change what a checkout holds.
func steersByName(file string) bool {
	names := []string{".env", ".gitattributes", ".gitignore", ".ignore", ".rgignore", ".geminiignore"}
	return instructsAgents(file) || slices.Contains(names, strings.ToLower(path.Base(file)))
}

// steering tells which of the branch's paths could steer its reviewer.
type steering struct {
	// reached has the files and folders that the base's own instructions lead to, in lower case.
	reached map[string]bool
}

// steeringOf follows the links among the base's files that steer, and with imports each @PATH in them.
func steeringOf(ctx context.Context, work exhibit.Range, imports bool) (steering, error) {
	files, err := work.BaseFiles(ctx)
	if err != nil {
		return steering{}, err
	}
	s := steering{reached: map[string]bool{}}
	for grown := true; grown; {
		known := len(s.reached)
		for file, version := range files {
			mayLead := version.IsLink() || imports && strings.EqualFold(path.Ext(file), ".md")
			if !mayLead || !s.has(file) {
				continue
			}
			text, err := work.Read(ctx, version, longestInstructions)
			if err != nil {
				return steering{}, err
			}
			s.follow(file, version, text)
			delete(files, file)
		}
		grown = len(s.reached) > known
	}
	return s, nil
}

// follow takes in where a link leads, or what a text imports. Only a link can bring in a whole folder.
func (s steering) follow(file string, version exhibit.Version, text string) {
	beside := func(name string) string { return strings.ToLower(path.Join(path.Dir(file), name)) }
	if version.IsLink() {
		s.reached[beside(text)] = true
		s.reached[beside(text)+"/"] = true
		return
	}
	for _, match := range importMarks().FindAllStringSubmatch(text, -1) {
		s.reached[beside(match[1])] = true
	}
}

var importMarks = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:^|\s)@(\S+)`) })

func (s steering) has(file string) bool {
	if steersByName(file) {
		return true
	}
	file = strings.ToLower(file)
	for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
		if s.reached[folder+"/"] {
			return true
		}
	}
	return s.reached[file]
}
