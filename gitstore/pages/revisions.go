package pages

import (
	"context"
	"errors"
	"io/fs"

	"pullwork/gitstore"
)

// Revisions returns, for each page of b by its path, a text that changes
// whenever the bytes behind the page do.
func (h *History) Revisions(ctx context.Context, b *Board, t gitstore.Target) (map[string]string, error) {
	v := &view{history: h, tip: t.SHA}
	if b.Ignored {
		v.tip = ""
	}
	files, err := h.scanner.workFiles(b.Root, h.digits(ctx, t.SHA))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if err := v.compare(ctx, files); err != nil {
		return nil, err
	}
	revisions := make(map[string]string, len(v.rows))
	for i := range v.rows {
		switch r := &v.rows[i]; {
		case r.hidden:
		case r.source == Behind || r.work == nil:
			revisions[r.path] = r.theirs.blob
		case r.source == Both && r.theirs != nil:
			revisions[r.path] = r.work.blob + r.theirs.blob
		default:
			revisions[r.path] = r.work.blob
		}
	}
	return revisions, nil
}
