package filename

import (
	"strings"

	"pullwork/markdown/internal/wording"
)

// isTaskWord reports whether a name says only that a file is a task, and not which.
func isTaskWord(name string) bool {
	return strings.EqualFold(name, "task") || strings.EqualFold(name, "issue") || strings.EqualFold(name, "ticket")
}

// IsBareTask reports whether a file is called task.md, 02-task.md or the like.
func IsBareTask(path string) bool {
	return isTaskWord(strings.TrimLeft(Stem(path), "0123456789-_. "))
}

// StandsForFolder reports whether a file is the page of a task that has a folder of its own:
// search/task.md, or the first of the numbered files in a numbered folder, 07-search/01-task.md.
func StandsForFolder(folder, path string) bool {
	stem := Stem(path)
	name := strings.TrimLeft(stem, "0123456789-_. ")
	if !isTaskWord(name) {
		return false
	}
	number := strings.Trim(stem[:len(stem)-len(name)], "0-_. ")
	isFirst := number == "" || number == "1"
	return name == stem || isFirst && wording.IsDigits(folder[:1])
}

// HoldsNoTasks reports whether a folder's name says that it is for templates or notes.
func HoldsNoTasks(folder string) bool {
	return anyNamed([]string{folder}, templateFolders+" "+noteFolders)
}
