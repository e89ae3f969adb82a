package objects

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/storage/filesystem"
	"github.com/go-git/go-git/v5/storage/filesystem/dotgit"

	"pullwork/gitstore/internal/git"
)

// indexBytesPerProcess is how much pack index go-git loads in the time that one
// git process takes.
const indexBytesPerProcess = 256 << 10

// A Store reads one repository for the length of one command. It is not for
// concurrent use.
type Store struct {
	commonDir string
	git       func(args ...string) git.Cmd

	shape     *shape
	processes int64 // how often git was asked in place of opening the store
	storage   *filesystem.ObjectStorage
	commits   map[plumbing.Hash]*commit
	trees     map[plumbing.Hash][]byte
	treeBytes int
	diffs     map[treePair][]string
}

// New returns a Store that has opened nothing yet. command prepares a call of
// git in the repository.
func New(commonDir string, command func(args ...string) git.Cmd) *Store {
	return &Store{commonDir: commonDir, git: command}
}

// Close closes the pack files.
func (s *Store) Close() {
	if s.storage != nil {
		_ = s.storage.Close() // they were only read
		s.storage = nil
	}
}

// IsID reports whether text is an object's full name, as git prints it.
func IsID(text string) bool { return (len(text) == 40 || len(text) == 64) && isHex(text) }

func isHex(text string) bool { return strings.Trim(text, "0123456789abcdef") == "" }

// shape is what makes git see another history than the commits themselves tell.
type shape struct{ shallow, replaced string }

func (s *Store) readShape() *shape {
	if s.shape != nil {
		return s.shape
	}
	read := func(name string) []byte {
		data, _ := os.ReadFile(filepath.Join(s.commonDir, name)) // usually absent
		return data
	}
	replaced := read("info/grafts")
	_ = fs.WalkDir(os.DirFS(s.commonDir), "refs/replace", func(name string, _ fs.DirEntry, _ error) error {
		if value := read(name); len(value) > 0 {
			replaced = append(append(replaced, name...), value...)
		}
		return nil
	})
	packed := read("packed-refs")
	mark := []byte(" refs/replace/")
	if bytes.Contains(packed, mark) {
		for line := range bytes.Lines(packed) {
			if bytes.Contains(line, mark) {
				replaced = append(replaced, line...)
			}
		}
	}
	if len(read("reftable/tables.list")) > 0 {
		// Should this fail, so does every other question.
		refs, _ := s.git("for-each-ref", "refs/replace/").Output(context.Background())
		replaced = append(replaced, refs...)
	}
	s.shape = &shape{string(read("shallow")), string(replaced)}
	return s.shape
}

// Shape is text that changes whenever the history behind a commit's name may
// have: when the clone is cut or deepened, or objects are replaced.
func (s *Store) Shape() string {
	shape := s.readShape()
	return shape.shallow + "\x00" + shape.replaced
}

// Shallow reports whether the clone's history is cut off.
func (s *Store) Shallow() bool { return s.readShape().shallow != "" }

// open reports whether go-git should take the question about this object.
func (s *Store) open(id string) bool {
	if s.storage != nil {
		return true
	}
	if len(id) != 2*len(plumbing.ZeroHash) || s.readShape().replaced != "" {
		return false
	}
	s.processes++
	if s.processes*indexBytesPerProcess < s.indexBytes() {
		return false
	}
	s.storage = filesystem.NewObjectStorageWithOptions(
		dotgit.New(osfs.New(s.commonDir)), cache.NewObjectLRU(8*cache.MiByte), filesystem.Options{KeepDescriptors: true})
	s.commits = map[plumbing.Hash]*commit{}
	s.trees = map[plumbing.Hash][]byte{}
	s.diffs = map[treePair][]string{}
	return true
}

func (s *Store) indexBytes() (total int64) {
	entries, _ := os.ReadDir(filepath.Join(s.commonDir, "objects", "pack")) // none is none
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".idx") {
			if info, err := entry.Info(); err == nil {
				total += info.Size()
			}
		}
	}
	return total
}

// read returns an object's content, through go-git.
func (s *Store) read(kind plumbing.ObjectType, id plumbing.Hash) ([]byte, error) {
	object, err := s.storage.EncodedObject(kind, id)
	if err != nil {
		return nil, err
	}
	if kind != plumbing.AnyObject && object.Type() != kind {
		return nil, fmt.Errorf("%s is no %s", id, kind)
	}
	reader, err := object.Reader()
	if err != nil {
		return nil, err
	}
	data := make([]byte, object.Size())
	_, err = io.ReadFull(reader, data)
	return data, errors.Join(err, reader.Close())
}
