package config

import (
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"pullwork/cmd/internal/github"
)

func TestTemplateSetsOnlyTheBoardTheCommandsAndTheGaps(t *testing.T) {
	text := string(Template("my: tasks", "", []string{"Needs QA", "#1\nodd"}, Suggested{Check: "make test # all"}))
	got := mustParse(t, text)
	if got.Accept.Drifted == "" || got.Accept.MissingBase == "" {
		t.Errorf("the gaps are not accepted: %+v", got.Accept)
	}
	want := defaults()
	want.Board.Board, want.Accept.Drifted, want.Accept.MissingBase = "my: tasks", got.Accept.Drifted, got.Accept.MissingBase
	want.Accept.Siblings = got.Accept.Siblings
	want.Check = "make test # all"
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}

	// What it shows commented out is valid, and is the default.
	uncommented := regexp.MustCompile(`(?m)^# ([a-z_]+:|  )`).ReplaceAllString(text, "$1")
	want.Target, want.HandoffDir, want.Check = "main", ".kiwi/state/handoffs", "make test # all"
	want.Board.Statuses = map[string]string{"Needs QA": "backlog", "#1\nodd": "backlog"}
	want.GitHub = GitHub{Repo: github.Repo{Owner: "owner", Name: "name"}, Project: 7, Ready: []string{"ready"}}
	if diff := cmp.Diff(want, mustParse(t, uncommented)); diff != "" {
		t.Error(diff)
	}
}

func TestSetKeyKeepsEveryOtherByte(t *testing.T) {
	for before, want := range map[string]string{
		"":                                       "claims_remote: origin\n",
		"# claims_remote: x\ngrace: 1m":          "# claims_remote: x\ngrace: 1m\nclaims_remote: origin\n",
		"\ufeffgrace: 1m\r\n":                    "\ufeffgrace: 1m\r\nclaims_remote: origin\r\n",
		"  grace: 1m\n":                          "  grace: 1m\n  claims_remote: origin\n",
		"Claims-Remote:   'a #b'  # why \r\n#\n": "Claims-Remote:   origin  # why \r\n#\n",
		"claims_remote: # none\ngrace: 1m\n":     "claims_remote: origin # none\ngrace: 1m\n",
		utf16(t, "claims_remote: é # é\n"):       utf16(t, "claims_remote: origin # é\n"),
	} {
		if got, err := SetKey([]byte(before), "claims_remote", "origin"); string(got) != want || err != nil {
			t.Errorf("%q: got %q, %v, want %q", before, got, err, want)
		}
	}
}

func TestSetKeyRefusesWhatItWouldBreak(t *testing.T) {
	for _, c := range [][2]string{
		{"{grace: 1m}\n", "origin"},
		{"{claims_remote: a, grace: 1m}\n", "origin"},
		{"claims_remote:\n  old\n", "origin"},
		{"grace: [\n", "origin"},
		{"", "--mirror"},
	} {
		if got, err := SetKey([]byte(c[0]), "claims_remote", c[1]); err == nil {
			t.Errorf("%q: got %q, want an error", c, got)
		}
	}
}

func TestSetKeyWritesAnyValueAsText(t *testing.T) {
	template := Template("tasks", "", nil, Suggested{})
	rapid.Check(t, func(t *rapid.T) {
		data := template
		for range 2 {
			value := strings.TrimSpace(rapid.StringMatching(`[a-z0-9@*#~"'{é][ -~é]{0,12}|null|true`).Draw(t, "value"))
			var err error
			if data, err = SetKey(data, "claims_remote", value); err != nil {
				t.Fatal(err)
			}
			if c, fault := parse(data); fault != nil || c.ClaimsRemote != value || !strings.HasPrefix(string(data), string(template)) {
				t.Fatalf("read back %q, %v", c.ClaimsRemote, fault)
			}
		}
	})
}
