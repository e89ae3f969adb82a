package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// longestModel is far beyond the name of any model.
const longestModel = 200

// CheckModel refuses what cannot be a model's name, such as a text that a client would take for a flag.
func CheckModel(name string) error {
	isOdd := func(r rune) bool { return !unicode.IsGraphic(r) || unicode.IsSpace(r) }
	if name == "" || name[0] == '-' || len(name) > longestModel || strings.ContainsFunc(name, isOdd) {
		return errors.New("write a model's name as its client does: one word that does not start with -")
	}
	return nil
}

// ParseModels reads a ladder. For "off" it is empty, and not nil.
func ParseModels(names []string) ([]string, error) {
	if len(names) == 1 && IsOff(names[0]) {
		return []string{}, nil
	}
	return names, CheckModels(names)
}

// CheckModels refuses a ladder with a name that cannot be a model's, or with one name twice.
func CheckModels(names []string) error {
	for at, name := range names {
		if err := CheckModel(name); err != nil {
			return err
		}
		if slices.Contains(names[:at], name) {
			return errors.New("name each model once, in the order to try them")
		}
	}
	return nil
}

func models(to *[]string) setter {
	return func(e entry) *Error {
		if fault := list(to)(e); fault != nil {
			return fault
		}
		ladder, err := ParseModels(*to)
		if err != nil {
			return e.fault(fmt.Sprintf("cannot be %q", strings.Join(*to, ", ")), err.Error())
		}
		*to = ladder
		return nil
	}
}
