package confine

import (
	"cmp"
	"context"
	"time"

	"pullwork/cmd/internal/process"
)

// startSigner has GnuPG start its daemons, if git signs with it. In the sandbox it can reach them, but
// cannot make their sockets. Listing the keys starts just those that signing needs, and asks for no passphrase.
func startSigner(ctx context.Context, setting func(key string) string, env []string) {
	const patience = 10 * time.Second
	var program string
	switch setting("gpg.format") {
	case "", "openpgp":
		program = cmp.Or(setting("gpg.openpgp.program"), setting("gpg.program"), "gpg")
	case "x509":
		program = cmp.Or(setting("gpg.x509.program"), "gpgsm")
	default:
		return
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	_ = process.StartDaemons(ctx, env, program, "--batch", "--list-secret-keys") // what fails here fails without the sandbox too
}
