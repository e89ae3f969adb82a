package review

import (
	"fmt"
	"strings"

	"pullwork/cmd/internal/fleet/consult"
)

// longestText bounds a page, or anything else in a prompt that is no diff.
const longestText = 48 << 10

// A document is a prompt being written. Only our own words stand outside its fences.
type document struct {
	text strings.Builder
	// boundary is in each fence. It is random, so no data can hold it.
	boundary string
}

// say adds a paragraph of our own. Each pair of fill is a placeholder in it, and its value.
func (d *document) say(wording string, fill ...string) {
	d.text.WriteString(strings.NewReplacer(fill...).Replace(strings.TrimSpace(wording)) + "\n\n")
}

// quote adds somebody's text as data, unless it is empty.
func (d *document) quote(label, text string) {
	if len(text) > longestText {
		text = strings.ToValidUTF8(text[:longestText], "") + "\n" + restLeftOut
	}
	if strings.TrimSpace(text) != "" {
		d.fence(label, consult.Visible(text))
	}
}

// fence is quote for text that is bounded and [consult.Visible] already.
func (d *document) fence(label, text string) {
	fmt.Fprintf(&d.text, "<data-%s %s>\n%s\n</data-%[1]s>\n\n", d.boundary, label, strings.Trim(text, "\r\n"))
}
