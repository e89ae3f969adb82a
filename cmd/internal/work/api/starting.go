package api

import (
	"cmp"
	"errors"
	"strings"

	"pullwork/cmd/internal/process"
)

// CannotRun is the Error for what [process.Find] has said of a command. ifMissing is the way out when there is no such file.
func CannotRun(what string, err error, ifMissing Hint) *Error {
	cause := cmp.Or(errors.Unwrap(err), err).Error()
	hint := ifMissing
	if refusal, ok := errors.AsType[*process.Refusal](err); ok {
		cause = refusal.Cause
		hint = Advise("%s", Text(refusal.Remedy))
	}
	return Fail(Invalid, ReasonCommandNotFound, "cannot run "+what+": "+cause, "%s", hint)
}

// CheckLine refuses a line that this system's shell would not run as it is meant. what names it, as in "the check".
func CheckLine(what, line string) error {
	if strings.TrimSpace(line) == "" {
		return nil
	}
	if err := process.CheckLine(line); err != nil {
		return CannotRun(what, err, Hint{})
	}
	return nil
}
