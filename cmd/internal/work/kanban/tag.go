package kanban

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
)

// tagOf is a short digest of a value that has no pointers.
func tagOf[T any](value T) string {
	digest := sha256.Sum256(fmt.Appendf(nil, "%#v", value))
	return hex.EncodeToString(digest[:16])
}
