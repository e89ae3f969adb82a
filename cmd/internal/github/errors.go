package github

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	gh "github.com/google/go-github/v93/github"

	"pullwork/cmd/internal/github/wire"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/secret"
)

// Gone reports whether err says that what was asked for is not there, or is hidden from the token.
func Gone(err error) bool {
	return hasStatus(err, http.StatusNotFound) || hasStatus(err, http.StatusGone)
}

func hasStatus(err error, status int) bool {
	e, ok := errors.AsType[*wire.Error](err)
	return ok && e.Status == status
}

// isPassing reports whether err is a failure that time alone may end.
func isPassing(err error) bool {
	failure, ok := errors.AsType[*wire.Error](err)
	return ok && failure.Passing
}

// failure words the error of a request, which tried to do what doing says. It is nil for nil.
func (c *Client) failure(err error, doing string, args ...any) error {
	if err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	e := wire.Error{Message: err.Error(), Hint: "check the network, and GitHub's status", Passing: true, InDoubt: true}
	if known, ok := errors.AsType[*wire.Error](err); ok {
		e = *known
	} else if refusal, ok := errors.AsType[*gh.ErrorResponse](err); ok {
		e = c.refusal(refusal)
	}
	const longest = 400
	e.Message = "cannot " + fmt.Sprintf(doing, args...) + ": " + plain.Clip(plain.Line(secret.HideTokens(e.Message)), longest)
	return &e
}

func (c *Client) refusal(answer *gh.ErrorResponse) wire.Error {
	status := answer.Response.StatusCode
	words := []string{fmt.Sprintf("GitHub answered %d %s", status, cmp.Or(answer.Message, http.StatusText(status)))}
	for _, detail := range answer.Errors {
		words = append(words, cmp.Or(detail.Message, detail.Field+" is "+detail.Code))
	}
	e := wire.Error{Status: status, Message: strings.Join(words, "; ")}
	switch {
	case status == http.StatusUnauthorized:
		e.Hint = c.Wire.ExpiredHint()
		e.Passing = secret.TokenCommand() != "" // it may have a better token soon
	case status == http.StatusForbidden:
		e.Hint = c.forbiddenHint(answer)
	case status == http.StatusNotFound:
		e.Hint = c.notFoundHint(answer.Response)
	case status == http.StatusGone:
		e.Hint = "check that " + c.Repo.String() + " has issues turned on, and that nobody has deleted this one"
	case status == http.StatusUnprocessableEntity:
		e.Hint = "if GitHub gives no reason, it may have treated the request as spam: try again later"
	case status >= http.StatusInternalServerError:
		e.Hint = "try again later"
		e.Passing = true
		e.InDoubt = true
	}
	return e
}
