package watch

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"

	"github.com/fsnotify/fsnotify"

	"pullwork/cmd/internal/work/workspace"
)

// A notifier says when something may have changed in some places. It watches
// folders, never files, because a watch on a file ends at a save by rename.
type notifier struct {
	files  *fsnotify.Watcher // nil where the system has none to give, or too few
	places atomic.Pointer[workspace.Places]
	// woken holds a token while there is a change that nobody has looked at.
	woken chan struct{}
	// maxFiles, unless it is 0, bounds the files in all the watched folders.
	maxFiles int
}

// kqueueFiles is how many descriptors watching may take on macOS and the BSDs,
// where it needs one for each file in a watched folder. A process on macOS may
// have as few as 10,240, and serve needs its own.
const kqueueFiles = 2000

func newNotifier(poll bool) *notifier {
	n := &notifier{woken: make(chan struct{}, 1)}
	n.places.Store(&workspace.Places{})
	if poll {
		return n
	}
	if runtime.GOOS != "linux" && runtime.GOOS != "windows" {
		n.maxFiles = kqueueFiles
	}
	if files, err := fsnotify.NewWatcher(); err == nil {
		n.files = files
		go n.listen(files.Events, files.Errors)
	}
	return n
}

func (n *notifier) close() {
	if n.files != nil {
		_ = n.files.Close()
		n.files = nil
	}
}

func (n *notifier) listen(events <-chan fsnotify.Event, failures <-chan error) {
	for {
		select {
		case event, open := <-events:
			if !open {
				return
			}
			if !matters(n.places.Load(), event.Name) {
				continue
			}
		case _, open := <-failures: // such as an overflow, after which anything may have changed
			if !open {
				return
			}
		}
		select {
		case n.woken <- struct{}{}:
		default:
		}
	}
}

// matters reports whether name is one of the places, above one, or in a tree.
func matters(p *workspace.Places, name string) bool {
	leadsTo := func(place string) bool { return within(name, place) }
	if slices.ContainsFunc(p.Files, leadsTo) || slices.ContainsFunc(p.Trees, leadsTo) {
		return true
	}
	return slices.ContainsFunc(p.Trees, func(tree string) bool {
		// Git's lock files, and editors' swap files, are hidden or end so.
		return within(tree, name) && !strings.Contains(name[len(tree):], string(filepath.Separator)+".") && !strings.HasSuffix(name, ".lock")
	})
}

func within(folder, path string) bool {
	rest, ok := strings.CutPrefix(path, folder)
	return ok && (rest == "" || rest[0] == filepath.Separator)
}

// arm watches the places as they are now, and reports whether it could. If it
// cannot watch all it gives up for good, and frees what the rest would hold.
func (n *notifier) arm(p workspace.Places) bool {
	if n.files != nil && !n.watchAll(p) {
		n.close()
	}
	return n.files != nil
}

// watchAll watches a folder before it looks for folders in it, so none that
// appears is missed.
func (n *notifier) watchAll(p workspace.Places) (complete bool) {
	n.places.Store(&p)
	complete = true
	wanted := map[string]bool{}
	files := 0
	add := func(folder string) {
		if wanted[folder] || !complete {
			return
		}
		wanted[folder] = true
		if n.maxFiles > 0 {
			entries, _ := os.ReadDir(folder) // Add reports one that cannot be listed
			files += len(entries)
		}
		complete = files <= n.maxFiles
		if complete {
			err := n.files.Add(folder)
			complete = err == nil || errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
		}
	}
	for _, place := range slices.Concat(p.Files, p.Trees) {
		for _, folder := range above(p.Tops, place) {
			add(folder)
		}
	}
	var addTree func(folder string)
	addTree = func(folder string) {
		add(folder)
		entries, _ := os.ReadDir(folder) // one that cannot be listed has nothing to read either
		for _, entry := range entries {
			if entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
				addTree(filepath.Join(folder, entry.Name()))
			}
		}
	}
	for _, tree := range p.Trees {
		addTree(tree)
	}
	for _, folder := range n.files.WatchList() {
		if !wanted[folder] {
			_ = n.files.Remove(folder) // it may have gone by itself
		}
	}
	return complete
}

// above lists the folders from the nearest of tops down to place's own.
func above(tops []string, place string) []string {
	var folders []string
	for !slices.Contains(tops, place) && place != filepath.Dir(place) {
		place = filepath.Dir(place)
		folders = append(folders, place)
	}
	slices.Reverse(folders)
	return folders
}
