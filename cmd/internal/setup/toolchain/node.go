package toolchain

import (
	"encoding/json"
	"regexp"
	"strings"
)

// A packageJSON is what matters of a package.json.
type packageJSON struct {
	Scripts        map[string]string
	PackageManager string
}

func node(f folder) recipe {
	var manifest packageJSON
	if !f.has("package.json") || json.Unmarshal([]byte(f.read("package.json")), &manifest) != nil {
		return recipe{}
	}
	r := manifest.installer(f)
	r.check = manifest.check(r.needs)
	if r.check == "" && r.needs == "bun" && hasBunTests(f) {
		r.check = "bun test"
	}
	return r
}

// installer goes by the manager that the manifest names, or else by the lock file. A package of a workspace goes by the workspace's.
func (m packageJSON) installer(f folder) recipe {
	named, version, _ := strings.Cut(m.PackageManager, "@")
	for _, manager := range []struct {
		name  string
		locks []string
	}{
		{"pnpm", []string{"pnpm-lock.yaml"}}, {"yarn", []string{"yarn.lock"}}, {"bun", []string{"bun.lock", "bun.lockb"}},
		{"npm", []string{"package-lock.json", "npm-shrinkwrap.json"}},
	} {
		locked := f.has(manager.locks...)
		chosen := named == manager.name || named == "" && locked
		if !chosen {
			continue
		}
		r := recipe{setup: manager.name + " install", needs: manager.name, keep: "node_modules"}
		newYarn := f.has(".yarnrc.yml") || version != "" && !strings.HasPrefix(version, "1.")
		switch {
		case !locked && manager.name == "npm":
			r.setup += " --no-package-lock"
		case !locked:
		case manager.name == "npm":
			return recipe{setup: "npm ci", needs: "npm"} // which deletes node_modules
		case manager.name == "yarn" && newYarn:
			r.setup += " --immutable"
		default:
			r.setup += " --frozen-lockfile"
		}
		return r
	}
	if workspace, ok := f.workspace(); ok {
		return recipe{setup: workspace.setup, needs: workspace.needs} // each manager finds the workspace from there
	}
	return recipe{setup: "npm install --no-package-lock", needs: "npm", keep: "node_modules"}
}

// workspace returns how the workspace at the repository's top is installed, if the folder lies in one.
func (f folder) workspace() (recipe, bool) {
	top := folder{f.Project, "."}
	if f.dir == "." || !top.has("pnpm-workspace.yaml") && !strings.Contains(top.read("package.json"), `"workspaces"`) {
		return recipe{}, false
	}
	return node(top), true
}

// check returns the command for the first script that runs tests once, and ends.
func (m packageJSON) check(manager string) string {
	for _, name := range []string{"test", "test:ci", "test:run", "test:once", "test:unit"} {
		script := m.Scripts[name]
		if isPlaceholder(script) || watches(script) {
			continue
		}
		command := manager + " run " + name
		if name == "test" && manager != "bun" { // `bun test` is bun's own runner
			command = manager + " test"
		}
		if regexp.MustCompile(`\b(vitest|(react-scripts|craco|react-app-rewired) test)( +-| *$| *&)`).MatchString(script) {
			return "CI=true " + command // these watch unless they are told that nobody is there
		}
		return command
	}
	return ""
}

// isPlaceholder reports whether a script only prints and exits, as the one that `npm init` writes.
func isPlaceholder(script string) bool {
	return regexp.MustCompile(`^\s*((echo\b[^&;|]*|exit\b[^&;|]*|true|false|:)\s*(&&|;|\|\||$)\s*)*$`).MatchString(script)
}

// watches reports whether a script waits for changes or for a person.
func watches(script string) bool {
	once := regexp.MustCompile(`--(no-watch\w*|watch\w*[= ]false|single-run)`)
	waits := regexp.MustCompile(`(--|:|\s)watch(All)?(\s|=|$)|\b(nodemon|cypress open|vitest dev|ng test|karma start)\b|\b(mocha|ava|vitest)\b[^&]* -w(\s|$)|--ui\b`)
	return waits.MatchString(script) && !once.MatchString(script)
}

func hasBunTests(f folder) bool {
	return len(f.filesBelow("*.test.[jt]s", "*.test.[jt]sx", "*.spec.[jt]s", "*.spec.[jt]sx")) > 0
}
