package selection

import (
	"path"
	"slices"
	"strings"
	"unicode"
)

// appendLinked adds the items that a link in a page names. Numbers may start
// again in each folder, so of several matches those in the page's own come first.
func (n *names) appendLinked(found []int32, text, page string) []int32 {
	known := len(found)
	found = n.appendMatches(found, text, page)
	if n.isStaleNumber(text, page) {
		return append(found[:known], n.beside(found[known:], page)...)
	}
	if len(found) == known {
		near := slices.Clone(n.nearMatches(strings.ToLower(text)))
		found = append(found, slices.DeleteFunc(near, func(i int32) bool { return n.items[i].Path == page })...)
	}
	if matches := found[known:]; len(matches) > 1 {
		if beside := n.beside(matches, page); len(beside) > 0 {
			return append(found[:known], beside...)
		}
	}
	return found
}

// beside returns those of some items that are in the folder of page.
func (n *names) beside(items []int32, page string) []int32 {
	dir := path.Dir(page)
	return slices.DeleteFunc(slices.Clone(items), func(i int32) bool { return path.Dir(n.items[i].Path) != dir })
}

// isStaleNumber reports whether a link such as 001 is from a count that its page, such as
// calendar/35.md, is no longer part of. CCPM counts each epic's tasks from 001, and later names
// them by their issues. Neither another epic's 001 nor issue 1 is then what the link meant.
func (n *names) isStaleNumber(text, page string) bool {
	if len(text) < 2 || text[0] != '0' || !isDigits(text) {
		return false
	}
	own := trimExtension(strings.ToLower(path.Base(page)))
	if !isDigits(own) || own[0] == '0' || path.Dir(page) == n.board {
		return false
	}
	// A count that has passed 099 has no zeros in front either.
	_, outgrown := n.byID[n.key("0"+strings.Repeat("9", len(text)-1))]
	return !outgrown
}

func isDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// nearMatches finds items as people name them where ids come from file names: T4
// for T04-add-sso, "task 4" for 004-add-sso, or by the path that a page had
// before it moved to another folder.
func (n *names) nearMatches(text string) []int32 {
	if stem := trimExtension(text); stem != text {
		named := n.byName[path.Base(stem)]
		if len(named) == 0 || !standsForFolder(&n.items[named[0]]) {
			return named
		}
		return n.appendWithID(nil, path.Base(path.Dir(stem)))
	}
	numbers, whole := leadingNumbers(text)
	if !whole {
		return nil
	}
	n.indexNumbers()
	return n.byNumber[numbers[len(numbers)-1]]
}

func (n *names) indexNumbers() {
	if n.byNumber != nil {
		return
	}
	n.byNumber = map[string][]int32{}
	for i := range n.items {
		numbers, _ := leadingNumbers(strings.ToLower(n.items[i].ID))
		for _, number := range numbers {
			n.byNumber[number] = append(n.byNumber[number], int32(i))
		}
	}
}

// leadingNumbers returns the numbers with which a name opens, each with all that
// is before it: "m1" and "m1 t4" for m1-t04-tables. They lose their zeros, and a
// prefix that only says "task". whole reports whether the name has no more.
func leadingNumbers(name string) (numbers []string, whole bool) {
	const longestPrefix = 12
	name = strings.TrimLeft(name, "#")
	for _, word := range [...]string{"task", "ticket", "issue"} {
		name = strings.TrimPrefix(name, word)
	}
	for key := ""; len(numbers) < 3; key += " " {
		name = strings.TrimLeft(name, "-_ #")
		rest := strings.TrimLeftFunc(name, unicode.IsLetter)
		letters := name[:len(name)-len(rest)]
		if key == "" {
			rest = strings.TrimLeft(rest, "-_ ")
		}
		digits := rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789."))]
		suffix := rest[len(digits):] // the b of 37b
		if end := strings.IndexAny(suffix, "-_ "); end >= 0 {
			suffix = suffix[:end]
		}
		if strings.HasSuffix(digits, ".") {
			suffix = ""
		}
		if digits == "" || len(letters) > longestPrefix || len(suffix) > 1 {
			return numbers, false
		}
		name = rest[len(digits)+len(suffix):]
		key += letters + strings.TrimLeft(strings.TrimRight(digits, "."), "0") + suffix
		numbers = append(numbers, key)
		if name == "" {
			return numbers, true
		}
	}
	return numbers, false
}
