package wire

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"time"

	"pullwork/cmd/internal/process"
	"pullwork/cmd/internal/secret"
)

const publicHost = "github.com"

// An endpoint is where the API is. It comes from the environment alone, so that
// no committed file can send the token elsewhere.
type endpoint struct {
	// rest ends in a slash.
	rest *url.URL
	// host is what gh and git call the server.
	host string
}

func findEndpoint() (endpoint, error) {
	address := variable("GITHUB_API_URL")
	host := cmp.Or(variable("GH_HOST"), publicHost)
	switch {
	case address != "":
	case hosted(host):
		address = "https://api." + host
	default:
		address = "https://" + host + "/api/v3"
	}
	rest, err := url.Parse(strings.TrimRight(address, "/") + "/")
	if err != nil || rest.Host == "" || rest.User != nil || rest.Scheme != "https" && (rest.Scheme != "http" || !loopback(rest.Hostname())) {
		return endpoint{}, &Error{
			Message: "GITHUB_API_URL or GH_HOST does not give an https address, so the token is not sent there",
			Hint:    "set GH_HOST to a host's name, or GITHUB_API_URL to an address such as https://HOST/api/v3",
		}
	}
	host = rest.Host
	if hosted(strings.TrimPrefix(host, "api.")) {
		host = strings.TrimPrefix(host, "api.")
	}
	return endpoint{rest, host}, nil
}

// Hosts reports whether a git remote's URL may be on the GitHub in use. An ssh
// alias can only be told by its name.
func Hosts(remote string) bool {
	return variable("GITHUB_API_URL") != "" || strings.Contains(strings.ToLower(remote), cmp.Or(strings.ToLower(variable("GH_HOST")), "github"))
}

// hosted tells GitHub's own hosts from an Enterprise Server.
func hosted(host string) bool { return host == publicHost || strings.HasSuffix(host, ".ghe.com") }

func loopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }

func variable(name string) string { return strings.TrimSpace(os.Getenv(name)) }

// Host is what gh and git call the server.
func (t *Transport) Host() string { return t.endpoint.host }

// RESTAddress ends in a slash.
func (t *Transport) RESTAddress() string { return t.endpoint.rest.String() }

// GraphQLAddress is where queries are posted.
func (t *Transport) GraphQLAddress() string { return t.endpoint.graphQL() }

func (e endpoint) graphQL() string {
	return strings.TrimSuffix(e.rest.String(), "v3/") + "graphql"
}

func (e endpoint) serves(address *url.URL) bool {
	return address.Scheme == e.rest.Scheme && strings.EqualFold(address.Host, e.rest.Host)
}

// tokenVariables are those that may hold a token for the server.
func (e endpoint) tokenVariables() []string { return secret.TokenVariables(!hosted(e.host)) }

// outputOf runs a program that prints a token. Its error has the last line that the program complained with.
func outputOf(ctx context.Context, spec process.Spec) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	program, err := process.Unguarded(ctx, spec)
	if err != nil {
		return "", err
	}
	program.WaitDelay = time.Second
	out, err := program.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		complaint := strings.TrimSpace(string(exit.Stderr))
		err = fmt.Errorf("%w: %s", err, complaint[strings.LastIndexByte(complaint, '\n')+1:])
	}
	if errors.Is(err, exec.ErrWaitDelay) {
		err = nil // it has succeeded, and left a helper running
	}
	return strings.TrimSpace(string(out)), err
}
