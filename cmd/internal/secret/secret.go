// Package secret keeps secret values out of text: the environment's tokens for GitHub and for serve, and
// whatever else it is told to learn. Agents and checks inherit such values, and some print them.
package secret

import (
	"cmp"
	"os"
	"strings"
	"sync/atomic"
)

func variable(name string) string { return strings.TrimSpace(os.Getenv(name)) }

func publicTokens() []string { return []string{variable("GH_TOKEN"), variable("GITHUB_TOKEN")} }

func serverTokens() []string {
	return append([]string{variable("GH_ENTERPRISE_TOKEN"), variable("GITHUB_ENTERPRISE_TOKEN")}, publicTokens()...)
}

// Token returns the environment's token for GitHub's own hosts or for an Enterprise Server, or "".
func Token(enterprise bool) string {
	if enterprise {
		return cmp.Or(serverTokens()...)
	}
	return cmp.Or(publicTokens()...)
}

// ServeVariable may hold the bearer token of serve.
const ServeVariable = "KIWI_TOKEN"

// served has the tokens that [Withhold] was told of.
var served atomic.Pointer[[]string]

// Withhold is for a server that asks for token. No command that this process starts
// inherits [ServeVariable] from now on, and both values stay out of text.
func Withhold(token string) error {
	served.Store(&[]string{token, variable(ServeVariable)})
	return os.Unsetenv(ServeVariable)
}

// tokens are those that the tool itself uses.
func tokens() []string {
	all := append(serverTokens(), variable(ServeVariable))
	if more := served.Load(); more != nil {
		all = append(all, *more...)
	}
	return all
}

// HideTokens replaces by [Mark] only the environment's tokens, and one other. It is for data, which
// [Hide] could garble, since a learnt value may also be the name of a branch or a label.
func HideTokens(data, other string) string {
	for _, token := range append(tokens(), other) {
		if len(token) >= shortest {
			data = strings.ReplaceAll(data, token, Mark)
		}
	}
	return data
}
