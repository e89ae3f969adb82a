package markdown

import (
	"strings"
	"testing"
)

func TestCriteria(t *testing.T) {
	for body, want := range map[string][]Criterion{
		"#### ACCEPTANCE CRITERIA:\n* [X] a\n* b\n  wraps\n  - [ ] c\n## Next\n- no":                     {{"a", true}, {"b wraps", false}, {"c", false}},
		"## Acceptance Criteria (Optional)\n<!-- AC:BEGIN -->\n- [x] #1 a\n<!-- AC:END -->":              {{"a", true}},
		"Acceptance criteria\n---\n### Part\n1. [x](link)\n```\n- no\n```":                               {{"[x](link)", false}},
		"## Acceptance\n\x1b[1m- a\x1b[0m\n•\tb":                                                         {{"a", false}, {"b", false}},
		"**Acceptance criteria:**\n- a\n\nAlso:\n- no":                                                   {{"a", false}},
		"# Acceptance criteria\n- a\n## Progress\n- no":                                                  {{"a", false}},
		"~~~md\n## Acceptance criteria\n- [ ] no\n~~~\n## Tasks\n- [ ] no\n\n    ## Acceptance criteria": nil,
	} {
		equal(t, Criteria([]byte(body)), want)
	}
}

func TestHTMLIsInert(t *testing.T) {
	for body, want := range map[string]string{
		"<script>alert(1)</script>":         "<pre>&lt;script&gt;alert(1)&lt;/script&gt;</pre>\n",
		"a <img onerror=x> ~~b~~":           "<p>a &lt;img onerror=x&gt; <del>b</del></p>\n",
		"[a](JavaScript:x) [b](docs/b.md)":  `<p><a href="">a</a> <a href="docs/b.md">b</a></p>` + "\n",
		"[a](java&#115;cript&colon;x)":      `<p><a href="">a</a></p>` + "\n",
		"![a](data:image/svg+xml,x)":        `<p><img src="" alt="a"></p>` + "\n",
		"<javascript:x> <https://a.test/b>": `<p>javascript:x <a href="https://a.test/b">https://a.test/b</a></p>` + "\n",
		"<!-- AC:BEGIN -->\n":               "",
		"<!-- a --> <b>\n":                  "<pre>&lt;!-- a --&gt; &lt;b&gt;</pre>\n",
		strings.Repeat("[a](", 100_000):     "<pre>" + strings.Repeat("[a](", 100_000) + "</pre>\n",
	} {
		equal(t, HTML([]byte(matter("a: b")+body)), want)
	}
}

func TestLocate(t *testing.T) {
	page := []byte("\ufeff---\r\nState: todo # x\r\ndeps: ab, [[b|B]]\r\ntags:\r\n  - 'é'\r\n  - web\r\n---\r\n<!-- pull-work v1\nrisk: low\n-->")
	for _, c := range []struct {
		key, value string
		want       Span
	}{
		{"status", "", Span{2, 7, 11}},
		{"blocked_by", "b", Span{3, 10, 17}},
		{"labels", "é", Span{5, 5, 7}},
		{"labels", "web", Span{6, 4, 7}},
		{"risk", "", Span{9, 6, 9}},
		{"labels", "none", Span{}},
		{"parent", "", Span{}},
	} {
		got, ok := dialect(t, native).Locate(page, c.key, c.value)
		equal(t, got, c.want)
		equal(t, ok, c.want != Span{})
	}
}

func TestAToolsConfigHasTheLimitOnAliases(t *testing.T) {
	config := "a: &a {name: " + strings.Repeat("x", 1000) + "}\nstatuses: [" + strings.Repeat("*a,", 1000) + "]\n"
	if err := configureKanban(&spec{}, "kanban/config.yml", []byte(config)); err == nil || !strings.Contains(err.Error(), "limit of 64 KiB") {
		t.Errorf("got %v", err)
	}
}

func TestANewTextKeepsTheCommentThatHoldsKeys(t *testing.T) {
	const comment, other = "<!-- pull-work v1\nrisk: low\n-->\n", "<!-- pull-work v1\nrisk: high\n-->\n"
	for _, c := range []struct{ before, prose, text, after string }{
		{comment + "Old\n", "Old\n", "New", comment + "New\n"},
		{comment + "Old\n", "Old\n", "", comment},
		{"Above\n" + comment + "Old\n", "Above\nOld\n", "Above\nNew\n", "Above\n" + comment + "New\n"},
		{"Above\n" + comment, "Above\n", "```\nNever closed\n", comment + "```\nNever closed\n"},
		{strings.TrimSpace(comment), "", "New\n", comment + "New\n"},
		{comment, "", "```\n" + other + "```\n", comment + "```\n" + other + "```\n"},
		{comment, "", other + "New\n", other + "New\n"},
	} {
		for _, end := range []string{"\n", "\r\n"} {
			page := func(body string) string { return strings.ReplaceAll("---\ntitle: A\n---\n"+body, "\n", end) }
			equal(t, Prose([]byte(page(c.before))), c.prose)
			after, err := dialect(t, native).SetBody("tasks/a.md", []byte(page(c.before)), c.text)
			equal(t, err, nil)
			equal(t, string(after), page(c.after))
		}
	}
}
