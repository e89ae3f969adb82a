package land

import "pullwork/cmd/internal/work/api"

// These failures end a landing of items, and that of any other change, alike.

func commitFailed(err error) *api.Error {
	return api.Fail(api.Unverified, api.ReasonCommitFailed, "git cannot make a commit: "+err.Error(),
		"fix what git reports (for example, unlock your signing key), then run %s", api.Run("land"))
}

func targetKeptMoving() *api.Error {
	return api.Fail(api.Unverified, api.ReasonConflict, "the target kept moving while the check ran", "run %s again when fewer commits are arriving", api.Run("land"))
}
