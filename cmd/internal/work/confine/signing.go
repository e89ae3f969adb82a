package confine

import (
	"cmp"
	"context"
	"time"

	"pullwork/cmd/internal/process"
	"pullwork/gitstore"
)

// startSigner has GnuPG start its daemons, if git signs with it. In the sandbox it can reach them, but
// cannot make their sockets. Listing the keys starts just those that signing needs, and asks for no passphrase.
func startSigner(ctx context.Context, repo *gitstore.Repo, env []string) {
	const patience = 10 * time.Second
	settings, err := repo.Config(ctx)
	if err != nil || !settings.IsTrue("commit.gpgsign") {
		return
	}
	var program string
	switch settings.Get("gpg.format") {
	case "", "openpgp":
		program = cmp.Or(settings.Get("gpg.openpgp.program"), settings.Get("gpg.program"), "gpg")
	case "x509":
		program = cmp.Or(settings.Get("gpg.x509.program"), "gpgsm")
	default:
		return
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	_ = process.StartDaemons(ctx, env, program, "--batch", "--list-secret-keys") // what fails here fails without the sandbox too
}
