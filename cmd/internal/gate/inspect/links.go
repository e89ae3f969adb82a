package inspect

import (
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"pullwork/gitstore/changes"
	"pullwork/selection"
)

const gitmodules = ".gitmodules"

func (in *inspection) brokenLinks(ctx context.Context) ([]selection.Finding, error) {
	var symlinks, embedded, unpushed, unknown evidence
	for _, c := range in.diff.work {
		if in.isOnThisMachine(c.leadsTo) {
			symlinks.add(c.Path+" is a symbolic link to "+c.leadsTo+", which no other checkout has", c.Path)
		}
	}
	links, listed, err := in.gitlinks(ctx)
	if err != nil {
		return nil, err
	}
	for _, link := range links {
		module := listed[link.Path]
		if module.URL == "" || in.isInWorktree(module.URL) {
			embedded.add(link.Path+" is a repository of its own, with no address in "+gitmodules+" that others can fetch, so none of its files would land", link.Path)
			continue
		}
		where, err := in.locate(ctx, module, link.ID)
		if err != nil {
			return nil, err
		}
		switch where {
		case changes.OnlyHere:
			unpushed.add("the submodule "+link.Path+" is at "+short(link.ID)+", which has not been pushed", link.Path)
		case changes.Unseen:
			unknown.add("the submodule "+link.Path+" is at "+short(link.ID)+", which no checkout of it on this machine has", link.Path)
		}
	}
	restore := "Point the submodule back with " + in.restoreAdvice() + ", or at a commit that its remote has, and commit. If the item needs a change inside it, ask."
	unsure := unknown.finding(selection.BrokenLink, "", restore)
	for i := range unsure {
		// No agent can show that a remote has it.
		unsure[i].ForPerson = true
	}
	return slices.Concat(
		embedded.finding(selection.BrokenLink, "", "Run `git rm --cached FOLDER`, delete the .git inside that folder, then `git add FOLDER` and commit."),
		unpushed.finding(selection.BrokenLink, "", restore),
		symlinks.finding(selection.BrokenLink, "", "Make the link relative, or take it out with `git rm --cached FILE`, and commit."),
		unsure,
	), nil
}

// gitlinks returns those that the work adds, moves, or takes out of .gitmodules, and what that file now lists.
func (in *inspection) gitlinks(ctx context.Context) (links []changes.Entry, listed map[string]changes.Submodule, err error) {
	for _, f := range in.diff.files {
		if f.New.IsGitlink() {
			links = append(links, changes.Entry{Path: f.Path, Version: f.New})
		}
	}
	file, edited := in.diff.file(gitmodules)
	if !edited && len(links) == 0 {
		return nil, nil, nil
	}
	files := in.versions(ctx)
	if !edited {
		file = files.unchanged(gitmodules)
	}
	listed, err = in.git.Submodules(ctx, file.New)
	if err != nil {
		return nil, nil, err
	}
	former, err := in.git.Submodules(ctx, file.Old)
	for _, path := range slices.Sorted(maps.Keys(former)) {
		if _, changed := in.diff.file(path); changed || listed[path].URL != "" {
			continue
		}
		if left := files.unchanged(path); left.New.IsGitlink() {
			links = append(links, changes.Entry{Path: path, Version: left.New})
		}
	}
	return links, listed, errors.Join(err, files.err)
}

// locate takes a commit that the target has pointed to for one that others have.
func (in *inspection) locate(ctx context.Context, module changes.Submodule, commit string) (changes.Whereabouts, error) {
	if slices.ContainsFunc(in.diff.files, func(f changes.File) bool { return f.Old.ID == commit }) {
		return changes.Published, nil
	}
	where, err := in.git.Locate(ctx, module, commit, in.worktree)
	if err != nil || where == changes.Published {
		return where, err
	}
	had, err := in.git.EverHad(ctx, in.v.Target.SHA, module.Path, commit)
	if had {
		return changes.Published, err
	}
	return where, err
}

// isInWorktree reports whether an address is a folder of the holder's worktree. That is what `git submodule add ./web` records.
func (in *inspection) isInWorktree(url string) bool {
	return strings.HasPrefix(url, "./") || isBelow(strings.TrimPrefix(url, "file://"), in.Holder.Worktree)
}

func (in *inspection) isOnThisMachine(target string) bool {
	return isBelow(target, in.Holder.Worktree) || isBelow(target, in.worktree) || isBelow(target, in.v.WS.Repo.Main)
}

func isBelow(path, folder string) bool {
	if folder == "" || !filepath.IsAbs(path) {
		return false
	}
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}
