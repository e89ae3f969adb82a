package footprints

import (
	"context"
	"slices"
	"strings"

	"pullwork/gitstore"
	"pullwork/gitstore/changes"
)

// largestText is the size of the largest file whose lines are compared.
const largestText = 4 << 20

// Carried returns the files in which the commits that tip has, and target lacks, make a change that a stash entry has.
// It is never nil, and is empty if git no longer has the entry.
func Carried(ctx context.Context, repo *gitstore.Repo, entry, target, tip string) ([]string, error) {
	git := changes.In(repo)
	stashed, err := stashedFiles(ctx, git, entry)
	if err != nil {
		return nil, err
	}
	lines := map[string]map[string]bool{}
	err = git.ReadAll(ctx, stashed, largestText, func(text changes.Text) { lines[text.Path] = addedLines(text) })
	if err != nil {
		return nil, err
	}
	commits, err := git.Commits(ctx, []string{tip}, []string{target})
	if err != nil {
		return nil, err
	}
	made, err := git.MadeBy(ctx, commits)
	if err != nil {
		return nil, err
	}
	carried := []string{}
	var alike []changes.File
	for _, files := range made {
		for _, file := range files {
			if slices.ContainsFunc(stashed, func(own changes.File) bool { return own.Path == file.Path && own.New.ID == file.New.ID }) {
				carried = append(carried, file.Path)
			} else if len(lines[file.Path]) > 0 {
				alike = append(alike, file)
			}
		}
	}
	err = git.ReadAll(ctx, alike, largestText, func(text changes.Text) {
		for line := range addedLines(text) {
			if lines[text.Path][line] {
				carried = append(carried, text.Path)
			}
		}
	})
	slices.Sort(carried)
	return slices.Compact(carried), err
}

// stashedFiles returns what an entry changes. Its third parent, if it has one, holds the untracked files.
func stashedFiles(ctx context.Context, git *changes.Reader, entry string) ([]changes.File, error) {
	commits, err := git.Line(ctx, entry, nil, 1)
	if err != nil || len(commits) == 0 || len(commits[0].Parents) == 0 {
		return nil, err
	}
	parents := commits[0].Parents
	files, err := git.Between(ctx, parents[0], entry)
	if err != nil || len(parents) < 3 {
		return files, err
	}
	untracked, err := git.MadeBy(ctx, []changes.Commit{{SHA: parents[2]}})
	return append(files, untracked[parents[2]]...), err
}

// addedLines leaves out those that are too short to be anybody's own, such as a closing brace.
func addedLines(text changes.Text) map[string]bool {
	const shortest = 4
	added := map[string]bool{}
	for line := range strings.Lines(text.After) {
		line = strings.TrimSpace(line)
		if len(line) >= shortest {
			added[line] = true
		}
	}
	for line := range strings.Lines(text.Before) {
		delete(added, strings.TrimSpace(line))
	}
	return added
}
