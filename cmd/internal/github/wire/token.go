package wire

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"pullwork/cmd/internal/process"
	"pullwork/cmd/internal/secret"
)

// A credential finds a client's token: in the environment, else from the token command, else from gh.
//
// What the command prints is put in the environment. So the process's other clients use it too,
// every program that starts later inherits it, and no file has it.
type credential struct {
	endpoint endpoint

	mu sync.Mutex
	// ofGh is gh's token, once that has been asked for.
	ofGh string
}

// commandTurn is held while the token command runs, so that requests which are refused together renew only once.
var commandTurn sync.Mutex

func (e endpoint) tokenInEnvironment() string { return secret.Token(!hosted(e.host)) }

// known returns the token if it has been found, or else "".
func (c *credential) known() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return cmp.Or(c.endpoint.tokenInEnvironment(), c.ofGh)
}

func (c *credential) get(ctx context.Context) (string, error) {
	token := c.known()
	if token == "" {
		var err error
		token, err = c.renew(ctx, "")
		if err != nil {
			return "", err
		}
	}
	if !usable(token) {
		return "", &Error{Message: "there is no usable token for " + c.endpoint.host, Hint: loginHint}
	}
	return token, nil
}

func usable(token string) bool {
	return token != "" && !strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' })
}

// renew looks for another token than old. It returns old if there is none.
func (c *credential) renew(ctx context.Context, old string) (string, error) {
	if secret.TokenCommand() != "" {
		return c.endpoint.replaceToken(ctx, old)
	}
	if token := c.endpoint.tokenInEnvironment(); token != "" {
		return token, nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.ofGh != old {
		return c.ofGh, nil
	}
	token, err := outputOf(ctx, process.Spec{Args: []string{"gh", "auth", "token", "--hostname=" + c.endpoint.host}})
	if err == nil && usable(token) {
		secret.Used(token)
		c.ofGh = token
	}
	return c.ofGh, nil
}

// replaceToken puts the token command's token in the place of old, unless that has been done meanwhile.
func (e endpoint) replaceToken(ctx context.Context, old string) (string, error) {
	commandTurn.Lock()
	defer commandTurn.Unlock()
	if token := e.tokenInEnvironment(); token != old {
		return token, nil
	}
	holders := slices.DeleteFunc(e.tokenVariables(), func(name string) bool { return variable(name) != old })
	if old == "" {
		holders = holders[:1]
	}
	// A command that calls gh must not be handed the old token back, and one that calls this tool must not recur.
	shell := process.Shell(secret.TokenCommand(), "")
	shell.Env = slices.DeleteFunc(shell.Env, func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return name == secret.CommandVariable || slices.Contains(holders, name)
	})
	token, err := outputOf(ctx, shell)
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	if err == nil && !usable(token) {
		err = errors.New("it printed something other than one token")
	}
	if err != nil {
		return "", &Error{
			Message: "the command in " + secret.CommandVariable + " gave no token: " + secret.Hide(err.Error()),
			Hint:    "run it by hand, and see that it prints a token and nothing else", Passing: true,
		}
	}
	secret.Used(old, token)
	for _, name := range holders {
		_ = os.Setenv(name, token) // it fails only on a zero byte, which a usable token lacks
	}
	return token, nil
}

// Token returns the token if it has been found, or else "".
func (t *Transport) Token() string { return t.credential.known() }

// InstallationPrefix starts the token of an app's installation, and that of Actions.
const InstallationPrefix = "ghs_"

// IsAppsToken reports whether the token that has been found is an installation's.
func (t *Transport) IsAppsToken() bool { return strings.HasPrefix(t.Token(), InstallationPrefix) }

// ExpiredHint is the way out when GitHub does not accept the token.
func (t *Transport) ExpiredHint() string {
	switch {
	case secret.TokenCommand() != "":
		return "the token is wrong or has expired: have the command in " + secret.CommandVariable + " print a new one"
	case t.IsAppsToken():
		return RenewalHint
	}
	return "the token is wrong or has expired: " + loginHint
}

// RenewalHint says how a run outlives an app's token.
const RenewalHint = "an app's token lasts an hour: set " + secret.CommandVariable + " to a command that prints a new one"

// KeepTokenFresh runs the token command, if there is one, now and then every 20 minutes until stop is called.
// Agents, checks and git then start with most of a token's hour before them, though no request has been refused.
// warn is told of the first of each series of failures.
func KeepTokenFresh(ctx context.Context, warn func(error)) (stop func()) {
	const renewAfter, lookEvery = 20 * time.Minute, 30 * time.Second
	at, err := findEndpoint()
	if err != nil || secret.TokenCommand() == "" {
		return func() {}
	}
	ctx, cancel := context.WithCancel(ctx)
	var renewed time.Time
	failing := false
	renewIfDue := func() {
		if time.Since(renewed) < renewAfter {
			return
		}
		_, err := at.replaceToken(ctx, at.tokenInEnvironment())
		if err == nil {
			renewed = time.Now().Round(0) // by the wall clock, since a token ages while the machine sleeps
		} else if !failing && ctx.Err() == nil {
			warn(err)
		}
		failing = err != nil
	}
	renewIfDue()
	var renewing sync.WaitGroup
	renewing.Go(func() {
		for sleep(ctx, lookEvery) == nil {
			renewIfDue()
		}
	})
	return func() {
		cancel()
		renewing.Wait()
	}
}
