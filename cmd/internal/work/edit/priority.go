package edit

import (
	"strconv"

	"pullwork/cmd/internal/work/board"
	"pullwork/markdown"
)

// Priorities are those that an item on the board can be given, the highest first. For any other,
// the board would write its nearest word.
func Priorities(b board.Board) []int {
	var all []int
	for priority := 1; priority <= 5; priority++ {
		files, inFiles := b.(board.Files)
		if !inFiles || hasPriority(files.Dialect(), priority) {
			all = append(all, priority)
		}
	}
	return all
}

func hasPriority(d *markdown.Dialect, priority int) bool {
	path := d.Folders()[0] + "/page.md"
	page, err := d.Set(path, []byte("---\ntitle: Page\n---\n"), markdown.Change{Key: "priority", Values: []string{strconv.Itoa(priority)}})
	if err != nil {
		return false
	}
	item, err := d.Parse(path, page)
	return err == nil && item.Priority == priority
}
