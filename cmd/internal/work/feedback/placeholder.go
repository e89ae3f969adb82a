package feedback

import (
	"strings"

	"pullwork/cmd/internal/work/api"
)

// RefusePlaceholder fails for the word that stands for a person's text in the commands that the tool suggests.
func RefusePlaceholder(text string) error {
	if strings.TrimSpace(text) != "TEXT" {
		return nil
	}
	return api.Usage("TEXT only marks where your own words go", "write them in its place, in quotes")
}
