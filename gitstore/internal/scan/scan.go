package scan

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

// Kind is what sort of thing a name in a folder is.
type Kind uint8

// The kinds.
const (
	Other Kind = iota // a pipe, socket or device, or something unreadable
	Regular
	Link
	Folder
)

// A Stamp is the part of a file's status that an edit changes. The zero Stamp
// vouches for nothing.
type Stamp struct {
	Size, Modified int64
	// Changed is the inode's change time, which no program can set back.
	Changed int64
	Inode   uint64
}

// ReliableAt reports whether any edit made after now, by the file system's clock,
// must give another stamp. Two edits within one tick of that clock do not.
func (s Stamp) ReliableAt(now time.Time) bool {
	tick := 20 * time.Millisecond
	if s.Changed%int64(10*time.Millisecond) == 0 {
		tick = 2 * time.Second // FAT, HFS+ and ext3 keep whole seconds at best
	}
	return s != Stamp{} && s.Changed < now.Add(-tick).UnixNano()
}

// A File is a name below the scanned folder.
type File struct {
	Path  string // from the root, with forward slashes
	Stamp Stamp
	Kind  Kind
	// Err is why the file's status, or the folder's contents, cannot be read.
	Err error
}

// batch is how many names are listed before their status calls start.
const batch = 512

// Walk returns, in the order of their paths, everything below root/dir except
// the folders that it could list. It follows no link below dir, and enters no
// other repository's .git.
func Walk(root, dir string) ([]*File, error) {
	w := walker{root: root, slots: make(chan struct{}, runtime.GOMAXPROCS(0))}
	w.helpers.SetLimit(runtime.GOMAXPROCS(0))
	err := w.walk(dir)
	_ = w.helpers.Wait() // a folder's error is among the files
	if err != nil {
		return nil, err
	}
	return merge(w.batches), nil
}

type walker struct {
	root string
	// slots bound the status calls within large folders, and helpers walk other folders meanwhile.
	slots   chan struct{}
	helpers errgroup.Group

	adding  sync.Mutex
	batches [][]File // each in order
}

func (w *walker) walk(dir string) error {
	batches, err := w.list(dir)
	if err != nil {
		return err
	}
	for _, files := range batches {
		for _, f := range files {
			if f.Kind == Folder && path.Base(f.Path) != ".git" {
				w.enter(f.Path)
			}
		}
		w.add(slices.DeleteFunc(files, func(f File) bool {
			return f.Kind == Folder || errors.Is(f.Err, fs.ErrNotExist)
		}))
	}
	return nil
}

// enter has a helper walk a folder if one is free, and otherwise walks it itself.
func (w *walker) enter(dir string) {
	visit := func() error {
		err := w.walk(dir)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			w.add([]File{{Path: dir, Kind: Folder, Err: err}})
		}
		return nil
	}
	helped := w.helpers.TryGo(visit)
	if !helped {
		_ = visit() // it returns nil
	}
}

func (w *walker) add(files []File) {
	w.adding.Lock()
	defer w.adding.Unlock()
	w.batches = append(w.batches, files)
}

func (w *walker) list(dir string) ([][]File, error) {
	folder, err := openFolder(filepath.Join(w.root, filepath.FromSlash(dir)))
	if err != nil {
		return nil, err
	}
	defer func() { _ = folder.Close() }()
	var running sync.WaitGroup
	defer running.Wait()

	prefix := dir + "/"
	if dir == "." {
		prefix = ""
	}
	var batches [][]File
	for {
		names, err := folder.Readdirnames(batch)
		if errors.Is(err, io.EOF) {
			return batches, nil
		} else if err != nil {
			return nil, err
		}
		files := make([]File, len(names))
		batches = append(batches, files)
		if len(names) < batch {
			describe(folder, prefix, names, files)
			continue
		}
		running.Go(func() {
			w.slots <- struct{}{}
			describe(folder, prefix, names, files)
			<-w.slots
		})
	}
}

func describe(folder *os.File, prefix string, names []string, files []File) {
	slices.Sort(names)
	for i, name := range names {
		f := &files[i]
		f.Path = prefix + name
		f.Stamp, f.Kind, f.Err = lstat(folder, name)
		if f.Kind != Regular {
			f.Stamp = Stamp{} // a link's says nothing of the file behind it
		}
	}
}

// merge puts the batches in one order, moving only pointers.
func merge(batches [][]File) []*File {
	if len(batches) <= 1 {
		var order []*File
		for _, files := range batches {
			order = make([]*File, len(files))
			for i := range files {
				order[i] = &files[i]
			}
		}
		return order
	}
	var left []*File
	var half sync.WaitGroup
	half.Go(func() { left = merge(batches[:len(batches)/2]) })
	right := merge(batches[len(batches)/2:])
	half.Wait()
	order := make([]*File, 0, len(left)+len(right))
	for len(left) > 0 && len(right) > 0 {
		if left[0].Path < right[0].Path {
			order = append(order, left[0])
			left = left[1:]
		} else {
			order = append(order, right[0])
			right = right[1:]
		}
	}
	return append(append(order, left...), right...)
}

// IsBelow reports whether a path with slashes lies inside the folder dir.
func IsBelow(path, dir string) bool {
	return len(path) > len(dir) && path[len(dir)] == '/' && path[:len(dir)] == dir
}
