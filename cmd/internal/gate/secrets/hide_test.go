package secrets

import (
	"strings"
	"testing"

	"pullwork/cmd/internal/secret"
	"pullwork/cmd/internal/testkit"
)

func TestWhatIsHiddenInACommand(t *testing.T) {
	t.Setenv("DEPLOY_TOKEN", "from-the-shell-42")
	for line, want := range map[string]string{
		"lint " + githubKey(1):                      "lint @",
		"lint from-the-shell-42":                    "lint @",
		"API_TOKEN='plum-4471-kettle' lint":         "API_TOKEN='@' lint",
		"export API_TOKEN=plum-4471-kettle; lint":   "export API_TOKEN=@; lint",
		"lint --api-key=plum-4471-kettle":           "lint --api-key=@",
		"lint --password plum-4471-kettle -v":       "lint --password @ -v",
		"MODE=strict lint --config ci/lint.yml - =": "MODE=strict lint --config ci/lint.yml - =",
		"lint -- a://b@c --token":                   "lint -- a://b@c --token",
	} {
		testkit.Same(t, line, strings.ReplaceAll(HideInCommand(line), secret.Mark, "@"), want)
	}
}
