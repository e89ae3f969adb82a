package planner

import (
	"cmp"
	"context"

	"pullwork/cmd/internal/importer"
	"pullwork/cmd/internal/work/backlog"
)

// A lineage is the items that have one prefix.
type lineage struct {
	prefix string
	// earlier came of the source that is being planned, and others of another source.
	earlier, others []importer.Earlier
}

// findLineage chooses a prefix that no other source has, unless the caller gave one.
func (p *planning) findLineage(ctx context.Context, view *backlog.View) (lineage, error) {
	if p.req.Prefix != "" {
		return p.lineageOf(ctx, view, p.usualPrefix)
	}
	read := map[string]lineage{}
	prefix, err := importer.OwnPrefix(p.ws, cmp.Or(p.source.file, "-"), p.usualPrefix, func(prefix string) (importer.Use, error) {
		l, err := p.lineageOf(ctx, view, prefix)
		read[prefix] = l
		return l.use(), err
	})
	return read[prefix], err
}

func (l lineage) use() importer.Use {
	switch {
	case len(l.earlier) > 0:
		return importer.UsedBySource
	case len(l.others) > 0:
		return importer.UsedByOther
	}
	return importer.Unused
}

func (p *planning) lineageOf(ctx context.Context, view *backlog.View, prefix string) (lineage, error) {
	l := lineage{prefix: prefix}
	all, err := importer.EarlierOf(ctx, p.ws, view.Target, prefix)
	if err != nil {
		return l, err
	}
	var ids []string
	for _, e := range all {
		ids = append(ids, e.Item.ID)
	}
	sources, err := importer.ProvenancesOf(view, ids)
	if err != nil {
		return l, err
	}
	var silent []importer.Earlier
	for i, from := range sources {
		switch e := all[i]; {
		case from == importer.Provenance{}:
			silent = append(silent, e)
		case p.isOwn(from):
			l.earlier = append(l.earlier, e)
		default:
			l.others = append(l.others, e)
		}
	}
	// A page that no longer names its source is taken to share that of the rest.
	if len(l.earlier) > 0 && len(l.others) == 0 {
		l.earlier = all
	} else {
		l.others = append(l.others, silent...)
	}
	return l, nil
}

// isOwn reports whether a page came of some version of the source. A goal is known only by
// its text, and so is a piped document, unless the caller names it with a prefix.
func (p *planning) isOwn(from importer.Provenance) bool {
	s := p.source
	hasName := s.kind == anItem || s.kind == aDocument && (s.fileName != "" || p.req.Prefix != "")
	return from.Version == s.version() || hasName && from.Names(s.name())
}
