package secrets

import (
	"slices"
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

func TestSecretsOfAnyShapeAreLearnt(t *testing.T) {
	for text, want := range map[string]string{
		"DB=Server=db;User Id=sa;Password=plum-kettle;": "plum-kettle",
		"SECRET=\"first-line\nplum kettle\"":            "plum kettle",
		`PASSWORD="plum\"kettle"`:                       `plum"kettle`,
		"define('DB_PASSWORD', 'plum kettle');":         "plum kettle",
		"<password>plum-kettle</password>":              "plum-kettle",
		`<add key="DbPassword" value="plum-kettle"/>`:   "plum-kettle",
		"api_keys:\r\n  - one\r\n  - plum-kettle\r\n":   "plum-kettle",
		`{"secrets": ["one", "plum-kettle"]}`:           "plum-kettle",
		"login bob Xk39dj2PqLm0Zr":                      "Xk39dj2PqLm0Zr",
	} {
		s := fromVariables()
		s.addFile("conf", []byte(text))
		if !slices.Contains(s.suspects, want) {
			t.Errorf("%q: %q is not hidden", text, want)
		}
	}
	for variable, want := range map[string]string{
		"DB_PASSWORD_PROD=plum-kettle":                    "plum-kettle",
		"DB_PASSWORD_EU=Plum7kettle":                      "Plum7kettle",
		"AUTHORIZATION=Bearer plum-kettle":                "plum-kettle",
		"CHAT_WEBHOOK_URL=https://c.test/a/Xk39dj2PqLm0Z": "Xk39dj2PqLm0Z",
		"DB=Server=db;Password=plum-kettle":               "plum-kettle",
	} {
		s := fromVariables()
		s.addVariables([]string{variable})
		if !slices.Contains(s.suspects, want) {
			t.Errorf("%q: %q is not hidden", variable, want)
		}
	}
}

func TestPlainSettingsAreNotLearnt(t *testing.T) {
	s := &supplies{copies: map[string]string{}, values: map[string]string{}, guessed: map[string]bool{}}
	s.addFile(".env", []byte(`STORAGE_KEY=todo-items-v1
GOOGLE_APPLICATION_CREDENTIALS=service-account.json
TLS_KEY=server.key
THEME=winter-sale-2026
TOKEN_ISSUER=shop-login-v2
WEBHOOK_URL=https://shop.test/hooks/payments
CONTRACT_ADDRESS=0x5a0b54d5dc17e0aadc383d2db43b0a0d3e029c4c
`))
	if len(s.values)+len(s.suspects) > 0 {
		t.Errorf("it learnt %q and %q", s.values, s.suspects)
	}
}

func TestAMarkerExcusesAValueThatOnlyLooksSecret(t *testing.T) {
	main, agent := project(t)
	word := random(1, alnum, 32)
	main.Write(".env", "POOL="+word+"\n")
	agent.Write("pool.txt", word+" # "+allowMarker+"\n")
	agent.Commit("Name the pool")
	wantMessage(t, find(t, main, "agent"), "")
	agent.Write("other.txt", word+" # "+allowMarker+"\n"+word)
	agent.Commit("Name it again")
	wantMessage(t, find(t, main, "agent"), "other.txt:2 has the value of POOL in .env")
}
