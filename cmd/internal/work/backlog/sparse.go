package backlog

import (
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/gitstore/pages"
)

// OutsideSparse refuses item i if this branch has its page, and a sparse checkout
// keeps that off the disk. Otherwise it is nil.
func OutsideSparse(v *View, i int) *api.Error {
	page := v.Page(i)
	if !page.Missing || page.Source != pages.Same && page.Source != pages.Here {
		return nil
	}
	return api.Fail(api.Refused, api.ReasonPageBehind, page.Path+" is outside the sparse checkout in "+v.Listing.Root,
		"run `git sparse-checkout add "+plain.Arg(v.WS.Board.Dir())+"` there")
}
