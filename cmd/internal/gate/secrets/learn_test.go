package secrets

import (
	"testing"

	"pullwork/cmd/internal/secret"
	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/testkit/worktest"
)

func TestWhatIsLearnt(t *testing.T) {
	r := worktest.Planned(t, "a")
	r.Write(".gitignore", "local/\n.env\n")
	r.Write(".worktreeinclude", "local/\n.env\n")
	r.Write("local/.netrc", "machine files.internal login builder password fern-2210-ladle\n")
	r.Write("local/.pgpass", "db.internal:5432:shop:builder:moss-8812-spoon\n")
	r.Write("local/api-token", "reed-3301-whisk\n")
	r.Write("local/node-version", "lts-hydrogen-2022\n")
	r.Write("certs/dev.pem", "")
	r.Write(".env", `DEBUG=true
PORT=3000
HOST=localhost
TLS_KEY=certs/dev.pem
DATA_DIR=/var/lib/shop-2024
CACHE_KEY=shop-pages-v2
RELEASED=2024-08-06-1200
API_URL=https://api.shop.internal/v2
export VAULT_PASSPHRASE=quiet amber window # by hand
LICENCE="pine-7719-grater"
`)
	older := r.Worktree("older")
	older.Write(".env", "DB_PASSWORD=before-5521-rotation\n")
	repo := worktest.Open(t, r, "agent:a").Repo
	t.Setenv("SIGNING_KEY", "-----BEGIN PRIVATE KEY-----\nMIIEvQIBADANBgkqhkiG\nAAAAAAAAAAAAAA==\n-----END PRIVATE KEY-----")
	Learn(t.Context(), repo, older.Dir)

	for _, value := range []string{
		"fern-2210-ladle", "moss-8812-spoon", "reed-3301-whisk", "quiet amber window", "pine-7719-grater",
		"before-5521-rotation", "MIIEvQIBADANBgkqhkiG", "AAAAAAAAAAAAAA==",
	} {
		testkit.Same(t, value, secret.Hide(value), secret.Mark)
	}
	for _, value := range []string{
		"true", "3000", "localhost", "certs/dev.pem", "/var/lib/shop-2024", "shop-pages-v2", "2024-08-06-1200",
		"https://api.shop.internal/v2", "files.internal", "lts-hydrogen-2022", "-----BEGIN PRIVATE KEY-----", r.Dir,
	} {
		testkit.Same(t, value, secret.Hide(value), value)
	}
}
