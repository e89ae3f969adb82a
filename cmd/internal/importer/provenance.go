package importer

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strconv"

	"pullwork/cmd/internal/importer/plan"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/board"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore/pages"
	"pullwork/gitstore/workfile"
)

// This file tells apart the sources whose names give the same prefix.

// A Provenance is what a page says of its source. It is zero if the page says nothing.
type Provenance struct {
	// Name is as [SourceName] has it, for a file.
	Name string
	// Version is a digest of the source. Only a page that an agent planned has one.
	Version string
}

// String is the first sentence of a page that an agent planned.
func (p Provenance) String() string { return "Planned from " + p.Name + " " + p.Version + "." }

func (p Provenance) isPlanned() bool { return p.Version != "" }

// Names reports whether the source has a name. A page may spell that otherwise, to keep it text.
func (p Provenance) Names(name string) bool {
	return name != "" && plan.OneLine(p.Name) == plan.OneLine(asText(name))
}

var provenanceLine = plan.Pattern("(?m)^(?:Planned from (.+) (\\(source [0-9a-f]+\\))\\.|Imported from `(.+?)`, line \\d+\\.)")

func provenanceIn(text []byte) Provenance {
	found := provenanceLine().FindStringSubmatch(string(text))
	if found == nil {
		return Provenance{}
	}
	return Provenance{Name: cmp.Or(found[1], found[3]), Version: found[2]}
}

// ProvenancesOf returns one for each of the items that have some prefix.
func ProvenancesOf(v *backlog.View, ids []string) ([]Provenance, error) {
	if _, onServer := v.WS.Board.(board.Fetched); onServer {
		return provenancesOnServer(v, ids)
	}
	all := make([]Provenance, len(ids))
	for i, id := range ids {
		all[i] = provenanceOfFile(v, id)
	}
	return all, nil
}

// provenancesOnServer may need a request for each item. So if the first and the last agree, it takes the rest to do so too.
func provenancesOnServer(v *backlog.View, ids []string) ([]Provenance, error) {
	read := func(ids ...string) (all []Provenance, err error) {
		for _, id := range ids {
			text, err := v.WS.Board.Text(v.Ctx, v.Listing, v.Target, &pages.Page{Path: id})
			if err != nil {
				return nil, err
			}
			all = append(all, provenanceIn(text))
		}
		return all, nil
	}
	if len(ids) > 2 {
		ends, err := read(ids[0], ids[len(ids)-1])
		if err != nil {
			return nil, err
		}
		if ends[0] == ends[1] {
			return slices.Repeat(ends[:1], len(ids)), nil
		}
	}
	return read(ids...)
}

// provenanceOfFile reads an item's page, which may be only in another worktree.
func provenanceOfFile(v *backlog.View, id string) Provenance {
	if found := v.Graph.WithID(id); len(found) > 0 {
		return provenanceIn(v.Content(found[0]))
	}
	worktrees, _ := v.WS.Repo.Worktrees(v.Ctx) // then the source is not known
	for _, worktree := range worktrees {
		if text, err := workfile.Read(worktree.Path, path.Join(v.WS.Board.Dir(), id+".md")); err == nil {
			return provenanceIn(text)
		}
	}
	return Provenance{}
}

// SourceName tells a file from any other, and shows no path of this machine. It is empty for a pipe.
func SourceName(ws *workspace.Workspace, file string) string { return originOf(ws, file).sourceName() }

func (o origin) sourceName() string {
	if o.folder == nil || o.path != "" {
		return o.path
	}
	sum := sha256.Sum256([]byte(o.folderPath()))
	return fmt.Sprintf("%s (outside the repository, in folder %x)", filepath.Base(o.shown), sum[:4])
}

// folderPath is absolute, and has no link in it if the folder exists.
func (o origin) folderPath() string {
	folder, _ := filepath.Abs(filepath.Dir(o.shown)) // originOf has done this
	resolved, _ := filepath.EvalSymlinks(folder)
	return cmp.Or(resolved, folder)
}

// A Use is whose items have a prefix.
type Use int

// The uses.
const (
	Unused Use = iota
	UsedByOther
	UsedBySource
)

// OwnPrefix returns the prefix under which a source has items, or else one that no other source has: the usual
// one, or that after the name of the file's folder, or that with a number. file is "-" for a source that is no file.
func OwnPrefix(ws *workspace.Workspace, file, usual string, useOf func(prefix string) (Use, error)) (string, error) {
	named := []string{usual}
	if o := originOf(ws, file); o.folder != nil && path.Dir(cmp.Or(o.path, "outside/")) != "." {
		if folder := plan.Slug(filepath.Base(o.folderPath())); folder != "" && folder != usual {
			named = append(named, plan.ShortSlug(folder+"-"+usual))
		}
	}
	free := ""
	for n := 0; ; n++ {
		prefix := usual + "-" + strconv.Itoa(n-len(named)+2)
		if n < len(named) {
			prefix = named[n]
		}
		switch use, err := useOf(prefix); {
		case err != nil, use == UsedBySource:
			return prefix, err
		case use == Unused && slices.Contains(named, prefix):
			free = cmp.Or(free, prefix)
		case use == Unused:
			return cmp.Or(free, prefix), nil
		}
	}
}
