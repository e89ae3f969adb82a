package config

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Sharing says where clones share their leases. Its zero value shares none.
type Sharing struct{ Remote, Prefix string }

// Sharing returns the keys that all worktrees of a clone must agree on.
func (c *Config) Sharing() Sharing { return Sharing{c.ClaimsRemote, c.ClaimsPrefix} }

// Share sets those keys.
func (c *Config) Share(s Sharing) {
	c.ClaimsRemote = s.Remote
	c.ClaimsPrefix = s.Prefix
}

// SharingIn returns how a config file's text shares leases. A fault in another key,
// such as one that only a newer build knows, does not hide that.
func SharingIn(data []byte) Sharing {
	var c Config
	_, top, _ := readDocument(data) // a file that is not YAML sets nothing
	for _, s := range c.settings() {
		if at := slices.IndexFunc(top, func(e entry) bool { return e.name == s.name }); at >= 0 && strings.HasPrefix(s.name, "claims_") && !isNull(top[at].value) {
			_ = s.set(top[at]) // a bad value is reported where the file is checked out
		}
	}
	return c.Sharing()
}

func refPrefix(to *string) setter {
	return scalar(func(e entry, text string) *Error {
		prefix := strings.TrimSuffix(text, "/") + "/"
		if text == "" || prefix == "refs/kiwi/" {
			return nil
		}
		if !regexp.MustCompile(`^refs/heads/(\w[\w-]*/)+$`).MatchString(prefix) {
			return e.fault(fmt.Sprintf("cannot be %q", text), "give a folder of branches, in letters, digits, - and _, such as refs/heads/kiwi/")
		}
		*to = prefix
		return nil
	})
}
