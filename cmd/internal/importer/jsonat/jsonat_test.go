package jsonat

import (
	"encoding/json"
	"slices"
	"testing"
)

func TestSizeCountsEntriesAndFieldsAtAnyDepth(t *testing.T) {
	for text, want := range map[string]Size{
		`[]`:                                {},
		`{"a": [1, 2, [ ]], "b": {}}`:       {Entries: 3, Fields: 2},
		`["a,b:[", "\",", {"c": null}]`:     {Entries: 3, Fields: 1},
		"{\"a\": [1]}\n{\"a\": [2, 3]}\n":   {Entries: 3, Fields: 2},
		"{\"a\": \"cut\n{\"a\": \"1,2,3\"}": {Fields: 2},
	} {
		if got := Whole(text).Size(); got != want {
			t.Errorf("%s: got %+v, want %+v", text, got, want)
		}
	}
}

func FuzzPartsAgreeWithTheStandardLibrary(f *testing.F) {
	f.Add(`[1, -2.5e3,"a\"]" ,[[],{}],null,{"a" : "}\\"}]`)
	f.Add("{\"a\\u0062\":true,\r\n\"\": [1],\"c\":{\"d\":\":\"}}")
	f.Add(`[{"a`)
	f.Fuzz(func(t *testing.T, text string) {
		var parts []string
		fields := map[string]string{}
		for name, part := range Whole(text).Parts() {
			parts = append(parts, part.Text)
			fields[name] = part.Text
		}
		var list []json.RawMessage
		if Whole(text).IsArray() && json.Unmarshal([]byte(text), &list) == nil {
			if !slices.EqualFunc(parts, list, func(part string, raw json.RawMessage) bool { return part == string(raw) }) {
				t.Errorf("got %q, want %q", parts, list)
			}
		}
		var object map[string]json.RawMessage
		if Whole(text).IsObject() && json.Unmarshal([]byte(text), &object) == nil {
			for name, raw := range object {
				if fields[name] != string(raw) {
					t.Errorf("%q: got %q, want %q", name, fields[name], raw)
				}
			}
		}
	})
}
