// Package keep holds on to objects that no ref points to, so that `git gc --prune=now`
// spares them while they are in use.
//
// They are entered in the reflog of a name like ORIG_HEAD. Git keeps what any reflog has,
// while such a name is in no list of refs, in no `git log --all` and in no push. What a
// killed process leaves is dropped by the next to use the name, or expires as reflogs do.
package keep

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"pullwork/gitstore"
	"pullwork/gitstore/internal/git"
)

// A Keeper holds the objects that are made in its context. It is safe for concurrent use.
type Keeper struct {
	repo *gitstore.Repo
	// ref is "" if the objects are only remembered. It points to anchor, since git expects a commit there.
	ref, anchor string

	mutex sync.Mutex
	ids   map[string]bool
	// begun is set while the files are this Keeper's own.
	begun bool
}

type key struct{}

// Start returns a context in which [Add] holds objects until [Keeper.Release]. The name is in capitals,
// digits and underscores, and only one Keeper in a clone may have it at a time. With no name nothing
// is written or held, but [Keeper.Lost] still answers. anchor is a commit that some ref has.
func Start(ctx context.Context, repo *gitstore.Repo, name, anchor string) (context.Context, *Keeper) {
	k := &Keeper{repo: repo, anchor: anchor, ids: map[string]bool{}}
	if name != "" && anchor != "" {
		k.ref = "PULL_WORK_" + strings.Map(asLetter, name) + "_HEAD"
	}
	return context.WithValue(ctx, key{}, k), k
}

// asLetter spells a digit, which git does not take in such a name.
func asLetter(r rune) rune {
	if r >= '0' && r <= '9' {
		return r - '0' + 'A'
	}
	return r
}

// Add holds an object and all that it refers to, if the context has a [Keeper]. id is its full name.
func Add(ctx context.Context, id string) {
	k, found := ctx.Value(key{}).(*Keeper)
	if !found || id == "" {
		return
	}
	k.mutex.Lock()
	defer k.mutex.Unlock()
	if k.ids[id] {
		return
	}
	k.ids[id] = true
	if k.ref != "" {
		_ = k.enter(ctx, id) // the object is then at risk, as Lost will tell
	}
}

func (k *Keeper) files() (ref, log string) {
	return filepath.Join(k.repo.CommonDir, k.ref), filepath.Join(k.repo.CommonDir, "logs", k.ref)
}

// enter writes git's files itself where it can, since a search makes objects by the hundred.
func (k *Keeper) enter(ctx context.Context, id string) error {
	if k.repo.OpaqueRefs() {
		cmd := k.repo.Git("update-ref", "--create-reflog", "--stdin")
		const step = "start\nupdate %s %s\ncommit\n"
		cmd.Stdin = strings.NewReader(fmt.Sprintf(step+step, k.ref, id, k.ref, k.anchor))
		_, err := cmd.Output(ctx)
		return err
	}
	ref, log := k.files()
	if !k.begun {
		if err := k.begin(ref, log); err != nil {
			return err
		}
	}
	line := fmt.Sprintf("%s %s git pull-work <pull-work@localhost> %d +0000\tin use\n", k.anchor, id, time.Now().Unix())
	return k.write(log, os.O_APPEND, line)
}

func (k *Keeper) begin(ref, log string) error {
	if os.Mkdir(filepath.Dir(log), 0o700) == nil {
		_ = os.Chmod(filepath.Dir(log), k.repo.State().FolderMode()) // some file systems have no modes
	}
	k.begun = true
	_ = os.Remove(log) // a process that was killed may have left it
	return k.write(ref, os.O_TRUNC, k.anchor+"\n")
}

// write leaves no file that is written in part, of which git would complain.
func (k *Keeper) write(name string, how int, text string) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|how, 0o600)
	if err != nil {
		return err
	}
	_ = file.Chmod(k.repo.State().FileMode()) // some file systems have no modes
	_, err = file.WriteString(text)
	_ = file.Close() // Lost tells if that mattered
	if err != nil {
		k.removeFiles()
	}
	return err
}

func (k *Keeper) removeFiles() {
	ref, log := k.files()
	_ = os.Remove(log) // what stays expires
	_ = os.Remove(ref)
	k.begun = false
}

// Release lets go of the objects, and of any that a killed process held under the same name.
func (k *Keeper) Release(ctx context.Context) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	switch {
	case k.ref == "":
	case k.repo.OpaqueRefs():
		_, _ = k.repo.Git("update-ref", "-d", k.ref).Output(context.WithoutCancel(ctx)) // what stays expires
	default:
		k.removeFiles()
	}
	k.ref = ""
}

// Lost reports whether some of the objects are gone all the same. Git drops what is made
// while it is pruning, and what only an expired reflog had.
func (k *Keeper) Lost(ctx context.Context) bool {
	k.mutex.Lock()
	ids := slices.Collect(maps.Keys(k.ids))
	k.mutex.Unlock()
	return len(ids) > 0 && Lacks(ctx, k.repo, ids, k.anchor)
}

// Lacks reports whether the repository lacks some objects, or something that they refer to. It
// takes the commit sound to be whole, unless that is "".
func Lacks(ctx context.Context, repo *gitstore.Repo, ids []string, sound string) bool {
	args := []string{git.AsCloned, "rev-list", "--objects", "--quiet", "--exclude-promisor-objects", "--stdin"}
	if sound != "" {
		args = append(args, "^"+sound)
	}
	cmd := repo.Git(append(args, "--")...)
	cmd.Stdin = strings.NewReader(strings.Join(ids, "\n") + "\n")
	_, err := cmd.Output(ctx)
	for _, words := range []string{"bad object", "bad tree", "missing", "Could not read", "unable to read"} {
		if git.Said(err, words) {
			return true
		}
	}
	return false
}
