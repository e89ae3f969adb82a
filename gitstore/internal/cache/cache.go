package cache

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"
	"unsafe"

	"pullwork/gitstore/internal/scan"
	"pullwork/gitstore/state"
)

const (
	magic      = "kiwi-cache-1\n"
	headerSize = len(magic) + 4

	smallShelf = "small"
	largeShelf = "large"
	// smallSize is the largest answer on the small shelf.
	smallSize = 16 << 10
)

// build tells this program from every other build of it, or is "" if nothing can.
var build = sync.OnceValue(func() string {
	// Where it exists, this is the running program even after an upgrade
	// replaced its file.
	stamp, err := scan.Identify("/proc/self/exe")
	if err != nil {
		var program string
		program, err = os.Executable()
		if err == nil {
			stamp, err = scan.Identify(program)
		}
	}
	if err != nil {
		return ""
	}
	return fmt.Sprint(stamp)
})

// A Dir is a cache folder. Any number of processes may share the folder, but a
// Dir is not for concurrent use.
type Dir struct {
	path  string
	build string
	mkdir func(shelf string) (fs.FileMode, error)
	grown map[string]bool // shelves written to

	modes map[string]fs.FileMode // of the files on each shelf that was made
}

// Open returns the cache at path. Before the first write to a subfolder, mkdir
// is to make it and say what permissions its files get.
func Open(path string, mkdir func(subfolder string) (fs.FileMode, error)) *Dir {
	return &Dir{path: path, build: build(), mkdir: mkdir, grown: map[string]bool{}, modes: map[string]fs.FileMode{}}
}

// In returns the cache in a clone's state folder.
func In(dir state.Dir) *Dir {
	const folder = "cache"
	return Open(dir.Path(folder), func(subfolder string) (fs.FileMode, error) {
		_, err := dir.Make(folder, subfolder)
		return dir.FileMode(), err
	})
}

// A Key names an answer.
type Key string

// Key returns the name of the answer that depends on exactly these parts.
func (d *Dir) Key(parts ...string) Key {
	var w Writer
	w.String(d.build)
	w.Strings(parts)
	sum := sha256.Sum256(w)
	return Key(hex.EncodeToString(sum[:16]))
}

func checksum(key Key, value []byte) uint32 {
	return crc32.Update(crc32.ChecksumIEEE([]byte(key)), crc32.IEEETable, value)
}

// Get returns the answer under key, if there is an intact one.
func (d *Dir) Get(key Key) (string, bool) {
	data, err := os.ReadFile(filepath.Join(d.path, smallShelf, string(key)))
	if err != nil {
		data, err = os.ReadFile(filepath.Join(d.path, largeShelf, string(key)))
	}
	if err != nil || len(data) < headerSize || string(data[:len(magic)]) != magic {
		return "", false
	}
	value := data[headerSize:]
	if binary.LittleEndian.Uint32(data[len(magic):]) != checksum(key, value) {
		return "", false
	}
	// Nothing else refers to these bytes, and an index is too large to copy.
	return unsafe.String(unsafe.SliceData(value), len(value)), true
}

// Put stores an answer, if it can.
func (d *Dir) Put(key Key, value []byte) {
	shelf := smallShelf
	if len(value) > smallSize {
		shelf = largeShelf
	}
	file, err := d.create(shelf)
	if err != nil {
		return
	}
	_, err = file.Write(binary.LittleEndian.AppendUint32([]byte(magic), checksum(key, value)))
	if err == nil {
		_, err = file.Write(value)
	}
	path := filepath.Join(d.path, shelf, string(key))
	// ext4 writes a file out at once if it is renamed over another, and a miss meanwhile is harmless.
	replaced := shelf == smallShelf && os.Remove(path) == nil
	if errors.Join(err, file.Close()) != nil || os.Rename(file.Name(), path) != nil {
		_ = os.Remove(file.Name())
		return
	}
	if shelf == largeShelf {
		_ = os.Remove(filepath.Join(d.path, smallShelf, string(key))) // Get would find it first
	}
	d.grown[shelf] = d.grown[shelf] || !replaced
}

func (d *Dir) create(shelf string) (*os.File, error) {
	if d.build == "" {
		return nil, errors.New("this build cannot be told from another")
	}
	if d.modes[shelf] == 0 {
		mode, err := d.mkdir(shelf)
		if err != nil {
			return nil, err
		}
		d.modes[shelf] = mode
	}
	file, err := os.CreateTemp(filepath.Join(d.path, shelf), "tmp-")
	if err == nil {
		_ = file.Chmod(d.modes[shelf]) // at worst, other users miss
	}
	return file, err
}

// Now returns the time by the clock that stamps files, which on a network file
// system is not this machine's. It is zero if the cache cannot be written.
func (d *Dir) Now() time.Time {
	file, err := d.create(smallShelf)
	if err != nil {
		return time.Time{}
	}
	info, err := file.Stat()
	if errors.Join(err, file.Close(), os.Remove(file.Name())) != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// Remember returns the answer under key, working it out and storing it if need
// be. A failure is never stored.
func (d *Dir) Remember(key Key, work func(*Writer) error) (*Reader, error) {
	if value, ok := d.Get(key); ok {
		return NewReader(value), nil
	}
	var w Writer
	if err := work(&w); err != nil {
		return nil, err
	}
	d.Put(key, w)
	return NewReader(string(w)), nil
}
