package board

import (
	"slices"

	"pullwork/cmd/internal/work/api"
	"pullwork/markdown"
)

// KeepVerify makes the board refuse every write that changes a page's commands.
func (p *Pages) KeepVerify() { p.keepsVerify = true }

// CheckWrite implements [Files].
func (p *Pages) CheckWrite(path string, before, after []byte) error {
	if !p.keepsVerify {
		return nil
	}
	return CheckSameVerify(p.dialect, path, before, after)
}

// CheckSameVerify refuses a change to a page's commands, since a request never supplies one. It goes by
// what the two versions say, so no spelling of the key and no edit of the text gets past it. A page that is new has no before.
func CheckSameVerify(d *markdown.Dialect, path string, before, after []byte) error {
	if slices.Equal(d.VerifyIn(before), d.VerifyIn(after)) {
		return nil
	}
	return api.Fail(api.Refused, api.ReasonChangesVerify, "that would change the verify commands of "+path+", and a request never supplies a command",
		"leave verify as it is; to change it, edit and commit the page outside the server")
}
