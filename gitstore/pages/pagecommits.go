package pages

import (
	"context"
	"strconv"
	"strings"
	"time"
)

// A PageCommit is a commit that changed a page.
type PageCommit struct {
	SHA, Author, Subject string
	At                   time.Time
}

// PageCommits returns up to limit commits of tip that changed path, newest first.
func (h *History) PageCommits(ctx context.Context, tip, path string, limit int) ([]PageCommit, error) {
	const fields = 4
	// Unlike log, rev-list heeds no config that would change its output.
	out, err := h.repo.Git("rev-list", "--max-count="+strconv.Itoa(limit), "--encoding=UTF-8", "--format=%H%x00%ct%x00%aN%x00%s",
		"--end-of-options", tip, "--", path).Line(ctx)
	if err != nil {
		return nil, err
	}
	var commits []PageCommit
	for line := range strings.SplitSeq(out, "\n") {
		if parts := strings.SplitN(line, "\x00", fields); len(parts) == fields {
			seconds, _ := strconv.ParseInt(parts[1], 10, 64) // a commit with no date is from 1970, as in git
			commits = append(commits, PageCommit{SHA: parts[0], At: time.Unix(seconds, 0).UTC(), Author: parts[2], Subject: parts[3]})
		}
	}
	return commits, nil
}
