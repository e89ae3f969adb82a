package remote

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"strings"
	"time"
	"unicode"

	"pullwork/gitstore"
	"pullwork/gitstore/internal/disk"
	"pullwork/gitstore/internal/leasefile"
	"pullwork/gitstore/internal/refs"
	"pullwork/gitstore/internal/refstore"
	"pullwork/selection"
)

// A record's ref spells out its item or, for another file, its path. So even a
// lease that cannot be read says what it holds.
const (
	refPrefix     = "refs/kiwi/"
	itemRefPrefix = refPrefix + "item/"
	pathRefPrefix = refPrefix + "path/"
	// longestRefName leaves room for ".lock" in a file name of 255 bytes.
	longestRefName = 200
)

func refOf(path, item string) string {
	if item == "" && strings.HasPrefix(path, refPrefix) {
		return path // the stand-in for a ref that names nothing
	}
	prefix := pathRefPrefix
	key := path
	if item != "" {
		prefix = itemRefPrefix
		key = item
	}
	var name strings.Builder
	for _, c := range []byte(key) {
		if plainInRef(c) {
			name.WriteByte(c)
		} else {
			fmt.Fprintf(&name, "%%%02x", c)
		}
	}
	if name.Len() > longestRefName {
		return prefix + "=" + disk.Digest(key, 40)
	}
	return prefix + name.String()
}

// plainInRef reports whether a byte needs no escape. Capitals do, for servers whose file
// system ignores case.
func plainInRef(c byte) bool {
	letter := c >= 'a' && c <= 'z'
	digit := c >= '0' && c <= '9'
	punctuation := c == '-' || c == '_'
	return letter || digit || punctuation
}

// ownRef is the ref in which a record belongs.
func ownRef(e *leasefile.Entry) string { return refOf(e.Record.Path, e.Record.Item) }

// publishedRef is where the remote has the record, which an edit of the page's
// id can make another ref than it now belongs in.
func publishedRef(e *leasefile.Entry) string { return cmp.Or(e.Remote.Ref, ownRef(e)) }

// recordFrom reads what a remote holds in ref. That is input like any other.
func recordFrom(ref string, document refstore.Document) (selection.Record, error) {
	if document.Problem != "" {
		return selection.Record{}, errors.New(document.Problem)
	}
	file, err := leasefile.Decode(document.Data)
	if err != nil {
		return selection.Record{}, err
	}
	record, holdersValid := selection.Received(file.Record, wellFormed)
	badPath := !fs.ValidPath(record.Path) || gitstore.IsPrivate(record.Path)
	lacksID := record.Item != "" && record.ID == ""
	switch {
	case record.Empty() || badPath || lacksID:
		return selection.Record{}, errors.New("it names no file of the repository")
	case refOf(record.Path, record.Item) != ref:
		return selection.Record{}, errors.New("its content is about a different path than its name")
	case !holdersValid:
		return selection.Record{}, errors.New("its holder's name, clone or branch is malformed")
	}
	return record, nil
}

// wellFormed reports whether a holder names its clone, and has a name and a branch that
// are safe to print and to give to git.
func wellFormed(h selection.Holder) bool {
	if h.Clone == "" || strings.ContainsFunc(h.Actor, unicode.IsControl) {
		return false
	}
	return h.Branch == "" || h.Branch[0] != '-' && refs.ValidName(refs.BranchPrefix+h.Branch)
}

// standInTerm is how long a stand-in lasts without the remote being read again.
const standInTerm = 24 * time.Hour

// standIn holds the path of a ref that cannot be read. known is the record that
// the ref held before, if any.
func standIn(ref, commit string, known selection.Record, problem error, now time.Time) selection.Record {
	key := gitstore.Key{Path: known.Path, ID: known.ID, Item: known.Item}
	if known.Path == "" {
		key = keyOfRef(ref)
	}
	return selection.Record{Path: key.Path, ID: key.ID, Item: key.Item, Revision: commit, Lease: &selection.Lease{
		Holder:    selection.Holder{Actor: "remote:unreadable-lease", Clone: "unknown"},
		ClaimedAt: now, ExpiresAt: now.Add(standInTerm),
		Problem: "the claims remote's " + ref + " cannot be read: " + problem.Error(),
	}}
}

// keyOfRef reads from a ref's name what it holds. Where that names no file, the ref is the path.
func keyOfRef(ref string) gitstore.Key {
	name, err := url.PathUnescape(ref[strings.LastIndexByte(ref, '/')+1:])
	switch {
	case err != nil:
	case refOf("", name) == ref:
		return gitstore.Key{Path: ref, ID: name, Item: name}
	case refOf(name, "") == ref && fs.ValidPath(name):
		return gitstore.Key{Path: name}
	}
	return gitstore.Key{Path: ref}
}
