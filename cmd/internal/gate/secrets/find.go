package secrets

import (
	"context"
	"fmt"
	"io"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore/brought"
	"pullwork/selection"
)

// Find looks for secrets in every commit that tip has and base lacks, and in their messages.
// base is the target's commit, and a secret that its tree has is not new. All that it
// finds is in one finding, since one remedy serves for all.
func Find(ctx context.Context, ws *workspace.Workspace, base, tip string) ([]selection.Finding, error) {
	branch := brought.Range{Root: ws.Repo.Root, Base: base, Tip: tip}
	leaks, err := leaksIn(ctx, branch, ws.Repo.Main)
	if err == nil {
		leaks, err = onlyNew(ctx, branch, leaks)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot search %.12s for secrets: %w", tip, err)
	}
	if len(leaks) == 0 {
		return nil, nil
	}
	target, err := ws.Target(ctx)
	if err != nil {
		return nil, err
	}
	return []selection.Finding{findingOf(leaks, target.Ref)}, nil
}

// leaksIn returns a branch's leaks, those of files before those of messages, and the oldest first.
func leaksIn(ctx context.Context, branch brought.Range, mainWorktree string) ([]leak, error) {
	var known *supplies
	var reading errgroup.Group
	reading.Go(func() (err error) {
		known, err = suppliesOf(ctx, mainWorktree)
		return err
	})
	var commits []string
	var files []brought.File
	reading.Go(func() (err error) {
		commits, files, err = branch.List(ctx)
		return err
	})
	if err := reading.Wait(); err != nil {
		return nil, err
	}
	var leaks []leak
	for _, file := range files {
		if known.paths[file.Path] {
			leaks = append(leaks, leak{file: file, what: suppliedFile, supplied: true})
		}
	}
	for _, commit := range commits {
		files = append(files, brought.File{Commit: commit, Blob: commit})
	}
	inContent, err := scanAll(ctx, branch, files, known)
	return append(leaks, inContent...), err
}

const suppliedFile = "is a private file that .worktreeinclude copied into the worktree"

// pieces are buffers to use again, since clearing a new one costs more than searching most work.
var pieces = sync.Pool{New: func() any { return new([pieceSize]byte) }}

// scanAll searches files, each beside its earlier version. One with no path is a commit.
func scanAll(ctx context.Context, branch brought.Range, files []brought.File, known *supplies) (leaks []leak, err error) {
	var objects []string
	for _, file := range files {
		if file.Before != "" {
			objects = append(objects, file.Before)
		}
		objects = append(objects, file.Blob)
	}
	piece := pieces.Get().(*[pieceSize]byte)
	defer pieces.Put(piece)
	buffer := piece[:]
	earlier := ""
	readEarlier := false
	err = branch.Read(ctx, objects, func(_ int, content io.Reader) error {
		file := files[0]
		if file.Before != "" && !readEarlier {
			head, err := fill(content, buffer, 0)
			earlier = readable(head)
			readEarlier = true
			return err
		}
		s := scan{search: search{sample: hasSamples(file.Path), earlier: earlier}, supplies: known, file: file}
		err := s.read(content, buffer)
		leaks = append(leaks, s.leaks...)
		files = files[1:]
		earlier = ""
		readEarlier = false
		return err
	})
	return leaks, err
}

// onlyNew drops the leaks of what the target has already, and leaves one for each file or message.
func onlyNew(ctx context.Context, branch brought.Range, leaks []leak) ([]leak, error) {
	if len(leaks) == 0 {
		return nil, nil
	}
	tracked, err := branch.BaseFiles(ctx)
	if err != nil {
		return nil, err
	}
	published := map[string]bool{}
	for _, blob := range tracked {
		published[blob] = true
	}
	leaks = slices.DeleteFunc(leaks, func(l leak) bool {
		if l.what == suppliedFile {
			return tracked[l.file.Path] != "" // the main worktree is on a branch that lacks it
		}
		return published[l.file.Blob]
	})
	var values []string
	for _, l := range leaks {
		if l.value != "" && len(values) < mostLookups && !slices.Contains(values, l.value) {
			values = append(values, l.value)
		}
	}
	old, err := branch.BaseHas(ctx, values)
	told := map[string]bool{}
	return slices.DeleteFunc(leaks, func(l leak) bool {
		place := l.place()
		if old[l.value] || told[place] {
			return true
		}
		told[place] = true
		return false
	}), err
}

// place is the file, or the commit whose message it is.
func (l leak) place() string {
	if l.file.Path == "" {
		return "\x00" + l.file.Commit
	}
	return l.file.Path
}
