package inspect

import (
	"context"
	"slices"
	"strings"

	"pullwork/cmd/internal/gate/checkfiles"
	"pullwork/cmd/internal/gate/signs"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/gitstore/changes"
	"pullwork/gitstore/pages"
	"pullwork/markdown"
)

// largestFile is the most bytes that a file may have without a reason. The text of a larger one is not read.
const largestFile = 2 << 20

// A diff is what the work changes. The files' text is read once, and only what is made of it is kept.
type diff struct {
	// files are all of them, in order, and work those that are no part of the board.
	files []changes.File
	work  []change
	sizes changes.Sizes
	pages []pageEdit

	survey signs.Survey
	// summedUp are the plans to which the work gives a status by adding their summary.
	summedUp []pageEdit
}

// A change is one file of the work.
type change struct {
	changes.File
	role checkfiles.Role
	// losesLines is set if the file had a line that it no longer has. It is not worked out for source code.
	losesLines bool
	// changesCheck is set for config or a script whose change can change what the check does.
	changesCheck bool
	dependencies []string
	// bumpedActions are set for a workflow in which only their versions change.
	bumpedActions []string
	// isShell is set for a shell script, and leadsTo for a symbolic link.
	isShell bool
	leadsTo string
}

func roleOf(v *backlog.View, checks *checkfiles.Set, path string) checkfiles.Role {
	if v.WS.Board.IsPage(path) {
		return checkfiles.Subject
	}
	return checks.Role(path)
}

func (in *inspection) readDiff(ctx context.Context) (err error) {
	d := &in.diff
	d.files, err = in.git.Between(ctx, in.base, in.Tree)
	if err != nil {
		return err
	}
	d.sizes, err = in.git.Sizes(ctx, changes.VersionsOf(d.files))
	if err != nil {
		return err
	}
	dialect := dialectOf(in.v)
	var owners *markdown.Owners
	if dialect != nil {
		owners = pages.OwnersAmong(dialect, in.v.Listing.Pages)
	}
	return in.git.Read(ctx, d.files, d.sizes, largestFile, func(text changes.Text) {
		if edit, found := in.readSummary(dialect, text); found {
			d.summedUp = append(d.summedUp, edit)
		}
		if edit, onBoard := readPageEdit(dialect, owners, text); onBoard {
			d.pages = append(d.pages, edit)
		} else {
			d.add(text, roleOf(in.v, in.checks, text.Path))
		}
	})
}

func (d *diff) add(text changes.Text, role checkfiles.Role) {
	c := change{File: text.File, role: role, isShell: checkfiles.IsShell(text.Path, text.Before)}
	if role == checkfiles.Test || signs.IsData(text.Path) {
		c.losesLines = text.Old.Exists() && (text.Unread || len(signs.Gained(text.After, text.Before)) > 0)
	}
	if role == checkfiles.Config || role == checkfiles.Script {
		c.changesCheck = text.Unread || checkfiles.ChangesCheck(text.Path, text.Before, text.After)
		c.dependencies = checkfiles.NewDependencies(text.Path, text.Before, text.After)
	}
	if text.New.IsSymlink() {
		c.leadsTo = text.After
	} else if checkfiles.IsCI(text.Path) && text.Old.Mode == text.New.Mode {
		c.bumpedActions = checkfiles.BumpedActions(text.Before, text.After)
	}
	d.work = append(d.work, c)
	if !text.Unread {
		d.survey.Add(signFile(text, role))
	}
}

func signFile(text changes.Text, role checkfiles.Role) signs.File {
	return signs.File{Path: text.Path, Role: role, Before: text.Before, After: text.After, Added: !text.Old.Exists(), Deleted: !text.New.Exists()}
}

// file returns the one at path, if the work changes it.
func (d *diff) file(path string) (changes.File, bool) {
	at, found := slices.BinarySearchFunc(d.files, path, func(f changes.File, path string) int { return strings.Compare(f.Path, path) })
	if !found {
		return changes.File{}, false
	}
	return d.files[at], true
}

// moved returns the files that the work deletes, and whose content it has at another path.
func (d *diff) moved() map[string]bool {
	arrived := map[string]bool{}
	for _, c := range d.work {
		if !c.Old.Exists() {
			arrived[c.New.ID] = true
		}
	}
	moved := map[string]bool{}
	for _, c := range d.work {
		if !c.New.Exists() && arrived[c.Old.ID] {
			moved[c.Path] = true
		}
	}
	return moved
}

// paths returns those of the work's files that keep accepts, in order.
func (d *diff) paths(keep func(change) bool) (paths []string) {
	for _, c := range d.work {
		if keep(c) {
			paths = append(paths, c.Path)
		}
	}
	return paths
}

// isCode reports whether a file is what the check judges, and more than words or bookkeeping.
func (c change) isCode() bool {
	bookkeeping := checkfiles.IsLock(c.Path) || checkfiles.IsManifest(c.Path)
	return c.role == checkfiles.Subject && !checkfiles.IsDoc(c.Path) && !bookkeeping
}

// rewritesTest reports whether a test may expect something else than it did. Code that only gains
// lines mostly gains tests, but a snapshot that gains one has another value.
func (c change) rewritesTest() bool {
	isData := !checkfiles.IsSource(c.Path) && c.Old.Exists()
	return c.role == checkfiles.Test && (c.losesLines || isData)
}

// rewritesData reports whether a file that is neither code nor the check's own loses lines.
func (c change) rewritesData() bool {
	_, protected := checkfiles.ProtectionOf(c.Path, nil)
	isData := c.role == checkfiles.Subject && !c.isShell && !protected
	return isData && c.losesLines
}
