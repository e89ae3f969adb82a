package render

import (
	"strings"
	"testing"
)

func TestLargeOrdinaryBodiesAreStillRendered(t *testing.T) {
	for tag, body := range map[string]string{
		"<td>": "a|b|c|d\n-|-|-|-\n" + strings.Repeat("one|two|three|`four`\n", 2000),
		"</a>": "[a]: https://example.com/a/long/path\n\n" + strings.Repeat("See [a].\n\n", 2000),
		"<li>": strings.Repeat("- A line of prose that is about as long as a line of prose usually is.\n", 50_000),
	} {
		if got := strings.Count(HTML(body), tag); got < 2000 {
			t.Errorf("%d of %s", got, tag)
		}
	}
}

func TestALinkThatIsRepeatedManyTimesIsNotRendered(t *testing.T) {
	body := "[a]: https://example.com/" + strings.Repeat("x", 10_000) + "\n\n" + strings.Repeat("[a]\n\n", 200)
	if got := HTML(body); got != "<pre>"+body+"</pre>\n" {
		t.Errorf("got %d bytes that start with %.40q", len(got), got)
	}
}
