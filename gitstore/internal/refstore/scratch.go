package refstore

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"pullwork/gitstore/internal/git"
)

// scratch is an object folder that can read the repository's, and is thrown away.
type scratch struct {
	store Store
	dir   string
}

func (s Store) newScratch() (scratch, error) {
	dir, err := os.MkdirTemp("", "git-pull-work-")
	if err != nil {
		return scratch{}, err
	}
	made := scratch{s, dir}
	err = os.Mkdir(filepath.Join(dir, "info"), 0o700)
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, "info", "alternates"), []byte(s.Objects+"\n"), 0o600)
	}
	if err != nil {
		made.remove()
	}
	return made, err
}

func (s scratch) remove() { _ = os.RemoveAll(s.dir) }

func (s scratch) git(args ...string) git.Cmd {
	cmd := s.store.Git(args...)
	cmd.Env = append(cmd.Env, "GIT_OBJECT_DIRECTORY="+s.dir)
	return cmd
}

// write stores each swap's document as a commit. A swap keeps its commit from
// one attempt to the next, so a push that lands late is still recognised.
func (s scratch) write(ctx context.Context, swaps []*Swap) error {
	var tree string
	var files []string
	var written []*Swap
	for _, swap := range swaps {
		if swap.Data == nil {
			continue
		}
		if tree == "" {
			cmd := s.git("hash-object", "-t", "tree", "-w", "--stdin")
			cmd.Stdin = strings.NewReader("")
			var err error
			tree, err = cmd.Line(ctx)
			if err != nil {
				return err
			}
		}
		const signature = "git pull-work <pull-work@invalid> 1000000000 +0000"
		file := filepath.Join(s.dir, "document-"+strconv.Itoa(len(files)))
		commit := fmt.Appendf(nil, "tree %s\nauthor %s\ncommitter %s\n\n%s", tree, signature, signature, swap.Data)
		if err := os.WriteFile(file, commit, 0o600); err != nil {
			return err
		}
		files = append(files, file)
		written = append(written, swap)
	}
	if len(files) == 0 {
		return nil
	}
	cmd := s.git("hash-object", "-t", "commit", "-w", "--no-filters", "--stdin-paths")
	cmd.Stdin = strings.NewReader(strings.Join(files, "\n") + "\n")
	out, err := cmd.Line(ctx)
	if err != nil {
		return err
	}
	commits := strings.Fields(out)
	if len(commits) != len(written) {
		return fmt.Errorf("git hash-object named %d of %d objects", len(commits), len(written))
	}
	for at, swap := range written {
		swap.Commit = commits[at]
	}
	return nil
}

// read checks each object's type and size before it reads any.
func (s scratch) read(ctx context.Context, objects []string) (map[string]Document, error) {
	out, err := s.catFile(ctx, "--batch-check", objects)
	if err != nil {
		return nil, err
	}
	documents := map[string]Document{}
	sizes := map[string]int{}
	var readable []string
	for line := range strings.Lines(string(out)) {
		var name, kind string
		var size int
		switch count, _ := fmt.Sscan(line, &name, &kind, &size); {
		case count != 3: // missing
		case kind != "commit":
			documents[name] = Document{Problem: "it is a " + kind + ", not a commit"}
		case size > MaxSize:
			documents[name] = Document{Problem: fmt.Sprintf("it is oversized (%d bytes, and the limit is %d)", size, MaxSize)}
		default:
			readable = append(readable, name)
			sizes[name] = size
		}
	}
	out, err = s.catFile(ctx, "--batch", readable)
	if err != nil {
		return nil, err
	}
	for _, name := range readable {
		_, out, _ = bytes.Cut(out, []byte("\n"))
		if len(out) <= sizes[name] {
			return nil, fmt.Errorf("git cat-file cut %s short", name)
		}
		_, message, _ := bytes.Cut(out[:sizes[name]], []byte("\n\n"))
		documents[name] = Document{Data: message}
		out = out[sizes[name]+1:]
	}
	return documents, nil
}

func (s scratch) catFile(ctx context.Context, mode string, objects []string) ([]byte, error) {
	if len(objects) == 0 {
		return nil, nil
	}
	cmd := s.git("cat-file", mode)
	cmd.Stdin = strings.NewReader(strings.Join(objects, "\n") + "\n")
	return cmd.Output(ctx)
}
