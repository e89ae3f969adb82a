package runner_test

import (
	"fmt"
	"strings"
	"testing"
)

// Each pass and each landing reads an index of about 3 MB. The agents note the memory of the
// run, which is the parent of their guard.
func TestALoopKeepsNoPageIndex(t *testing.T) {
	const items, warmUp = 24, 6
	r := board(t)
	for i := range 300 {
		r.Page(fmt.Sprint("old-", i), "status: done", fmt.Sprint("title: ", i, strings.Repeat(" word", 2000)))
	}
	for i := range items {
		r.Page(fmt.Sprint("new-", i), "status: todo", fmt.Sprint("title: Item ", i))
	}
	r.Commit("Plan more")
	script := `grep RssAnon /proc/$(cut -d' ' -f4 /proc/$PPID/stat)/status; touch $KIWI_ITEM; git pull-work done; git add -A; git commit -qm "$KIWI_ITEM"`
	res := r.Run("run", "--land", "--no-check", "--json", "--", "sh", "-c", script).Want(t, 0)
	seen := strings.Split(res.Stderr, "RssAnon:")[1:]
	if len(seen) != items {
		t.Fatalf("%d agents ran: %s", len(seen), res)
	}
	var early, last int
	for at, text := range seen {
		_, err := fmt.Sscan(text, &last)
		if check(t, err); at < warmUp {
			early = max(early, last)
		}
	}
	if t.Logf("%d kB, and then %d kB", early, last); last > 2*early {
		t.Error("the run's memory grows with each item")
	}
}
