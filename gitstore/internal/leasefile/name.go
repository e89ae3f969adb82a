package leasefile

import (
	"path"
	"strings"

	"pullwork/gitstore/internal/disk"
	"pullwork/selection"
)

// A lease file is named <hint>.<path><item><actor>.json, the last three as
// hashes. So one listing of the folder finds the leases of a path, an item or
// an actor, and a claim reads one file however many there are.
const (
	suffix      = ".json"
	pathDigits  = 16
	itemDigits  = 8
	actorDigits = 8
	keyDigits   = pathDigits + itemDigits + actorDigits
)

func nameOf(record *selection.Record) string {
	const longestHint = 40
	stem := strings.TrimSuffix(path.Base(record.Path), path.Ext(record.Path))
	hint := strings.Map(letterOrDash, strings.ToLower(stem))
	hint = strings.Trim(hint[:min(len(hint), longestHint)], "-")
	key := PathHash(record.Path) + disk.Digest(record.Item, itemDigits) + disk.Digest(record.Principal(), actorDigits)
	return "lease-" + hint + "." + key + suffix
}

func letterOrDash(r rune) rune {
	letter := r >= 'a' && r <= 'z'
	digit := r >= '0' && r <= '9'
	if letter || digit {
		return r
	}
	return '-'
}

// keyIn returns the part of a file's name where the hashes belong.
func keyIn(name string) string {
	stem := strings.TrimSuffix(name, suffix)
	return stem[strings.LastIndexByte(stem, '.')+1:]
}

// PathHash returns what stands for a path in the name of its lease file.
func PathHash(path string) string { return disk.Digest(path, pathDigits) }

// PathHashIn returns the [PathHash] in a file's name, if it has one.
func PathHashIn(name string) (hash string, ok bool) {
	key := keyIn(name)
	if len(key) < keyDigits {
		return "", false
	}
	return key[:pathDigits], true
}

// A Filter says by a file's name whether it is worth reading.
type Filter func(name string) bool

// All is the [Filter] that passes every lease file.
func All(name string) bool { return strings.HasSuffix(name, suffix) }

// Matching passes every file that may hold the record of one of the paths or items, or
// of the actor. A name in another shape could be anything, so it always passes.
func Matching(paths, items []string, actor string) Filter {
	pathHashes := map[string]bool{}
	for _, path := range paths {
		pathHashes[PathHash(path)] = true
	}
	itemHashes := map[string]bool{}
	for _, item := range items {
		itemHashes[disk.Digest(item, itemDigits)] = item != ""
	}
	actorHash := disk.Digest(actor, actorDigits)
	return func(name string) bool {
		if !All(name) {
			return false
		}
		key := keyIn(name)
		if len(key) != keyDigits {
			return true
		}
		ofActor := actor != "" && key[pathDigits+itemDigits:] == actorHash
		return ofActor || pathHashes[key[:pathDigits]] || itemHashes[key[pathDigits:pathDigits+itemDigits]]
	}
}
