// Package refs reads a repository's refs: from git's files where that is sure to give
// git's own answer, and otherwise by asking git.
package refs

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"pullwork/gitstore/internal/disk"
	"pullwork/gitstore/internal/git"
)

// The folders of local and of remote-tracking branches.
const (
	BranchPrefix = "refs/heads/"
	RemotePrefix = "refs/remotes/"
)

// A Reader reads the refs of one repository, anew on every call.
type Reader struct {
	// Root is a folder in which git can run.
	Root      string
	CommonDir string
	// Opaque is set when refs are not stored as files.
	Opaque bool
	Git    git.Prepare
}

// CheckedOut returns the branch and the commit of the worktree with the given git
// directory. The branch is "" when HEAD is detached, and the commit before the first.
func (r Reader) CheckedOut(ctx context.Context, gitDir string) (branch, sha string, err error) {
	head, err := r.Head(ctx, gitDir)
	if IsNull(head.SHA) {
		head.SHA = "" // `git worktree add` writes zeros first
	}
	if err != nil || head.Link == "" {
		return "", head.SHA, err
	}
	sha, err = r.Resolve(ctx, head.Link)
	return strings.TrimPrefix(head.Link, BranchPrefix), sha, err
}

// A Value is what a ref holds: an object's name, or another ref's. It is zero
// for a ref that does not exist.
type Value struct{ SHA, Link string }

// Resolve returns the object that a shared ref, such as refs/heads/main,
// points to, or "" if there is no such ref.
func (r Reader) Resolve(ctx context.Context, fullName string) (string, error) {
	if !ValidName(fullName) {
		return "", nil
	}
	if value, ok := r.readRef(fullName); ok && value.Link == "" {
		return value.SHA, nil
	}
	// Unlike rev-parse, for-each-ref never takes a name for an abbreviation.
	out, err := r.Git("for-each-ref", "--format=%(objectname) %(refname)", fullName).Line(ctx)
	if err != nil {
		return "", err
	}
	for line := range strings.SplitSeq(out, "\n") {
		if sha, name, _ := strings.Cut(line, " "); name == fullName {
			return sha, nil
		}
	}
	if value, ok := r.readRef(fullName); !ok && value.Link == "" && !r.Opaque {
		return "", fmt.Errorf("the ref %s is damaged: see `git fsck`", fullName)
	}
	return "", nil
}

// Link returns the ref that a shared symbolic ref names, or "".
func (r Reader) Link(ctx context.Context, fullName string) (string, error) {
	if value, ok := r.readLooseRef(fullName); ok {
		return value.Link, nil
	}
	link, err := r.Git("symbolic-ref", "--quiet", fullName).Line(ctx)
	if git.Exited(err, 1) {
		return "", nil
	}
	return link, err
}

// Head reads the HEAD of the worktree with the given git directory.
func (r Reader) Head(ctx context.Context, gitDir string) (Value, error) {
	if head, ok := ReadHead(gitDir); ok && !r.Opaque {
		return head, nil
	}
	ask := func(args ...string) (string, error) {
		return git.Cmd{Dir: r.Root, Args: append([]string{"--git-dir=" + gitDir}, args...)}.Line(ctx)
	}
	link, err := ask("symbolic-ref", "--quiet", "HEAD")
	if !git.Exited(err, 1) {
		return Value{Link: link}, err
	}
	sha, err := ask("rev-parse", "--verify", "HEAD")
	return Value{SHA: sha}, err
}

// ReadHead reads the file HEAD in a git directory. Like the other read functions, it
// reports false when only git can tell.
func ReadHead(gitDir string) (Value, bool) {
	path := filepath.Join(gitDir, "HEAD")
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return Value{}, false
	}
	line, err := disk.ReadLine(path)
	value, ok := Parse(line)
	return value, ok && err == nil
}

// readRef looks at the loose ref first: git packs a ref before it removes the
// loose file, so this order never misses one.
func (r Reader) readRef(fullName string) (Value, bool) {
	if value, ok := r.readLooseRef(fullName); !ok || value != (Value{}) {
		return value, ok
	}
	packed, err := os.ReadFile(filepath.Join(r.CommonDir, "packed-refs"))
	if err != nil {
		return Value{}, disk.IsAbsent(err)
	}
	end := bytes.Index(packed, []byte(" "+fullName+"\n"))
	if end < 0 {
		return Value{}, len(packed) == 0 || packed[len(packed)-1] == '\n'
	}
	return Parse(string(packed[bytes.LastIndexByte(packed[:end], '\n')+1 : end]))
}

func (r Reader) readLooseRef(fullName string) (Value, bool) {
	if r.Opaque {
		return Value{}, false
	}
	line, err := disk.ReadLine(filepath.Join(r.CommonDir, filepath.FromSlash(fullName)))
	if err != nil {
		return Value{}, disk.IsAbsent(err) || errors.Is(err, syscall.EISDIR)
	}
	return Parse(line)
}

// Parse reads the line of a ref's file.
func Parse(line string) (Value, bool) {
	if link, ok := strings.CutPrefix(line, "ref: "); ok {
		return Value{Link: link}, ValidName(link)
	}
	fullLength := len(line) == 40 || len(line) == 64
	return Value{SHA: line}, fullLength && strings.Trim(line, "0123456789abcdef") == ""
}

// ValidName applies the rules of git check-ref-format, which also keep a
// name from leaving the refs folder. go-git's version of them refuses names
// that git allows, such as a part that is "@".
func ValidName(name string) bool {
	badEnds := !strings.HasPrefix(name, "refs/") || strings.HasSuffix(name, ".")
	badSequence := strings.Contains(name, "..") || strings.Contains(name, "@{")
	badCharacter := strings.ContainsAny(name, "~^:?*[\\\x7f") || strings.ContainsFunc(name, func(c rune) bool { return c <= ' ' })
	if badEnds || badSequence || badCharacter {
		return false
	}
	for part := range strings.SplitSeq(name, "/") {
		if part == "" || part[0] == '.' || strings.HasSuffix(part, ".lock") {
			return false
		}
	}
	return true
}
