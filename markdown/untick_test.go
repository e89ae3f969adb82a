package markdown

import "testing"

func TestUntick(t *testing.T) {
	const heading = "## Acceptance criteria\n"
	for _, c := range []struct{ page, earlier, want string }{
		{"- [x] One\n* [X] Two\n", "", "- [ ] One\n* [ ] Two\n"},
		{"- [x] One\r\n- [x] One more\r\n", "- [x] One\n- [ ] One more\n", "- [x] One\r\n- [ ] One more\r\n"},
		{"1. [x] #1 One\n   and so on\n   - [x] Part\n", "", "1. [ ] #1 One\n   and so on\n   - [ ] Part\n"},
		{"- [x] One\n```\n- [x] One\n```\n## Plan\n- [x] Read\n", "", "- [ ] One\n```\n- [x] One\n```\n## Plan\n- [x] Read\n"},
		{"- [x](link)\n- Plain\n", "", "- [x](link)\n- Plain\n"},
	} {
		equal(t, string(Untick([]byte(heading+c.page), []byte(heading+c.earlier))), heading+c.want)
	}
}
