package client

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/tailscale/hujson"
	"pgregory.net/rapid"
)

// settingsText draws an object with the keys that set-up looks for, in any layout.
func settingsText(t *rapid.T, keys ...string) string {
	gap := func() string {
		return rapid.SampledFrom([]string{"", " ", "\n\t", "\r\n    ", " // note\n", "/* pull-work hooks agent claude */"}).Draw(t, "gap")
	}
	var members []string
	for _, key := range rapid.SliceOfDistinct(rapid.SampledFrom(keys), rapid.ID).Draw(t, "keys") {
		var value string
		switch key {
		case "hooks":
			value = settingsText(t, "SessionStart", "PreToolUse", "Stop")
		case "SessionStart", "PreToolUse", "Stop":
			value = "[" + rapid.SampledFrom([]string{"", `{"hooks":[]}`, `{},`}).Draw(t, "list") + gap() + "]"
		default:
			value = `1.50`
		}
		members = append(members, gap()+`"`+key+`":`+gap()+value+gap())
	}
	return "{" + strings.Join(members, ",") + gap() + "}"
}

func withoutLayout(text []byte) []byte {
	return bytes.Join(bytes.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t\r\n,", r) }), nil)
}

func isSubsequence(part, whole []byte) bool {
	for _, b := range whole {
		if len(part) > 0 && part[0] == b {
			part = part[1:]
		}
	}
	return len(part) == 0
}

func TestHooksAreAddedOnceAndAllElseStays(t *testing.T) {
	add := hooks("claude", "PreToolUse", "Edit")
	rapid.Check(t, func(t *rapid.T) {
		old := []byte(settingsText(t, "hooks", "model", "z"))
		edited, err := add(old)
		if err != nil || !isSubsequence(withoutLayout(old), withoutLayout(edited)) || json.Valid(old) && !json.Valid(edited) {
			t.Fatalf("%s\nbecame\n%s\n%v", old, edited, err)
		}
		if again, err := add(edited); err != nil || !bytes.Equal(again, edited) {
			t.Fatalf("%s\nbecame\n%s\n%v", edited, again, err)
		}
		root, err := hujson.Parse(edited)
		if err != nil {
			t.Fatal(err)
		}
		for _, event := range []string{"SessionStart", "PreToolUse"} {
			if list := root.Find("/hooks/" + event); list == nil || strings.Count(list.String(), "|| exit 1") != 1 {
				t.Fatalf("%s is not hooked once in\n%s", event, edited)
			}
		}
	})
}
