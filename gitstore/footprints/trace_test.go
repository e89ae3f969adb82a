package footprints

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"
)

func TestATraceIsReadAsItGrows(t *testing.T) {
	const events = `{"event":"start","sid":"1","time":"2026-01-01T00:00:00.5Z","argv":["git","-C","stash","-c","a=b","stash","pop"]}
{"event":"start","sid":"2","time":"2026-01-01T00:00:01Z","argv":["git","status"]}
not an event
{"event":"def_repo","sid":"1","worktree":"main"}
{"event":"def_repo","sid":"1","worktree":"submodule"}
{"event":"cmd_name","sid":"1","name":"stash","hierarchy":"commit/stash"}
{"event":"cmd_name","sid":"2","name":"status","hierarchy":"status"}
{"event":"exit","sid":"2","time":"2026-01-01T00:00:02Z","code":0}
{"event":"exit","sid":"1","time":"2026-01-01T00:00:03Z","code":1}
`
	file := filepath.Join(t.TempDir(), "trace")
	for cut := range len(events) {
		var trace Trace
		for _, text := range []string{events[:cut], events} {
			if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
			if err := trace.Read(file, func(c Command) bool { return c.Verb == "stash" }); err != nil {
				t.Fatal(err)
			}
		}
		if len(trace.Commands) != 1 {
			t.Fatalf("cut at %d: %+v", cut, trace.Commands)
		}
		got := trace.Commands[0]
		want := Command{Session: "1", Verb: "stash", Args: []string{"pop"}, Within: []string{"commit"}, Dir: "main", Began: got.Began, Ended: got.Ended, Failed: true}
		if !reflect.DeepEqual(got, want) || got.Ended.Sub(got.Began).Seconds() != 2.5 {
			t.Fatalf("cut at %d: %+v", cut, got)
		}
	}
}
