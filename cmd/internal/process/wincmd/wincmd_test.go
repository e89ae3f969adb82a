package wincmd_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"pullwork/cmd/internal/process/wincmd"
)

// The shims that npm writes are tested under Wine, with npm's own.
func TestABatchFileThatOnlyPassesItsArgumentsOnIsAShim(t *testing.T) {
	for text, want := range map[string]wincmd.Shim{
		`@"%~dp0\..\tool.exe" %*`:                           {Program: `C:\100% R&D\..\tool.exe`},
		"@echo off\r\nnode \"%~dp0cli.js\" --quiet %*\r\n":  {Program: "node", Args: []string{`C:\100% R&D\cli.js`, "--quiet"}},
		"@SETLOCAL\n\n  \"D:\\Program Files\\a.exe\"  %*\n": {Program: `D:\Program Files\a.exe`},
	} {
		got, isShim := wincmd.ReadShim(text, `C:\100% R&D`)
		if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); !isShim || diff != "" {
			t.Errorf("%q: %s", text, diff)
		}
	}
}

func TestABatchFileThatDoesMoreIsNoShim(t *testing.T) {
	for _, text := range []string{
		"", "echo %*", `call "%~dp0a.cmd" %*`, `"%~dp0a.exe"`, `"%~dp0a.exe" %* --last`, `"%~dp0a.exe" >log %*`,
		`"%APPDATA%\a.exe" %*`, `"%~dp0a.exe" %1 %*`, `"%_prog%" %*`, `"%~dp0a.exe" & "%~dp0b.exe" %*`,
		"set KEY=1\n\"%~dp0a.exe\" %*", "\"%~dp0a.exe\" %*\nexit /b 0",
	} {
		if shim, isShim := wincmd.ReadShim(text, `C:\bin`); isShim {
			t.Errorf("%q is read as %v", text, shim)
		}
	}
}

func TestABatchFilesArgumentsAreQuotedUnlessTheyArePlain(t *testing.T) {
	got, err := wincmd.Batch(`C:\R&D\a.cmd`, []string{"--fast", "a=b", "a&b", "", `a b\`})
	want := `/s /c ""C:\R&D\a.cmd" --fast "a=b" "a&b" "" "a b\\""`
	if err != nil || !strings.HasSuffix(got, want) {
		t.Errorf("got %s and %v", got, err)
	}
}

func TestWhatCmdWouldChangeIsRefused(t *testing.T) {
	for _, arg := range []string{"%", "!", "^", `"`, "a\nb", "a\rb", strings.Repeat("a", 8191)} {
		if line, err := wincmd.Batch("a.cmd", []string{arg}); err == nil {
			t.Errorf("got %.80s", line)
		}
	}
	if line, err := wincmd.Batch(`C:\%OS%\a.cmd`, nil); err == nil {
		t.Errorf("got %s", line)
	}
}

func TestEveryArgumentOfAnMSYSProgramIsQuoted(t *testing.T) {
	got := wincmd.MSYS([]string{`C:\Git\sh.exe`, "*.go", "it's", `say "a\\b"`, "", `C:\a b\`, "@file"})
	want := `"C:\Git\sh.exe" "*.go" "it's" "say \"a\\\\b\"" "" C":\\a b\\" "@file"`
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestSyntaxThatOnlyShReadsIsFound(t *testing.T) {
	for line, want := range map[string]string{
		"go vet ./...; go test ./...":            ";",
		"pytest -k 'not slow'":                   "'",
		"make -j $JOBS":                          "$JOBS",
		`notify "$KIWI_MESSAGE"`:                 "$KIWI_MESSAGE",
		"npm ci && npm test":                     "",
		`powershell -c "$a = 'b'; exit $a"`:      "",
		`set PATH=a;%PATH% && echo it's C$\here`: "",
	} {
		if got := wincmd.ShSyntax(line); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}
