package surface

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "add what is new to the listing")

// A listing is a set of facts.
type listing map[string]bool

func (l listing) add(words ...string) {
	l[strings.Join(strings.Fields(strings.Join(words, " ")), " ")] = true
}

func (l listing) without(other listing) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(l)), func(line string) bool { return other[line] })
}

func TestListing(t *testing.T) {
	t.Parallel()
	src := loadSource(t)
	for name, derive := range map[string]func(*testing.T, source, listing){
		"commands": commandsAndFlags, "json": commandResults, "settings": settings,
		"rest": routes, "mcp": tools, "codes": codes,
	} {
		t.Run(name, func(t *testing.T) {
			found := listing{}
			derive(t, src, found)
			check(t, reconcile(filepath.Join("testdata", "listing", name+".txt"), found, *update))
		})
	}
}

// reconcile compares a file with what was found. With write it records
// additions, but never while a recorded line is missing.
func reconcile(file string, found listing, write bool) error {
	data, err := os.ReadFile(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	recorded := listing{}
	for line := range strings.Lines(string(data)) {
		recorded.add(line)
	}
	if gone := recorded.without(found); len(gone) > 0 {
		return fmt.Errorf("users rely on these lines of %s, which no longer hold; keep them working:\n%s", file, strings.Join(gone, "\n"))
	}
	added := found.without(recorded)
	switch {
	case len(added) == 0:
		return nil
	case write:
		return os.WriteFile(file, []byte(strings.Join(found.without(nil), "\n")+"\n"), 0o644)
	}
	return fmt.Errorf("%s lacks these lines; to promise them for good, run `go test ./cmd/internal/dev/surface -run Listing -update`:\n%s",
		file, strings.Join(added, "\n"))
}

func TestAnUpdateAddsLinesAndDropsNone(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name            string
		found           listing
		write           bool
		complaint, file string
	}{
		{"the same", listing{"b": true}, false, "", "b\n"},
		{"an addition", listing{"a": true, "b": true}, false, "-update", "b\n"},
		{"a recorded addition", listing{"a": true, "b": true}, true, "", "a\nb\n"},
		{"a break", listing{"a": true}, false, "no longer hold", "b\n"},
		{"a break with -update", listing{"a": true}, true, "no longer hold", "b\n"},
	} {
		file := filepath.Join(t.TempDir(), "listing.txt")
		check(t, os.WriteFile(file, []byte("b\n"), 0o644))
		err := reconcile(file, c.found, c.write)
		if (err == nil) != (c.complaint == "") || err != nil && !strings.Contains(err.Error(), c.complaint) {
			t.Errorf("%s: got %v, want %q", c.name, err, c.complaint)
		}
		if data, _ := os.ReadFile(file); string(data) != c.file {
			t.Errorf("%s: the file is %q, want %q", c.name, data, c.file)
		}
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
