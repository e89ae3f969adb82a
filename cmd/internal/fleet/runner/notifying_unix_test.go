//go:build unix

package runner_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"pullwork/cmd/internal/testkit"
)

const keepEvents = `cat >> "$SIGNS/events"`

// An event has the fields of both kinds.
type event struct {
	Event, ID, Kind, Message, Hint, Text, Stopped, Reason string

	Landed   int
	NeedsYou int `json:"needs_you"`
	ExitCode int `json:"exit_code"`
}

func (s steered) events() (events []event, names []string) {
	s.t.Helper()
	text, _ := os.ReadFile(filepath.Join(s.signs, "events"))
	for line := range strings.Lines(string(text)) {
		var e event
		check(s.t, json.Unmarshal([]byte(line), &e))
		events = append(events, e)
		names = append(names, strings.Join(strings.Fields(e.Event+" "+e.Kind+" "+e.ID), " "))
	}
	return events, names
}

func (s steered) awaitsEvents(count int) {
	s.t.Helper()
	eventually(s.t, "an event", func() bool {
		events, _ := s.events()
		return len(events) >= count
	})
}

// wantEvents returns the events, which may come in any order but for the last.
func (s steered) wantEvents(want ...string) []event {
	s.t.Helper()
	events, names := s.events()
	slices.Sort(names[:max(0, len(names)-1)])
	if !slices.Equal(names, want) {
		s.t.Fatalf("the events are %q, want %q", names, want)
	}
	return events
}

func TestEachNewNeedIsToldOnceAndTheEndLast(t *testing.T) {
	s := steerable(t, "old", "asks", "fails", "lands")
	s.Actor("agent:z").OK("claim", "old")
	s.Actor("agent:z").OK("ask", "old", "Asked before the run")
	const token = "tok-9f8e7d6c5b4a39281706"
	s.Repo = s.With("DEPLOY_TOKEN=" + token)
	s.night(`case $KIWI_ITEM in
		asks) git pull-work ask '$(touch "$SIGNS/hacked"); or '"$DEPLOY_TOKEN?";;
		fails) echo half > half.txt; echo "$DEPLOY_TOKEN"; exit 1;;
		*) finish;; esac`, "--attempts", "1", "--notify", keepEvents).ends(3)

	events := s.wantEvents("needs_you failed fails", "needs_you question asks", "ended")
	if end := events[2]; end.Landed != 1 || end.NeedsYou != 3 || end.ExitCode != 3 || end.Reason != "items_failed" {
		t.Errorf("the end is %+v", end)
	}
	for _, e := range events {
		if strings.Contains(e.Message+e.Text, token) || e.Event != "ended" && !strings.Contains(e.Hint, e.ID) {
			t.Errorf("the event is %+v", e)
		}
	}
	if _, err := os.Stat(filepath.Join(s.signs, "hacked")); err == nil {
		t.Error("the agent's text was run")
	}
}

func TestANeedThatComesBackIsToldAgain(t *testing.T) {
	s := steerable(t, "a")
	run := s.night(`git pull-work ask "Which?"`, "--wait", "--notify", keepEvents)
	s.awaitsEvents(1)
	s.OK("answer", "a", "That one")
	s.awaitsEvents(2)
	s.OK("stop")
	run.ends(0)
	if end := s.wantEvents("needs_you question a", "needs_you question a", "ended")[2]; end.Stopped != "asked" {
		t.Errorf("the end is %+v", end)
	}
}

func TestAPausedRunIsToldOfAndCanBeStopped(t *testing.T) {
	s := steerable(t, "a", "b", "c", "d")
	run := s.night("exit 1", "--notify", keepEvents)
	s.awaitsEvents(1)
	s.OK("stop")
	run.ends(0)
	if events, _ := s.events(); !strings.Contains(events[0].Message, "paused") || events[len(events)-1].Stopped != "asked" {
		t.Errorf("the events are %+v", events)
	}
}

func TestTheEndIsToldAfterASignalAndAfterAFault(t *testing.T) {
	s := steerable(t, "a")
	run := s.night("up; sleep 600", "--notify", keepEvents)
	s.awaits("a")
	check(t, run.Process.Signal(syscall.SIGTERM))
	run.ends(143)
	s.Run("run", "--notify", keepEvents, "--", "no-such-program").Want(t, 2)
	if events := s.wantEvents("ended", "needs_you failed", "ended"); events[1].ExitCode != 143 || events[2].Reason != "command_not_found" {
		t.Errorf("the events are %+v", events)
	}
}

func TestANotifierThatFailsOrHangsIsAWarning(t *testing.T) {
	for line, want := range map[string]string{
		"echo no route >&2; exit 7":                               "the notify command exited 7: no route",
		`[ $KIWI_EVENT = ended ] || { trap '' TERM; sleep 600; }`: "the notify command was stopped after 10s",
	} {
		t.Run(want, func(t *testing.T) {
			s := steerable(t, "a", "b")
			s.night(`[ $KIWI_ITEM = a ] && exec git pull-work ask "Which?"; finish`, "--notify", line).ends(0)
			s.hasOnTarget("b.txt")
			if warnings := s.report().Warnings; len(warnings) != 1 || warnings[0].Message != want {
				t.Errorf("the warnings are %+v", warnings)
			}
		})
	}
}

func TestTheManualsNotificationsArrive(t *testing.T) {
	s := steerable(t, "a", "b")
	testkit.NeedProgram(t, "curl")
	manual := s.In(testkit.Root(t)).Read("docs/steering.md")
	lines := regexp.MustCompile(`--notify '(.*)'\n`).FindAllStringSubmatch(manual, -1)
	posted := make(chan event, 8)
	chat := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var e event
		if body, _ := io.ReadAll(r.Body); r.Header.Get("Content-Type") == "application/json" && json.Unmarshal(body, &e) == nil {
			posted <- e
		}
	}))
	defer chat.Close()
	standIn := "#!/bin/sh\nprintf '%s|' \"$@\" >> \"$SIGNS/desktop\"\n"
	check(t, os.WriteFile(filepath.Join(s.signs, "notify-send"), []byte(standIn), 0o700)) //nolint:gosec // it has to run
	s.Repo = s.With("CHAT_WEBHOOK=" + chat.URL)
	for _, line := range lines {
		s.start(`git pull-work ask 'Say "which"?'`, "--worktree", "--notify", `PATH="$SIGNS:$PATH"; `+line[1]).ends(0)
	}

	desktop, err := os.ReadFile(filepath.Join(s.signs, "desktop"))
	check(t, err)
	testkit.Same(t, "on the desktop", string(desktop),
		`--|pull-work|a needs you (question): Say "which"?|--|pull-work|The run has ended. 0 items landed. Needs you: 1.|`)
	if len(posted) != 2 {
		t.Fatalf("the chat got %d messages", len(posted))
	}
	testkit.Same(t, "in the chat", (<-posted).Text, `b needs you (question): Say "which"?`)
}

func TestWorkThatTheRunWillReturnByItselfNeedsNobody(t *testing.T) {
	s := steerable(t, "a", "b")
	const forgetful = `if [ $KIWI_ITEM = a ] || [ -e b.txt ]; then finish; else await check; echo b > b.txt; git pull-work done b; fi`
	run := s.start(forgetful, "--land", "--jobs", "2", "--notify", keepEvents, "--check", agentWords+"up check; await go")
	eventually(t, "the failure's record", func() bool { return strings.Contains(s.OK("log", "b").Stdout, "failed") })
	testkit.Same(t, "the needs", len(s.report().NeedsYou), 0)
	s.say("go")
	run.ends(0)
	testkit.Same(t, "what landed", s.wantEvents("ended")[0].Landed, 2)
}

func TestNoReportInAGoodNightAsksForAPerson(t *testing.T) {
	ids := strings.Fields("a b c d e f g h i j k l")
	s := steerable(t, ids...)
	run := s.night("finish", "--jobs", "4", "--notify", keepEvents)
	eventually(t, "an event", func() bool {
		if needs := s.report().NeedsYou; len(needs) > 0 {
			t.Fatalf("the needs are %+v", needs)
		}
		told, _ := s.events()
		return len(told) > 0
	})
	run.ends(0)
	testkit.Same(t, "what landed", s.wantEvents("ended")[0].Landed, len(ids))
}
