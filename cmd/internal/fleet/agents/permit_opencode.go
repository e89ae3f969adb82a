package agents

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/tailscale/hujson"
)

const opencodeRules = "OPENCODE_PERMISSION"

// permitOpencode denies what it does not allow. Rules that the user gave for this run stand.
func permitOpencode(job Job) (permissions, error) {
	// Otherwise a question that nobody answers, such as whether it may read .env, ends the session.
	content, err := withSetting(job.variable(opencodeContent), "true", "experimental", "continue_loop_on_deny")
	if err != nil {
		return permissions{}, fmt.Errorf("%s is not a JSON object: %w", opencodeContent, err)
	}
	allowed := permissions{env: append(job.shellLimit("OPENCODE_EXPERIMENTAL_BASH_DEFAULT_TIMEOUT_MS", 2*time.Minute), opencodeContent+"="+content)}
	rules := job.variable(opencodeRules)
	if !job.hasOwnMode && !job.Sandboxed {
		rules = opencodeList(job)
	}
	// It does not report what a sub-agent uses, so no cap would hold.
	if job.Terms.MaxCost > 0 || job.Terms.MaxTokens > 0 {
		rules, err = withSetting(rules, `"deny"`, "task")
		if err != nil {
			return permissions{}, fmt.Errorf("%s is not a JSON object: %w", opencodeRules, err)
		}
	}
	if rules != job.variable(opencodeRules) {
		allowed.env = append(allowed.env, opencodeRules+"="+rules)
	}
	return allowed, nil
}

func opencodeList(job Job) string {
	list := job.list()
	var commands, folders []string
	for _, command := range list.allowed {
		commands = append(commands, command+" *")
	}
	for _, folder := range append(job.outsideBoard(), job.logs()) {
		folders = append(folders, filepath.Join(folder, "*"))
	}
	// To repeat a call is its doom loop, at which even a denial ends the session.
	return `{"bash":` + allowOnly(commands, list.forbiddenGlobs()) + `,"external_directory":` + allowOnly(folders, nil) + `,"doom_loop":"allow"}`
}

// allowOnly writes rules in order, since the last one that matches decides.
func allowOnly(patterns, except []string) string {
	rules := []string{`"*":"deny"`}
	for _, pattern := range patterns {
		rules = append(rules, quoted(pattern)+`:"allow"`)
	}
	for _, pattern := range except {
		rules = append(rules, quoted(pattern)+`:"deny"`)
	}
	return "{" + strings.Join(rules, ",") + "}"
}

// quoted returns text as a string of JSON, which is also one of TOML.
func quoted(text string) string {
	var data strings.Builder
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // every string can be encoded
	return strings.TrimSpace(data.String())
}

// withSetting returns a JSON object, which may be empty or have comments, with a value set below keys.
func withSetting(object, value string, keys ...string) (string, error) {
	config, err := hujson.Parse([]byte(cmp.Or(strings.TrimSpace(object), "{}")))
	if err != nil {
		return "", err
	}
	for len(keys) > 1 && config.Find("/"+strings.Join(keys[:len(keys)-1], "/")) == nil {
		value = "{" + quoted(keys[len(keys)-1]) + ":" + value + "}"
		keys = keys[:len(keys)-1]
	}
	if err := config.Patch([]byte(`[{"op":"add","path":"/` + strings.Join(keys, "/") + `","value":` + value + `}]`)); err != nil {
		return "", err
	}
	config.Minimize()
	return config.String(), nil
}
