// Package workload makes a seeded backlog that is hard to land: chains of blockers, and
// files that many items change at the same place. Tests and the benchmark share it.
package workload

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// Agent is a shell line that does an item's work. It adds the item's line to the end of each
// file that its page lists, keeps both sides of a conflict, and adds a line to $STARTS.
// It takes $WORK_SECONDS.
const Agent = `set -e
echo "$KIWI_ITEM" >>"$STARTS"
for file in $(sed -n 's/^Change //p' "$KIWI_PAGE"); do
	grep -v -e '^<<<<<<<' -e '^=======' -e '^>>>>>>>' "$file" >"$file.new"
	mv "$file.new" "$file"
	grep -qx "$KIWI_ITEM" "$file" || echo "$KIWI_ITEM" >>"$file"
done
sleep "${WORK_SECONDS:-0}"
git pull-work done >/dev/null
git add -A
git commit -qm "Do $KIWI_ITEM"`

// A Backlog is a repository's files, before and after all of its items have landed.
type Backlog struct {
	// Code has no pages. Pages need a commit to be planned at.
	Code map[string]string
	// Lines are the ids that each file has in the end, in any order.
	Lines map[string][]string
	items []item
}

type item struct {
	id, blocker string
	files       []string
}

// New makes so many items. Half change one file, a fifth a second, and a third have a blocker.
func New(seed uint64, items int) Backlog {
	random := rand.New(rand.NewPCG(seed, 0))
	b := Backlog{Lines: map[string][]string{}, Code: map[string]string{"Makefile": "test:\n\t@! grep -r '^<<<<<<<' src\n"}}
	hot := random.Perm(items)[:items/2]
	for n := range items {
		it := item{id: fmt.Sprintf("t%03d", n), files: []string{fmt.Sprintf("src/part%02d.txt", random.IntN(items))}}
		if slices.Contains(hot, n) {
			it.files = append(it.files, "src/hot.txt")
		}
		if random.IntN(5) == 0 {
			it.files = append(it.files, "src/warm.txt")
		}
		if n > 0 && random.IntN(3) == 0 {
			it.blocker = b.items[n-1-random.IntN(min(n, 3))].id
		}
		for _, file := range it.files {
			b.Code[file] = "start\n"
			b.Lines[file] = append(b.Lines[file], it.id)
		}
		b.items = append(b.items, it)
	}
	return b
}

// Pages returns the board, planned at a commit.
func (b Backlog) Pages(base string) map[string]string {
	pages := map[string]string{}
	for _, it := range b.items {
		pages["tasks/"+it.id+".md"] = fmt.Sprintf("---\nstatus: todo\nblocked_by: [%s]\nplanned_base_sha: %q\nplanning_scope_refs: [%s]\n---\n# Item %s\n\nChange %s\n",
			it.blocker, base, strings.Join(it.files, ", "), it.id, strings.Join(it.files, "\nChange "))
	}
	return pages
}

// Missing names a file that does not have exactly its lines, or is "" if all do.
func (b Backlog) Missing(read func(path string) string) string {
	for file, want := range b.Lines {
		if got := slices.Sorted(slices.Values(strings.Fields(read(file)))); !slices.Equal(got, append([]string{"start"}, want...)) {
			return fmt.Sprintf("%s has %v, want %v", file, got, want)
		}
	}
	return ""
}
