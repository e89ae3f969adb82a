package pages

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"pullwork/gitstore"
	"pullwork/gitstore/internal/cache"
	"pullwork/gitstore/internal/scan"
	"pullwork/gitstore/workfile"
	"pullwork/markdown"
)

// pagesPerLag is how many pages an index must hold for each one that it may lag
// behind by. Reading that one again costs less than writing out the others.
const pagesPerLag = 500

var errLinkedFolder = errors.New("a link to a folder, which the board does not follow")

// A workFile is a page in a worktree, and its entry in that worktree's index.
type workFile struct {
	path string
	// stamp is zero unless the file is sure to be unchanged while it stays so.
	stamp scan.Stamp
	// blob is the name that git would give the file, and empty if it is
	// unreadable. unixBlob is its name with CRLF as LF, if it has any.
	blob, unixBlob string
	parse          parse
	kind           scan.Kind
	// inArea is what the dialect said of the path when the file was parsed.
	inArea bool
	// sparse marks a page that git keeps out of the worktree.
	sparse bool
}

// is reports whether the file is that blob, as git may have checked it out.
func (f *workFile) is(blob string) bool { return blob != "" && (blob == f.blob || blob == f.unixBlob) }

// A scanner reads the pages that worktrees hold, by way of an index in the cache.
type scanner struct {
	dialect *markdown.Dialect
	cache   *cache.Dir
	scope   scope
	// main is the main worktree, whose index a new worktree starts from.
	main string

	// scanned has the result of each worktree's latest scan, by its root.
	scanned map[string][]workFile
	// places has the position of each id in that result. It is built on demand.
	places map[string]map[string]int
}

func (s *scanner) indexKey(root string, digits int) cache.Key {
	return s.scope.boardKey("index", root, strconv.Itoa(digits))
}

func (s *scanner) loadIndex(root string, digits int) []workFile {
	stored, _ := s.cache.Get(s.indexKey(root, digits))
	r := cache.NewReader(stored)
	files := make([]workFile, r.Int())
	for i := range files {
		files[i] = workFile{
			path:  r.Text(),
			stamp: scan.Stamp{Size: int64(r.Uint()), Modified: int64(r.Uint()), Changed: int64(r.Uint()), Inode: r.Uint()},
			blob:  r.Text(), unixBlob: r.Text(), parse: parse(r.Text()), kind: scan.Kind(r.Uint()), inArea: r.Bool(),
		}
	}
	return files
}

func (s *scanner) saveIndex(root string, digits int, files []workFile) {
	size := 0
	for i := range files {
		f := &files[i]
		size += len(f.path) + len(f.blob) + len(f.unixBlob) + len(f.parse) + 40
	}
	w := make(cache.Writer, 0, size)
	w.Int(len(files))
	for i := range files {
		f := &files[i]
		w.String(f.path)
		w.Uint(uint64(f.stamp.Size))
		w.Uint(uint64(f.stamp.Modified))
		w.Uint(uint64(f.stamp.Changed))
		w.Uint(f.stamp.Inode)
		w.String(f.blob)
		w.String(f.unixBlob)
		w.String(string(f.parse))
		w.Uint(uint64(f.kind))
		w.Bool(f.inArea)
	}
	s.cache.Put(s.indexKey(root, digits), w)
}

// workFiles returns a worktree's pages, by path. Every file is listed and
// stat'ed each time; the index only spares reading those that did not change.
// digits is the length of the repository's object names.
func (s *scanner) workFiles(root string, digits int) ([]workFile, error) {
	dir := s.dialect.Dir()
	if !workfile.StaysInside(root, dir) {
		return nil, fmt.Errorf("%s is a link that leads %w", dir, gitstore.ErrOutside)
	}
	var index []workFile
	var loading sync.WaitGroup
	loading.Go(func() {
		index = s.loadIndex(root, digits)
		if len(index) > 0 || s.main == root {
			return
		}
		// A new worktree has mostly the main one's blobs, and so its parses.
		index = s.loadIndex(s.main, digits)
		for i := range index {
			index[i].stamp = scan.Stamp{}
		}
	})
	listed, err := scan.Walk(root, dir)
	loading.Wait()
	if err != nil {
		return nil, err
	}

	files, stale := s.matchIndex(root, listed, index)
	lag := len(index) - len(files)
	if len(stale) > 0 {
		// Taken before any read, so that an edit after the read is later than it.
		now := s.cache.Now()
		before := make([]workFile, len(stale))
		inParallel(len(stale), func(from, to int) {
			buffer := make([]byte, 16<<10)
			for i := from; i < to; i++ {
				f := &files[stale[i].at]
				before[i] = *f
				s.refresh(f, root, stale[i].file, digits, buffer)
				if f.blob != "" && stale[i].file.Stamp.ReliableAt(now) {
					f.stamp = stale[i].file.Stamp
				}
			}
		})
		for i := range stale {
			if before[i].parse == "" {
				lag += 2 // it is new, which also hid a removal from the difference in length
			} else if before[i] != files[stale[i].at] {
				lag++
			}
		}
	}
	if lag > len(files)/pagesPerLag {
		s.saveIndex(root, digits, files)
	}
	s.scanned[root] = files
	delete(s.places, root)
	return files, nil
}

// A staleFile is one that must be read, because it may have changed since it was indexed.
type staleFile struct {
	at   int
	file *scan.File
}

// matchIndex returns the pages among the listed files, each with its entry in the index, if any.
func (s *scanner) matchIndex(root string, listed []*scan.File, index []workFile) (files []workFile, stale []staleFile) {
	files = make([]workFile, 0, len(listed))
	folder := ""
	inArea := false
	for _, file := range listed {
		if dir, _ := path.Split(file.Path); dir != folder {
			folder = dir
			inArea = s.dialect.InArea(file.Path)
		}
		for len(index) > 0 && index[0].path < file.Path {
			index = index[1:]
		}
		entry := workFile{path: file.Path, inArea: inArea}
		if len(index) > 0 && index[0].path == file.Path && index[0].inArea == inArea {
			entry = index[0]
		}
		if entry.stamp != file.Stamp || entry.stamp == (scan.Stamp{}) {
			if !s.belongs(root, file) {
				continue
			}
			stale = append(stale, staleFile{len(files), file})
		}
		files = append(files, entry)
	}
	return files, stale
}

// belongs reports whether a file is a page, or is in the way of some.
func (s *scanner) belongs(root string, file *scan.File) bool {
	if file.Kind != scan.Folder && s.dialect.IsPage(file.Path) {
		return true
	}
	if file.Kind == scan.Regular || !s.dialect.IsPage(file.Path+"/page.md") {
		return false
	}
	if file.Kind == scan.Link {
		if info, err := os.Stat(filepath.Join(root, file.Path)); err == nil && info.IsDir() {
			file.Err = errLinkedFolder
		}
	}
	return file.Err != nil
}

// refresh reads a file into its entry, and parses it unless the entry had its bytes.
func (s *scanner) refresh(f *workFile, root string, file *scan.File, digits int, buffer []byte) {
	old := *f
	*f = workFile{path: file.Path, kind: file.Kind, inArea: old.inArea}
	full := filepath.Join(root, file.Path)
	var data []byte
	err := file.Err
	switch {
	case err != nil:
	case file.Stamp.Size > markdown.MaxPageSize:
		err = workfile.ErrTooLarge
	case file.Kind == scan.Regular:
		data, err = workfile.ReadRegular(full, buffer)
		if err == nil {
			f.blob = blobID(data, digits)
			if crlf := []byte("\r\n"); bytes.Contains(data, crlf) {
				f.unixBlob = blobID(bytes.ReplaceAll(data, crlf, crlf[1:]), digits)
			}
		}
	default:
		if destination, err := os.Readlink(full); err == nil {
			f.blob = blobID([]byte(filepath.ToSlash(destination)), digits)
		}
		data, err = workfile.Read(root, file.Path)
	}
	switch {
	case err != nil:
		f.parse = encodePage(new(problemPage(s.dialect, f.path, err)))
	case f.kind == scan.Regular && old.kind == scan.Regular && old.blob == f.blob:
		f.parse = old.parse
	default:
		f.parse = encodePage(new(parsePage(s.dialect, f.path, data)))
	}
}

func findFile(files []workFile, path string) *workFile {
	if i, ok := slices.BinarySearchFunc(files, path, func(f workFile, path string) int { return strings.Compare(f.path, path) }); ok {
		return &files[i]
	}
	return nil
}

// inParallel covers 0..n with calls of work, on every processor if n repays that.
func inParallel(n int, work func(from, to int)) {
	const least = 64
	size := max(least, n/runtime.GOMAXPROCS(0)+1)
	var workers sync.WaitGroup
	for from := size; from < n; from += size {
		workers.Go(func() { work(from, min(from+size, n)) })
	}
	work(0, min(size, n))
	workers.Wait()
}
