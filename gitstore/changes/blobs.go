package changes

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"pullwork/gitstore/internal/objects"
)

// bytesPerProcess bounds how much of git's output is held at once.
const bytesPerProcess = 8 << 20

// Sizes are those of blobs, in bytes, by their ids.
type Sizes map[string]int64

// Sizes measures files and symbolic links, without reading them.
func (r *Reader) Sizes(ctx context.Context, versions []Version) (Sizes, error) {
	sizes := Sizes{}
	var ids []string
	for _, v := range versions {
		if v.IsFile() || v.IsSymlink() {
			ids = append(ids, v.ID)
		}
	}
	if len(ids) == 0 {
		return sizes, nil
	}
	if known, ok := objects.SessionOf(ctx).Sizes(ids); ok {
		for i, id := range ids {
			sizes[id] = known[i]
		}
		return sizes, nil
	}
	out, err := r.content(ids, "cat-file", "--batch-check=%(objectname) %(objectsize)", "--buffer").Line(ctx)
	if err != nil {
		return nil, err
	}
	for line := range strings.SplitSeq(out, "\n") {
		id, size, _ := strings.Cut(line, " ")
		sizes[id], err = strconv.ParseInt(size, 10, 64)
		if err != nil {
			return nil, fmt.Errorf("this clone lacks the file %s", id)
		}
	}
	return sizes, nil
}

// A Text is a file's content before and after a change.
type Text struct {
	File
	// Before and After are empty for a version that is absent, a gitlink or unread.
	Before, After string
	// Unread is set if either version is over the limit. Then neither is read.
	Unread bool
}

// Read calls each with the content of every file, in order. It holds only a few megabytes at
// a time, and reads no file of over limit bytes. sizes has to have every version.
func (r *Reader) Read(ctx context.Context, files []File, sizes Sizes, limit int64, each func(Text)) error {
	for len(files) > 0 {
		var batch []Text
		var ids []string
		var total int64
		for len(files) > 0 && total < bytesPerProcess {
			text := Text{File: files[0], Unread: max(sizes[files[0].Old.ID], sizes[files[0].New.ID]) > limit}
			files = files[1:]
			batch = append(batch, text)
			for _, v := range []Version{text.Old, text.New} {
				if !text.Unread && sizes[v.ID] > 0 {
					ids = append(ids, v.ID)
					total += sizes[v.ID]
				}
			}
		}
		blobs, err := r.blobs(ctx, ids, sizes)
		if err != nil {
			return err
		}
		for _, text := range batch {
			if !text.Unread {
				text.Before = string(blobs[text.Old.ID])
				text.After = string(blobs[text.New.ID])
			}
			each(text)
		}
	}
	return nil
}

// ReadAll is [Reader.Read] for files that have not been measured.
func (r *Reader) ReadAll(ctx context.Context, files []File, limit int64, each func(Text)) error {
	sizes, err := r.Sizes(ctx, VersionsOf(files))
	if err != nil {
		return err
	}
	return r.Read(ctx, files, sizes, limit, each)
}

// VersionsOf returns both versions of each file.
func VersionsOf(files []File) []Version {
	versions := make([]Version, 0, 2*len(files))
	for _, f := range files {
		versions = append(versions, f.Old, f.New)
	}
	return versions
}

func (r *Reader) blobs(ctx context.Context, ids []string, sizes Sizes) (map[string][]byte, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	slices.Sort(ids)
	ids = slices.Compact(ids)
	blobs := make(map[string][]byte, len(ids))
	if contents, ok := objects.SessionOf(ctx).Contents(ids); ok {
		for i, id := range ids {
			blobs[id] = contents[i]
		}
		return blobs, nil
	}
	out, err := r.content(ids, "cat-file", "--batch=%(objectname)", "--buffer").Output(ctx)
	if err != nil {
		return nil, err
	}
	for _, id := range ids {
		rest, found := bytes.CutPrefix(out, []byte(id+"\n"))
		if !found || int64(len(rest)) <= sizes[id] {
			return nil, fmt.Errorf("this clone lacks the file %s", id)
		}
		blobs[id] = rest[:sizes[id]]
		out = rest[sizes[id]+1:]
	}
	return blobs, nil
}
