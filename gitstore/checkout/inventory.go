package checkout

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/gob"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pullwork/gitstore/internal/git"
)

// inventoryFile is in a checkout's git folder. Without it, every file is written anew.
const inventoryFile = "kiwi-inventory-v1"

// An inventory is what a commit has, and how git wrote that in a checkout.
type inventory struct {
	Commit string
	// Settings is a digest of what decides, from outside the commit, how git writes files.
	Settings [sha256.Size]byte
	// Inputs is a digest of the files that the named folders were made from, or zero if that is not known.
	Inputs [sha256.Size]byte
	// Entries are by path, with slashes. The top folder is ".".
	Entries map[string]entry

	reftable bool
}

// An entry is a file, a link, a folder or a submodule.
type entry struct {
	// Mode and Object are git's.
	Mode, Object string
	Stamp        stamp
}

const (
	folderMode    = "040000"
	submoduleMode = "160000"
)

func (e entry) tracked() bool     { return e.Mode != "" }
func (e entry) isFolder() bool    { return e.Mode == folderMode }
func (e entry) isSubmodule() bool { return e.Mode == submoduleMode }

// isFile counts a link as a file.
func (e entry) isFile() bool { return e.tracked() && !e.isFolder() && !e.isSubmodule() }

func (e entry) sameContent(other entry) bool { return e.Mode == other.Mode && e.Object == other.Object }

// A stamp changes when its file does. A folder's has only its mode, and that of a missing file is zero.
type stamp struct {
	Mode           fs.FileMode
	Size, Modified int64
}

func stampOf(info fs.FileInfo) stamp {
	if info.IsDir() {
		return stamp{Mode: info.Mode()}
	}
	return stamp{info.Mode(), info.Size(), info.ModTime().UnixNano()}
}

func stampAt(top, name string) stamp {
	info, err := os.Lstat(filepath.Join(top, filepath.FromSlash(name)))
	if err != nil {
		return stamp{}
	}
	return stampOf(info)
}

// stampAll notes how the entries are now, in the checkout at top.
func (inv inventory) stampAll(top string) {
	for name, e := range inv.Entries {
		e.Stamp = stampAt(top, name)
		inv.Entries[name] = e
	}
}

// digest changes with any of the chosen files.
func (inv inventory) digest(chosen func(file string) bool) [sha256.Size]byte {
	var files []string
	for name, e := range inv.Entries {
		if e.isFile() && chosen(name) {
			files = append(files, name+"\x00"+e.Object)
		}
	}
	slices.Sort(files)
	return sha256.Sum256([]byte(strings.Join(files, "\x00")))
}

// ask is git in the repository itself, since the checkout may be in any state.
func (c Checkout) ask(args ...string) git.Cmd {
	return git.Cmd{Dir: c.CommonDir, Args: args, Env: []string{"GIT_DIR=" + c.CommonDir}}
}

// list returns a commit's inventory, without stamps.
func (c Checkout) list(ctx context.Context, commit string) (inventory, error) {
	inv := inventory{Commit: commit, Entries: map[string]entry{".": {Mode: folderMode}}}
	cmd := c.ask(git.AsCloned, "ls-tree", "-r", "-t", "-z", "--full-tree", "--end-of-options", commit)
	cmd.Network = true // for a partial clone's trees
	lines, err := cmd.Fields(ctx)
	if err != nil {
		return inv, err
	}
	for _, line := range lines {
		about, name, _ := strings.Cut(line, "\t")
		mode, rest, _ := strings.Cut(about, " ")
		_, object, _ := strings.Cut(rest, " ")
		inv.Entries[name] = entry{Mode: mode, Object: object}
	}
	const keys = `^(core\.(autocrlf|eol|symlinks|attributesfile)|filter\..*|extensions\.refstorage)$`
	settings, err := c.ask("config", "-z", "--get-regexp", keys).Output(ctx)
	if err != nil && !git.Exited(err, 1) {
		return inv, err
	}
	attributes, _ := os.ReadFile(filepath.Join(c.CommonDir, "info", "attributes")) // most clones have none
	inv.Settings = sha256.Sum256(fmt.Appendf(nil, "%q %q", settings, attributes))
	inv.reftable = bytes.Contains(settings, []byte("extensions.refstorage\nreftable\x00"))
	return inv, nil
}

// readInventory is empty if there is none that can be read.
func (c Checkout) readInventory() (inv inventory) {
	data, err := os.ReadFile(c.own(inventoryFile))
	if err != nil || gob.NewDecoder(bytes.NewReader(data)).Decode(&inv) != nil {
		return inventory{}
	}
	return inv
}

func (c Checkout) writeInventory(inv inventory) error {
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(inv); err != nil {
		return err
	}
	return os.WriteFile(c.own(inventoryFile), data.Bytes(), 0o666) // one that is cut short cannot be read
}
