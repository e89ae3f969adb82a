package checkout

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pullwork/gitstore/gitenv"
	"pullwork/gitstore/internal/git"
)

// submoduleSettings is a config file in a checkout's git folder.
const submoduleSettings = "kiwi-submodules"

// Submodules has a checkout's submodules come from where its commit says, as those of a new clone
// do. Git would go by the repository's config, which the checkout shares, and would write to that.
type Submodules struct {
	checkout Checkout
	// own has the repository's URLs as they were at first, by their config keys.
	own map[string]string
	// given has the URLs that commands were told of.
	given map[string][]string
}

const urlKeys = `^submodule\..*\.url$`

// Submodules notes the repository's own URLs. Call it while no command runs in any checkout.
func (c Checkout) Submodules(ctx context.Context) (*Submodules, error) {
	s := &Submodules{checkout: c, given: map[string][]string{}}
	config, err := os.ReadFile(filepath.Join(c.CommonDir, "config"))
	if err != nil || !strings.Contains(strings.ToLower(string(config)), "submodule") {
		return s, err
	}
	s.own, err = c.settings(ctx, urlKeys, "--local")
	return s, err
}

// settings returns the config whose keys match a pattern.
func (c Checkout) settings(ctx context.Context, keys string, from ...string) (map[string]string, error) {
	fields, err := c.ask(slices.Concat([]string{"config", "-z"}, from, []string{"--get-regexp", keys})...).Fields(ctx)
	if err != nil && !git.Exited(err, 1) {
		return nil, err
	}
	all := map[string]string{}
	for _, field := range fields {
		key, value, _ := strings.Cut(field, "\n")
		all[key] = value
	}
	return all, nil
}

// Env returns the variables for commands in the checkout as it is now. They have no effect on any other repository.
func (s *Submodules) Env(ctx context.Context) ([]string, error) {
	c := s.checkout
	listed, err := c.listSubmodules(ctx)
	if len(listed) == 0 {
		return nil, err
	}
	var text strings.Builder
	for _, module := range listed {
		s.given[module.urlKey()] = append(s.given[module.urlKey()], module.url)
		text.WriteString(module.config())
	}
	if err := os.WriteFile(c.own(submoduleSettings), []byte(text.String()), 0o666); err != nil {
		return nil, c.explain(err)
	}
	gitDir, err := filepath.EvalSymlinks(c.GitDir)
	return gitenv.Add(os.Getenv(gitenv.Count), gitenv.Setting{Key: IncludeKey(gitDir), Value: c.own(submoduleSettings)}), err
}

// IncludeKey is the config key whose value is a file of settings for one git folder alone. That is named without links.
func IncludeKey(gitDir string) string {
	pattern := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace(filepath.ToSlash(gitDir))
	return "includeIf.gitdir:" + pattern + ".path"
}

// UnregisteredSubmodules returns, as the text of a config file, what `git submodule init` would add to the repository's.
func (c Checkout) UnregisteredSubmodules(ctx context.Context) (string, error) {
	listed, err := c.listSubmodules(ctx)
	if len(listed) == 0 {
		return "", err
	}
	own, err := c.settings(ctx, urlKeys, "--local")
	var text strings.Builder
	for _, module := range listed {
		if own[module.urlKey()] == "" {
			text.WriteString(module.config())
		}
	}
	return text.String(), err
}

// A submodule is as a new clone would register it.
type submodule struct{ name, url, update string }

func (m submodule) urlKey() string { return "submodule." + m.name + ".url" }

func (m submodule) config() string {
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace
	return fmt.Sprintf("[submodule \"%s\"]\nurl = \"%s\"\nupdate = %s\nactive = true\n", quote(m.name), quote(m.url), m.update)
}

// listSubmodules reads the checkout's .gitmodules.
func (c Checkout) listSubmodules(ctx context.Context) (modules []submodule, err error) {
	file := filepath.Join(c.Dir, ".gitmodules")
	if info, err := os.Lstat(file); err != nil || !info.Mode().IsRegular() {
		return nil, nil
	}
	// If git cannot read the file, it says so to the command that needs it.
	listed, _ := c.settings(ctx, `^submodule\..*\.(path|url|update)$`, "--no-includes", "--file", file)
	remote, err := c.settings(ctx, `^remote\.origin\.url$`)
	if err != nil {
		return nil, err
	}
	for _, key := range slices.Sorted(maps.Keys(listed)) {
		section, isPath := strings.CutSuffix(key, ".path")
		if !isPath {
			continue
		}
		module := submodule{name: strings.TrimPrefix(section, "submodule."), url: c.resolve(listed[section+".url"], remote["remote.origin.url"])}
		module.update = "checkout" // config, unlike .gitmodules, could name a command here
		if listed[section+".update"] == "none" {
			module.update = "none"
		}
		modules = append(modules, module)
	}
	return modules, nil
}

// resolve completes a relative URL as git does: from origin's, or else from the repository's own place.
func (c Checkout) resolve(url, origin string) string {
	if strings.HasPrefix(url, "-") {
		return "" // git takes no such URL from .gitmodules
	}
	isRelative := func() bool { return strings.HasPrefix(url, "./") || strings.HasPrefix(url, "../") }
	if !isRelative() {
		return url
	}
	top := strings.TrimSuffix(filepath.ToSlash(c.CommonDir), "/.git")
	base := strings.TrimRight(cmp.Or(origin, top), "/")
	if !strings.Contains(base, ":") && !filepath.IsAbs(base) {
		base = filepath.ToSlash(filepath.Join(top, base))
	}
	separator := "/"
	for isRelative() {
		var step string
		step, url, _ = strings.Cut(url, "/")
		if at := strings.LastIndexAny(base, "/:"); step == ".." && at >= 0 {
			separator = base[at : at+1]
			base = base[:at]
		}
	}
	return base + separator + strings.TrimSuffix(url, "/")
}

// Restore takes back the commits' URLs that commands wrote to the repository's config all the same, as `git submodule sync` does.
func (s *Submodules) Restore(ctx context.Context) error {
	if len(s.given) == 0 {
		return nil
	}
	now, err := s.checkout.settings(ctx, urlKeys, "--local")
	for key, url := range now {
		own, had := s.own[key]
		if url == own || !slices.Contains(s.given[key], url) {
			continue
		}
		args := []string{"config", "--local", "--unset-all", key}
		if had {
			args = []string{"config", "--local", "--replace-all", key, own}
		}
		_, failure := s.checkout.ask(args...).Output(ctx)
		err = errors.Join(err, failure)
	}
	return err
}
