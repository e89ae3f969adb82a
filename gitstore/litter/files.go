package litter

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"pullwork/gitstore/internal/disk"
	"pullwork/gitstore/internal/git"
	"pullwork/gitstore/internal/scan"
)

// Git's modes for no file, and for a repository inside another.
const (
	noFile     = "000000"
	repository = "160000"
)

// A file is a path that `git status` lists.
type file struct {
	// listed is the path, with a slash at its end for an untracked repository.
	listed      string
	head, index Entry
	// gone is set if the worktree has no such file.
	gone, unmerged bool
	stamp          stamp
}

// A stamp is zero where there is no file.
type stamp struct {
	Size, Changed int64
	// Regular is set for a file that no edit leaves with the same stamp.
	Regular, Folder bool
}

func stampOf(path string) stamp {
	info, err := os.Lstat(path)
	if err != nil {
		return stamp{}
	}
	s := stamp{Size: info.Size(), Changed: info.ModTime().UnixNano(), Folder: info.IsDir()}
	if !info.Mode().IsRegular() {
		return s
	}
	if exact, err := scan.Identify(path); err == nil && exact.Changed != 0 {
		s.Changed = exact.Changed
		s.Regular = true
	}
	return s
}

// A version is an uncommitted file at one moment.
type version struct {
	Change
	// Inside is a digest of what is uncommitted in a repository at that path.
	Inside string
	Stamp  stamp
	// On is the commit from which the set-up made it. It is "" if uncommitted work may have had a part in that.
	On string
	// Doubtful is set for work that may be the last thing that a killed set-up wrote.
	Doubtful bool
}

func (v version) same(other version) bool {
	return v.Change == other.Change && v.Inside == other.Inside
}

func entryOf(mode, blob string) Entry {
	if mode == noFile {
		return Entry{}
	}
	return Entry{mode, blob}
}

// status returns the uncommitted files of the worktree at root, by path.
func status(ctx context.Context, root string, under []string) (map[string]file, error) {
	args := append([]string{"status", "--porcelain=v2", "-z", "--no-renames", "--untracked-files=all", "--"}, under...)
	lines, err := git.Cmd{Dir: root, Args: args}.Fields(ctx)
	if err != nil {
		return nil, err
	}
	files := make(map[string]file, len(lines))
	for _, line := range lines {
		var f file
		switch line[0] {
		case '1': // "1 XY submodule modeHEAD modeIndex modeWorktree blobHEAD blobIndex path"
			parts := strings.SplitN(line, " ", 9)
			f = file{listed: parts[8], head: entryOf(parts[3], parts[6]), index: entryOf(parts[4], parts[7]), gone: parts[5] == noFile}
		case 'u':
			f = file{listed: strings.SplitN(line, " ", 11)[10], unmerged: true}
		case '?': // a file that was only taken out of the index has been listed already
			f = file{listed: line[2:], head: files[line[2:]].head}
		default:
			continue
		}
		path := strings.TrimSuffix(f.listed, "/")
		if !f.gone {
			f.stamp = stampOf(filepath.Join(root, filepath.FromSlash(path)))
		}
		files[path] = f
	}
	return files, nil
}

// versionsOf reads some files as `git add` would. Their content is put among git's objects only if store is set.
func versionsOf(ctx context.Context, root string, files map[string]file, store bool) (map[string]version, error) {
	versions := make(map[string]version, len(files))
	indexed := map[string]Entry{}
	for path, f := range files {
		v := version{Change: Change{From: f.head}, Stamp: f.stamp}
		if f.stamp.Folder {
			if err := v.readRepository(ctx, filepath.Join(root, filepath.FromSlash(path))); err != nil {
				return nil, err
			}
		} else if !f.gone {
			indexed[path] = f.index
		}
		versions[path] = v
	}
	entries, err := hash(ctx, root, indexed, store)
	if err != nil {
		return nil, err
	}
	for path, entry := range entries {
		v := versions[path]
		v.To = entry
		versions[path] = v
	}
	return versions, nil
}

// readRepository fills a version in for a submodule or a clone.
func (v *version) readRepository(ctx context.Context, root string) error {
	if !disk.Exists(filepath.Join(root, ".git")) {
		return nil // git would answer for the worktree around it
	}
	head, _ := git.Cmd{Dir: root, Args: []string{"rev-parse", "--quiet", "--verify", "HEAD"}}.Line(ctx) // it may have no commit
	v.To = Entry{repository, head}
	files, err := status(ctx, root, nil)
	if err != nil {
		return err
	}
	versions, err := versionsOf(ctx, root, files, false)
	inside := make(map[string]string, len(versions))
	for path, inner := range versions {
		inside[path] = fmt.Sprint(inner.Change, inner.Inside, files[path].index)
	}
	v.Inside = disk.Digest(fmt.Sprint(inside), 32) // a map is printed in order
	return err
}
