// Package vocabulary translates between one board's own words and the neutral
// ones: its keys, its statuses and its priorities. No table changes once it is made.
package vocabulary

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"pullwork/markdown/internal/neutral"
	"pullwork/markdown/internal/wording"
)

// Keys knows what a board calls each neutral key.
type Keys struct {
	byName map[string]neutral.Key // folded
	own    [neutral.KeyCount][]string
}

// NewKeys takes the board's own names, listed under the names of the neutral keys.
func NewKeys[Words ~[]string](own map[string]Words) (*Keys, error) {
	keys := &Keys{byName: make(map[string]neutral.Key, 64)}
	for k := neutral.KeyID; k < neutral.KeyBlockReason; k++ {
		for name := range strings.FieldsSeq(k.Spellings()) {
			keys.byName[wording.Fold(name)] = k
		}
	}
	for _, listedUnder := range slices.Sorted(maps.Keys(own)) {
		k := neutral.KeyNamed(listedUnder)
		if k == neutral.KeyOther {
			return nil, wording.Unknown("key", listedUnder, neutral.KeyNames(neutral.KeyCount))
		}
		keys.own[k] = own[listedUnder]
		for _, name := range keys.own[k] {
			if err := CheckKeyName(name); err != nil {
				return nil, err
			}
			keys.byName[wording.Fold(name)] = k
		}
	}
	return keys, nil
}

// CheckKeyName refuses a name that could not be written as a key without quotes.
func CheckKeyName(name string) error {
	for i, r := range name {
		inWord := unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_'
		joinsWords := i > 0 && strings.ContainsRune("-. ", r)
		if !inWord && !joinsWords {
			return fmt.Errorf("%q cannot be a key: use letters, digits, _ and -", wording.Shorten(name))
		}
	}
	if name == "" || len(name) > 128 {
		return errors.New("a key needs a name of 1 to 128 bytes")
	}
	return nil
}

// Of returns the key that a name in any spelling means, or KeyOther.
func (keys *Keys) Of(name string) neutral.Key {
	k, _ := wording.Lookup(keys.byName, name)
	return k
}

// Matches reports whether a name in a page means the key k. All keys without a neutral
// meaning are KeyOther, so there it must also be a spelling of other.
func (keys *Keys) Matches(name string, k neutral.Key, other string) bool {
	if keys.Of(name) != k {
		return false
	}
	return k != neutral.KeyOther || wording.Fold(name) == wording.Fold(other)
}

// IsProse is [neutral.Key.IsProse] for the key that a name means.
func (keys *Keys) IsProse(name string) bool { return keys.Of(name).IsProse() }

// Own returns the board's own names for a key, or nil if it lists none.
func (keys *Keys) Own(k neutral.Key) []string { return keys.own[k] }

// HasOwn reports whether the board has a name of its own for a key.
func (keys *Keys) HasOwn(k neutral.Key) bool { return len(keys.own[k]) > 0 }

// Name returns the name under which a key is added to a page.
func (keys *Keys) Name(k neutral.Key) string {
	if keys.HasOwn(k) {
		return keys.own[k][0]
	}
	return k.Name()
}
