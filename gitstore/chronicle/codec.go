package chronicle

import (
	"time"

	"pullwork/gitstore/internal/cache"
	"pullwork/gitstore/landing"
	"pullwork/gitstore/patch"
)

func encodeCommit(c landing.Commit) string {
	var w cache.Writer
	w.String(c.Subject)
	w.Uint(uint64(c.At.Unix()))
	w.Strings(c.Items)
	w.Strings(c.Undone)
	w.Strings(c.Files)
	w.Strings(c.Added)
	return string(w)
}

func decodeCommit(sha, stored string) landing.Commit {
	r := cache.NewReader(stored)
	return landing.Commit{
		SHA: sha, Subject: r.Text(), At: readTime(r),
		Items: r.Strings(), Undone: r.Strings(), Files: r.Strings(), Added: r.Strings(),
	}
}

func encodeDescription(d *patch.Description) string {
	var w cache.Writer
	w.String(d.Message)
	w.Uint(uint64(d.At.Unix()))
	for _, file := range d.Files {
		w.String(file.Path)
		w.String(file.From)
		w.Int(file.Added)
		w.Int(file.Removed)
		w.Bool(file.Binary)
	}
	return string(w)
}

func decodeDescription(stored string) *patch.Description {
	r := cache.NewReader(stored)
	d := &patch.Description{Message: r.Text(), At: readTime(r)}
	for r.More() {
		d.Files = append(d.Files, patch.File{Path: r.Text(), From: r.Text(), Added: r.Int(), Removed: r.Int(), Binary: r.Bool()})
	}
	return d
}

func readTime(r *cache.Reader) time.Time { return time.Unix(int64(r.Uint()), 0).UTC() }
