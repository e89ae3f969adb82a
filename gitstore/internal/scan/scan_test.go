package scan

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func TestWalkGivesEveryFileInOrder(t *testing.T) {
	root := t.TempDir()
	want := []string{"d/a-b", "d/a.b", "d/a/b", "d/a0", "d/e/f/g"}
	for i := range 2*batch + 1 {
		want = append(want, fmt.Sprint("d/", i))
	}
	for i := range 60 {
		want = append(want, fmt.Sprintf("d/team%d/epic%d/page", i%7, i))
	}
	for _, name := range append(want, "d/.git/HEAD", "other") {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, nil, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	files, err := Walk(root, "d")
	slices.Sort(want)
	if err != nil || !slices.EqualFunc(files, want, func(f *File, path string) bool { return f.Path == path && f.Kind == Regular }) {
		t.Errorf("got %d files, %v; want %d in order", len(files), err, len(want))
	}
}

func TestAStampIsReliableOnlyAfterItsClockTicked(t *testing.T) {
	for _, c := range []struct {
		changed, now time.Duration
		want         bool
	}{
		{time.Second + 1, time.Second + 5*time.Millisecond, false},
		{time.Second + 1, 2 * time.Second, true},
		{time.Second, 2 * time.Second, false},
		{time.Second, 4 * time.Second, true},
		{0, time.Hour, false},
	} {
		if got := (Stamp{Changed: int64(c.changed)}).ReliableAt(time.Unix(0, int64(c.now))); got != c.want {
			t.Errorf("changed at %v, now %v: %v", c.changed, c.now, got)
		}
	}
}
