package cmdline

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/spf13/cobra"

	"pullwork/cmd/internal/work/api"
)

// execute runs a program with one command, and returns its error and hint.
func execute(args ...string) string {
	claim := &cobra.Command{
		Use:  "claim ITEM",
		Args: Arguments(1, 1),
		RunE: func(cmd *cobra.Command, _ []string) error { return RefuseBlank(cmd, "label", "absent") },
	}
	claim.Flags().StringSlice("label", nil, "")
	root := &cobra.Command{Use: "tool", Args: NoSuchCommand, Run: func(*cobra.Command, []string) {}, SilenceErrors: true, SilenceUsage: true}
	root.AddCommand(claim)
	root.SetFlagErrorFunc(FlagError)
	root.SetArgs(args)
	if failure, ok := errors.AsType[*api.Error](root.Execute()); ok {
		return failure.Error() + "; " + failure.Hint.String()
	}
	return ""
}

func TestAMistakeComesWithItsWayOut(t *testing.T) {
	for line, want := range map[string]string{
		"claim a --label x": "",
		"cliam":             "there is no command cliam; did you mean `tool claim`?",
		"claim":             "claim needs more arguments; usage: tool claim ITEM",
		"claim a b":         "claim does not take the argument b; usage: tool claim ITEM",
		"claim a --lable x": "unknown flag: --lable; did you mean --label?",
		"claim a --label=,": "--label is empty; give it a value, or leave it out",
	} {
		if got := execute(strings.Fields(line)...); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestJSONAfterTheDashesIsTheCommandsOwn(t *testing.T) {
	if !AsksForJSON([]string{"run", "--json", "--", "x"}) || AsksForJSON([]string{"run", "--", "x", "--json"}) {
		t.Error("only a --json before -- asks for JSON")
	}
}

func TestOnlyPatienceMayBeZeroOrEndless(t *testing.T) {
	for text, want := range map[string][2]bool{"90s": {true, true}, "0s": {true, false}, NoLimit: {true, false}, "soon": {false, false}} {
		got := [2]bool{new(Patience).Set(text) == nil, new(Limit).Set(text) == nil}
		if got != want {
			t.Errorf("%s is accepted as a Patience and a Limit: %v, want %v", text, got, want)
		}
	}
}

func TestReadTextRefusesWhatItCannotKeep(t *testing.T) {
	for _, c := range []struct{ name, stdin, want string }{
		{"-", "12345", "over the limit"},
		{"-", "a\n\xff", "not UTF-8"},
		{filepath.Join(t.TempDir(), "none"), "", "cannot read"},
	} {
		_, err := ReadText(t.Context(), strings.NewReader(c.stdin), c.name, 4)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
	if text, err := ReadText(t.Context(), strings.NewReader("1234"), "-", 4); text != "1234" {
		t.Errorf("got %q, %v", text, err)
	}
}

func TestReadFileStopsWaitingWithItsContext(t *testing.T) {
	silent, writer := io.Pipe()
	defer writer.Close()
	ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
	defer cancel()
	if _, err := ReadFile(ctx, silent, "-", 4); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}
