package api

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"syscall"
	"testing"
	"time"

	"pullwork/cmd/internal/config"
	"pullwork/cmd/internal/testkit"
	"pullwork/gitstore"
	"pullwork/gitstore/pages"
	"pullwork/gitstore/state"
)

func TestACommandIsWordedAsAShellTakesIt(t *testing.T) {
	for want, command := range map[string]Command{
		"git pull-work":                                  Run(""),
		"git pull-work hooks status":                     Run("hooks status"),
		"git pull-work list --all":                       Run("list").With("all"),
		"git pull-work show 'my page.md'":                Run("show", "my page.md"),
		"git pull-work show '$HOME'":                     Run("show", "$HOME"),
		"git pull-work reject a --feedback 'Finish it'":  Run("reject", "a").Set("feedback", "Finish it"),
		"git pull-work reject --feedback Again -- -item": Run("reject", "-item").Set("feedback", "Again"),
		"git pull-work import - --dry-run":               Run("import", "-").With("dry-run"),
	} {
		testkit.Same(t, "the line", command.Line(), want)
	}
}

func TestCommandsMadeFromOneDoNotShareTheirFlags(t *testing.T) {
	base := Run("land").With("a").With("b").With("c")
	first := base.With("push")
	second := base.With("squash")
	testkit.Same(t, "the first", first.Line(), "git pull-work land --a --b --c --push")
	testkit.Same(t, "the second", second.Line(), "git pull-work land --a --b --c --squash")
}

func TestEachFrontEndWordsAHintInItsOwnTerms(t *testing.T) {
	hint := Advise("run %s", Run("next").With("reclaim")).Or(Advise("pass %s", Flag("offline")))
	tools := Wording{
		Command: func(c Command) string { return "the tool " + c.Name },
		Flag:    func(f Flag) string { return "the argument " + string(f) },
	}
	testkit.Same(t, "on the command line", hint.String(), "run `git pull-work next --reclaim`; or pass --offline")
	testkit.Same(t, "as tools", hint.In(tools).String(), "run the tool next; or pass the argument offline")
	for flag, named := range map[Flag]bool{"reclaim": true, "offline": true, "force": false} {
		testkit.Same(t, "names "+flag.String(), hint.Names(flag), named)
	}
}

func TestAHintTakesAnybodysTextAsItIs(t *testing.T) {
	testkit.Same(t, "with no parts", Advise("100%s sure").String(), "100%s sure")
	testkit.Same(t, "in a part", Advise("see %s and %s", Text("%s"), Text("b")).String(), "see %s and b")
	testkit.Same(t, "no words are nil", Advise("%s", Advise("")) == nil, true)
	testkit.Same(t, "nothing, or something", Hint(nil).Or(Advise("wait")).String(), "wait")
}

func TestAnErrorInJSONHasItsHintAsText(t *testing.T) {
	data, err := json.Marshal(Usage("it is wrong", "run %s", Run("help")))
	testkit.Must(t, err)
	testkit.Same(t, "JSON", string(data), "{\"error\":\"it is wrong\",\"reason\":\"bad_usage\",\"hint\":\"run `git pull-work help`\"}")

	var read Error
	testkit.Must(t, json.Unmarshal(data, &read))
	testkit.Same(t, "the hint", read.Hint.String(), "run `git pull-work help`")
}

func TestEveryErrorGetsAKindAndAReasonHoweverItIsWrapped(t *testing.T) {
	for _, c := range []struct {
		err    error
		kind   Kind
		reason Reason
	}{
		{Fail(NotHolder, ReasonLeaseLost, "lost", ""), NotHolder, ReasonLeaseLost},
		{gitstore.ErrNotRepository, Invalid, ReasonNotARepository},
		{gitstore.ErrNoCommits, Unverified, ReasonNoCommits},
		{gitstore.ErrNoTarget, Unverified, ReasonTargetUnreachable},
		{gitstore.ErrOutside, Invalid, ReasonBadPath},
		{pages.ErrNoBoard, Unverified, ReasonBoardUnreadable},
		{errors.Join(gitstore.ErrOutside, pages.ErrNoBoard), Unverified, ReasonBoardUnreadable},
		{&config.Error{File: "config.yaml", Line: 2, Message: "no such key"}, Invalid, ReasonBadConfig},
		{&state.Error{Path: "claims", Err: state.ErrDamaged}, Unverified, ReasonClaimsNotEnabled},
		{context.Canceled, Internal, ReasonInterrupted},
		{errors.New("unforeseen"), Internal, ReasonInternalError},
	} {
		got := AsError(fmt.Errorf("while reading: %w", c.err))
		testkit.Same(t, "the kind of "+c.err.Error(), got.Kind, c.kind)
		testkit.Same(t, "the reason of "+c.err.Error(), got.Reason, c.reason)
	}
}

func TestUnusableStateHasTheWayOutThatFitsItsCause(t *testing.T) {
	for cause, want := range map[error]string{
		state.ErrDamaged:     "doctor --repair",
		state.ErrNewerFormat: "upgrade",
		state.ErrLockTimeout: "holds the lock",
		syscall.ENOSPC:       "disk space",
		fs.ErrPermission:     "kiwi writable",
	} {
		failure := StateFailure(&state.Error{Path: "kiwi/claims/a.json", Err: cause})
		testkit.Same(t, "the phrase that scripts match", failure.Message, "claims not enabled")
		if !strings.Contains(failure.Hint.String(), want) {
			t.Errorf("the hint for %v lacks %q: %s", cause, want, failure.Hint)
		}
	}
}

func TestAFailedWriteSaysWhetherThePageHasGone(t *testing.T) {
	testkit.Must(t, WriteFailure("a.md", nil))
	for cause, want := range map[error]Reason{
		fs.ErrNotExist:      ReasonNotFound,
		fs.ErrPermission:    ReasonWriteFailed,
		gitstore.ErrOutside: ReasonBadPath,
		NegativeLimit():     ReasonBadUsage,
	} {
		testkit.Same(t, cause.Error(), AsError(WriteFailure("a.md", cause)).Reason, want)
	}
}

func TestASpanHasItsLargestUnitOrTwo(t *testing.T) {
	for d, want := range map[time.Duration]string{
		0:                             "0s",
		59 * time.Second:              "59s",
		time.Minute:                   "1m",
		time.Hour - 10*time.Second:    "1h",
		90 * time.Minute:              "1h30m",
		47 * time.Hour:                "47h",
		48*time.Hour - 10*time.Second: "2d",
		71 * time.Hour:                "2d",
	} {
		testkit.Same(t, d.String(), Span(d), want)
	}
}

func TestTheEndOfALeaseHasItsDateUnlessThatIsToday(t *testing.T) {
	now := time.Date(2026, 6, 19, 9, 0, 0, 0, time.Local)
	for later, want := range map[time.Duration]string{
		12 * time.Minute: "until 09:12 (in 12m)",
		16 * time.Hour:   "until Jun 20 01:00 (in 16h)",
		0:                "until 09:00 (lapsed 0s ago)",
		-time.Hour:       "until 08:00 (lapsed 1h ago)",
	} {
		testkit.Same(t, later.String(), Until(now.Add(later), now), want)
	}
}
