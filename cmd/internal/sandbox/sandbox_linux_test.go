package sandbox

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pullwork/cmd/internal/testkit"
)

func write(t *testing.T, file, text string) {
	t.Helper()
	testkit.Must(t, os.MkdirAll(filepath.Dir(file), 0o755))
	testkit.Must(t, os.WriteFile(file, []byte(text), 0o755))
}

func TestRefusalsAreFoundHoweverTheOutputIsCut(t *testing.T) {
	for output, want := range map[string]string{
		"ok\n": "",
		"mkdir /a: read-only file system\nFAIL\n":                            "mkdir /a: read-only file system",
		"a: Read-only file system\r\nEROFS: read-only file system, open 'b'": "EROFS: read-only file system, open 'b'",
		strings.Repeat("x", 3*longestLine) + "\nb: Read-only file system\n":  "b: Read-only file system",
	} {
		for _, size := range []int{1, 7, len(output)} {
			var r Refusals
			for part := range slices.Chunk([]byte(output), size) {
				_, _ = r.Write(part)
			}
			got, followed := r.Last()
			testkit.Same(t, "the refusal", got, want)
			testkit.Same(t, "whether more followed", followed, strings.HasSuffix(output, "FAIL\n") || want == "")
		}
	}
}

func TestPathsAreFoundInLinesAndVariables(t *testing.T) {
	for text, want := range map[string]string{
		"sh /tmp/a/check.sh&&make": "/tmp/a/check.sh",
		"sh '/tmp/my a/check.sh'":  "/tmp/my a/check.sh",
		"PATH=/bin:/var/tmp/b:/c":  "/var/tmp/b",
		"--settings=/tmp/c.json":   "/tmp/c.json",
		"URL=file:///tmp/d.git":    "/tmp/d.git",
	} {
		if got := mentioned(text); !slices.ContainsFunc(got, func(path string) bool { return filepath.Clean(path) == want }) {
			t.Errorf("%q mentions %q, and not %s", text, got, want)
		}
	}
	testkit.Same(t, "other paths", mentioned("/tmpfile /home/tmp/a tmp/b"), nil)
}

func TestATrailFollowsLinksAndEndsInACircle(t *testing.T) {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	testkit.Must(t, err)
	for link, to := range map[string]string{"a": "b/c", "b": dir + "/d", "circle": "circle"} {
		testkit.Must(t, os.Symlink(to, filepath.Join(dir, link)))
	}
	steps := trail(dir+"/a/e", 0)
	for _, want := range []string{"a", "b", "d", "d/c/e"} {
		if !slices.Contains(steps, filepath.Join(dir, want)) {
			t.Errorf("%s is not among %q", want, steps)
		}
	}
	testkit.Same(t, "the circle's end", slices.Max(trail(dir+"/circle", 0)), dir+"/circle")
}

func TestCachesAreWhereTheToolsLook(t *testing.T) {
	home := t.TempDir()
	write(t, home+"/bin/go", "#!/bin/sh\n")
	t.Setenv("PATH", home+"/bin")
	write(t, home+"/.config/go/env", "GOMODCACHE="+home+"/modules\nGOCACHE=off\n")
	write(t, home+"/.npmrc", "cache = "+home+"/of-npm\r\n")
	write(t, home+"/of-npm/x", "")
	write(t, home+"/.cargo/registry/x", "")
	var got []string
	for _, path := range Caches([]string{"HOME=" + home, "PIP_CACHE_DIR=" + home + "/of-pip", "CCACHE_DIR=" + home, "DENO_DIR=/"}) {
		got = append(got, strings.TrimPrefix(path, home+"/"))
	}
	want := []string{".cache", "modules", "go/pkg", "of-npm", ".cargo/registry", "of-pip", ".cargo/.package-cache", ".cargo/.package-cache-mutate"}
	testkit.Same(t, "the caches", got, want)
	testkit.Same(t, "those without a home", Caches(nil), nil)
}

func TestWhatSSHIncludesIsCopied(t *testing.T) {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	testkit.Must(t, err)
	write(t, dir+"/config", "# Include other\nInclude "+dir+"/parts/*.conf\n")
	write(t, dir+"/parts/a.conf", "  include policy parts/a.conf\n")
	write(t, dir+"/other", "")
	write(t, dir+"/real", "Port 2\n")
	testkit.Must(t, os.Symlink("real", dir+"/policy"))
	m := copySSHIncludes(dir+"/config", t.TempDir())
	if len(m) != 2 || m[0].path != dir+"/parts/a.conf" || m[1].path != dir+"/real" {
		t.Fatalf("it mounts %q", m)
	}
	copied, _ := os.ReadFile(m[1].args[1])
	testkit.Same(t, "the copy", string(copied), "Port 2\n")
}
