package config

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	"pullwork/selection"
)

// scalar makes a setter from a reader of one value, which is text as written.
func scalar(read func(e entry, text string) *Error) setter {
	return func(e entry) *Error {
		if e.value.Kind != yaml.ScalarNode {
			return e.fault("takes one value", "write it on the key's line, in quotes if it has brackets or a colon")
		}
		return read(e, strings.TrimSpace(e.value.Value))
	}
}

// gitName reads a branch, remote or URL, which git must not take for an option.
func gitName(to *string) setter {
	return scalar(func(e entry, text string) *Error {
		if strings.HasPrefix(text, "-") || strings.ContainsAny(text, "\x00\r\n") {
			return e.fault(fmt.Sprintf("cannot be %q", text), "give a name on one line that does not start with -")
		}
		*to = text
		return nil
	})
}

func boardFolder(to *string) setter {
	return scalar(func(e entry, text string) *Error {
		if text == "" {
			return nil
		}
		*to = path.Clean(strings.ReplaceAll(text, `\`, "/"))
		if first, _, _ := strings.Cut(*to, "/"); !filepath.IsLocal(*to) || strings.EqualFold(first, ".git") {
			return e.fault(fmt.Sprintf("%q is not a folder of the work tree", text), "give a path from the repository's root, such as docs/tasks")
		}
		return nil
	})
}

func folder(to *string) setter {
	return scalar(func(e entry, text string) *Error {
		*to = text
		return expandHome(e, to)
	})
}

func folders(to *[]string) setter {
	return func(e entry) *Error {
		fault := list(to)(e)
		for at := 0; fault == nil && at < len(*to); at++ {
			fault = expandHome(e, &(*to)[at])
		}
		return fault
	}
}

// expandHome puts the user's home in the place of a path's leading ~/.
func expandHome(e entry, path *string) *Error {
	rest, ok := strings.CutPrefix(*path, "~/")
	if !ok {
		return nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return e.fault("starts with ~, but "+err.Error(), "write the path in full")
	}
	*path = filepath.Join(home, rest)
	return nil
}

func duration(to *time.Duration) setter {
	return scalar(func(e entry, text string) *Error {
		d, err := ParseDuration(text)
		if err != nil || d < 0 {
			return e.fault(fmt.Sprintf("cannot be %q", text), "give a duration with its unit, such as 90s, 45m, 1h30m or 7d")
		}
		*to = d
		return nil
	})
}

func count(to *int, least int) setter {
	return scalar(func(e entry, text string) *Error {
		n, err := strconv.Atoi(text)
		if err != nil || n < least {
			return e.fault(fmt.Sprintf("cannot be %q", text), fmt.Sprintf("give a whole number, %d or more", least))
		}
		*to = n
		return nil
	})
}

func countUpTo(to *int, most int) setter {
	return scalar(func(e entry, text string) *Error {
		n, err := strconv.Atoi(text)
		if err != nil || n < 1 || n > most {
			return e.fault(fmt.Sprintf("cannot be %q", text), fmt.Sprintf("give a whole number from 1 to %d", most))
		}
		*to = n
		return nil
	})
}

func boolean(to *bool) setter {
	return scalar(func(e entry, text string) *Error {
		var ok bool
		*to, ok = truth(text)
		if !ok {
			return e.fault(fmt.Sprintf("cannot be %q", text), "write true or false")
		}
		return nil
	})
}

func reason(to *string) setter {
	return scalar(func(e entry, text string) *Error {
		if on, ok := truth(text); !ok {
			*to = text
		} else if on {
			*to = "accepted by " + e.name + " in " + Path
		}
		return nil
	})
}

// list reads a list of values, or one line of them with commas between.
func list(to *[]string) setter {
	return func(e entry) *Error {
		var values []string
		switch {
		case isNull(e.value):
		case e.value.Kind == yaml.ScalarNode && strings.Contains(e.value.Value, "{"):
			values = []string{e.value.Value} // a glob's {a,b} is one value
		case e.value.Kind == yaml.ScalarNode:
			values = strings.Split(e.value.Value, ",")
		case e.value.Kind == yaml.SequenceNode:
			for _, item := range e.value.Content {
				item = resolve(item)
				if item.Kind != yaml.ScalarNode {
					return &Error{Line: item.Line, Message: e.name + " takes a list of plain values", Hint: "put quotes around a value that has brackets or a colon"}
				}
				values = append(values, item.Value)
			}
		default:
			return e.fault("takes a list", "write it as [one, two]")
		}
		for _, v := range values {
			v = strings.TrimSpace(v)
			if v != "" {
				*to = append(*to, v)
			}
		}
		return nil
	}
}

func globs(to *[]string) setter {
	return func(e entry) *Error {
		if fault := list(to)(e); fault != nil {
			return fault
		}
		if err := selection.CheckGlobs(*to); err != nil {
			message, hint, _ := strings.Cut(err.Error(), "; ")
			return e.fault(message, hint)
		}
		for _, glob := range *to {
			if !doublestar.ValidatePattern(glob) {
				return e.fault(fmt.Sprintf("has the broken glob %q", glob), `close each [ and {, or put \ before it`)
			}
		}
		return nil
	}
}

// aliases reads `name: [other, names]` lines, or a list of lists.
func aliases(to *[][]string) setter {
	return func(e entry) *Error {
		if e.value.Kind == yaml.SequenceNode {
			for _, item := range e.value.Content {
				var group []string
				if fault := list(&group)(entry{name: "each entry of aliases", key: item, value: resolve(item)}); fault != nil {
					return fault
				}
				if len(group) < 2 {
					return e.fault("needs two or more names for each person", "write a `name: [other, names]` line for each")
				}
				*to = append(*to, group)
			}
			return nil
		}
		people, fault := e.members(strings.TrimSpace)
		if fault != nil {
			return fault
		}
		for _, person := range people {
			group := []string{person.name}
			if fault := list(&group)(person); fault != nil {
				return fault
			}
			*to = append(*to, group)
		}
		return nil
	}
}

// shellLine reads a command, which may be several lines.
func shellLine(to *string) setter {
	return scalar(func(_ entry, text string) *Error {
		*to = text
		return nil
	})
}

func oneOf(to *string, words ...string) setter {
	return scalar(func(e entry, text string) *Error {
		*to = strings.ToLower(text)
		if !slices.Contains(words, *to) {
			return e.fault(fmt.Sprintf("cannot be %q", text), "write "+strings.Join(words, " or "))
		}
		return nil
	})
}
